package syntax

import "slices"

// value is one thing that an expression may evaluate to.
type value struct {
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
	unknown     = []value{{}}
	unknownText = []value{{kind: someText}}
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

func nameValue(name string) value { return value{kind: aName, text: name} }
func textValue(text string) value { return value{kind: aText, text: text} }
func nodeValue(n Node) value      { return value{kind: aNode, node: n.index} }

func onlyText(values []value) (string, bool) {
	if len(values) == 1 && values[0].kind == aText {
		return values[0].text, true
	}
	return "", false
}

func ofKind(values []value, wanted valueKind) []value {
	return slices.DeleteFunc(slices.Clone(values), func(v value) bool { return v.kind != wanted })
}

func allText(values []value) bool {
	return len(values) > 0 &&
		!slices.ContainsFunc(values, func(v value) bool { return v.kind != aText && v.kind != someText })
}

func (r *resolver) constant(n Node) (string, bool) { return onlyText(r.values(n)) }

func (r *resolver) named(name string) []value {
	if len(name) > maxName {
		return unknown
	}
	r.spent += len(name)
	return []value{nameValue(name)}
}

// union returns the values of both sets, and changes neither.
func (r *resolver) union(a, b []value) []value {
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
			v = value{}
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
func (r *resolver) each(values []value, f func(value) []value) []value {
	var found []value
	for _, v := range values {
		found = r.union(found, f(v))
	}
	return found
}
