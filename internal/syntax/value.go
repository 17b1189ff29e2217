package syntax

import "slices"

// Value is one thing that an expression may evaluate to.
type Value struct {
	text string // the qualified name or the string
	node uint32
	kind valueKind
}

type valueKind uint8

const (
	anUnknown valueKind = iota
	aName
	aText
	someText // a string whose content is not known
	aNode    // a function, class or container literal of this file
)

var (
	unknown     = []Value{{}}
	unknownText = []Value{{kind: someText}}
)

// These keep time and memory in proportion to the source on any input.
const (
	maxSteps     = 64 // up the tree, for one question
	manyBindings = 32 // past this, the order of a name's bindings is ignored
	maxValues    = 32 // for one expression
	maxName      = 160
	valueBytes   = 24
	budget       = 32 << 20 // past this many bytes, sets are short and so are strings
)

// NameValue is what a qualified name stands for.
func NameValue(name string) Value { return Value{kind: aName, text: name} }

// TextValue is a known string.
func TextValue(text string) Value { return Value{kind: aText, text: text} }

func nodeValue(n Node) Value { return Value{kind: aNode, node: n.index} }

func onlyText(values []Value) (string, bool) {
	if len(values) == 1 && values[0].kind == aText {
		return values[0].text, true
	}
	return "", false
}

func ofKind(values []Value, wanted valueKind) []Value {
	return slices.DeleteFunc(slices.Clone(values), func(v Value) bool { return v.kind != wanted })
}

func allText(values []Value) bool {
	return len(values) > 0 &&
		!slices.ContainsFunc(values, func(v Value) bool { return v.kind != aText && v.kind != someText })
}

// Constant returns the string that n is sure to be.
func (r *Resolver) Constant(n Node) (string, bool) { return onlyText(r.Values(n)) }

func (r *Resolver) named(name string) []Value {
	if len(name) > maxName {
		return unknown
	}
	r.spent += len(name)
	return []Value{NameValue(name)}
}

// Union returns the values of both sets, and changes neither.
func (r *Resolver) Union(a, b []Value) []Value {
	if len(a) == 0 {
		return b
	}
	room := maxValues
	if r.spent > budget {
		room = 4
	}
	joined := slices.Clip(a)
	for _, v := range b {
		// Half of the room is kept for names, which matter most.
		if len(joined) >= room || len(joined) >= room/2 && v.kind != aName {
			v = Value{}
		}
		if !slices.Contains(joined, v) {
			joined = append(joined, v)
		}
	}
	if len(joined) > len(a) {
		r.spent += valueBytes * len(joined)
	}
	return joined
}

// each returns the union of what f makes of each value.
func (r *Resolver) each(values []Value, f func(Value) []Value) []Value {
	var found []Value
	for _, v := range values {
		found = r.Union(found, f(v))
	}
	return found
}
