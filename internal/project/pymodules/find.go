package pymodules

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
)

// search is the outcome of looking for a module.
type search struct {
	// place is the module, or else the last package on the way to it.
	place place
	// missing is the first part of the name that was not found.
	missing string
	// packages are those that were passed on the way.
	packages []place
	standard bool
	// ambiguous is set if the answer depends on how the program is started.
	ambiguous bool
}

func (m *Modules) find(fromPath, module string) search {
	type key struct{ folder, module string }
	folder := path.Dir(fromPath)
	return project.Shared(m.tree, key{folder, module}, func() search {
		name := strings.TrimLeft(module, ".")
		parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' })
		if dots := len(module) - len(name); dots > 0 {
			return m.descend(m.packageAbove(folder, dots-1), parts)
		} else if len(parts) == 0 {
			return search{ambiguous: true}
		}
		return m.descend(m.findTop(folder, parts[0]), parts[1:])
	})
}

func (m *Modules) descend(found search, parts []string) search {
	for _, part := range parts {
		if found.missing != "" || !found.place.exists() {
			break
		}
		if inner := m.placeAmong(found.place.eachFolder(), part); inner.exists() {
			found.place, found.packages = inner, append(slices.Clip(found.packages), found.place)
		} else {
			found.missing = part
		}
	}
	return found
}

func (m *Modules) packageAbove(folder string, levels int) search {
	for range levels {
		if folder == path.Dir(folder) {
			return search{ambiguous: true} // the root may be only part of a package
		}
		folder = path.Dir(folder)
	}
	return search{place: m.packageAt(folder)}
}

// findTop looks for the first part of an absolute import.
func (m *Modules) findTop(folder, name string) search {
	standard, sites := stdlib.IsStandard(name), m.sitesFor(folder)
	var own []place
	if !isInstalled(folder) {
		own = m.ownPlaces(folder, name)
	}
	switch installed := m.placeAmong(sites, name); {
	case len(own) > 0:
		// An installed copy of the project's own package is stale, but a lone file may be named after a library.
		rival := standard || own[0].folders == "" && (installed.exists() || m.hasNamespace(folder, name))
		return search{place: own[0], ambiguous: rival || len(own) > 1}
	case standard:
		return search{standard: true}
	case isInstalled(folder):
		return search{place: installed, ambiguous: !installed.exists()}
	case installed.exists() && !installed.isNamespace():
		// The project may hold the source of what is installed, in a folder with no __init__.py.
		return search{place: installed, ambiguous: m.holdsModules(m.placeAmong(m.rootsFor(folder), name))}
	}
	return m.findAnywhere(folder, name)
}

func (m *Modules) hasNamespace(folder, name string) bool {
	return slices.ContainsFunc(m.rootsFor(folder), func(root string) bool {
		found := m.placeIn(root, name)
		return found.isNamespace() && m.holdsModules(found)
	})
}

// ownPlaces lists the modules of a name in the folders that Python may search, nearest first.
func (m *Modules) ownPlaces(folder, name string) (places []place) {
	for _, root := range m.rootsFor(folder) {
		found := m.placeIn(root, name)
		// In a namespace package, a file may be named after the package itself.
		if found.exists() && !found.isNamespace() &&
			(found.folders != "" || !slices.Contains(strings.Split(root, "/"), name)) {
			places = append(places, found)
		}
	}
	root := m.packageAt(".")
	if !root.isNamespace() && name == filepath.Base(m.tree.Project.Dir()) && len(places) == 0 {
		return []place{root}
	}
	return places
}

// rootsFor lists the folders that are on the path when a file in folder runs as
// a script, under pytest, or as part of a package that is installed for editing.
func (m *Modules) rootsFor(folder string) []string {
	type key struct{ folder string }
	return project.Shared(m.tree, key{folder}, func() (roots []string) {
		for dir := folder; ; dir = path.Dir(dir) {
			if dir == "." || m.packageAt(dir).isNamespace() {
				roots = append(roots, dir)
				source := path.Join(dir, "src")
				if m.list(dir)["src"]&asFolder != 0 && !slices.Contains(roots, source) {
					roots = append(roots, source)
				}
			}
			if dir == path.Dir(dir) {
				return roots
			}
		}
	})
}

// findAnywhere gathers a namespace package, or else finds a package in another part of a monorepo.
func (m *Modules) findAnywhere(folder, name string) search {
	near := slices.Concat(m.rootsFor(folder), m.sitesFor(folder))
	folders := slices.Clone(near)
	var modules []place
	for _, holder := range m.holders()[name] {
		switch found := m.placeIn(holder, name); {
		case slices.Contains(near, holder), holder != folder && !m.packageAt(holder).isNamespace():
		case found.isNamespace():
			folders = append(folders, holder)
		case found.exists():
			modules = append(modules, found)
		}
	}
	namespace := m.placeAmong(folders, name)
	switch {
	case len(modules) > 0 && !m.holdsModules(m.placeAmong(near, name)):
		// A lone file, or a neighbour inside a package, may only share its name with a library that is not installed.
		far := modules[0].folders
		return search{
			place:     modules[0],
			ambiguous: len(modules) > 1 || far == "" || path.Dir(far) == folder || isAside(far),
		}
	case namespace.exists():
		return search{place: namespace, ambiguous: len(modules) > 0 || !m.holdsModules(m.placeAmong(near, name))}
	}
	return search{missing: name}
}

// isAside reports whether a folder is among tests or examples, where a package may stand in for a real one.
func isAside(folder string) bool { return project.RoleOf(folder+"/a.py") != project.Source }

// holdsModules tells a namespace package from a folder of other things.
func (m *Modules) holdsModules(namespace place) bool {
	return slices.ContainsFunc(namespace.eachFolder(), func(folder string) bool {
		return isInstalled(folder) || slices.Contains(m.holders()[path.Base(folder)], path.Dir(folder))
	})
}

// holders gives, for each name, the project's folders that hold a Python file or package of that name.
func (m *Modules) holders() map[string][]string {
	type key struct{}
	return project.Shared(m.tree, key{}, func() map[string][]string {
		holders, seen := map[string][]string{}, map[string]bool{}
		for _, file := range m.tree.Paths() {
			if !IsModulePath(file) && path.Ext(file) != ".pyx" {
				continue
			}
			stem := strings.TrimSuffix(file, path.Ext(file))
			for name := stem; name != path.Dir(name) && !seen[name]; name = path.Dir(name) {
				seen[name] = true
				holders[path.Base(name)] = append(holders[path.Base(name)], path.Dir(name))
			}
		}
		return holders
	})
}

// IsModulePath reports whether a file's name is that of Python source or a stub.
func IsModulePath(file string) bool { return path.Ext(file) == ".py" || path.Ext(file) == ".pyi" }
