package python

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/language/python/pylex"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// In these, "$" stands for a block.
var statements = []string{
	"a = b.c(d)", "return a, b", "pass", "a; b", "a;", "import a.b", "from __future__ import a", "print(a)", "a",
	"'''a\na = b.c(d)\n'''", "f'''{\na\n}\nif a.b:\n'''", "f'{a}' \t", "raise a from b", "match(a)", "type a = b",
	"a = (b,\n c)", "a: b = c  # remark", "case[a]: b", "match[a]: b",
	`''"a" ""'''b'''`, "a = lambda: \\\n b", "# remark\n\na", "a = b = 1",
	"if a: b", "if a: b;\nelse: c; d", "try: a\nfinally: b", "@a\nclass b: c", "while a: b\nelse:$",
	"if a.b:$", "if(a):  # remark$", "if a := b:$\nelif a < b: c\nelif lambda: a:$\nelse:$", "while not a:$",
	"def a(b, c=1):$", "async def a[b](c) -> (d):$", "@a.b\n@c(d)  \n\ndef e():$", "class a(b):$", "with a as b:$",
	"for a in b:$\nelse:$", "async for a in b:$", "try:$\nexcept a as b:$\nexcept:$\nelse:$\nfinally:$",
	"try:$\nexcept* a: b\nelse: c", "match a:\n case [b]: c\n case _:$", "match a, b:\n\n case c if d:$\n case 1:$",
}

func randomBlock(chance *rand.Rand, indent string) string {
	var text strings.Builder
	for range 1 + chance.IntN(3) {
		statement := statements[chance.IntN(len(statements))]
		if len(indent) > 4 && strings.Contains(statement, "$") {
			statement = "pass"
		}
		statement = "\n" + indent + strings.ReplaceAll(statement, "\n", "\n"+indent)
		for strings.Contains(statement, "$") {
			statement = strings.Replace(statement, "$", randomBlock(chance, indent+"  "), 1)
		}
		text.WriteString(statement)
	}
	return text.String()
}

func TestParsingByLinesGivesTheGrammarsTree(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	var book phrasebook
	for range 500 {
		source := randomBlock(chance, "")[chance.IntN(2):] + []string{"", "\n", "  \n\n# end"}[chance.IntN(3)]
		prepared := pylex.Prepare(source)
		if len(prepared.Errors) > 0 {
			t.Fatalf("%q: %v", source, prepared.Errors)
		}
		want, _ := grammar.Parse(prepared.Text, ample)
		for _, each := range []*phrasebook{&book, {}} {
			if got, err := each.parse(prepared.Text, ample); err != nil || !slices.Equal(got.Nodes, want.Nodes) {
				t.Fatalf("%q: the tree\n%v became\n%v (%v)", source, want.Nodes, got.Nodes, err)
			}
		}
	}
}

func TestAFullPhrasebookStartsAgain(t *testing.T) {
	var book phrasebook
	_, _ = book.parse([]byte("a = 1\n"), ample)
	book.nodes = mostPhraseNodes
	if _, err := book.parse([]byte("a = 1\nb()\n"), ample); err != nil || len(book.byLine) != 1 {
		t.Errorf("it holds %d lines (%v)", len(book.byLine), err)
	}
}

func TestALineThatEndsInACommaStaysAStatement(t *testing.T) {
	tree, err := new(phrasebook).parse([]byte("a,\nb = c\n"), ample)
	if err != nil || tree.Nodes[1].End != uint32(len("a,")) {
		t.Errorf("got %v (%v)", tree.Nodes, err)
	}
}

func TestATupleBindsNothingHoweverItsFileIsParsed(t *testing.T) {
	const parsedWhole = "try: pass\nexcept a, not b: pass\n" // which the grammar lacks
	for _, tuple := range []string{
		"eval, lambda: c\n", "a[f'('], eval, lambda: c\n", "a[lambda: 0], eval, lambda: c\n", "a = eval, lambda: c\n",
		"eval,\nb = 1, 2\n", "a = eval,\nb = 1\n", "eval, 1\n(c).d = 1\n", "if a: eval, 'b'\n[c][0] = 1\n",
	} {
		for _, around := range []string{"$", "a = b = 1\n$", "import x\n$", "$" + parsedWhole} {
			source := strings.Replace(around, "$", tuple, 1)
			file, err := syntax.ParseAs(dialect{}, source)
			if err != nil || file.Module().Own("eval") != nil {
				t.Fatalf("in %q, eval is bound (%v)", source, err)
			}
			for n := range file.Nodes() {
				if n.Is(kind.LambdaParameters) || n.Is(kind.Identifier) && n.Text() == "lambda" {
					t.Errorf("in %q, the lambda is misread", source)
				}
			}
		}
	}
}

func TestAStarredTargetKeepsItsIndentation(t *testing.T) {
	for _, target := range []string{"*(a, b)", "*[a]", "* (a).b", "*{}[a]", "*None.a"} {
		file, err := syntax.ParseAs(dialect{}, "def f():\n pass\n"+target+", c = d\n")
		if err != nil || file.Root().HasError() || file.Module().Own("c") == nil {
			t.Errorf("after %s, the module lacks c (%v)", target, err)
		}
	}
}
