package pymodules

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// forms are the ways in which a folder holds a module of some name.
type forms uint8

const (
	asSource forms = 1 << iota
	asStub
	asCompiled // or as something that a build compiles
	asFolder
)

// listing gives the forms of each module in a folder.
type listing map[string]forms

func (l listing) add(name string, isFolder bool) {
	stem, _, _ := strings.Cut(name, ".")
	switch extension := path.Ext(name); {
	case isFolder:
		l[name] |= asFolder
	case name == stem+".py":
		l[stem] |= asSource
	case name == stem+".pyi":
		l[stem] |= asStub
	case strings.Contains(name, ".py.") || strings.Contains(name, ".pyx"): // a template, such as config.py.in
		l[stem] |= asCompiled
	case extension == ".so", extension == ".pyd", extension == ".pyc", extension == ".pyw":
		l[stem] |= asCompiled
	}
}

// list reads a folder. It sees what git ignores too, as Python does.
func (m *Modules) list(folder string) listing {
	type key struct{ folder string }
	tree := m.tree
	if isInstalled(folder) {
		tree = tree.Base()
	}
	return project.Shared(tree, key{folder}, func() listing {
		entries := maps.Clone(m.entriesOnDisk(folder))
		for name, isFolder := range overlaidIn(tree)[folder] {
			if entries[name] = isFolder; !isFolder && tree.File(path.Join(folder, name)) == nil {
				delete(entries, name)
			}
		}
		found := listing{}
		for name, isFolder := range entries {
			found.add(name, isFolder)
		}
		return found
	})
}

// entriesOnDisk tells of each name in a folder whether it is a folder too.
func (m *Modules) entriesOnDisk(folder string) map[string]bool {
	type key struct{ folder string }
	return project.Shared(m.tree.Base(), key{folder}, func() map[string]bool {
		found, dir := map[string]bool{}, filepath.FromSlash(folder)
		if m.tree.Project.Root == nil {
			return found
		} else if !isInstalled(folder) {
			dir = filepath.Join(m.tree.Project.Dir(), dir)
		}
		entries, _ := os.ReadDir(dir) // Python finds nothing there either
		for _, entry := range entries {
			found[entry.Name()] = entry.IsDir()
			if entry.Type()&fs.ModeSymlink != 0 {
				info, err := os.Stat(filepath.Join(dir, entry.Name()))
				found[entry.Name()] = err == nil && info.IsDir()
			}
		}
		return found
	})
}

// overlaidIn gives, for each folder, the entries in which a tree may differ from the disk.
func overlaidIn(tree *project.Tree) map[string]map[string]bool {
	type key struct{}
	return project.Shared(tree, key{}, func() map[string]map[string]bool {
		folders := map[string]map[string]bool{}
		for _, file := range tree.Overlaid() {
			exists := tree.File(file) != nil
			for name := file; name != path.Dir(name) && (exists || name == file); name = path.Dir(name) {
				if folders[path.Dir(name)] == nil {
					folders[path.Dir(name)] = map[string]bool{}
				}
				folders[path.Dir(name)][path.Base(name)] = name != file
			}
		}
		return folders
	})
}

// place is where a module is. The zero place is nowhere.
type place struct {
	// file is its source, else its stub, or "" if it has neither.
	file string
	// folders hold its submodules, one a line. A namespace package may have several.
	folders string
	// compiled is set if what runs is not Python source.
	compiled bool
}

func (p place) exists() bool      { return p != place{} }
func (p place) isNamespace() bool { return p.file == "" && !p.compiled && p.folders != "" }

// placeIn looks for a module in one folder, in Python's order.
func (m *Modules) placeIn(folder, name string) place {
	has := m.list(folder)[name]
	if has == 0 {
		return place{}
	}
	stem := path.Join(folder, name)
	if has&asFolder != 0 {
		if inner := m.packageAt(stem); !inner.isNamespace() || has == asFolder {
			return inner
		}
	}
	return filePlace(stem, has)
}

func (m *Modules) packageAt(folder string) place {
	found := filePlace(path.Join(folder, "__init__"), m.list(folder)["__init__"])
	found.folders = folder
	return found
}

func filePlace(stem string, has forms) place {
	switch {
	case has&asSource != 0:
		return place{file: stem + ".py"}
	case has&asStub != 0:
		return place{file: stem + ".pyi", compiled: true}
	}
	return place{compiled: has&asCompiled != 0}
}

// placeAmong returns the first module of a name in the folders, or else all the parts of a namespace package.
func (m *Modules) placeAmong(folders []string, name string) place {
	var parts []string
	for _, folder := range folders {
		if found := m.placeIn(folder, name); found.isNamespace() {
			parts = append(parts, found.folders)
		} else if found.exists() {
			return found
		}
	}
	return place{folders: strings.Join(parts, "\n")}
}

func (p place) eachFolder() []string {
	return strings.FieldsFunc(p.folders, func(r rune) bool { return r == '\n' })
}

// namesIn lists what may be imported from a folder, sorted. Callers share the list.
func (m *Modules) namesIn(folder string) []string {
	type key struct{ folder string }
	return project.Shared(m.tree, key{folder}, func() []string {
		return slices.DeleteFunc(slices.Sorted(maps.Keys(m.list(folder))), func(name string) bool {
			return strings.HasPrefix(name, "__") || strings.ContainsAny(name, ".- ")
		})
	})
}
