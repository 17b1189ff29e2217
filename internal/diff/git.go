package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// gitReader reads a change from a repository.
type gitReader struct {
	project *project.Project
	blobs   *workspace.Blobs
}

// read lists what changed under the root, and returns the tree that holds the rest
// of the project. A work tree's untracked files count as added, unless git ignores them.
func (r gitReader) read(
	ctx context.Context, source Source, disk *project.Tree,
) ([]*project.Delta, *project.Tree, error) {
	root := r.project.Root
	isWorkTree := !source.Staged && !strings.Contains(source.Rev, "..")
	var others []string
	var group parallel.Group
	if isWorkTree {
		group.Go(func() (err error) {
			others, err = untracked(ctx, root)
			return err
		})
	}
	command, trees, err := plumbingFor(ctx, root, source)
	var entries []entry
	if err == nil {
		entries, err = rawDiff(ctx, root, command, trees)
	}
	if err := cmp.Or(err, group.Wait()); err != nil {
		return nil, nil, err
	}
	var deltas []*project.Delta
	for _, e := range withUntracked(entries, others) {
		deltas = append(deltas, r.delta(e))
	}
	switch {
	case source.Staged:
		disk = r.instead(ctx, disk, []string{"diff-files"}, nil)
	case !isWorkTree:
		disk = r.instead(ctx, disk, []string{"diff-index"}, trees[1:])
	}
	return PairRenames(deltas), disk, nil
}

// instead returns the index or a commit as a tree: the disk, with git's version
// wherever the two differ. What git ignores stays, as it would after a checkout.
func (r gitReader) instead(ctx context.Context, disk *project.Tree, command, trees []string) *project.Tree {
	return disk.With(func() map[string]func() *project.File {
		// Git has just answered for this repository. If it fails now, the disk is the nearest thing.
		entries, _ := rawDiff(ctx, r.project.Root, command, trees)
		others, _ := untracked(ctx, r.project.Root)
		over := map[string]func() *project.File{}
		for _, e := range withUntracked(entries, others) {
			file := r.file(e.old)
			over[cmp.Or(e.old.path, e.new.path)] = func() *project.File { return file }
		}
		return over
	})
}

func untracked(ctx context.Context, root *workspace.Root) ([]string, error) {
	names, err := root.Git(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	return root.OwnFiles(splitNUL(names)), err
}

// side is one version of a file. With a path and no blob it is in the work tree.
type side struct{ path, mode, blob string }

// entry is a line of git's raw diff. A side that does not exist is zero.
type entry struct {
	old, new side
	unmerged bool
}

func rawDiff(ctx context.Context, root *workspace.Root, command, trees []string) ([]entry, error) {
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
			return nil, nil, errors.New("the index cannot be compared with a range: " +
				"name one revision, or drop --staged")
		}
		trees, err = rangeEnds(ctx, root, source.Rev)
		return []string{"diff-tree", "-r"}, trees, err
	}
	command = []string{"diff-index"}
	if source.Staged {
		command = append(command, "--cached")
	}
	base, err := baseTree(ctx, root, source.Rev)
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

var errUnmerged = errors.New("it is unmerged: resolve the conflict and add the file")

func (r gitReader) delta(e entry) *project.Delta {
	file := r.file(e.new)
	if e.unmerged {
		file = r.project.NewFile(e.new.path, func() (string, error) { return "", errUnmerged })
	}
	return project.NewDelta(func() *project.File { return r.file(e.old) }, file)
}

func (r gitReader) file(s side) *project.File {
	if s.path == "" {
		return nil
	}
	return r.project.NewFile(s.path, func() (string, error) {
		switch {
		case s.mode != "" && !workspace.IsRegularMode(s.mode):
			return "", workspace.ErrNotRegular
		case s.blob == "":
			return readWorkTree(r.project.Root, s.path)
		}
		content, err := r.blobs.Read(s.blob, workspace.MaxTextBytes)
		return string(content), err
	})
}

// readWorkTree reads a file as git would add it: a link is not followed.
func readWorkTree(root *workspace.Root, path string) (string, error) {
	if info, err := root.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return "", workspace.ErrNotRegular
	}
	return root.ReadString(path, workspace.MaxTextBytes)
}
