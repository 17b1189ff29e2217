package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// nameTricks is what a Python file does that can make a name or attribute exist
// with no definition to show for it. It is gathered only once a fault is suspected.
type nameTricks struct {
	// attributes are assigned somewhere, or spelled in a string given to hasattr and its kin.
	attributes map[string]bool
	// anyAttribute is set if attributes are set under names that are computed.
	anyAttribute bool
	// anyGlobal is set if the module's namespace is handled as a value.
	anyGlobal bool
}

func nameTricksOf(p *Pass) *nameTricks {
	type key struct{}
	return memo(p, key{}, func() *nameTricks {
		tricks := &nameTricks{attributes: map[string]bool{}}
		for n := range p.File.Nodes() {
			if call, ok := n.AsCall(); ok {
				tricks.addCall(call)
			} else if n.Is(kind.Attribute) {
				tricks.addAttribute(n)
			} else if n.Is(kind.Decorator) && decoratorTarget(n.Child(0)) == "enum.global_enum" {
				tricks.anyGlobal = true
			}
		}
		return tricks
	})
}

func (t *nameTricks) addAttribute(n syntax.Node) {
	switch _, name := n.Member(); {
	case name.Text() == "__dict__":
		t.anyAttribute = true
		t.anyGlobal = t.anyGlobal || !n.Child(0).Is(kind.Identifier) || n.Child(0).Name() != ""
	case name.Text() == "f_globals", name.Text() == "_convert_":
		t.anyGlobal = true
	case name.Text() == "__class__" && isStoreTarget(n):
		t.anyAttribute = true
	case isStoreTarget(n):
		t.attributes[name.Identifier()] = true
	}
}

func (t *nameTricks) addCall(call syntax.Call) {
	name := call.Callee
	if name.Is(kind.Attribute) {
		name = name.LastChild()
	}
	switch name.Text() {
	case "globals", "exec", "execfile":
		t.anyGlobal = true
	case "locals", "vars":
		t.anyGlobal = t.anyGlobal || !call.Arg(0).Exists() && call.Scope().Kind != syntax.FunctionScope
		t.anyAttribute = t.anyAttribute || call.Arg(0).Exists()
	case "patch":
		target, _ := call.Arg(0).Constant()
		t.attributes[target[strings.LastIndexByte(target, '.')+1:]] = true
	case "hasattr", "getattr", "setattr", "__setattr__", "object": // the last as in patch.object
		attribute, known := call.Arg(1).Constant()
		t.attributes[attribute] = true
		if !known && strings.Contains(name.Text(), "setattr") {
			t.anyAttribute = true
			t.anyGlobal = t.anyGlobal || call.Arg(0).Text() != "self"
		}
	}
}

// isStoreTarget reports whether the expression is assigned to, and not read first.
func isStoreTarget(n syntax.Node) bool {
	for n.Parent().Is(kind.PatternList, kind.TuplePattern, kind.ListPattern, kind.ListSplatPattern, kind.Tuple) {
		n = n.Parent()
	}
	parent := n.Parent()
	return parent.Is(kind.AsPatternTarget) ||
		n.Role() == field.Left && parent.Is(kind.Assignment, kind.ForStatement, kind.ForInClause)
}
