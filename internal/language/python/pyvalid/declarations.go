package pyvalid

import (
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// declared is a name that a scope declares global or nonlocal.
type declared struct {
	scope *syntax.Scope
	name  string
}

// declarations holds the last statement that declares each name.
type declarations map[declared]syntax.Node

func keywordOf(declaration syntax.Node) string {
	if declaration.Kind() == kind.GlobalStatement {
		return "global"
	}
	return "nonlocal"
}

func (c *checker) checkDeclarations() {
	if len(c.declarations) == 0 {
		return
	}
	all := declarations{}
	for _, statement := range c.declarations {
		for name := range statement.Children() {
			key := declared{statement.Scope(), name.Identifier()}
			c.checkDeclaration(statement, key, all)
			all[key] = statement
		}
	}
	var scopes []syntax.Node
	for _, statement := range c.declarations {
		scopes = append(scopes, statement.Scope().Node)
	}
	slices.SortFunc(scopes, func(a, b syntax.Node) int { return a.Index() - b.Index() })
	var checked syntax.Node
	for _, scope := range scopes {
		if !checked.Contains(scope) {
			checked = scope
			c.checkOccurrences(scope, all)
		}
	}
}

func (c *checker) checkDeclaration(statement syntax.Node, key declared, all declarations) {
	switch before := all[key]; {
	case before.Exists() && before.Kind() != statement.Kind():
		c.refuse(before, "name '%s' is nonlocal and global", key.name)
	case key.scope.Kind == syntax.FunctionScope && isParameter(key.scope.Own(key.name)):
		c.refuse(statement, "name '%s' is parameter and %s", key.name, keywordOf(statement))
	case statement.Kind() == kind.NonlocalStatement:
		c.checkNonlocal(statement, key, all)
	}
}

func isParameter(symbol *syntax.Symbol) bool {
	return symbol != nil && symbol.Bindings[0].Kind == syntax.BindParameter
}

func (c *checker) checkNonlocal(statement syntax.Node, key declared, all declarations) {
	if key.scope.Kind == syntax.ModuleScope {
		c.refuse(statement, "nonlocal declaration not allowed at module level")
		return
	}
	for scope := key.scope.Parent; scope.Kind != syntax.ModuleScope; scope = scope.Parent {
		switch {
		case scope.Kind == syntax.ClassScope:
			if suppliedByClass(key.name) {
				return
			}
		case all[declared{scope, key.name}].Kind() == kind.GlobalStatement:
			c.refuse(statement, "no binding for nonlocal '%s' found: the enclosing function declares it global",
				key.name)
			return
		case scope.Own(key.name) != nil:
			if scope.Kind == syntax.TypeParameterScope {
				c.refuse(statement, "nonlocal binding not allowed for type parameter '%s'", key.name)
			}
			return
		}
	}
	c.refuse(statement, "no binding for nonlocal '%s' found", key.name)
}

// suppliedByClass is true of cells such as __class__, and of private names,
// which a class respells so that they may match another binding.
func suppliedByClass(name string) bool { return len(name) > 2 && name[:2] == "__" }

// checkOccurrences refuses what a scope does with a name before it declares it.
func (c *checker) checkOccurrences(scope syntax.Node, all declarations) {
	scope.Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case kind.Type, kind.ImportStatement, kind.ImportFromStatement:
			return false // an annotation has its own scope, and CPython lets an import come first
		case kind.Identifier:
			// A parameter is written in the scope around its function, but is no part of it.
			if symbol := n.Symbol(); n.IsUse() ||
				symbol != nil && (!isParameter(symbol) || symbol.Bindings[0].Name != n) {
				c.checkOccurrence(n, all)
			}
		}
		return true
	})
}

func (c *checker) checkOccurrence(n syntax.Node, all declarations) {
	key := declared{n.Scope(), n.Identifier()}
	statement, found := all[key]
	switch {
	case !found:
		return
	case n.Role() == field.Left && n.Parent().Field(field.Type).Exists() &&
		(key.scope.Parent != nil || n.Start() < statement.Start()):
		c.refuse(n, "annotated name '%s' can't be %s", key.name, keywordOf(statement))
	case n.Start() > statement.Start():
		return
	case n.IsUse():
		c.refuse(statement, "name '%s' is used prior to %s declaration", key.name, keywordOf(statement))
	default:
		c.refuse(statement, "name '%s' is assigned to before %s declaration", key.name, keywordOf(statement))
	}
	delete(all, key) // once is enough
}
