package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/auditgate/auditgate/internal/workspace"
)

// Source says which change to read from git.
type Source struct {
	// Rev is what the work tree is compared with, HEAD by default. A..B and
	// A...B compare two commits instead, as they do in git diff.
	Rev string
	// Staged takes the index in place of the work tree.
	Staged bool
	// tree stands for Rev where that is resolved already.
	tree string
}

// FromGit lists what changed under the root. A work tree's untracked files
// count as added, unless git ignores them.
func FromGit(ctx context.Context, root *workspace.Root, source Source) (*Change, error) {
	var entries []entry
	var untracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		entries, err = tracked(ctx, root, source)
		return err
	})
	if !source.Staged && !strings.Contains(source.Rev, "..") {
		group.Go(func() error {
			names, err := root.Git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
			untracked = root.OwnFiles(splitNUL(names))
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	reader := entryReader{root: root, blobs: root.Blobs(ctx)}
	change := &Change{project: root.Dir(), blobs: reader.blobs}
	for _, e := range reader.pairRenames(withUntracked(entries, untracked)) {
		change.files = append(
			change.files,
			file{e.old.path, e.new.path, func() (versions, error) { return reader.read(e) }},
		)
	}
	return change, nil
}

// side is one version of a file. With a path and no blob it is in the work tree.
type side struct{ path, mode, blob string }

// entry is a line of git's raw diff. A side that does not exist is zero.
type entry struct {
	old, new side
	unmerged bool
}

func tracked(ctx context.Context, root *workspace.Root, source Source) ([]entry, error) {
	command, trees, err := plumbingFor(ctx, root, source)
	if err != nil {
		return nil, err
	}
	raw, err := root.Git(ctx, slices.Concat(command,
		[]string{"--raw", "-z", "--no-abbrev", "--relative", "--ignore-submodules=dirty"}, trees, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for record := range slices.Chunk(splitNUL(raw), 2) {
		f := strings.Fields(strings.TrimPrefix(record[0], ":")) // two modes, two ids, status
		if len(record) != 2 || len(f) != 5 {
			return nil, fmt.Errorf("git %s printed %q, which is no raw diff", command[0], record[0])
		}
		e := entry{old: readSide(record[1], f[0], f[2]), new: readSide(record[1], f[1], f[3]), unmerged: f[4] == "U"}
		if e.unmerged {
			e.new.path = record[1]
		}
		entries = append(entries, e)
	}
	return entries, nil
}

func readSide(path, mode, blob string) side {
	if mode == "000000" {
		return side{}
	}
	if strings.Trim(blob, "0") == "" {
		blob = ""
	}
	return side{path, mode, blob}
}

// plumbingFor returns the git command for a source, and the trees that it compares.
func plumbingFor(ctx context.Context, root *workspace.Root, source Source) (command, trees []string, err error) {
	if strings.Contains(source.Rev, "..") {
		if source.Staged {
			return nil, nil, errors.New(
				"the index cannot be compared with a range: name one revision, or drop --staged",
			)
		}
		trees, err = rangeEnds(ctx, root, source.Rev)
		return []string{"diff-tree", "-r"}, trees, err
	}
	command = []string{"diff-index"}
	if source.Staged {
		command = append(command, "--cached")
	}
	base := source.tree
	if base == "" {
		base, err = baseTree(ctx, root, source.Rev)
	}
	return command, []string{base}, err
}

// baseTree resolves a revision, HEAD by default. Before the first commit, HEAD is the empty tree.
func baseTree(ctx context.Context, root *workspace.Root, rev string) (string, error) {
	rev = cmp.Or(rev, "HEAD")
	commit, err := root.Commit(ctx, rev)
	if errors.Is(err, workspace.ErrUnknownRevision) && rev == "HEAD" {
		// Its id depends on the repository's hash function.
		return gitLine(ctx, root, "hash-object", "-t", "tree", "--stdin")
	}
	return commit, err
}

func rangeEnds(ctx context.Context, root *workspace.Root, span string) ([]string, error) {
	from, to, _ := strings.Cut(span, "..")
	to, sinceFork := strings.CutPrefix(to, ".")
	from, err := root.Commit(ctx, cmp.Or(from, "HEAD"))
	if err != nil {
		return nil, err
	}
	if to, err = root.Commit(ctx, cmp.Or(to, "HEAD")); err != nil {
		return nil, err
	}
	if sinceFork {
		if from, err = gitLine(ctx, root, "merge-base", from, to); err != nil {
			return nil, fmt.Errorf("the ends of %q have no common commit: fetch more history (%w)", span, err)
		}
	}
	return []string{from, to}, nil
}

func gitLine(ctx context.Context, root *workspace.Root, args ...string) (string, error) {
	out, err := root.Git(ctx, args...)
	return strings.TrimSpace(string(out)), err
}

func splitNUL(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}

func withUntracked(entries []entry, untracked []string) []entry {
	deleted := map[string]int{}
	for i, e := range entries {
		if e.new.path == "" {
			deleted[e.old.path] = i
		}
	}
	for _, path := range untracked {
		onDisk := side{path: strings.TrimSuffix(path, "/")} // a nested repository is listed as a folder
		if i, ok := deleted[path]; ok {                     // after `git rm --cached`
			entries[i].new = onDisk
		} else {
			entries = append(entries, entry{new: onDisk})
		}
	}
	return entries
}

type entryReader struct {
	root  *workspace.Root
	blobs *workspace.Blobs
}

func (r entryReader) read(e entry) (v versions, err error) {
	if e.unmerged {
		return v, errors.New("it is unmerged: resolve the conflict and add the file")
	}
	if v.after, err = r.readSide(e.new); err != nil {
		return v, err
	}
	v.before, err = r.readSide(e.old)
	if errors.Is(err, errNotAFile) || errors.Is(err, workspace.ErrTooLarge) {
		return v, nil // the whole file counts as new, which hides nothing
	}
	return v, err
}

func (r entryReader) readSide(s side) (string, error) {
	switch {
	case s.path == "":
		return "", nil
	case s.mode != "" && !workspace.IsRegularMode(s.mode):
		return "", errNotAFile
	case s.blob == "":
		return readWorkTree(r.root, s.path)
	}
	content, err := r.blobs.Read(s.blob, workspace.MaxTextBytes)
	return string(content), err
}

// readWorkTree reads a file as git would add it: a link is not followed.
func readWorkTree(root *workspace.Root, path string) (string, error) {
	if info, err := root.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", errNotAFile
	}
	content, err := root.ReadFile(path, workspace.MaxTextBytes)
	return string(content), err
}
