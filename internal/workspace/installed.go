package workspace

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

const (
	environmentMark = "pyvenv.cfg"
	// environmentParts is what installing puts in a virtual environment, as ignore rules. Whatever else lies
	// there is the user's.
	environmentParts = "/pyvenv.cfg\n/bin/\n/Scripts/\n/[iI]nclude/\n/share/\n/etc/\n/man/\n/lib64\n" +
		"/lib/python*/\n/lib/pypy*/\n/[lL]ib/site-packages/\n"
)

// isForeign reports whether a name marks what tools keep, not what the project wrote.
func isForeign(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", "node_modules", "__pycache__":
		return true
	}
	return false
}

// isEnvironment reports whether a folder is a real virtual environment: the mark alone proves nothing.
func (r *Root) isEnvironment(dir string) bool {
	if _, err := r.files.Lstat(dir + "/" + environmentMark); err != nil {
		return false
	}
	folder, err := fs.Sub(r.files.FS(), dir)
	if err != nil {
		return false
	}
	return slices.ContainsFunc([]string{"lib/p*/site-packages", "[lL]ib/site-packages"}, func(glob string) bool {
		found, _ := fs.Glob(folder, glob)
		return len(found) > 0
	})
}

// holdsPackages reports whether a folder is where a virtual environment keeps its packages.
func (r *Root) holdsPackages(dir string) bool {
	if path.Base(dir) != "site-packages" {
		return false
	}
	above := path.Dir(path.Dir(dir))
	return r.isEnvironment(above) || r.isEnvironment(path.Dir(above))
}

// OwnFiles drops from untracked paths those that Walk leaves out whatever .gitignore says.
func (r *Root) OwnFiles(paths []string) []string {
	environments := map[string]ignoreRules{".": nil}
	var rulesIn func(dir string) ignoreRules
	rulesIn = func(dir string) ignoreRules {
		rules, known := environments[dir]
		if !known {
			if rules = rulesIn(path.Dir(dir)); r.isEnvironment(dir) {
				rules = rules.with(dir+"/", environmentParts)
			}
			environments[dir] = rules
		}
		return rules
	}
	isInstalled := below(func(dir string) bool {
		return isForeign(path.Base(dir)) || rulesIn(path.Dir(dir)).ignores(dir, true)
	})
	return slices.DeleteFunc(paths, func(file string) bool {
		file = strings.TrimSuffix(file, "/") // git lists a nested repository so
		return isInstalled(file) || rulesIn(path.Dir(file)).ignores(file, false)
	})
}
