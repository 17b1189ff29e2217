package syntax

import (
	"cmp"
	"iter"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Call is a call or a new expression in Python, JavaScript, TypeScript or Go.
type Call struct {
	Node
	Callee    Node
	arguments Node
}

var callKinds = []kind.Kind{kind.Call, kind.CallExpression, kind.NewExpression}

// AsCall returns the node as a call, if it is one.
func (n Node) AsCall() (Call, bool) {
	if !n.Is(callKinds...) {
		return Call{}, false
	}
	return Call{n, n.Child(0), n.Field(field.Arguments)}, true
}

// Maker returns the call that the expression is, or that its variable is given once.
func (n Node) Maker() (Call, bool) {
	if symbol := n.Symbol(); symbol != nil && len(symbol.Bindings) == 1 {
		n = symbol.Bindings[0].Value
	}
	return n.Unwrap().AsCall()
}

// Calls yields the file's calls in source order, outer ones first.
func (f *File) Calls() iter.Seq[Call] {
	return func(yield func(Call) bool) {
		for n := range f.NodesOf(callKinds...) {
			if call, _ := n.AsCall(); !yield(call) {
				return
			}
		}
	}
}

// Args yields the positional arguments, spread ones included.
func (c Call) Args() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if c.arguments.Is(kind.GeneratorExpression, kind.TemplateString) {
			yield(c.arguments)
			return
		}
		for argument := range c.arguments.Children() {
			if !argument.Is(kind.KeywordArgument, kind.DictionarySplat) && !yield(argument) {
				return
			}
		}
	}
}

// Arg returns the positional argument at i, counted from 0. It is absent if a
// spread argument comes before it.
func (c Call) Arg(i int) Node {
	for argument := range c.Args() {
		if isSpread(argument) {
			break
		}
		if i == 0 {
			return argument
		}
		i--
	}
	return Node{}
}

// Keywords yields the name and value of each keyword argument. In JavaScript
// these are the properties of the object literals among the arguments.
func (c Call) Keywords() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		for argument := range c.arguments.Children() {
			if argument.Kind() == kind.KeywordArgument &&
				!yield(argument.Field(field.Name).Identifier(), argument.Field(field.Value)) {
				return
			}
			if argument = argument.Unwrap(); argument.Kind() != kind.Object {
				continue
			}
			for property := range argument.Children() {
				key, value := cmp.Or(property.Field(field.Key), property), cmp.Or(property.Field(field.Value), property)
				if property.Is(kind.Pair, kind.ShorthandPropertyIdentifier) && !yield(PropertyName(key), value) {
					return
				}
			}
		}
	}
}

// Keyword returns the value of a keyword argument.
func (c Call) Keyword(name string) Node {
	for keyword, value := range c.Keywords() {
		if keyword == name {
			return value
		}
	}
	return Node{}
}

// Argument returns an argument that may be given by position or by keyword.
func (c Call) Argument(position int, keyword string) Node {
	return cmp.Or(c.Keyword(keyword), c.Arg(position))
}

// Spreads reports whether the call has arguments that cannot be listed, as in
// f(*args), f(**options), f(...args) and f({...options}).
func (c Call) Spreads() bool {
	for argument := range c.arguments.Children() {
		if isSpread(argument) || argument.Kind() == kind.Object && argument.ChildOfKind(kind.SpreadElement).Exists() {
			return true
		}
	}
	return false
}

func isSpread(argument Node) bool {
	// The star of *a + b can end up on a alone, so the first character decides.
	return argument.Is(kind.SpreadElement, kind.VariadicArgument) ||
		argument.Parent().Parent().Kind() == kind.Call && strings.HasPrefix(argument.Text(), "*")
}
