package golang

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// unit is a folder's package and its tests, on one platform.
type unit struct {
	dir string
	on  platform
}

// outcome is what checking a unit showed. It holds on to no syntax tree.
type outcome struct {
	// checked is false if the platform builds no file, or if one is malformed.
	checked, malformed bool
	faults             []fault
	// unread names the imports that could not be read.
	unread []string
	// left are the folder's files that the platform does not build.
	left []string
}

func (w world) outcomeOf(u unit) *outcome {
	return project.Shared(w.tree, u, func() *outcome {
		l := w.loaderFor(w.moduleOf(u.dir), u.on)
		files, _, whole := l.parse(w.list(u.dir), func(text string) string { return text })
		o := &outcome{checked: whole && len(files) > 0, left: slices.Clone(w.list(u.dir))}
		if o.malformed = !whole; !o.checked {
			return o
		}
		var inside, outside []*ast.File
		for _, file := range files {
			name := w.fileOf(file.Package)
			o.left = slices.DeleteFunc(o.left, func(each string) bool { return each == name })
			if isTest(name) && strings.HasSuffix(file.Name.Name, "_test") {
				outside = append(outside, file)
			} else {
				inside = append(inside, file)
			}
		}
		name := l.module.importPath(u.dir)
		if len(inside) > 0 {
			putUsualNameFirst(inside)
			l = l.forTestsOf(l.checkPackage(name, inside, o))
		}
		if len(outside) > 0 {
			l.checkPackage(name+"_test", outside, o)
		}
		return o
	})
}

// putUsualNameFirst has a file with the wrong package clause blamed, since the checker believes the first.
func putUsualNameFirst(files []*ast.File) {
	count := map[string]int{}
	for _, file := range files {
		count[file.Name.Name]++
	}
	slices.SortStableFunc(files, func(a, b *ast.File) int { return count[b.Name.Name] - count[a.Name.Name] })
}

func (w world) fileOf(at token.Pos) string { return w.files.PositionFor(at, false).Filename }

// checker checks one package in full.
type checker struct {
	*loader
	*outcome
	pkg     *types.Package
	sources []*ast.File
	uses    map[*ast.Ident]types.Object
	values  map[ast.Expr]types.TypeAndValue
	// result is the package as its external tests import it.
	result *imported
}

func (l *loader) checkPackage(name string, files []*ast.File, o *outcome) *imported {
	c := &checker{
		loader:  l,
		outcome: o,
		sources: files,
		uses:    map[*ast.Ident]types.Object{},
		values:  map[ast.Expr]types.TypeAndValue{},
		result:  &imported{gaps: slices.ContainsFunc(files, usesCgo), own: true},
	}
	var failures []types.Error
	config := l.config(l.load, c.result)
	config.GoVersion = l.module.language
	config.Error = func(err error) {
		failure, _ := errors.AsType[types.Error](err)
		failures = append(failures, failure)
	}
	c.pkg, _ = config.Check(name, l.files, files, &types.Info{Uses: c.uses, Types: c.values}) // Error has seen each
	c.checkImports()
	c.checkTestOnlyNames()
	kept := false
	for _, failure := range failures {
		switch {
		case !strings.HasPrefix(failure.Msg, "\t"):
			if kept = c.isCertain(failure); kept {
				o.faults = append(o.faults, c.explain(failure))
			}
		case kept: // the other declaration, say
			if place := c.placeAt(failure.Pos, strings.TrimSpace(failure.Msg)); isOwn(place.Path) {
				last := &o.faults[len(o.faults)-1]
				last.related = append(last.related, place)
			}
		}
	}
	c.result.Package = c.pkg
	return c.result
}

// checkTestOnlyNames finds what builds with the tests, and not without them.
func (c *checker) checkTestOnlyNames() {
	if !slices.ContainsFunc(c.sources, func(file *ast.File) bool { return isTest(c.fileOf(file.Package)) }) {
		return
	}
	var found []fault
	for use, object := range c.uses {
		if object.Pkg() == c.pkg && isTest(c.fileOf(object.Pos())) && !isTest(c.fileOf(use.Pos())) {
			f := c.faultAt(use.Pos(), undeclaredName, fmt.Sprintf("%s is declared only in a test file", use.Name))
			f.subject, f.fix = use.Name, "move it to a file that is not a test"
			f.related = append(f.related, c.placeAt(object.Pos(), "it is declared here"))
			found = append(found, f)
		}
	}
	slices.SortFunc(found, func(a, b fault) int { return a.at.Offset - b.at.Offset })
	c.faults = append(c.faults, found...)
}
