package golang

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/spelling"
)

// checkImports does the go command's part: the type checker takes whatever package it is handed.
func (c *checker) checkImports() {
	for _, file := range c.sources {
		for _, spec := range file.Imports {
			if name := pathOf(spec); name != "C" && name != "unsafe" {
				c.checkImport(spec, name)
			}
		}
	}
}

func (c *checker) checkImport(spec *ast.ImportSpec, name string) {
	folder, why := c.locate(c.module, name)
	f := c.faultAt(spec.Path.Pos(), brokenImport, "")
	f.subject, f.folder = name, folder
	owner, _, internal := strings.Cut("/"+name+"/", "/internal/")
	switch own := strings.TrimSuffix(c.pkg.Path(), "_test"); {
	case why == noPackage:
		f.message = "there is no package " + name
		f.fix = spelling.Offer(path.Base(name), slices.Values(c.foldersIn(path.Dir(folder))),
			"import one that is there")
		f.mendable = isOwn(folder)
	case why == noModule:
		f.code, f.message, f.mendable = unknownModule, "go.mod requires no module that provides "+name, true
		f.fix = spelling.Suggest(c.nearestModule(name),
			"use a module that the project has, or make sure that this one exists and run go get")
	case why == unreadable || c.load(name).Package == nil && !isOwn(folder):
		c.unread = append(c.unread, name)
		return
	case internal && !strings.HasPrefix("/"+own+"/", owner+"/") || internal && owner == "" && !isOwn(folder):
		f.code, f.message = otherError, fmt.Sprintf("%s is internal, and %s may not import it", name, own)
		f.fix = "use what its module exports"
	default:
		cycle := c.wayTo(c.pkg.Path(), name, map[string]bool{})
		if cycle == nil {
			return
		}
		f.code, f.message = importCycle, "import cycle: "+strings.Join(append([]string{own}, cycle...), " imports ")
		f.fix = "move what both need to a package that imports neither"
	}
	c.faults = append(c.faults, f)
}

// wayTo returns a chain of the project's packages, each importing the next, or nil.
func (c *checker) wayTo(goal, from string, seen map[string]bool) []string {
	if from == goal {
		return []string{goal}
	}
	if seen[from] || strings.HasSuffix(goal, "_test") {
		return nil
	}
	seen[from] = true
	for _, next := range c.importsOf(from) {
		if rest := c.wayTo(goal, next, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

type importsKey struct {
	loaderKey
	name string
}

// importsOf lists what a package of the project imports, and nothing for any other.
func (l *loader) importsOf(name string) []string {
	return project.Shared(l.tree, importsKey{loaderKey{l.module.dir, l.on}, name}, func() (names []string) {
		folder, why := l.locate(l.module, name)
		if why != present || !isOwn(folder) || !isGoFile(path.Join(folder, "a.go")) {
			return nil
		}
		for _, name := range l.list(folder) {
			if isTest(name) {
				continue
			}
			text := l.read(name)
			file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
			if err == nil && l.on.builds(name, text, l.module.release) {
				for _, spec := range file.Imports {
					names = append(names, pathOf(spec))
				}
			}
		}
		slices.Sort(names)
		return slices.Compact(names)
	})
}

func (c *checker) foldersIn(parent string) (names []string) {
	if isOwn(parent) {
		for _, file := range c.tree.Paths() {
			if path.Ext(file) == ".go" && path.Dir(file) != "." && path.Dir(path.Dir(file)) == parent {
				names = append(names, path.Base(path.Dir(file)))
			}
		}
		return names
	}
	entries, _ := os.ReadDir(parent) // then there is nothing to offer
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

func (c *checker) nearestModule(name string) string {
	for prefix := name; prefix != "."; prefix = path.Dir(prefix) {
		for _, each := range c.module.providers {
			if spelling.Nearest(prefix, slices.Values([]string{each.path})) != "" {
				return each.path + strings.TrimPrefix(name, prefix)
			}
		}
	}
	return ""
}
