package value

import (
	"testing"

	"pgregory.net/rapid"
)

func literal(t *testing.T, text string) Value {
	t.Helper()
	v, ok := Parse(text)
	if !ok {
		t.Fatalf("%s is no literal", text)
	}
	return v
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]string{
		"[true, None, nil]": "[True, None, None]", "-1_000": "-1000", "0x10": "16", "−.5e3": "-.5e3", "(1,)": "(1,)",
		`'it\'s\n\d'`: `"it's\n\\d"`, `r'\n'`: `"\\n"`, `b'\xff'`: `b"\xff"`, "{1, 2}": "{1, 2}", "{}": "{}",
		`{"a:b": [1, (2, 3)],}`: `{"a:b": [1, (2, 3)]}`,
	} {
		if got := Python.Spell(literal(t, text)); got != want {
			t.Errorf("%s reads as %s", text, got)
		}
	}
	for _, text := range []string{
		"", "x", "007", "1px", "[1, x]", "[1,,2]", "[1 2]", `"a`, `f"{x}"`, "[]int{1}", "1 + 1",
	} {
		if v, ok := Parse(text); ok {
			t.Errorf("%q reads as %v", text, v)
		}
	}
}

func TestCompare(t *testing.T) {
	prose, code := Leeway{Dialect: Python}, Leeway{Dialect: Python, Exact: true}
	for _, test := range []struct {
		leeway    Leeway
		want, got string
		match     Match
	}{
		{code, "0.3", "0.30000000000000004", Same},
		{code, "2", "2.0", Same},
		{code, "1e-12", "2e-12", Unclear},
		{code, "0.33", "0.3333333333", Unclear},
		{Leeway{Rounded: true}, "0.33", "0.3333333333", Different},
		{Leeway{Approximate: true}, "0.33", "0.3333333333", Same},
		{code, "0.33", "0.35", Different},
		{code, "2.0", "2.0499999999", Different},
		{code, "100000000000000000001", "100000000000000000000", Different},
		{code, "nan", "nan", Same},
		{code, "1", "inf", Different},
		{code, "True", "1", Same},
		{Leeway{Dialect: JavaScript, Exact: true}, "true", "1", Different},
		{Leeway{Dialect: JavaScript}, "null", "undefined", Unclear},
		{Leeway{Dialect: JavaScript}, "{1: (2, 3)}", `{"1": [2, 3]}`, Same},
		{code, "[1]", "(1,)", Different},
		{prose, "[1]", "(1,)", Unclear},
		{prose, "('a')", "('a',)", Same},
		{prose, "5", "'5'", Unclear},
		{prose, "5", "'6'", Different},
		{prose, "[1, 2]", "[2, 1]", Different},
		{Leeway{Unordered: true}, "[1, 2]", "[2, 1]", Same},
		{Leeway{Unordered: true}, "[1, 1, 2]", "[2, 1, 2]", Different},
		{prose, "[1, 2]", "{2, 1}", Unclear},
		{code, "{'a': 1, 'b': 2}", "{'b': 2, 'a': 1}", Same},
		{code, "{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}", Different},
		{prose, "[]", "None", Different},
	} {
		if got := test.leeway.Compare(literal(t, test.want), literal(t, test.got)); got != test.match {
			t.Errorf("%s against %s: got %d, want %d", test.want, test.got, got, test.match)
		}
	}
}

func anyValue(t *rapid.T, depth int) Value {
	kinds := []Kind{Null, Number, String, List, Tuple, Set, Map}
	v := Value{Kind: rapid.SampledFrom(kinds[:3+4*min(depth, 1)]).Draw(t, "kind")}
	switch v.Kind {
	case Null:
	case Number:
		v.Text = rapid.StringMatching(`-?[1-9]\d{0,20}(\.\d{1,3})?`).Draw(t, "number")
	case String:
		v.Text = rapid.String().Draw(t, "string")
	default:
		for range 2 * rapid.IntRange(0, 2).Draw(t, "length") {
			v.Items = append(v.Items, anyValue(t, depth-1))
		}
	}
	return v
}

func TestWhatIsSpelledReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := anyValue(t, 3)
		read, ok := Parse(Python.Spell(v))
		if !ok || (Leeway{Dialect: Python, Exact: true}).Compare(read, v) != Same {
			t.Fatalf("%s reads as %s", Python.Spell(v), Python.Spell(read))
		}
	})
}
