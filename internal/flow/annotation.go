package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Typed returns a value that is not known in detail, as one of the annotated type.
func (m *Machine) Typed(annotation Node, v *Value) *Value {
	const deepest = 6
	return m.typed(annotation, v, deepest)
}

func (m *Machine) typed(t Node, v *Value, depth int) *Value {
	if !t.Exists() || depth == 0 {
		return v
	}
	switch t.Kind() {
	case kind.Type, kind.TypeAnnotation, kind.PointerType, kind.ParenthesizedType, kind.ReadonlyType, kind.TypeElem:
		return m.typed(t.Child(0), v, depth)
	case kind.NoneLiteral, kind.LiteralType:
		return own
	case kind.UnionType, kind.BinaryOperator:
		return m.typedAsAny(slices.Collect(t.Children()), v, depth)
	case kind.ArrayType, kind.SliceType:
		if element := t.LastChild(); element.Text() != "byte" {
			return m.typedList(element, v, depth)
		}
	case kind.GenericType, kind.Subscript:
		return m.typedGeneric(t, v, depth)
	case kind.String:
		if symbol := t.Scope().Lookup(strings.Trim(t.Text(), `"'`)); symbol != nil {
			return m.instance(m.settled(symbol), v, depth)
		}
	case kind.StructType:
		return m.allocate(&object{class: t, rest: derived(v)})
	case kind.Identifier, kind.TypeIdentifier, kind.PredefinedType, kind.Attribute, kind.QualifiedType,
		kind.NestedTypeIdentifier, kind.MemberType:
		return m.typedByName(t, v, depth)
	}
	return v
}

func (m *Machine) typedAsAny(choices []Node, v *Value, depth int) (all *Value) {
	for _, choice := range choices {
		if !words.OneOf(choice.Text(), "None", "null", "undefined") {
			all = join(all, m.typed(choice, v, depth-1))
		}
	}
	return cmp.Or(all, v)
}

func (m *Machine) typedList(element Node, v *Value, depth int) *Value {
	if each := m.typed(element, v.part(eachItem).indirect(), depth-1); each.IsObject() || len(each.marks) == 0 ||
		element.Text() == "number" {
		return m.someOf(each)
	}
	return v
}

func (m *Machine) typedGeneric(t Node, v *Value, depth int) *Value {
	arguments := slices.Collect(t.Children())[1:]
	if len(arguments) == 1 && arguments[0].Is(kind.TypeParameter, kind.TypeArguments) {
		arguments = slices.Collect(arguments[0].Children())
	}
	switch name := typeName(t.Child(0)); {
	case name == "Literal":
		return own
	case len(arguments) == 0:
	case name == "Annotated":
		return m.Constrained(t, m.typed(arguments[0], v, depth-1))
	case words.OneOf(name, "Optional", "Union", "Promise", "Readonly", "Partial", "Mapped", "Final"):
		return m.typedAsAny(arguments, v, depth)
	case words.OneOf(name, "list", "List", "Sequence", "Iterable", "set", "Set", "tuple", "Array", "ReadonlyArray"):
		return m.typedList(arguments[0], v, depth)
	}
	return m.typed(t.Child(0), v, depth-1)
}

func typeName(t Node) string { return t.Text()[strings.LastIndexByte(t.Text(), '.')+1:] }

func (m *Machine) typedByName(t Node, v *Value, depth int) *Value {
	// TypeScript's types are not checked when it runs, so they say nothing of what a request holds.
	unchecked := m.isScript() && v.IsOutside()
	switch name := typeName(t); {
	case words.OneOf(name, "str", "string", "bytes", "AnyStr"):
		return AsText(v)
	case unchecked && name == "number":
		return v.Escaped(library.Doubted)
	case unchecked, words.OneOf(name, "Any", "any", "unknown", "object", "dict", "Dict", "list", "Mapping", "Record",
		"UploadFile", "HttpUrl", "AnyUrl", "AnyHttpUrl", "error"):
		return v
	case typeNamed(name) == IntegerType, typeNamed(name) == FloatType, words.HasAnyPrefix(name, "int", "uint"),
		words.OneOf(name, "boolean", "bigint", "Decimal", "PositiveInt", "NonNegativeInt"):
		return anyNumber
	case words.OneOf(name, "UUID", "UUID4", "date", "datetime", "Time", "Duration", "Date"):
		return own
	}
	return m.instance(m.eval(t), v, depth)
}

func (m *Machine) instance(class, v *Value, depth int) *Value {
	if len(class.refs) == 0 || !class.refs[0].class.Exists() {
		if class.name == "" {
			return v.eachMark(func(mark *Mark) {
				if mark.From == Outside { // the type may well hold it to less than any text
					mark.escaped |= library.Doubted
				}
			})
		}
		made := m.Library(class.name + "()")
		if made != unknown && (made.name == "pathlib.Path()" || !v.IsOutside() || m.isGo()) {
			made.marks = v.marks
		}
		return made
	}
	declaration := class.refs[0].class
	definition := cmp.Or(declaration.Field(field.Value), declaration.Field(field.Type))
	if definition.Exists() && !definition.Is(kind.StructType, kind.InterfaceType, kind.ObjectType) {
		return m.typed(definition, v, depth-1)
	}
	if definition.Is(kind.InterfaceType) || declaration.Is(kind.InterfaceDeclaration) {
		return v.with(func(v *Value) { v.home = m.UnitOf(declaration) })
	}
	if _, _, inherits := m.lookUp(declaration, "", 0); words.Has(inherits, "Enum") {
		return own
	}
	return m.allocate(&object{class: declaration, rest: derived(v)})
}

// declared applies a type to a value only if nothing better is known of it.
func (m *Machine) declared(annotation Node, v *Value) *Value {
	if !annotation.Exists() || len(v.refs) > 0 || len(v.marks) == 0 || v.text != "" ||
		v.name != "" &&
			m.library.Knows(v.name) || v.IsOutside() && !m.isGo() && !strings.HasPrefix(annotation.Text(), ": number") {
		return v
	}
	return m.Typed(annotation, v)
}

// Constrained applies the pattern that a declaration gives its value, as in Query(pattern=...).
func (m *Machine) Constrained(declaration Node, v *Value) *Value {
	if !v.IsOutside() {
		return v
	}
	// Go's validators read a field's tag.
	if tag := declaration.Field(field.Tag).Text(); words.ContainsAny(tag, "oneof=", "alphanum", "uuid", "numeric") {
		return own
	}
	if words.ContainsAny(declaration.Text(), "Validator(", "validators=") {
		return v.Escaped(library.Doubted)
	}
	option := shape.Glance(declaration, func(n Node) bool {
		return n.Is(kind.KeywordArgument) && words.OneOf(n.Child(0).Text(), "pattern", "regex")
	})
	if !option.Exists() {
		return v
	}
	pattern := m.beforehand(option, func() *Value { return m.eval(option.LastChild()) })
	return v.under(m.matching(pattern, v, "search").ifTrue)
}

// zero returns what a Go variable of a type starts as.
func (m *Machine) zero(t Node) *Value {
	switch {
	case t.Text() == "string":
		return textOf("")
	case t.Is(kind.SliceType, kind.ArrayType, kind.ImplicitLengthArrayType):
		return m.allocate(&object{isList: true, elementType: t.LastChild()})
	case t.Is(kind.MapType):
		return m.allocate(&object{})
	}
	v := m.Typed(t, unknown)
	if m.library.Named(strings.TrimSuffix(v.name, "()")).Verb == library.List {
		return m.buffer(v.name)
	}
	m.change(v, func(o *object) { o.rest = nil })
	return v
}

func (m *Machine) buffer(name string, items ...*Value) *Value {
	made := m.newList(items...)
	made.name = name
	return made
}
