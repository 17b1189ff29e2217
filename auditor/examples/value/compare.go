package value

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// Match is the answer of a comparison. A larger one is worse.
type Match int

// The answers.
const (
	Same      Match = iota
	Unclear         // they differ in a way that the example's author may not have meant
	Different       // no reading of the example gives this value
)

// Leeway says how an expected value was meant.
type Leeway struct {
	Dialect Dialect
	// Exact is for an expectation written as code, where a tuple is no list and "1" is not 1.
	Exact bool
	// Approximate accepts a number that is right to the digits that were written.
	Approximate bool
	// Rounded says that the code was asked to round, so that further digits are a fault.
	Rounded bool
	// Unordered accepts the elements of a list in any order.
	Unordered bool
}

// maxPairings bounds the work of matching elements in any order.
const maxPairings = 1 << 20

// Compare tells whether the value that came is the one that was wanted.
func (l Leeway) Compare(want, got Value) Match {
	switch {
	case got.Kind == Cut || want.Kind == Cut || want.Kind == Code:
		return Unclear
	case want.Note == Parenthesised && got.IsSequence() && !want.IsSequence():
		want.Note = ""
		return l.Compare(Value{Kind: got.Kind, Items: []Value{want}}, got)
	case got.Note == Stringer && len(got.Items) == 1:
		if want.Note == Stringer && len(want.Items) == 1 {
			want = want.Items[0]
		}
		if want.Kind == String {
			return sameIf(want.Text == got.Text || want.Text == got.Items[0].Text)
		} else if want.Kind == Number && want.Text == got.Text {
			return Same
		}
		return l.Compare(want, got.Items[0])
	case got.Kind == Object || want.Kind == Object:
		return l.objects(want, got)
	case want.Kind == Number && got.Kind == Number:
		return l.numbers(want, got)
	case want.Kind == entry && got.Kind == entry:
		return max(l.Compare(want.Items[0], got.Items[0]), l.Compare(want.Items[1], got.Items[1]))
	case want.Kind == Map && got.Kind == Map:
		return l.anyOrder(l.entries(want), l.entries(got))
	case want.Kind == Set && got.Kind == Set:
		return l.anyOrder(want.Items, got.Items)
	case want.IsSequence() && got.IsSequence():
		return l.sequences(want, got)
	case want.Kind != got.Kind:
		return l.acrossKinds(want, got)
	case want.Kind == Null && (want.Note == Undefined) != (got.Note == Undefined) && l.Dialect == JavaScript:
		return l.slip()
	}
	return sameIf(want.Text == got.Text)
}

func sameIf(same bool) Match {
	if same {
		return Same
	}
	return Different
}

// slip is a difference that code would notice, and that prose passes over.
func (l Leeway) slip() Match {
	if l.Exact {
		return Different
	}
	return Unclear
}

func (l Leeway) acrossKinds(want, got Value) Match {
	either := func(a, b Kind) bool { return want.Kind == a && got.Kind == b || want.Kind == b && got.Kind == a }
	isCollection := func(v Value) bool { return v.IsSequence() || v.Kind == Set || v.Kind == Map }
	switch {
	case want.Kind == Null && got.Note == Nil:
		return Same
	case got.Note == Rune && want.Kind == String:
		code, _ := strconv.Atoi(got.Text)
		return sameIf(want.Text == string(rune(code)))
	case either(Bool, Number):
		digit := strings.NewReplacer("true", "1", "false", "0")
		if digit.Replace(want.Text) != digit.Replace(got.Text) {
			return Different
		} else if l.Dialect == Python {
			return Same
		}
		return l.slip()
	case want.Kind == String && got.Kind == List &&
		(len(got.Items) == 0 && l.Dialect == Go || len(got.Items) > 0 && got.Items[0].Note == Rune):
		return min(l.Compare(codesOf([]rune(want.Text)), got), l.Compare(codesOf([]byte(want.Text)), got))
	case either(String, Bytes), either(String, Number), either(String, Bool):
		if strings.EqualFold(want.Text, got.Text) || want.Kind == Number && sameNumber(want, got.Text) {
			return l.slip()
		}
	case isCollection(want) && isCollection(got) && want.Kind != Map && got.Kind != Map:
		return max(Unclear, l.anyOrder(want.Items, got.Items))
	case isCollection(want) && isCollection(got) && len(want.Items)+len(got.Items) == 0:
		return Unclear
	case l.Dialect == Go && got.Kind == Map && isCollection(want): // Go's set
		return Unclear
	}
	return Different
}

func sameNumber(want Value, text string) bool {
	got, ok := Parse(text)
	return ok && got.Kind == Number && Leeway{}.numbers(want, got) == Same
}

// codesOf is a string as Go's []rune or []byte.
func codesOf[Code rune | byte](codes []Code) Value {
	list := Value{Kind: List}
	for _, code := range codes {
		list.Items = append(list.Items, Value{Kind: Number, Text: strconv.Itoa(int(code))})
	}
	return list
}

func (l Leeway) numbers(want, got Value) Match {
	if !want.IsFloat() && !got.IsFloat() {
		a, _ := new(big.Int).SetString(want.Text, 10)
		b, _ := new(big.Int).SetString(got.Text, 10)
		switch {
		case a == nil || b == nil:
			return Unclear
		case a.Cmp(b) == 0:
			return Same
		case !l.Approximate && (l.Dialect != JavaScript || b.BitLen() <= 53 || got.Note == BigInt):
			return Different
		}
	}
	a, _ := strconv.ParseFloat(want.Text, 64)
	b, _ := strconv.ParseFloat(got.Text, 64)
	if a == b || math.IsNaN(a) && math.IsNaN(b) {
		return Same
	}
	gap, size := math.Abs(a-b), math.Abs(a)
	_, decimals, _ := strings.Cut(want.Text, ".")
	if strings.ContainsAny(decimals, "eE") {
		decimals = ""
	}
	lastDigit := math.Pow10(-len(decimals))
	switch {
	case math.IsNaN(gap) || math.IsInf(gap, 0):
		return Different
	case gap <= 1e-9*size, a == 0 && gap <= 1e-9, l.Approximate && gap < lastDigit && gap <= size/10:
		return Same
	case gap <= 1e-6*max(size, 1) && gap < 0.005, l.Approximate && gap <= max(size/20, 0.01):
		return Unclear
	case strings.Trim(decimals, "0") != "" && gap < lastDigit*0.999 && !l.Rounded && len(got.Text) > len(want.Text)+3:
		return Unclear // 0.33 may be short for a third
	}
	return Different
}

func (l Leeway) sequences(want, got Value) Match {
	match := Same
	if want.Kind != got.Kind && l.Dialect == Python && got.Note != Iterator {
		match = l.slip()
	}
	if l.Unordered {
		return max(match, l.anyOrder(want.Items, got.Items))
	}
	for i := range min(len(want.Items), len(got.Items)) {
		match = max(match, l.Compare(want.Items[i], got.Items[i]))
	}
	return max(match, sameLength(want.Items, got.Items))
}

// sameLength allows for a list whose end was cut off.
func sameLength(want, got []Value) Match {
	if len(got) > 0 && got[len(got)-1].Kind == Cut && len(want) >= len(got) {
		return Unclear
	}
	return sameIf(len(want) == len(got))
}

func (l Leeway) anyOrder(want, got []Value) Match {
	match := sameLength(want, got)
	if match != Same {
		return match
	} else if len(want)*len(got) > maxPairings {
		return Unclear
	}
	left := slices.Clone(got)
	for _, item := range want {
		best, at := Different, 0
		for i := 0; i < len(left) && best != Same; i++ {
			if found := l.Compare(item, left[i]); found < best {
				best, at = found, i
			}
		}
		if match = max(match, best); match == Different {
			break
		}
		left = slices.Delete(left, at, at+1)
	}
	return match
}

// entry is a key with its value, while two maps are compared.
const entry Kind = "entry"

// entries makes one value of each key with its value. In JavaScript, {1: x} and {"1": x} are one thing.
func (l Leeway) entries(v Value) []Value {
	var entries []Value
	for pair := range slices.Chunk(v.Items, 2) {
		key := pair[0]
		if l.Dialect == JavaScript && (key.Kind == Number || key.Kind == Bool) {
			key.Kind = String
		}
		if len(pair) < 2 {
			return append(entries, Value{Kind: Cut})
		}
		entries = append(entries, Value{Kind: entry, Items: []Value{key, pair[1]}})
	}
	return entries
}

// objects finds a difference only field by field: a type may have an equality, and a notation, of its own.
func (l Leeway) objects(want, got Value) Match {
	switch {
	case got.Kind != Object && (got.Kind == Null || l.Exact && got.Kind != Map):
		return Different
	case want.Kind == Null || want.Kind == Bool && l.Dialect != Python:
		return Different
	case got.Kind == Object && want.Kind != Map && want.Text != "" && want.Text == got.Text:
		return Same
	case want.Kind != Map && want.Kind != Object, len(want.Items) == 0:
		return Unclear
	}
	match := Same
	for pair := range slices.Chunk(want.Items, 2) {
		found := Unclear
		for field := range slices.Chunk(got.Items, 2) {
			if len(pair)+len(field) == 4 && Fold(field[0].Text) == Fold(pair[0].Text) {
				found = l.Compare(pair[1], field[1])
				break
			}
		}
		match = max(match, found)
	}
	return match
}

// Fold drops the case and the underscores of a name, which differ from one language to the next.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }
