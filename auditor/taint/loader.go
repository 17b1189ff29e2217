package taint

import (
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
)

// loader finds and parses the files that one file's imports lead to.
type loader struct {
	tree  *project.Tree
	units map[string]*flow.Unit
	paths map[importOf][]string
}

type importOf struct{ from, module string }

func newLoader(tree *project.Tree, first *flow.Unit) *loader {
	return &loader{tree: tree, units: map[string]*flow.Unit{first.Path: first}, paths: map[importOf][]string{}}
}

func (l *loader) Has(from *flow.Unit, module string) bool { return len(l.resolve(from, module)) > 0 }

func (l *loader) Load(from *flow.Unit, module, name string) (units []*flow.Unit) {
	for _, file := range l.resolve(from, module) {
		// A Go package has many files, of which few are worth parsing.
		if from.File.Language == audit.Go && file != from.Path && !goNames(l.tree, file)[name] {
			continue
		}
		unit, known := l.units[file]
		if !known {
			if parsed := parseImported(l.tree, file); parsed != nil {
				unit = &flow.Unit{Path: file, File: parsed}
			}
			l.units[file] = unit
		}
		if unit != nil {
			units = append(units, unit)
		}
	}
	return units
}

// imports keeps alive the files that were imported last, since the next file's handlers mostly lead to the same ones.
type imports struct {
	sync.Mutex
	contents []*project.Content
	bytes    int
}

func parseImported(tree *project.Tree, name string) *syntax.File {
	const mostBytes = 3 << 19 // of source, whose trees take some twenty times as much
	type key struct{}
	file := tree.File(name)
	content, kept := file.Content(), project.Shared(tree.Base(), key{}, func() *imports { return new(imports) })
	kept.Lock()
	if i := slices.Index(kept.contents, content); i >= 0 {
		kept.contents, kept.bytes = slices.Delete(kept.contents, i, i+1), kept.bytes-len(content.Raw)
	}
	kept.contents, kept.bytes = append(kept.contents, content), kept.bytes+len(content.Raw)
	for kept.bytes > mostBytes && len(kept.contents) > 1 {
		kept.bytes -= len(kept.contents[0].Raw)
		kept.contents = slices.Delete(kept.contents, 0, 1)
	}
	kept.Unlock()
	return file.Syntax()
}

func (l *loader) resolve(from *flow.Unit, module string) []string {
	key := importOf{from.Path, module}
	paths, known := l.paths[key]
	if !known {
		paths = locate(l.tree, from.Path, from.File.Language, module)
		l.paths[key] = paths
	}
	return paths
}

// locate returns the project's files that an import leads to.
func locate(tree *project.Tree, from string, language audit.Language, module string) []string {
	var file string
	switch {
	case language == audit.Go:
		return goPackage(tree, from, module)
	case module == "":
	case language == audit.Python:
		file, _ = pymodules.Of(tree).Resolve(from, module)
	default:
		file, _ = jsmodules.Of(tree).Resolve(from, module)
	}
	if file == "" {
		return nil
	}
	return []string{file}
}

// goPackage returns the files of a package of the same module, or with "" those beside the file.
func goPackage(tree *project.Tree, from, imported string) (files []string) {
	folder := path.Dir(from)
	if imported != "" {
		module, root := goModule(tree, from)
		below, isOwn := strings.CutPrefix(imported+"/", module+"/")
		if module == "" || !isOwn {
			return nil
		}
		folder = path.Join(root, below)
	}
	prefix := strings.TrimPrefix(folder+"/", "./")
	type listing string
	list := func(paths []string) (found []string) {
		start, _ := slices.BinarySearch(paths, prefix)
		for _, file := range paths[start:] {
			if !strings.HasPrefix(file, prefix) {
				break
			}
			if path.Dir(file) == folder && strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") {
				found = append(found, file)
			}
		}
		return found
	}
	onDisk := project.Shared(tree.Base(), listing(folder), func() []string { return list(tree.Base().Paths()) })
	files = slices.Concat(onDisk, list(tree.Overlaid()))
	if imported == "" {
		files = append(files, from)
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files),
		func(file string) bool { return file != from && tree.File(file) == nil })
}

// goModule returns the path and the folder of the module that a file belongs to.
func goModule(tree *project.Tree, file string) (module, root string) {
	for root = range project.FoldersAbove(file) {
		if manifest := tree.File(path.Join(root, "go.mod")); manifest != nil {
			raw, _ := manifest.Raw()
			return modfile.ModulePath([]byte(strings.TrimPrefix(raw, "\ufeff"))), root
		}
	}
	return "", ""
}
