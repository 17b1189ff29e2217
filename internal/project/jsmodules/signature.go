package jsmodules

import (
	"math"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Unlimited is the Most of a signature with a rest parameter.
const Unlimited = math.MaxInt

// Signature says how many arguments TypeScript lets a call pass.
type Signature struct {
	Least, Most int
	// Text is the list of parameters, with its brackets.
	Text string
}

// addSignature does nothing in JavaScript, where any number of arguments will do.
func (d *Definition) addSignature(function syntax.Node) {
	if !isTyped(function) {
		return
	}
	if d.Kind == Other {
		d.Kind = Function
	}
	d.Signatures = append(d.Signatures, signatureOf(function))
}

func signatureOf(function syntax.Node) (s Signature) {
	if only := function.Field(field.Parameter); only.Exists() {
		return Signature{Most: 1, Text: "(" + only.Text() + ")"}
	}
	list := function.Field(field.Parameters)
	if !list.Exists() || list.HasError() {
		return Signature{Most: Unlimited, Text: "(...)"}
	}
	var texts []string
	for parameter := range list.Children() {
		pattern := parameter.Field(field.Pattern)
		switch {
		case pattern.Is(kind.This):
			continue
		case pattern.Is(kind.RestPattern) || s.Most == Unlimited:
			s.Most = Unlimited
		default:
			s.Most++
			if parameter.Is(kind.RequiredParameter) && !parameter.Field(field.Value).Exists() &&
				!mayBeVoid(parameter.Field(field.Type).Child(0), 0) {
				s.Least = s.Most
			}
		}
		texts = append(texts, shape.Brief(parameter))
	}
	s.Text = "(" + strings.Join(texts, ", ") + ")"
	return s
}

// mayBeVoid is true of a type whose argument TypeScript may let a call leave out.
func mayBeVoid(written syntax.Node, aliases int) bool {
	const mostAliases = 3
	switch written.Kind() {
	case kind.PredefinedType:
		return written.Text() == "void"
	case kind.UnionType, kind.ParenthesizedType:
		return shape.AnyChild(written, func(part syntax.Node) bool { return mayBeVoid(part, aliases) })
	case kind.LookupType, kind.ConditionalType:
		return written.Enclosing(kind.ClassBody).Parent().Field(field.TypeParameters).Exists()
	case kind.GenericType:
		return mayBeVoid(written.Field(field.Name), aliases) || strings.Contains(written.Text(), "<void>")
	case kind.TypeIdentifier:
		if symbol := written.Symbol(); symbol != nil {
			alias := symbol.Bindings[0].Declaration
			return alias.Is(kind.TypeAliasDeclaration) && aliases < mostAliases &&
				mayBeVoid(alias.Field(field.Value), aliases+1)
		}
		return shape.AnyChild(written.Enclosing(kind.ClassBody).Parent().Field(field.TypeParameters),
			func(parameter syntax.Node) bool { return parameter.Field(field.Name).Text() == written.Text() })
	}
	return false
}
