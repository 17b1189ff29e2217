package pymodules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// decoratorsOf returns a definition's first decorators, and then an absent node for any others.
func decoratorsOf(definition syntax.Node) (decorators []syntax.Node) {
	const mostRead = 4
	if !definition.Parent().Is(kind.DecoratedDefinition) {
		return nil
	}
	for each := definition.Parent().Child(0); each.Is(kind.Decorator); each = each.Next() {
		if len(decorators) == mostRead {
			return append(decorators, syntax.Node{})
		}
		decorators = append(decorators, each.Child(0))
	}
	return decorators
}

// decoratorName names a decorator, whether or not it is called.
func decoratorName(decorator syntax.Node) string {
	return typingName(cmp.Or(decorator.Field(field.Function), decorator))
}

func hasDecorator(definition syntax.Node, name string) bool {
	return slices.ContainsFunc(decoratorsOf(definition), func(each syntax.Node) bool {
		return decoratorName(each) == name
	})
}

// isSideDefinition is true of an overload and of a property's setter, which leave the name's meaning to another def.
func isSideDefinition(b *syntax.Binding) bool {
	return b.Kind == syntax.BindFunction &&
		slices.ContainsFunc(decoratorsOf(b.Declaration), func(each syntax.Node) bool {
			return words.OneOf(shape.LastName(each), "overload", "setter", "deleter")
		})
}

// function reads a def or lambda. It says nothing of one whose decorator could change its signature.
func (r *reader) function(n syntax.Node) ref {
	signature, ok := r.signature(n)
	if !ok {
		return 0
	}
	body := n.Field(field.Body)
	f := &function{
		Name:      r.keep(cmp.Or(n.Field(field.Name).Identifier(), "lambda")),
		Line:      n.Line(),
		Signature: signature,
		Placeholder: body.Child(0).Is(kind.RaiseStatement, kind.PassStatement) ||
			body.Child(1).Is(kind.RaiseStatement) ||
			body.LastChild().Text() == "...",
	}
	transparent := !r.generators[n] && !n.Is(kind.Lambda)
	for _, decorator := range decoratorsOf(n) {
		switch decoratorName(decorator) {
		case "staticmethod":
			f.Binding = bindsNothing
		case "classmethod":
			f.Binding = bindsClass
		case "property", "functools.cached_property":
			f.Binding = bindsProperty
		case "contextlib.contextmanager", "contextlib.asynccontextmanager":
			transparent = false
		case "abc.abstractmethod":
			f.Placeholder = true
		case "functools.lru_cache", "functools.cache", "final", "override":
		default:
			return 0
		}
	}
	if transparent {
		r.readResult(f, n)
	}
	r.Functions = append(r.Functions, f)
	return r.add(expr{Op: opFunction, Index: len(r.Functions) - 1})
}

func (r *reader) readResult(f *function, n syntax.Node) {
	f.Async = n.HasToken("async")
	annotation, returned := n.Field(field.ReturnType), r.returned[n]
	head, _, _ := strings.Cut(annotation.Text(), "[")
	f.Immediate = !f.Async && !f.Placeholder && (len(returned) == 0 ||
		words.OneOf(head, "None", "str", "bytes", "int", "float", "bool", "list", "dict", "set", "tuple"))
	if len(returned) > 0 &&
		!slices.ContainsFunc(returned, func(each syntax.Node) bool { return each.Text() != "self" }) {
		f.Result = r.add(expr{Op: opReceiver})
	} else {
		f.Result = r.annotation(annotation)
	}
}

func (r *reader) signature(function syntax.Node) (s Signature, ok bool) {
	list, starred := function.Field(field.Parameters), false
	s.Parameters = make([]Parameter, 0, min(list.ChildCount(), mostParameters))
	for n := range list.Children() {
		switch text := n.Text(); {
		case len(s.Parameters) > mostParameters:
			return Signature{}, false
		case n.Is(kind.PositionalSeparator):
			for i := range s.Parameters {
				s.Parameters[i].PositionalOnly = true
			}
		case strings.HasPrefix(text, "**"):
			s.AnyKeyword = true
		case strings.HasPrefix(text, "*"):
			starred, s.AnyNumber = true, !n.Is(kind.KeywordSeparator)
		default:
			s.Parameters = append(s.Parameters, Parameter{
				Name:     r.keep(cmp.Or(n.Child(0), n).Identifier()),
				Optional: n.Field(field.Value).Exists(), KeywordOnly: starred,
			})
		}
	}
	return s, true
}
