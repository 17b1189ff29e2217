package jsmodules

import (
	"cmp"
	"maps"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// addCommonJS reads every mention of the exports object. One that it does not understand leaves the outline open.
func (o *Outline) addCommonJS(file *syntax.File) {
	for n := range file.Nodes() {
		switch {
		case n.Is(kind.This):
			o.Open = o.Open || !shape.FrameOf(n).IsFunction() && !n.Enclosing(kind.ClassBody).Exists()
		case !n.Is(kind.Identifier, kind.ShorthandPropertyIdentifier):
		case n.Text() == "exports":
			o.useOfExports(n)
		case n.Text() == "define" && n.Symbol() == nil: // an AMD module
			o.Open = true
		case n.Text() == "module" && (n.Symbol() == nil || !IsModule(file)):
			if _, name := n.Parent().Member(); name.Text() == "exports" {
				o.useOfExports(n.Parent())
			} else if !name.Exists() && !n.Parent().Is(kind.BinaryExpression, kind.UnaryExpression) {
				o.Open = true
			}
		}
	}
}

func (o *Outline) useOfExports(exports syntax.Node) {
	parent := exports.Parent()
	if !parent.Is(kind.AssignmentExpression) || exports.Role() != field.Left {
		o.useOfObject(exports)
		return
	}
	outer := parent.Parent()
	if !outer.Is(kind.ExpressionStatement) && !isExports(outer.Field(field.Left)) {
		o.Open = true // it has a second name
	}
	if value := parent.Field(field.Right); !isExports(value) && !isExports(value.Field(field.Left)) {
		o.addAssigned(value)
	}
}

func isExports(n syntax.Node) bool { return n.Text() == "exports" || n.Text() == "module.exports" }

// useOfObject notes what one mention of the exported object may add to it.
func (o *Outline) useOfObject(object syntax.Node) {
	parent := object.Parent()
	_, name := parent.Member()
	if index := parent.Field(field.Index); index.Is(kind.String) {
		name = index
	}
	switch call := shape.CallTaking(object); {
	case name.Exists():
		if shape.IsStoredTo(parent) {
			o.addName(name)
		}
	case call.Callee.Text() == "Object.defineProperty" && call.Arg(1).Is(kind.String):
		o.addName(call.Arg(1))
	case object.Role() == field.Function, object.Role() == field.Constructor,
		parent.Is(kind.BinaryExpression) && parent.HasToken("instanceof"),
		object.Role() == field.Right && isExports(parent.Field(field.Left)):
	default:
		o.Open = true
	}
}

func (o *Outline) addName(name syntax.Node) {
	definition := defined(name)
	o.Exports[definition.Name] = definition
	o.Open = o.Open || definition.Name == "" || definition.Name == "__proto__"
}

// addAssigned reads the value of module.exports = value.
func (o *Outline) addAssigned(value syntax.Node) {
	if symbol := value.Symbol(); symbol != nil && len(symbol.Bindings) == 1 && !symbol.Bindings[0].Unpacked() &&
		symbol.Bindings[0].Kind != syntax.BindParameter {
		for _, use := range symbol.Uses {
			o.useOfObject(use)
		}
		value = cmp.Or(symbol.Bindings[0].Value, symbol.Bindings[0].Declaration)
	}
	switch {
	case Loaded(value) != "":
		o.Stars = append(o.Stars, Loaded(value))
	case value.Is(kind.Object):
		o.addProperties(value)
	case value.IsFunction():
		o.addInherited()
	case value.Is(kind.Class, kind.ClassDeclaration):
		class := &Definition{}
		class.describeClass(value)
		maps.Copy(o.Exports, class.Statics)
		o.Open = o.Open || class.Open || class.Of != ""
		o.addInherited()
	default:
		o.Open = true
	}
}

func (o *Outline) addInherited() {
	o.Callable = true
	for _, name := range functionMembers {
		o.unread[name] = true
	}
}

func (o *Outline) addProperties(object syntax.Node) {
	o.Open = o.Open || object.ChildCount() == 0 // made to be filled by its users
	for n := range object.Descendants() {
		if n.Is(kind.This) {
			o.useOfObject(n)
		}
	}
	for entry := range object.Children() {
		switch {
		case !entry.Is(kind.SpreadElement):
			name := cmp.Or(entry.Field(field.Key), entry.Field(field.Name), entry)
			o.addName(name)
			if symbol := cmp.Or(entry.Field(field.Value), entry).Symbol(); symbol != nil {
				o.Exports[KeyOf(name)] = Describe(symbol)
			}
		case Loaded(entry.Child(0)) != "":
			o.Stars = append(o.Stars, Loaded(entry.Child(0)))
		default:
			o.Open = true
		}
	}
}
