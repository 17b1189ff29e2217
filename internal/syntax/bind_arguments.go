package syntax

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// settleArguments gives the parameters of the file's own functions what it
// imports or names and passes to them, as in run(subprocess) and load("os").
func (b *Binder) settleArguments() {
	for _, imported := range b.imports {
		b.pass(imported.Node) // require("m") can be an argument itself
	}
	for i := range b.nodes {
		if n := b.NodeAt(i); n.Kind() == kind.String && couldBeAName(n.Text()) {
			b.pass(n)
		}
	}
	for _, scope := range b.scopes {
		for _, symbol := range scope.Symbols {
			if isImported(&symbol.Bindings[0]) {
				for _, use := range symbol.Uses {
					b.pass(use)
				}
			}
		}
	}
}

// couldBeAName holds for a string literal that could name a module or an attribute.
func couldBeAName(literal string) bool {
	const longest = 32
	return len(literal) > len(`"x"`) && len(literal) <= longest && !strings.Contains(literal, " ")
}

func isImported(b *Binding) bool {
	return b.Kind == BindImport || b.Value.Kind() == kind.CallExpression && b.Value.Child(0).Text() == "require"
}

func (b *Binder) pass(argument Node) {
	item, keyword := argument, ""
	if parent := argument.Parent(); parent.Kind() == kind.KeywordArgument {
		item, keyword = parent, parent.Field(field.Name).Identifier()
	}
	if item.Parent().Role() != field.Arguments {
		return
	}
	function, position := ownFunction(item.Parent().Parent().Child(0).Unwrap())
	if !function.Exists() {
		return
	}
	for before := item.Prev(); before.Exists() && position < maxSteps; before = before.Prev() {
		position++
	}
	seen := 0
	for p := range ParametersOf(function) {
		if keyword == "" && seen == position || keyword != "" && p.Target.Text() == keyword {
			if symbol := p.Target.Symbol(); symbol != nil && !p.Variadic {
				b.addAttribute(attribute{variable: symbol}, argument)
			}
			return
		}
		if seen++; seen >= maxSteps {
			return
		}
	}
}

// ownFunction returns the function of this file that a callee plainly names, and
// how many of its parameters the call fills by itself.
func ownFunction(callee Node) (function Node, implicit int) {
	if object, name := callee.Member(); object.Exists() {
		key, _ := attributeOf(object, "")
		return methodOf(key.class, name.Identifier())
	}
	if symbol := callee.Symbol(); symbol != nil {
		callee = cmp.Or(symbol.Bindings[0].Value, symbol.Bindings[0].Declaration)
	}
	switch {
	case callee.IsFunction():
		return callee, 0
	case callee.Kind() == kind.ClassDefinition:
		return methodOf(callee, "__init__")
	case isClass(callee):
		return methodOf(callee, "constructor")
	}
	return Node{}, 0
}

func methodOf(class Node, name string) (function Node, implicit int) {
	body := class.Field(field.Body)
	if class.Kind() == kind.ClassDefinition {
		if symbol := body.Scope().Own(name); symbol != nil {
			return symbol.Bindings[0].Declaration, 1
		}
		return Node{}, 0
	}
	for seen, member := 0, body.Child(0); seen < maxSteps && member.Exists(); seen, member = seen+1, member.Next() {
		if member.Field(field.Name).Text() == name {
			return member, 0
		}
	}
	return Node{}, 0
}
