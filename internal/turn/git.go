package turn

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/workspace"
)

// repository asks git about one work tree. After a failure it answers nothing, and err says why.
type repository struct {
	ctx  context.Context //nolint:containedctx // it lives for one hook event
	root *workspace.Root
	err  error
}

func (r *repository) run(args ...string) string {
	if r.err != nil {
		return ""
	}
	var out []byte
	out, r.err = r.root.Git(r.ctx, args...)
	return string(out)
}

// together asks side by side, each question with a repository of its own.
func (r *repository) together(questions ...func(*repository)) {
	errs := make([]error, len(questions))
	parallel.Each(questions, func(i int, ask func(*repository)) {
		own := *r
		ask(&own)
		errs[i] = own.err
	})
	r.err = cmp.Or(errs...)
}

// try is for a question that git answers with a failure where there is nothing to tell.
func (r *repository) try(args ...string) string {
	out, _ := r.root.Git(r.ctx, args...)
	return strings.TrimSpace(string(out))
}

func (r *repository) list(args ...string) []string { return split(r.run(args...), 0) }

func split(text string, separator rune) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == separator })
}

// head returns "" before the first commit.
func (r *repository) head() string {
	commit, err := r.root.Commit(r.ctx, "HEAD")
	if r.err == nil && !errors.Is(err, workspace.ErrUnknownRevision) {
		r.err = err
	}
	return commit
}

// tree returns a commit as something to compare. The id of the empty tree depends on the repository.
func (r *repository) tree(commit string) string {
	if commit == "" {
		return strings.TrimSpace(r.run("hash-object", "-t", "tree", "--stdin"))
	}
	return commit
}

// differing returns the tracked files that may differ from a commit, each with its id there.
func (r *repository) differing(commit string) map[string]string {
	ids := map[string]string{}
	raw := r.list("diff-index", "--raw", "-z", "--no-abbrev", "--ignore-submodules=all", r.tree(commit), "--")
	for record := range slices.Chunk(raw, 2) {
		if fields := strings.Fields(record[0]); len(record) == 2 && len(fields) == 5 { // two modes, two ids, status
			ids[record[1]] = fields[2]
		}
	}
	return ids
}

// refs returns the commit of each ref, and the branch that is checked out.
func (r *repository) refs() (commits map[string]string, branch string) {
	commits = map[string]string{}
	const format = "--format=%(objectname) %(refname) %(HEAD)"
	listed := r.run("for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags", stashRef)
	for _, line := range split(listed, '\n') {
		fields := strings.Fields(line)
		if commits[fields[1]] = fields[0]; len(fields) > 2 {
			branch = fields[1]
		}
	}
	return commits, branch
}

const stashRef = "refs/stash"

// merging returns the commit that is being merged, or "".
func (r *repository) merging() string {
	if _, err := os.Lstat(filepath.Join(workspace.GitDirOf(r.root.Dir()), "MERGE_HEAD")); err != nil {
		return ""
	}
	return r.try("rev-parse", "--quiet", "--verify", "MERGE_HEAD")
}

// worktreeFolders lists the work trees, and starts no git for a repository that has only its own.
func (r *repository) worktreeFolders() []string {
	if _, err := os.Lstat(filepath.Join(workspace.CommonDirOf(r.root.Dir()), "worktrees")); err != nil {
		return []string{workspace.Resolve(r.root.Dir())}
	}
	// For a submodule, git names its git folder in the place of its work tree.
	folders := r.worktrees()
	delete(folders, workspace.CommonDirOf(r.root.Dir()))
	folders[workspace.Resolve(r.root.Dir())] = ""
	return slices.Collect(maps.Keys(folders))
}

// worktrees returns the folder of each work tree of the repository, with the branch that it has checked out.
func (r *repository) worktrees() map[string]string {
	branches, dir := map[string]string{}, ""
	for _, line := range split(r.run("worktree", "list", "--porcelain"), '\n') {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "worktree":
			dir = workspace.Resolve(value)
			branches[dir] = ""
		case "branch":
			branches[dir] = value
		}
	}
	return branches
}

// index is what git knows of a work tree's files.
type index struct {
	tracked map[string]bool
	// unwatched are tracked, but git has been told not to look at them.
	unwatched []string
	// untracked are not ignored. nested are the repositories among them, and the submodules.
	untracked, nested []string
	// ignoreFiles are those in force, even if they ignore themselves.
	ignoreFiles []string
}

func (r *repository) index() index {
	ix := index{tracked: map[string]bool{}}
	listed := r.list("ls-files", "-z", "-v", "--stage", "--others", "--exclude-standard", "-x", "!.gitignore")
	for _, line := range listed {
		tag, name := line[0], line[2:]
		if tag != '?' {
			var stage string
			stage, name, _ = strings.Cut(name, "\t")
			if ix.tracked[name] = true; strings.HasPrefix(stage, workspace.SubmoduleMode) {
				ix.nested = append(ix.nested, name)
				continue
			}
		}
		if name == ".gitignore" || strings.HasSuffix(name, "/.gitignore") {
			ix.ignoreFiles = append(ix.ignoreFiles, name)
		}
		switch dir, isRepository := strings.CutSuffix(name, "/"); {
		case isRepository:
			ix.nested = append(ix.nested, dir)
		case tag == '?':
			ix.untracked = append(ix.untracked, name)
		case tag >= 'a' || tag == 'S':
			// A sparse checkout leaves files out on purpose.
			if _, err := r.root.Lstat(name); err == nil || tag == 'h' {
				ix.unwatched = append(ix.unwatched, name)
			}
		}
	}
	ix.untracked, ix.nested = r.root.OwnFiles(ix.untracked), r.root.OwnFiles(ix.nested)
	return ix
}
