package flow

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/auditgate/auditgate/internal/flow/library"
)

// Sort is the kind of thing that a value is sure to be.
type Sort uint8

// The sorts.
const (
	AnySort Sort = iota
	TextSort
	NumberSort
	TruthSort
	NothingSort // None, null, undefined and nil
	PatternSort // a regular expression
)

// Value is all that is known of what an expression can be. It never changes, and nil stands for no value at all.
type Value struct {
	sort Sort
	// exact is set for a constant, which is then text or number. A truth is 0 or 1.
	exact  bool
	number float64
	// text is, where it is not exact, one way that the string can read, with holes for what is not known.
	text string
	// marks stand for the parts that are not the program's own literals.
	marks []Mark
	// name is the qualified name of a library's module, function or object, and made is the call that gave it.
	name string
	made *Invocation
	// home is where the module of that name was imported, or else the file whose classes it may be of.
	home     *Unit
	isModule bool
	// refs are the objects, functions and classes of the project that it may be.
	refs []ref
	// present is set if it cannot be false.
	present bool
	// isSetting is set for a condition that goes by how the program is set up.
	isSetting bool
	// ifTrue and ifFalse are what a test of the value proves.
	ifTrue, ifFalse proofs
}

// What stands in a value's text for a part that is not known.
const (
	Hole    = "\x00"
	OwnHole = "\x01" // a part that the program chooses
)

// These keep each operation on a value within a constant.
const (
	longestText = 4 << 10
	mostMarks   = 12
	mostRefs    = 4
	longestName = 160
)

var (
	unknown   = &Value{marks: []Mark{{}}}
	own       = &Value{}
	nothing   = &Value{sort: NothingSort, exact: true}
	anyNumber = &Value{sort: NumberSort}
	anyTruth  = &Value{sort: TruthSort}
)

// Unknown returns a value of which nothing is known.
func Unknown() *Value { return unknown }

func textOf(text string) *Value {
	return &Value{sort: TextSort, exact: len(text) <= longestText, text: text[:min(len(text), longestText)]}
}

// AsText returns the value as one that is sure to be a string.
func AsText(v *Value) *Value { return v.with(func(v *Value) { v.sort = TextSort }) }

func numberOf(number float64) *Value { return &Value{sort: NumberSort, exact: true, number: number} }

func truthOf(truth bool) *Value {
	v := &Value{sort: TruthSort, exact: true}
	if truth {
		v.number = 1
	}
	return v
}

// Sort returns the kind of thing that the value is sure to be.
func (v *Value) Sort() Sort { return cmp.Or(v, own).sort }

// Name returns the qualified name of the library's object that the value is, or "".
func (v *Value) Name() string { return cmp.Or(v, own).name }

// Maker returns the call of a library that gave the value, or nil.
func (v *Value) Maker() *Invocation { return cmp.Or(v, own).made }

// Marks returns the parts of the value that are not the program's own. Those of a container take Machine.Flatten.
func (v *Value) Marks() []Mark { return cmp.Or(v, own).marks }

// IsObject reports whether the value may be a container or an instance that the code has made.
func (v *Value) IsObject() bool { return v != nil && slices.ContainsFunc(v.refs, ref.isObject) }

// Constant returns the string that the value is sure to be.
func (v *Value) Constant() (string, bool) {
	if v == nil || !v.exact || v.sort != TextSort {
		return "", false
	}
	return v.text, true
}

// Text returns how the value reads as a string, with holes for what is not known.
func (v *Value) Text() string {
	switch {
	case v == nil:
		return ""
	case v.sort == NumberSort:
		return strconv.FormatFloat(v.number, 'f', -1, 64)
	case v.text != "" || v.sort == TextSort && v.exact:
		return v.text
	case len(v.marks) == 0:
		return OwnHole
	}
	return Hole
}

// Truth returns whether the value counts as true, if that is known.
func (v *Value) Truth() (truth, known bool) {
	switch {
	case v == nil:
		return false, false
	case v.exact:
		return v.text != "" || v.number != 0, true
	}
	return v.present, v.present
}

func (v *Value) canBe(wanted bool) bool {
	truth, known := v.Truth()
	return !known || truth == wanted
}

// key returns the constant as the key of a container.
func (v *Value) key() (string, bool) {
	return v.Text(), v != nil && v.exact && (v.sort == TextSort || v.sort == NumberSort)
}

func (v *Value) position() (int, bool) {
	if v == nil || !v.exact || v.sort != NumberSort || v.number < -longestText || v.number > longestText {
		return 0, false
	}
	return int(v.number), true
}

func (v *Value) equals(other *Value) bool {
	return v.sort == other.sort && v.text == other.text && v.number == other.number
}

// with returns a changed copy.
func (v *Value) with(change func(*Value)) *Value {
	changed := *v
	change(&changed)
	return &changed
}

// blurred returns the value as one that may since have changed.
func (v *Value) blurred() *Value {
	if v.sort == NothingSort {
		return unknown
	}
	return v.with(func(v *Value) { v.exact, v.present = v.sort == PatternSort && v.exact, false })
}

// join returns a value that may be either.
func join(a, b *Value) *Value {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	either := &Value{
		marks: joinMarks(a.marks, b.marks), refs: a.refs, text: a.text, number: a.number,
		exact: a.exact && b.exact && a.equals(b), present: !a.canBe(false) && !b.canBe(false),
		name: cmp.Or(a.name, b.name), made: cmp.Or(a.made, b.made), home: cmp.Or(a.home, b.home),
		isModule: a.isModule && a.name != "" || b.isModule && a.name == "",
		ifTrue:   either(a.ifTrue, b.ifTrue, a.canBe(true), b.canBe(true)),
		ifFalse:  either(a.ifFalse, b.ifFalse, a.canBe(false), b.canBe(false)),
	}
	switch {
	case a.sort == b.sort, b.sort == NothingSort:
		either.sort = a.sort
	case a.sort == NothingSort:
		either.sort = b.sort
	}
	if len(b.text) > len(a.text) {
		either.text = b.text
	}
	for _, r := range b.refs {
		if len(either.refs) < mostRefs && !slices.Contains(either.refs, r) {
			either.refs = append(slices.Clip(either.refs), r)
		}
	}
	return either
}

// concat returns one string after the other.
func concat(left, right *Value) *Value {
	start := left.Text()
	both := textOf(start + right.Text())
	both.exact = both.exact && left.exact && right.exact && left.sort <= NumberSort && right.sort <= NumberSort
	both.present = !left.canBe(false) || !right.canBe(false)
	both.marks = joinMarks(left.marks, right.eachMark(func(mark *Mark) {
		if len(mark.Before) < longestText {
			mark.Before = start + mark.Before
		}
	}).marks)
	return both
}

// derived returns something unknown that is made of the values' parts.
func derived(values ...*Value) *Value {
	made := &Value{}
	for _, v := range values {
		made.marks = joinMarks(made.marks, v.Marks())
	}
	return made
}

// Escaped returns the value made safe in a way that decoding undoes.
func (v *Value) Escaped(safety library.Safety) *Value {
	return v.eachMark(func(mark *Mark) { mark.escaped |= safety })
}
