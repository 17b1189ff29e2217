package python

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/language/python/pylex"
)

// In these, "$" stands for an expression.
var (
	atoms = []string{
		"a", "a", "a.b", "a.b.c", "a()", "1", "None", "True", "1.5e-3", ".5", "0xe", "2j", "'a'", `b"a"`, "''", "...",
		`'a' r"b"`, "'''a'''", `"a""b"`, "_", "type", "print", "match", "f'{a.b}'", "()", "[]",
	}
	compounds = []string{
		"a($)", "a.b($, $)", "a($, b=$)", "a(*$, **$)", "$.a", "$ .a", "$. a", "$($)", "$ ($)", "$[$]", "$[$:$, $]",
		"($)", "($, $)", "[$, *$]", "[$, $]", "{$: $, **$}", "{$, $}", "$ + $", "$*$", "$ ** $", "$-$", "-$", "not $",
		"$ < $", "$ is not $", "$ not in $", "$ or $", "$ if $ else $", "await $", "(a := $)", "(lambda a=$: $)",
		"a($, lambda: $)", "[$ for a.b, c in $ if $]", "a($ for b in $)", "(yield $)", "$ | $", "'a'if'b'else $",
		"a()or($)", "a[0]in[$]", "a()not in $",
	}
	simpleLines = []string{
		"$", "$, $", "$,", "a = $", "a = $, $", "a = *$, $", "*$, $", "$.a = $[$] = $", "a.b, (c[$], *d.e) = $",
		"a.b += $", "a += $, $", "a.b: $ = $", "return $", "return *$, $", "raise $ from $", "assert $, $",
		"del a.b, ($.c)", "print($)", "print >>$, $", "yield from $", "$; $", "type a = $", "import a.b", "if $: $",
		"if $:\n a\nelif $:\n a", "while $:\n a", "for a.b in $, $:\n a", "with $ as a.b, $:\n a", "with ($, $):\n a",
		"with ($ as a, $):\n a", "try:\n a\nexcept $ as a:\n a", "@$\nclass a($):\n a", "def a(b: $ = $):\n a",
		"match $:\n case a.b(1) if $:\n  a",
	}
)

func randomlyFilled(chance *rand.Rand, form string, depth int) string {
	parts := strings.Split(form, "$")
	for i := range len(parts) - 1 {
		forms := atoms
		if chance.IntN(4) < depth {
			forms = compounds
		}
		parts[i] += randomlyFilled(chance, forms[chance.IntN(len(forms))], depth-1)
	}
	return strings.Join(parts, "")
}

func TestALineMadeOfItsOperandsHasTheGrammarsTree(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 4))
	var book phrasebook
	const rounds = 3000
	compared := 0
	for range rounds {
		source := randomlyFilled(chance, simpleLines[chance.IntN(len(simpleLines))], 1+chance.IntN(3)) + "\n"
		prepared := pylex.Prepare(source)
		if len(prepared.Errors) > 0 {
			continue
		}
		got, err := book.parse(prepared.Text, ample)
		if err != nil {
			continue // such a text is parsed whole
		}
		if want, _ := grammar.Parse(prepared.Text, ample); !slices.Equal(got.Nodes, want.Nodes) {
			t.Errorf("%q has another tree", source)
		}
		compared++
	}
	if compared < rounds/2 {
		t.Errorf("only %d lines were compared", compared)
	}
}

func TestALineIsCutAtItsOperands(t *testing.T) {
	for text, want := range map[string]string{
		"if x.x(0) > x[0]:":   "if x > x:",
		`x.x(x, x="_" "_".x)`: "x(x, x=x)",
		"x = 1e-0 + (x).x(0)": "x = 1e-0 + (x).x(x)",
		"x()or(x.x)":          "x()or(x)",
		"x: x[0] = x.x":       "x: x[0] = x.x",
	} {
		l := line{key: []byte(text)}
		if got := outlineOf(l, operandsOf(l, nil)).key; string(got) != want {
			t.Errorf("%s has the outline %s", text, got)
		}
	}
}
