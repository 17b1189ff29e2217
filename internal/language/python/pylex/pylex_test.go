package pylex

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

// readCases reads a file whose lines each hold a quoted source, after an
// expected line number and message if it is invalid. In a source, ¶ is a line
// break, → a tab and ↡ a form feed. CPython 3.14 agrees with each verdict.
func readCases(t testing.TB, name string) (cases []testCase) {
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		expected, quoted, _ := strings.Cut(strings.TrimSpace(line), "`")
		source := strings.NewReplacer("¶", "\n", "→", "\t", "↡", "\f").Replace(strings.TrimSuffix(quoted, "`"))
		number, message, _ := strings.Cut(strings.TrimSpace(expected), " ")
		at, _ := strconv.Atoi(number)
		cases = append(cases, testCase{source, at, message})
	}
	return cases
}

type testCase struct {
	source  string
	line    int
	message string
}

func TestValidSourcePasses(t *testing.T) {
	for _, test := range readCases(t, "valid.txt") {
		if faults := Prepare(test.source).Errors; len(faults) > 0 {
			t.Errorf("%q: %v", test.source, faults)
		}
	}
}

func TestInvalidSourceIsExplainedAtItsLine(t *testing.T) {
	for _, test := range readCases(t, "invalid.txt") {
		faults := Prepare(test.source).Errors
		if len(faults) != 1 {
			t.Errorf("%q: got %v", test.source, faults)
			continue
		}
		line := 1 + strings.Count(test.source[:faults[0].Offset], "\n")
		if line != test.line || !strings.Contains(faults[0].Message, test.message) {
			t.Errorf("%q: got %d %q, want %d %q", test.source, line, faults[0].Message, test.line, test.message)
		}
	}
}

func TestTextIsRespelledInPlace(t *testing.T) {
	for source, want := range map[string]string{
		"x = (1,  # one\n2) + \\\n3":            "x = (1,        2) +   3",
		"if x:\n\tpass":                         "if x:\n pass",
		`t'{x:=3}{{\n' """a` + "\n" + `'"""`:    `f'{x:_3}___n' """a__"""`,
		"try: a\nexcept *A, B,: b":              "try: a\nexcept* A| B : b",
		"def f[T = int](a=1): print(type)":      "def f[T : int](a=1): _rint(_ype)",
		"type X = 1\ntype(x).y = match":         "type X = 1\n_ype(x).y = _atch",
		"[*f(x), *y]; g(*f(x))":                 "[~f(x), *y]; g(*f(x))",
		"*a.b, (*(c, d),), e[*f()] = *g(), 'é'": "*a.b, (( c, d),), e[~f()] = ~g(), 'é'",
		"f(a,\nb = 1\n":                         "f(a,\nb = 1\n",
	} {
		if got := string(Prepare(source).Text); got != want {
			t.Errorf("%q:\n got %q\nwant %q", source, got, want)
		}
	}
}

func TestCommentsAreFoundOutsideStrings(t *testing.T) {
	source := "# a\nx = '# b' + f'{(1 # c\n):#x}'  # d"
	var found []string
	for _, span := range Prepare(source).Comments {
		found = append(found, source[span.Start:span.End])
	}
	if got := strings.Join(found, "|"); got != "# a|# c|# d" {
		t.Errorf("got %q", got)
	}
}

func TestNestingStopsAtCPythonsLimits(t *testing.T) {
	blocks := func(depth int) (source string) {
		for i := range depth {
			source += strings.Repeat(" ", i) + "if x:\n"
		}
		return source + strings.Repeat(" ", depth) + "pass"
	}
	wrapped := func(open, shut string) func(int) string {
		return func(depth int) string { return strings.Repeat(open, depth) + "1" + strings.Repeat(shut, depth) }
	}
	for _, test := range []struct {
		nest    func(int) string
		deepest int
	}{{wrapped("(", ")"), 200}, {wrapped("f'{", "}'"), 149}, {wrapped("lambda: ", ""), maxNesting}, {blocks, 99}} {
		if faults := Prepare(test.nest(test.deepest)).Errors; len(faults) > 0 {
			t.Errorf("%q at its limit: %v", test.nest(2), faults)
		}
		if past := Prepare(test.nest(test.deepest + 1)); !past.TooDeep || len(past.Errors) != 1 {
			t.Errorf("%q past its limit: %v", test.nest(2), past.Errors)
		}
	}
}

func FuzzPrepare(f *testing.F) {
	for _, test := range append(readCases(f, "valid.txt"), readCases(f, "invalid.txt")...) {
		f.Add(test.source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if !utf8.ValidString(source) {
			t.Skip()
		}
		prepared := Prepare(source)
		if len(prepared.Text) != len(source) || prepared.TooDeep && len(prepared.Errors) == 0 {
			t.Fatalf("got %+v", prepared)
		}
		for _, fault := range prepared.Errors {
			if fault.Offset < 0 || fault.Offset > len(source) || fault.Message == "" {
				t.Fatalf("got %+v", fault)
			}
		}
		if len(prepared.Errors) > 0 {
			return
		}
		// Comments and a last line break mean nothing.
		bare := []byte(source + "\n")
		for _, span := range prepared.Comments {
			copy(bare[span.Start+1:], strings.Repeat("-", span.End-span.Start-1))
		}
		if faults := Prepare(string(bare)).Errors; len(faults) > 0 {
			t.Fatalf("%q: %v", bare, faults)
		}
	})
}

func BenchmarkPrepare(b *testing.B) {
	var source strings.Builder
	for n := range 2000 {
		fmt.Fprintf(&source, `def step_%d(values: list[int], limit: int = 10) -> int:
    """Return the total of the values that pass the limit."""
    # Negative values are kept too.
    kept = [value for value in values if value > limit]
    if not kept:
        raise ValueError(f"nothing above {limit}")
    return sum(kept) + self.offset


`, n)
	}
	b.SetBytes(int64(source.Len()))
	for b.Loop() {
		Prepare(source.String())
	}
}
