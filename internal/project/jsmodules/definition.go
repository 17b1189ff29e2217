package jsmodules

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Kind is what a definition is sure to be.
type Kind uint8

// The kinds.
const (
	Other    Kind = iota // nothing more is known
	Function             // in TypeScript: see Signatures
	Class                // Signatures are its constructor's, and Of names its base
	Instance             // of the class that Of names
	Object               // an enum or an object literal, in TypeScript
	Link                 // Member of the module From, or that module itself
)

// Definition is what one file shows of a name. It holds on to no syntax tree.
type Definition struct {
	Kind             Kind
	Name             string
	Line             int
	Signatures       []Signature
	Members, Statics map[string]*Definition
	// Open says that there may be other members.
	Open bool
	// Of is a name at the top of the same file.
	Of           string
	From, Member string
}

// Same reports whether two definitions offer the same to their users, wherever they stand.
func (d *Definition) Same(other *Definition) bool {
	if d == nil || other == nil {
		return d == other
	}
	return d.Kind == other.Kind && d.Open == other.Open && d.Of == other.Of && d.From == other.From &&
		d.Member == other.Member &&
		slices.EqualFunc(d.Signatures, other.Signatures, func(a, b Signature) bool {
			return a.Least == b.Least && a.Most == b.Most
		}) &&
		maps.EqualFunc(d.Members, other.Members, (*Definition).Same) &&
		maps.EqualFunc(d.Statics, other.Statics, (*Definition).Same)
}

func defined(name syntax.Node) *Definition {
	return &Definition{Name: KeyOf(name), Line: name.Line()}
}

// KeyOf returns the name that an identifier or a string spells, or "" for a computed one.
func KeyOf(n syntax.Node) string {
	if text, ok := shape.StringLiteral(n); ok {
		return strings.Clone(text)
	}
	if n.Is(kind.ComputedPropertyName, kind.String) {
		return ""
	}
	return strings.Clone(cmp.Or(n.Identifier(), n.Text()))
}

func isTyped(n syntax.Node) bool { return n.File().Language != audit.JavaScript }

// Describe says what a name in any scope is sure to hold.
func Describe(symbol *syntax.Symbol) *Definition {
	var values, overloads []syntax.Binding
	merged := false // with an interface or a namespace of the same name
	for _, binding := range symbol.Bindings {
		switch declaration := binding.Declaration; {
		case declaration.HasError() && !binding.Name.Parent().IsFunction() && !binding.Value.IsFunction():
			return defined(binding.Name)
		case declaration.Is(kind.FunctionSignature) && binding.Kind != syntax.BindParameter:
			overloads = append(overloads, binding)
		case binding.Kind == syntax.BindType || declaration.Is(kind.InternalModule):
			merged = true
		default:
			values = append(values, binding)
		}
	}
	definition := defined(symbol.Bindings[0].Name)
	switch {
	case len(overloads) > 0:
		for _, overload := range overloads {
			definition.addSignature(overload.Declaration)
		}
	case len(values) == 1:
		definition.describeBinding(values[0])
	}
	if merged && (definition.Kind == Class || definition.Kind == Object) {
		definition.Open, definition.Members, definition.Statics = true, nil, nil
	}
	return definition
}

func (d *Definition) describeBinding(binding syntax.Binding) {
	switch declaration := binding.Declaration; {
	case binding.Import != nil:
		d.Kind, d.From, d.Member = Link, SpecifierOf(declaration), strings.Clone(binding.Import.Member)
	case binding.Kind == syntax.BindParameter:
		if !binding.Unpacked() {
			d.describeType(binding.Type)
		}
	case binding.Kind == syntax.BindFunction, binding.Kind == syntax.BindClass, declaration.Is(kind.EnumDeclaration):
		d.describeValue(declaration)
	case !declaration.Is(kind.VariableDeclarator):
	case declaration.Field(field.Name) != binding.Name:
		d.describePart(binding)
	case binding.Type.Exists():
		d.describeType(binding.Type)
	default:
		d.describeValue(binding.Value)
	}
}

// describePart follows const { name } = require("module").
func (d *Definition) describePart(binding syntax.Binding) {
	property, key := binding.Name, binding.Name
	if property.Parent().Is(kind.PairPattern) {
		property = property.Parent()
		key = property.Field(field.Key)
	}
	pattern := property.Parent()
	if from := Loaded(binding.Value); from != "" && KeyOf(key) != "" && pattern.Is(kind.ObjectPattern) &&
		pattern.Parent() == binding.Declaration && !binding.Declaration.Field(field.Type).Exists() {
		d.Kind, d.From, d.Member = Link, from, KeyOf(key)
	}
}

func (d *Definition) describeValue(value syntax.Node) {
	for value.Is(kind.ParenthesizedExpression, kind.SatisfiesExpression) ||
		value.Is(kind.AsExpression) && value.HasToken("const") {
		value = value.Child(0)
	}
	switch {
	case value.IsFunction():
		d.addSignature(value)
	case value.HasError():
	case value.Is(kind.Class, kind.ClassDeclaration, kind.AbstractClassDeclaration):
		d.describeClass(value)
	case value.Is(kind.EnumDeclaration):
		d.describeObject(value.Field(field.Body))
	case value.Is(kind.Object) && isTyped(value):
		d.describeObject(value)
	case value.Is(kind.NewExpression):
		d.instanceOf(value.Field(field.Constructor))
	case Loaded(value) != "":
		d.Kind, d.From = Link, Loaded(value)
	}
}

func (d *Definition) describeType(written syntax.Node) {
	if written.Is(kind.TypeAnnotation) {
		written = written.Child(0)
	}
	switch written.Kind() {
	case kind.FunctionType:
		d.addSignature(written)
	case kind.GenericType:
		d.instanceOf(written.Field(field.Name))
	case kind.TypeIdentifier:
		d.instanceOf(written)
	}
}

func (d *Definition) instanceOf(class syntax.Node) {
	if d.Of = topLevelName(class); d.Of != "" {
		d.Kind = Instance
	}
}

func topLevelName(n syntax.Node) string {
	if symbol := n.Symbol(); symbol != nil && symbol.Scope.Parent == nil {
		return strings.Clone(symbol.Name)
	}
	return ""
}

func (d *Definition) describeObject(body syntax.Node) {
	d.Kind, d.Members = Object, map[string]*Definition{}
	for entry := range body.Children() {
		member := defined(cmp.Or(entry.Field(field.Key), entry.Field(field.Name), entry))
		if member.Name == "" || entry.Is(kind.SpreadElement) {
			d.Kind, d.Members = Other, nil // what follows may replace any of them
			return
		}
		if entry.Is(kind.Pair) {
			member.describeValue(entry.Field(field.Value))
		} else if entry.Is(kind.MethodDefinition) && !isAccessor(entry) {
			member.addSignature(entry)
		}
		d.Members[member.Name] = member
	}
}

// SpecifierOf returns the module that an import, an export or a call of require names, as it is written.
func SpecifierOf(statement syntax.Node) string { return KeyOf(SourceOf(statement)) }

// SourceOf returns the string that SpecifierOf reads.
func SourceOf(statement syntax.Node) syntax.Node {
	return cmp.Or(statement.Field(field.Source), statement.ChildOfKind(kind.ImportRequireClause).Field(field.Source),
		statement.Field(field.Arguments).Child(0))
}

// Loaded returns the module that require("module") or await import("module") gives, or "".
func Loaded(value syntax.Node) string {
	awaited := value.Is(kind.AwaitExpression)
	if awaited {
		value = value.Child(0)
	}
	callee := value.Field(field.Function)
	if value.Is(kind.CallExpression) && SourceOf(value).Is(kind.String) &&
		(awaited && callee.Is(kind.Import) || IsRequire(callee)) {
		return SpecifierOf(value)
	}
	return ""
}

// IsRequire reports whether a name is the require that loads from its own file's folder.
func IsRequire(callee syntax.Node) bool {
	if callee.Text() != "require" {
		return false
	}
	maker, _ := callee.Maker()
	return callee.Symbol() == nil || strings.HasSuffix(maker.Text(), "createRequire(import.meta.url)")
}
