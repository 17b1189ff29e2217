package workspace

import (
	"io"
	"os"
	"path/filepath"
	"strings"
)

// Branch returns the branch that is checked out or being rebased, or "" if there is none. It starts no git, and
// so cannot tell in a repository that keeps its references in a reftable.
func (r *Root) Branch() string {
	gitDir := gitDirAbove(r.Dir())
	if gitDir == "" {
		return ""
	}
	for _, name := range []string{"HEAD", "rebase-merge/head-name", "rebase-apply/head-name"} {
		reference := strings.TrimPrefix(shortText(filepath.Join(gitDir, name)), "ref: ")
		if branch, found := strings.CutPrefix(reference, "refs/heads/"); found && branch != ".invalid" {
			return branch
		}
	}
	return ""
}

// gitDirAbove returns the git folder of the work tree that holds a folder, or "" if none does.
func gitDirAbove(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return GitDirOf(dir)
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

// GitDirOf returns the git folder of the work tree at top, which a linked work tree or a submodule keeps elsewhere.
func GitDirOf(top string) string {
	dir, isLinked := strings.CutPrefix(shortText(filepath.Join(top, ".git")), "gitdir:")
	if !isLinked {
		return filepath.Join(top, ".git")
	}
	if dir = strings.TrimSpace(dir); !filepath.IsAbs(dir) {
		dir = filepath.Join(top, dir)
	}
	return Resolve(dir)
}

// shortText returns the start of a regular file, trimmed, and "" for anything else.
func shortText(name string) string {
	if info, err := os.Stat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	file, err := os.Open(name)
	if err != nil {
		return ""
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, 1<<20))
	return strings.TrimSpace(string(text))
}
