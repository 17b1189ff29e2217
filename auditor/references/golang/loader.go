package golang

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// loader gives the types of imported packages, for one module on one platform.
type loader struct {
	world
	module *module
	on     platform
	// std loads the standard library, and is nil in the loader that does so.
	std *loader
	// under is set in a loader for external tests, whose loaded starts with the package and its own test files.
	under  *loader
	tested string
	// plain is the loader for the disk with no tags, if that is another, and has the same modules to offer.
	plain *loader

	mu     sync.Mutex
	loaded map[string]*imported
}

// imported is a package's declarations. Its Package is nil if it cannot be read, or is being read now.
type imported struct {
	*types.Package
	// gaps is set if some of its types may be unknown.
	gaps bool
	// own is set if it, or what it imports, is the project's. tags are those that could change any of them.
	own  bool
	tags []string
}

// takeIn notes what a package inherits from one that it imports.
func (i *imported) takeIn(other *imported) {
	i.gaps, i.own = i.gaps || other.gaps, i.own || other.own
	i.tags = slices.Compact(slices.Sorted(slices.Values(slices.Concat(i.tags, other.tags))))
}

type loaderKey struct {
	dir string
	on  platform
}

func (w world) loaderFor(m *module, on platform) *loader {
	return project.Shared(w.tree, loaderKey{m.dir, on}, func() *loader {
		// The standard library offers the same without cgo, and is the same for every tree.
		disk, pure := world{w.tree.Base(), w.files}, platform{os: on.os, arch: on.arch, noCgo: true}
		l := &loader{world: w, module: m, on: on, loaded: map[string]*imported{}}
		l.std = project.Shared(disk.tree, loaderKey{m.std, pure}, func() *loader {
			return &loader{world: disk, module: m, on: pure, loaded: map[string]*imported{}}
		})
		if onDisk := disk.moduleOf(m.dir); (w != disk || on.tags != "") && onDisk.dir == m.dir && onDisk.std == m.std &&
			slices.Equal(onDisk.providers, m.providers) {
			l.plain = disk.loaderFor(onDisk, platform{os: on.os, arch: on.arch, noCgo: on.noCgo})
		}
		return l
	})
}

// forTestsOf returns a loader in which a package is the one that was checked with its test files.
func (l *loader) forTestsOf(tested *imported) *loader {
	return &loader{
		world: l.world, module: l.module, on: l.on, std: l.std, under: l, tested: tested.Path(),
		loaded: map[string]*imported{tested.Path(): tested},
	}
}

func (l *loader) load(name string) *imported {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.loadLocked(name)
}

func (l *loader) loadLocked(name string) *imported {
	if known := l.loaded[name]; known != nil {
		return known
	}
	l.loaded[name] = &imported{gaps: true} // what an import cycle meets
	l.loaded[name] = l.find(name)
	return l.loaded[name]
}

func (l *loader) find(name string) *imported {
	if name == "unsafe" {
		return &imported{Package: types.Unsafe}
	}
	if l.std == nil {
		if folder := path.Join(l.module.std, name); len(l.list(folder)) > 0 {
			return l.declarations(name, folder)
		}
		return l.declarations(name, path.Join(l.module.std, "vendor", name))
	}
	if l.under != nil {
		if plain := l.under.load(name); !reaches(plain.Package, l.tested, map[*types.Package]bool{}) {
			return plain
		}
	}
	switch folder, why := l.locate(l.module, name); {
	case why != present:
		return &imported{gaps: true}
	case l.module.std != "" && strings.HasPrefix(folder, l.module.std+"/"):
		return l.std.load(name)
	case l.plain != nil && !isOwn(folder) && !l.differsIn(l.plain.load(name)):
		return l.plain.load(name)
	default:
		return l.declarations(name, folder)
	}
}

// differsIn reports whether this loader could see a package otherwise than the plain one does.
func (l *loader) differsIn(plain *imported) bool {
	matters := func(tag string) bool { return slices.Contains(plain.tags, tag) }
	return plain.own || slices.ContainsFunc(strings.Split(l.on.tags, ","), matters)
}

func reaches(from *types.Package, name string, seen map[*types.Package]bool) bool {
	if from == nil || seen[from] {
		return false
	}
	seen[from] = true
	return from.Path() == name ||
		slices.ContainsFunc(from.Imports(), func(next *types.Package) bool { return reaches(next, name, seen) })
}

// declarations checks as much of a package as its users can see.
func (l *loader) declarations(name, folder string) *imported {
	s := l.surfaceIn(folder)
	result := &imported{gaps: s.cgo || len(s.files) == 0, own: isOwn(folder)}
	if l.std != nil {
		result.tags = s.tags
	}
	if len(s.files) == 0 {
		return result
	}
	config := l.config(l.loadLocked, result)
	config.IgnoreFuncBodies = true
	config.Error = func(err error) {
		if failure, ok := errors.AsType[types.Error](err); !ok || !failure.Soft {
			result.gaps = true
		}
	}
	result.Package, _ = config.Check(name, l.files, s.files, nil) // Error has seen each
	return result
}

type importerFunc func(string) (*types.Package, error)

func (f importerFunc) Import(name string) (*types.Package, error) { return f(name) }

// config has the importer take in each package that it imports.
func (l *loader) config(load func(string) *imported, importer *imported) *types.Config {
	return &types.Config{
		FakeImportC: true, Sizes: types.SizesFor("gc", l.on.arch),
		Importer: importerFunc(func(name string) (*types.Package, error) {
			found := load(name)
			if importer.takeIn(found); found.Package == nil {
				return nil, errors.New("it cannot be read")
			}
			return found.Package, nil
		}),
	}
}

// parse returns the files that the platform builds, and the custom tags
// that any file mentions. whole is false if one has a syntax error.
func (l *loader) parse(names []string, edit func(text string) string) (files []*ast.File, tags []string, whole bool) {
	mentioned := make([][]string, len(names))
	files, failures := make([]*ast.File, len(names)), make([]error, len(names))
	parallel.Each(names, func(i int, name string) {
		text := l.read(name)
		if mentioned[i] = customTags(text); l.on.builds(name, text, l.module.release) {
			files[i], failures[i] = parser.ParseFile(l.files, name, edit(text), parser.SkipObjectResolution)
		}
	})
	return slices.DeleteFunc(files, func(file *ast.File) bool {
		return file == nil || file.Name.Name == "documentation" || l.on.noCgo && usesCgo(file)
	}), slices.Concat(mentioned...), errors.Join(failures...) == nil
}

func usesCgo(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return pathOf(spec) == "C" })
}

func pathOf(spec *ast.ImportSpec) string {
	name, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return name
}
