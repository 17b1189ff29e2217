// Package value is data in no language's terms: what an example passes and
// expects, and what a program returned.
//
// It reads the literals of Python, JavaScript, Go and JSON alike, since people
// mix them, and it compares with three answers, since not every difference is a fault.
package value

import (
	"strconv"
	"strings"
)

// Kind is the shape of a value.
type Kind string

// The kinds.
const (
	Null   Kind = "null"
	Bool   Kind = "bool"
	Number Kind = "number"
	String Kind = "string"
	Bytes  Kind = "bytes"
	List   Kind = "list"
	Tuple  Kind = "tuple"
	Set    Kind = "set"
	Map    Kind = "map"
	Object Kind = "object" // an instance of a type of the program's own
	Code   Kind = "code"   // an expression that only the program's language can evaluate
	Cut    Kind = "cut"    // stands for what was too large or too deep to send
)

// The notes that a comparison takes into account.
const (
	Undefined     = "undefined"     // JavaScript's other null
	BigInt        = "bigint"        // a number that JavaScript writes with an n
	BareKey       = "bare key"      // the a of {a: 1}, which in Python is a variable
	Rune          = "rune"          // a Go number that may be a character
	Stringer      = "stringer"      // a Go value that has a String method; its one item is the value itself
	Nil           = "nil"           // a Go slice or map that is empty and nil
	Iterator      = "iterator"      // a list that was drawn from a generator
	Parenthesised = "parenthesised" // (x), which may mean a tuple of one
)

// Value is one datum. The runners write it as JSON.
type Value struct {
	Kind Kind `json:"kind"`
	// Text is "true" or "false"; a number in decimal, "nan", "inf" or "-inf"; a string's content;
	// bytes, one character for each; the way an object prints; or the source of code.
	Text string `json:"text,omitempty"`
	// Items are the elements. A map's and an object's are keys and values by turns.
	Items []Value `json:"items,omitempty"`
	// Note is one of the notes above, or an object's type.
	Note string `json:"note,omitempty"`
}

// Argument is what a call passes, by position or by name.
type Argument struct {
	Name string
	Value
}

// IsFloat reports whether the value is a number that is not written as an integer.
func (v Value) IsFloat() bool { return v.Kind == Number && strings.ContainsAny(v.Text, ".eEn") }

// IsSequence reports whether the value is a list or a tuple.
func (v Value) IsSequence() bool { return v.Kind == List || v.Kind == Tuple }

// Holds reports whether the value, or any value in it, passes the test.
func (v Value) Holds(test func(Value) bool) bool {
	for _, item := range v.Items {
		if item.Holds(test) {
			return true
		}
	}
	return test(v)
}

// Dialect is how a language spells its literals.
type Dialect struct {
	Null, True, False, NaN, Infinity string
	// Tuples is set where the language has tuples, sets and bytes of its own.
	Tuples bool
}

// The dialects. Go's is for people to read: its source needs types.
var (
	Python     = Dialect{"None", "True", "False", `float("nan")`, `float("inf")`, true}
	JavaScript = Dialect{"null", "true", "false", "NaN", "Infinity", false}
	Go         = Dialect{"nil", "true", "false", "NaN", "+Inf", false}
)

// Spell writes a value as a literal.
func (d Dialect) Spell(v Value) string {
	switch v.Kind {
	case Null:
		if v.Note == Undefined && d == JavaScript {
			return Undefined
		}
		return d.Null
	case Bool:
		if v.Text == "true" {
			return d.True
		}
		return d.False
	case Number:
		if v.Note == BigInt && d == JavaScript {
			return v.Text + "n"
		}
		return strings.NewReplacer("nan", d.NaN, "inf", d.Infinity).Replace(v.Text)
	case String:
		return quote(v.Text, false)
	case Bytes:
		if d.Tuples {
			return "b" + quote(v.Text, true)
		}
		return "Buffer.from(" + quote(v.Text, true) + `, "latin1")`
	case List, Tuple, Set:
		return d.collection(v)
	case Map:
		return d.pairs(v)
	case Object:
		if v.Text == "" {
			return v.Note + d.pairs(v)
		}
	case Cut:
		return "..."
	}
	return v.Text
}

func (d Dialect) collection(v Value) string {
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		parts[i] = d.Spell(item)
	}
	items := strings.Join(parts, ", ")
	switch {
	case v.Kind == Set && !d.Tuples:
		return "new Set([" + items + "])"
	case v.Kind == Set && len(parts) == 0:
		return "set()"
	case v.Kind == Set:
		return "{" + items + "}"
	case v.Kind == List || d == JavaScript:
		return "[" + items + "]"
	case len(parts) == 1:
		return "(" + items + ",)"
	}
	return "(" + items + ")"
}

func (d Dialect) pairs(v Value) string {
	var parts []string
	for i := 0; i+1 < len(v.Items); i += 2 {
		key := d.Spell(v.Items[i])
		if v.Kind == Object || v.Items[i].Note == BareKey {
			key = v.Items[i].Text
		}
		parts = append(parts, key+": "+d.Spell(v.Items[i+1]))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// quote uses only the escapes that Python and JavaScript read alike.
func quote(text string, ascii bool) string {
	var quoted strings.Builder
	quoted.WriteByte('"')
	for _, c := range text {
		switch {
		case c == '"' || c == '\\':
			quoted.WriteString(`\` + string(c))
		case c == '\n':
			quoted.WriteString(`\n`)
		case c == '\t':
			quoted.WriteString(`\t`)
		case c < ' ' || c == 0x7f || ascii && c > 0x7f:
			quoted.WriteString(`\x` + strconv.FormatInt(0x100+int64(c), 16)[1:])
		case c == '\u2028' || c == '\u2029':
			quoted.WriteString(`\u` + strconv.FormatInt(int64(c), 16))
		default:
			quoted.WriteRune(c)
		}
	}
	return quoted.String() + `"`
}
