package pyvalid

import (
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func (c *checker) comprehension(n syntax.Node, in *context) {
	inside := *in
	inside.inComprehension = true
	inside.inGenerator = in.inGenerator || n.Kind() == kind.GeneratorExpression
	iterable := *in // the first is evaluated outside
	for child := range n.Children() {
		if child.Kind() != kind.ForInClause {
			c.visit(child, &inside)
			continue
		}
		if child.HasToken("async") {
			c.await(child, &inside)
		}
		c.visit(child.Field(field.Left), &inside)
		iterable.inIterable = true
		c.visit(child.Field(field.Right), &iterable)
		iterable = inside
	}
}

func (c *checker) namedExpression(n syntax.Node, in *context) {
	switch name := n.Field(field.Name).Identifier(); {
	case in.inIterable:
		c.refuse(n, "assignment expression cannot be used in a comprehension iterable expression")
	case !in.inComprehension:
		if in.frame.isType() {
			c.refuse(n, "named expression cannot be used within %s", annotations)
		}
	case in.frame.kind == classFrame:
		c.refuse(n, "assignment expression within a comprehension cannot be used in a class body")
	case in.frame.kind == typeFrame:
		c.refuse(n, "assignment expression within a comprehension cannot be used "+
			"in a type alias or the header of a generic")
	case iterates(n.Scope(), name):
		c.refuse(n, "assignment expression cannot rebind comprehension iteration variable '%s'", name)
	}
}

// iterates reports whether the comprehensions around a scope loop over a name.
func iterates(scope *syntax.Scope, name string) bool {
	for ; scope.Kind == syntax.ComprehensionScope; scope = scope.Parent {
		if scope.Own(name) != nil {
			return true
		}
	}
	return false
}
