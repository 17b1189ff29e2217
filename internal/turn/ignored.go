package turn

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// untrackedSince lists the untracked files by the ignore rules of the turn's beginning, so that a new rule hides no
// source and a dropped one shows nothing old. It adds to unjudged the newly ignored folders that a tool has filled.
func untrackedSince(git *repository, shot *snapshot, ix index, scratch string, unjudged []string) (_, _ []string) {
	if git.root.IgnoreRules(git.ctx, ix.ignoreFiles) == shot.Ignored {
		return ix.untracked, unjudged
	}
	unlisted := map[string]bool{}
	for _, name := range othersUnder(git, shot.Ignored, scratch) {
		unlisted[name] = true
	}
	var untracked []string
	for _, name := range ix.untracked {
		if info, err := git.root.Lstat(name); unlisted[name] || err == nil && info.ModTime().After(shot.At) {
			untracked = append(untracked, name)
		}
		delete(unlisted, name)
	}
	var filled []string
	for name := range unlisted {
		switch output := outputFolder(name); {
		case strings.HasSuffix(name, "/") && !slices.Contains(shot.Nested, path.Clean(name)):
			filled = append(filled, "the newly ignored repository "+name)
		case output == "" && (isSource(name) || path.Ext(name) == "" && !strings.HasSuffix(name, "/")):
			untracked = append(untracked, name)
		case isSource(name):
			filled = append(filled, "the newly ignored folder "+output)
		}
	}
	return untracked, append(unjudged, slices.Compact(slices.Sorted(slices.Values(filled)))...)
}

func othersUnder(git *repository, rules, scratch string) []string {
	file, err := os.CreateTemp(scratch, "rules")
	if err == nil {
		defer os.Remove(file.Name())
		_, err = file.WriteString(rules)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		git.err = cmp.Or(git.err, err)
		return nil
	}
	listed := git.list("ls-files", "-z", "--others", "-x", "node_modules/", "--exclude-from", file.Name())
	return git.root.OwnFiles(listed)
}

// outputFolder returns the folder, on a file's path, whose name is that of a build's output or a cache, or "".
func outputFolder(name string) string {
	folders := strings.Split(name, "/")
	for i, folder := range folders[:len(folders)-1] {
		if words.Has(folder, "cache") || words.OneOf(folder, "dist", "build", "out", "target", "vendor", "coverage",
			"htmlcov", ".next", ".nuxt", ".output", ".svelte-kit", ".tox", ".nox", ".hypothesis", ".terraform") {
			return strings.Join(folders[:i+1], "/") + "/"
		}
	}
	return ""
}
