package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// ownSignature is the parameter list of a function or class that the file defines.
type ownSignature struct {
	parameters            []ownParameter
	anyNumber, anyKeyword bool
}

type ownParameter struct {
	name                                  string
	optional, positionalOnly, keywordOnly bool
}

// mostParameters keeps many calls of one huge function linear.
const mostParameters = 128

// signatureOfDefinition reads a def or lambda. It returns nil past mostParameters.
func signatureOfDefinition(p *Pass, function syntax.Node) *ownSignature {
	type key struct{ syntax.Node }
	return memo(p, key{function}, func() *ownSignature {
		s, starred := &ownSignature{}, false
		for n := range function.Field(field.Parameters).Children() {
			switch text := n.Text(); {
			case len(s.parameters) > mostParameters:
				return nil
			case n.Is(kind.PositionalSeparator):
				for i := range s.parameters {
					s.parameters[i].positionalOnly = true
				}
			case strings.HasPrefix(text, "**"):
				s.anyKeyword = true
			case strings.HasPrefix(text, "*"):
				starred, s.anyNumber = true, !n.Is(kind.KeywordSeparator)
			default:
				name := cmp.Or(n.Child(0), n).Identifier()
				s.parameters = append(
					s.parameters,
					ownParameter{name: name, optional: n.Field(field.Value).Exists(), keywordOnly: starred},
				)
			}
		}
		return s
	})
}

// receiverBinding is what Python passes a method as its first argument.
type receiverBinding uint8

const (
	bindsInstance receiverBinding = iota
	bindsClass
	bindsNothing
)

// methodBinding reads a function's decorators. known is unset if one of them could change its signature.
func methodBinding(function syntax.Node) (binds receiverBinding, known bool) {
	for decorator := range decoratorExpressions(function) {
		switch decoratorTarget(decorator) {
		case "staticmethod":
			binds = bindsNothing
		case "classmethod":
			binds = bindsClass
		case "functools.lru_cache", "functools.cache", "contextlib.contextmanager", "contextlib.asynccontextmanager",
			"typing.final", "typing.override":
		default:
			return binds, false
		}
	}
	return binds, true
}

// signatureOfRecord reads the fields of a dataclass or named tuple, given the
// class and then its bases. It returns nil if one is written in a way that it does not follow.
func signatureOfRecord(classes []syntax.Node) *ownSignature {
	s := &ownSignature{}
	for _, class := range slices.Backward(classes) {
		for _, symbol := range classScopeOf(class).Symbols {
			if !s.addField(symbol) || len(s.parameters) > mostParameters {
				return nil
			}
		}
	}
	return s
}

func (s *ownSignature) addField(symbol *syntax.Symbol) (understood bool) {
	b := &symbol.Bindings[0]
	annotation := b.Type.Text()
	switch {
	case len(symbol.Bindings) > 1:
		return !slices.ContainsFunc(symbol.Bindings, func(b syntax.Binding) bool { return b.Type.Exists() })
	case annotation == "", strings.Contains(annotation, "ClassVar"):
		return true
	case strings.Contains(annotation, "KW_ONLY"),
		s.parameterNamed(symbol.Name) >= 0,
		strings.HasPrefix(symbol.Name, "__"):
		return false
	}
	parameter := ownParameter{name: symbol.Name, optional: b.Value.Exists()}
	if call, ok := b.Value.AsCall(); ok {
		if call.Callee.Name() != "dataclasses.field" || call.Spreads() || call.Keyword("kw_only").Exists() {
			return false // it may be a field by another name
		}
		if init := call.Keyword("init"); init.Exists() && !init.Is(kind.True) {
			return init.Is(kind.False)
		}
		parameter.optional = call.Keyword("default").Exists() || call.Keyword("default_factory").Exists()
	}
	s.parameters = append(s.parameters, parameter)
	return true
}

func (s *ownSignature) parameterNamed(name string) int {
	return slices.IndexFunc(s.parameters, func(each ownParameter) bool { return each.name == name })
}
