package pymodules

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/words"
)

// Environment is the packages that are installed for a project.
type Environment struct {
	// Distributions are the installed ones' names, as their folders spell them.
	Distributions []string
	// Modules are the names that can be imported from it.
	Modules []string
	// sites are the folders that it puts on Python's path, outside the project's own source.
	sites []string
	// finders are the texts of the import hooks that installs for editing leave.
	finders []string
}

// MayHook reports whether an import hook in the environment names a module.
func (e *Environment) MayHook(module string) bool {
	return slices.ContainsFunc(e.finders, func(text string) bool { return words.Mentions(text, module) })
}

// EnvironmentOf returns the environment of a file of the project, or nil. One that
// is merely active, or first on PATH, says nothing certain about the project.
func (m *Modules) EnvironmentOf(file string) *Environment { return m.environmentIn(path.Dir(file)) }

func (m *Modules) environmentIn(folder string) *Environment {
	type key struct{ folder string }
	type prefixKey struct{ prefix string }
	if m.tree.Project.Root == nil {
		return nil
	}
	base := m.tree.Base()
	if folder != path.Dir(folder) && Of(base).list(folder)["__init__"] != 0 {
		return m.environmentIn(path.Dir(folder))
	}
	return project.Shared(base, key{folder}, func() *Environment {
		python := toolchain.OwnPython(base.Project.Dir(), strings.TrimPrefix(path.Clean("/"+folder), "/"))
		if python == nil || len(python.SitePackages) == 0 {
			return nil
		}
		return project.Shared(base, prefixKey{python.Prefix}, func() *Environment { return m.readEnvironment(python) })
	})
}

func (m *Modules) readEnvironment(python *toolchain.Python) *Environment {
	e := &Environment{}
	for _, site := range python.SitePackages {
		site = filepath.ToSlash(site)
		e.sites = append(e.sites, site)
		for _, name := range slices.Sorted(maps.Keys(m.entriesOnDisk(site))) {
			switch extension := path.Ext(name); {
			case extension == ".dist-info", extension == ".egg-info", extension == ".egg-link":
				distribution, _, _ := strings.Cut(strings.TrimSuffix(name, extension), "-")
				e.Distributions = append(e.Distributions, distribution)
			case extension == ".pth":
				e.sites = append(e.sites, m.foldersNamedIn(site, name)...)
			case extension == ".py" && strings.Contains(name, "editable"):
				text, _ := m.text(path.Join(site, name))
				e.finders = append(e.finders, text)
			}
		}
	}
	for _, site := range e.sites {
		e.Modules = append(e.Modules, m.namesIn(site)...)
		m.environmentsBySite().LoadOrStore(site, e)
	}
	return e
}

// foldersNamedIn reads a .pth file. It leaves out the project's own folders, which are read as the change has them.
func (m *Modules) foldersNamedIn(site, name string) (folders []string) {
	text, _ := m.text(path.Join(site, name))
	for line := range strings.Lines(text) {
		folder := filepath.ToSlash(strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")))
		if folder == "" || strings.HasPrefix(folder, "#") || strings.HasPrefix(folder, "import") {
			continue
		} else if !isInstalled(folder) {
			folder = path.Join(site, folder)
		}
		if _, err := m.tree.Project.Root.Rel(folder); err != nil || strings.HasPrefix(folder, site) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (m *Modules) environmentsBySite() *sync.Map {
	type key struct{}
	return project.Shared(m.tree.Base(), key{}, func() *sync.Map { return new(sync.Map) })
}

// sitesFor lists the folders of installed packages that a file in folder can import from.
func (m *Modules) sitesFor(folder string) []string {
	if !isInstalled(folder) {
		if e := m.environmentIn(folder); e != nil {
			return e.sites
		}
		return nil
	}
	for ; folder != path.Dir(folder); folder = path.Dir(folder) {
		if e, ok := m.environmentsBySite().Load(folder); ok {
			return e.(*Environment).sites
		}
	}
	return nil
}
