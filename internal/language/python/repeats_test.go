package python

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/language/python/pylex"
)

func TestKnownPhrasesGiveTheSameTree(t *testing.T) {
	statements := []string{
		"a = b.c(d)",
		"return a, b",
		"pass",
		"a; b",
		"a;",
		"import a.b",
		"from __future__ import a",
		"print(a)",
		"a",
		"'''a\na = b.c(d)\n'''",
		"f'''{\na\n}\nif a.b:\n'''",
		"if a: b",
		"if a: b\nelse: c",
		"raise a from b",
		"a = = b",
		"match(a)",
		"type a = b",
		"a = (b,\n c)",
		"a: b = c  # remark",
	}
	headers := []string{
		"if a.b:", "if (a):", "if a := b:", "while not a:", "if a: b\nelif a < b:", "def a(b, c=1):", "def a():",
		"def a(b) -> (c):", "def a[b](c):", "@a.b\ndef c(d):", "class a(b):", "for a in b:", "if lambda:",
		"if(a):", "def:", "if :", "for a in b: c\nelse:",
	}
	chance := rand.New(rand.NewPCG(1, 2))
	var block func(indent string) string
	block = func(indent string) (text string) {
		for range 1 + chance.IntN(4) {
			lines, body := statements[chance.IntN(len(statements))], ""
			if len(indent) < 6 && chance.IntN(3) == 0 {
				lines, body = headers[chance.IntN(len(headers))], block(indent+"  ")
			}
			text += indent + strings.ReplaceAll(lines, "\n", "\n"+indent) + "\n" + body
		}
		return text
	}
	var book phrasebook
	shortened := 0
	for range 1000 {
		source := strings.TrimSuffix(block(""), []string{"", "\n"}[chance.IntN(2)])
		p := abridge(pylex.Prepare(source).Text, 0, true)
		repeated, fresh := book.lookUp(p.Text)
		if _, ok := book.parseShortened(p.Text, repeated, fresh, ample); ok {
			shortened++
		}
		want, _ := grammar.Parse(p.Text, ample)
		for _, each := range []*phrasebook{&book, {}} {
			if got, err := each.parse(p.Text, ample); err != nil || !slices.Equal(got.Nodes, want.Nodes) {
				t.Fatalf("%q: the tree\n%v became\n%v (%v)", source, want.Nodes, got.Nodes, err)
			}
		}
	}
	if shortened < 300 {
		t.Errorf("only %d texts were parsed with stand-ins", shortened)
	}
}
