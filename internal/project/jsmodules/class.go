package jsmodules

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

func (d *Definition) describeClass(class syntax.Node) {
	d.Kind, d.Members, d.Statics = Class, map[string]*Definition{}, map[string]*Definition{}
	base := class.ChildOfKind(kind.ClassHeritage).Child(0)
	if base.Is(kind.ExtendsClause) {
		base = base.Child(0)
	}
	if base.Exists() && !base.Is(kind.ImplementsClause) {
		d.Of = topLevelName(base)
		d.Open = d.Of == ""
	}
	overloaded := map[*Definition]bool{}
	for entry := range class.Field(field.Body).Children() {
		d.addMember(entry, overloaded)
	}
	if constructor := d.Members["constructor"]; constructor != nil {
		d.Signatures = constructor.Signatures
	}
	if !isTyped(class) {
		d.addAssignedMembers(class)
	}
}

func (d *Definition) addMember(entry syntax.Node, overloaded map[*Definition]bool) {
	name := cmp.Or(entry.Field(field.Name), entry.Field(field.Property))
	if entry.Is(kind.IndexSignature) ||
		name.Is(kind.ComputedPropertyName) && shape.PathRoot(name.Child(0)).Text() != "Symbol" {
		d.Open = true
		return
	}
	if !name.Exists() {
		return
	}
	table := d.Members
	if entry.HasToken("static") || entry.HasToken("static get") {
		table = d.Statics
	}
	member := cmp.Or(table[KeyOf(name)], defined(name))
	table[member.Name] = member
	switch {
	case isAccessor(entry) || !isTyped(entry):
	case entry.Is(kind.MethodSignature, kind.AbstractMethodSignature):
		member.addSignature(entry)
		overloaded[member] = true
	case entry.Is(kind.MethodDefinition):
		if !overloaded[member] {
			member.addSignature(entry)
		}
	case entry.Field(field.Type).Exists():
		member.describeType(entry.Field(field.Type))
	default:
		member.describeValue(entry.Field(field.Value))
	}
	if member.Name == "constructor" {
		d.addParameterProperties(entry)
	}
}

// addParameterProperties adds what constructor(private name: Type) declares.
func (d *Definition) addParameterProperties(constructor syntax.Node) {
	for parameter := range constructor.Field(field.Parameters).Children() {
		if parameter.HasToken("readonly") ||
			parameter.ChildOfKind(kind.AccessibilityModifier, kind.OverrideModifier).Exists() {
			member := defined(parameter.Field(field.Pattern))
			member.describeType(parameter.Field(field.Type))
			d.Members[member.Name] = member
		}
	}
}

// addAssignedMembers adds what JavaScript's this.name = value makes. Nothing
// declares a class's members there, so any other way to add one leaves it open.
func (d *Definition) addAssignedMembers(class syntax.Node) {
	d.Open = d.Open || class.Field(field.Decorator).Exists() || class.Parent().Field(field.Decorator).Exists() ||
		words.ContainsAny(class.File().Source, "prototype", "Prototype", "Proxy", "Object.assign", "definePropert")
	for n := range class.Descendants() {
		if n.Is(kind.ReturnStatement) && n.ChildCount() > 0 &&
			shape.FrameOf(n).Field(field.Name).Text() == "constructor" {
			d.Open = true
		}
		if !n.Is(kind.This) || n.Parent().Is(kind.ReturnStatement) {
			continue
		}
		if _, name := n.Parent().Member(); !name.Exists() {
			d.Open = true
		} else if shape.IsStoredTo(n.Parent()) && d.Members[name.Text()] == nil {
			member := defined(name)
			d.Members[member.Name], d.Statics[member.Name] = member, member
		}
	}
}

func isAccessor(method syntax.Node) bool {
	return method.HasToken("get") || method.HasToken("set") || method.HasToken("static get")
}
