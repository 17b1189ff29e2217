package golang

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strings"

	gomodule "golang.org/x/mod/module"
)

// prune cuts a package down to its exported declarations and what they mention.
// Most imports serve function bodies alone, and so need never be read.
func prune(files []*ast.File) {
	byName := map[string][]ast.Node{}
	for _, file := range files {
		for name, node := range declarationsIn(file) {
			byName[name] = append(byName[name], node)
		}
	}
	kept := map[ast.Node]bool{}
	var queue []ast.Node
	want := func(name string) {
		queue = append(queue, byName[name]...)
		delete(byName, name)
	}
	for name := range byName {
		if token.IsExported(name) {
			want(name)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		if !kept[queue[0]] {
			kept[queue[0]] = true
			hollow(queue[0], want)
		}
	}
	for _, file := range files {
		file.Decls = slices.DeleteFunc(file.Decls, func(declaration ast.Decl) bool {
			group, ok := declaration.(*ast.GenDecl)
			if !ok || group.Tok == token.CONST {
				return !kept[declaration]
			}
			if group.Tok != token.IMPORT {
				group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool { return !kept[spec] })
			}
			return false
		})
		dropUnusedImports(file)
		file.Decls = slices.DeleteFunc(file.Decls, func(declaration ast.Decl) bool {
			group, ok := declaration.(*ast.GenDecl)
			return ok && len(group.Specs) == 0
		})
	}
}

// declarationsIn yields each top-level declaration under its name, and a method
// under its receiver's. Constants come as their whole group, in which iota counts.
func declarationsIn(file *ast.File) func(func(string, ast.Node) bool) {
	return func(yield func(string, ast.Node) bool) {
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && !yield(ownerOf(function), function) {
				return
			}
			group, ok := declaration.(*ast.GenDecl)
			if !ok {
				continue
			}
			for _, spec := range group.Specs {
				node := ast.Node(spec)
				if group.Tok == token.CONST {
					node = group
				}
				for _, name := range namesOf(spec) {
					if !yield(name.Name, node) {
						return
					}
				}
			}
		}
	}
}

func namesOf(spec ast.Spec) []*ast.Ident {
	switch spec := spec.(type) {
	case *ast.TypeSpec:
		return []*ast.Ident{spec.Name}
	case *ast.ValueSpec:
		return spec.Names
	}
	return nil
}

func ownerOf(function *ast.FuncDecl) string {
	if function.Recv != nil && len(function.Recv.List) > 0 {
		for n := range ast.Preorder(function.Recv.List[0].Type) {
			if name, ok := n.(*ast.Ident); ok {
				return name.Name
			}
		}
	}
	return function.Name.Name
}

// hollow takes out of a declaration what does not bear on its type, and passes on each name that is left.
func hollow(declaration ast.Node, mention func(string)) {
	if variable, ok := declaration.(*ast.ValueSpec); ok && variable.Type != nil {
		variable.Values = nil
	}
	ast.Inspect(declaration, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncDecl:
			n.Body = &ast.BlockStmt{}
		case *ast.FuncLit:
			n.Body = &ast.BlockStmt{}
		case *ast.CompositeLit:
			if array, ok := n.Type.(*ast.ArrayType); n.Type != nil && (!ok || !isEllipsis(array.Len)) {
				n.Elts = nil
			}
		case *ast.Ident:
			mention(n.Name)
		}
		return true
	})
}

func isEllipsis(length ast.Expr) bool {
	_, ok := length.(*ast.Ellipsis)
	return ok
}

func dropUnusedImports(file *ast.File) {
	qualifiers := map[string]bool{}
	for n := range ast.Preorder(file) {
		if selector, ok := n.(*ast.SelectorExpr); ok {
			if name, ok := selector.X.(*ast.Ident); ok {
				qualifiers[name.Name] = true
			}
		}
	}
	used := map[ast.Spec]bool{}
	for _, spec := range file.Imports {
		used[spec] = qualifiers[likelyName(spec)] || likelyName(spec) == "."
	}
	for _, spec := range file.Imports {
		delete(qualifiers, likelyName(spec))
	}
	for _, declaration := range file.Decls {
		if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.IMPORT {
			// A qualifier that is left over may be a package that is not named as its path is.
			group.Specs = slices.DeleteFunc(group.Specs, func(spec ast.Spec) bool {
				return !used[spec] && (len(qualifiers) == 0 || spec.(*ast.ImportSpec).Name != nil)
			})
		}
	}
}

// likelyName guesses, without reading it, the name under which a package is imported.
func likelyName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	prefix, _, _ := gomodule.SplitPathVersion(pathOf(spec))
	return strings.TrimSuffix(strings.TrimPrefix(path.Base(prefix), "go-"), "-go")
}
