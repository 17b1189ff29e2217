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

	mu     sync.Mutex
	loaded map[string]*imported
}

// imported is a package's declarations. Its Package is nil if it cannot be read, or is being read now.
type imported struct {
	*types.Package
	// gaps is set if some of its types may be unknown.
	gaps bool
}

type loaderKey struct {
	dir string
	on  platform
}

func (w world) loaderFor(m *module, on platform) *loader {
	return project.Shared(w.tree, loaderKey{m.dir, on}, func() *loader {
		// The standard library offers the same without cgo, and is the same for every tree.
		base, plain := w.tree.Base(), platform{os: on.os, arch: on.arch, noCgo: true}
		std := project.Shared(base, loaderKey{m.std, plain}, func() *loader {
			return &loader{world: world{base, w.files}, module: m, on: plain, loaded: map[string]*imported{}}
		})
		return &loader{world: w, module: m, on: on, std: std, loaded: map[string]*imported{}}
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
	default:
		return l.declarations(name, folder)
	}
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
	files, whole := l.parse(slices.DeleteFunc(slices.Clone(l.list(folder)), isTest))
	if !whole || len(files) == 0 {
		return &imported{gaps: true}
	}
	prune(files)
	result := &imported{gaps: slices.ContainsFunc(files, usesCgo)}
	config := l.config(l.loadLocked, &result.gaps)
	config.IgnoreFuncBodies = true
	config.Error = func(err error) {
		if failure, ok := errors.AsType[types.Error](err); !ok || !failure.Soft {
			result.gaps = true
		}
	}
	result.Package, _ = config.Check(name, l.files, files, nil) // Error has seen each
	return result
}

type importerFunc func(string) (*types.Package, error)

func (f importerFunc) Import(name string) (*types.Package, error) { return f(name) }

// config sets *gaps if an import has any.
func (l *loader) config(load func(string) *imported, gaps *bool) *types.Config {
	return &types.Config{
		FakeImportC: true, Sizes: types.SizesFor("gc", l.on.arch),
		Importer: importerFunc(func(name string) (*types.Package, error) {
			found := load(name)
			if *gaps = *gaps || found.gaps; found.Package == nil {
				return nil, errors.New("it cannot be read")
			}
			return found.Package, nil
		}),
	}
}

// parse returns the files that the platform builds. whole is false if one has a syntax error.
func (l *loader) parse(names []string) (files []*ast.File, whole bool) {
	files, failures := make([]*ast.File, len(names)), make([]error, len(names))
	parallel.Each(names, func(i int, name string) {
		if text := l.read(name); l.on.builds(name, text, l.module.release) {
			files[i], failures[i] = parser.ParseFile(l.files, name, text, parser.SkipObjectResolution)
		}
	})
	return slices.DeleteFunc(files, func(file *ast.File) bool {
		return file == nil || file.Name.Name == "documentation" || l.on.noCgo && usesCgo(file)
	}), errors.Join(failures...) == nil
}

func usesCgo(file *ast.File) bool {
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return pathOf(spec) == "C" })
}

func pathOf(spec *ast.ImportSpec) string {
	name, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return name
}
