// Package pyvalid finds the syntax errors that CPython 3.14 raises after
// parsing, in its symbol table and compiler: statements and expressions in a
// scope that does not allow them.
//
// Every error that it reports is certain. The grammar itself is checked by
// package pylex, whose errors are already in syntax.File.Errors.
package pyvalid

import (
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Check returns a Python file's errors in source order. It returns none if the
// tree has gaps, which could put a statement in the wrong scope.
func Check(file *syntax.File) []syntax.Error { return check(&checker{file: file}) }

// CheckCells is Check for a notebook's cells, which may await at the top level
// and import from __future__ after other code.
func CheckCells(file *syntax.File) []syntax.Error { return check(&checker{file: file, cells: true}) }

func check(c *checker) []syntax.Error {
	file := c.file
	if len(file.Errors) > 0 || file.Root().HasError() {
		return nil
	}
	c.children(file.Root(), &context{frame: &frame{}})
	c.checkDeclarations()
	slices.SortStableFunc(c.errors, func(a, b syntax.Error) int { return a.Offset - b.Offset })
	return c.errors
}

type checker struct {
	file         *syntax.File
	cells        bool
	errors       []syntax.Error
	declarations []syntax.Node // global and nonlocal statements
	lastFuture   syntax.Node   // the latest __future__ import that is in its place
}

func (c *checker) refuse(at syntax.Node, format string, args ...any) {
	c.errors = append(c.errors, syntax.Error{Offset: at.Start(), Message: fmt.Sprintf(format, args...)})
}

// children visits what lies below n. It recurses only where the context changes.
func (c *checker) children(n syntax.Node, in *context) {
	n.Walk(func(below syntax.Node) bool { return below == n || c.enter(below, in) })
}

func (c *checker) visit(n syntax.Node, in *context) {
	n.Walk(func(below syntax.Node) bool { return c.enter(below, in) })
}

// enter checks one node, and reports whether its children are still to be visited.
func (c *checker) enter(n syntax.Node, in *context) bool {
	switch n.Kind() {
	case kind.FunctionDefinition, kind.Lambda:
		c.function(n, in)
	case kind.ClassDefinition:
		c.class(n, in)
	case kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression:
		c.comprehension(n, in)
	case kind.Type:
		c.annotation(n, in)
	case kind.ForStatement, kind.WhileStatement, kind.WithStatement, kind.TryStatement:
		c.compound(n, in)
	default:
		c.check(n, in)
		return true
	}
	return false
}

func (c *checker) check(n syntax.Node, in *context) {
	switch n.Kind() {
	case kind.ReturnStatement:
		c.returnStatement(n, in)
	case kind.BreakStatement, kind.ContinueStatement:
		c.jump(n, in)
	case kind.Yield:
		c.yield(n, in)
	case kind.Await:
		c.await(n, in)
	case kind.NamedExpression:
		c.namedExpression(n, in)
	case kind.GlobalStatement, kind.NonlocalStatement:
		c.declarations = append(c.declarations, n)
	case kind.FutureImportStatement:
		c.futureImport(n)
	case kind.WildcardImport:
		if in.frame.kind != moduleFrame {
			c.refuse(n, "import * only allowed at module level")
		}
	}
}
