package workspace

import (
	"path/filepath"
	"strings"
)

// Head reads the id of the checked-out commit from git's files, which spares
// starting git. The id is "" if there is no repository, or if it takes git to tell.
func (r *Root) Head() (id string, inRepository bool) {
	gitDir := gitDirAbove(r.realDir())
	if gitDir == "" {
		return "", false
	}
	id = shortText(filepath.Join(gitDir, "HEAD"))
	if branch, isBranch := strings.CutPrefix(id, "ref: refs/heads/"); isBranch && filepath.IsLocal(branch) {
		id = tipOf(gitDir, "refs/heads/"+branch)
	}
	if len(id) != 40 && len(id) != 64 || strings.Trim(id, "0123456789abcdef") != "" {
		return "", true
	}
	return id, true
}

// CommonDirOf returns the git folder that a work tree shares with its siblings.
func CommonDirOf(top string) string { return commonDir(GitDirOf(top)) }

func commonDir(gitDir string) string {
	common := shortText(filepath.Join(gitDir, "commondir"))
	if filepath.IsAbs(common) {
		return Resolve(common)
	}
	return filepath.Join(gitDir, common)
}

func tipOf(gitDir, reference string) string {
	common := commonDir(gitDir)
	if loose := shortText(filepath.Join(common, reference)); loose != "" {
		return loose
	}
	before, _, isPacked := strings.Cut(shortText(filepath.Join(common, "packed-refs"))+"\n", " "+reference+"\n")
	if !isPacked {
		return ""
	}
	return before[strings.LastIndexByte(before, '\n')+1:]
}
