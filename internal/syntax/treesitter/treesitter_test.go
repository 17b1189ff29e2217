package treesitter

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var ample = Limits{Work: 1 << 30, Bytes: 64 << 20, Nodes: 1 << 20}

func TestFullTableGivesTheSameTree(t *testing.T) {
	// Every grammar reads some of this, and has to recover from the rest.
	text := []byte(
		"import a\nif (a < b) { f(x, [1, 'y']) }\ndef g(c):\n  return c.d + 1\nfunc h() { v := `t` }\nls | wc -l\n",
	)
	for grammar := range GrammarCount {
		tables[grammar].parsed.Store(0)
		sparse, _ := grammar.Parse(text, ample)
		tables[grammar].parsed.Store(denseAfter)
		dense, err := grammar.Parse(text, ample)
		if err != nil || len(dense.Nodes) < 20 || !slices.Equal(sparse.Nodes, dense.Nodes) {
			t.Errorf("grammar %d: %d nodes became %d (%v)", grammar, len(sparse.Nodes), len(dense.Nodes), err)
		}
	}
}

func TestMemoryLimitDoesNotOutliveItsParse(t *testing.T) {
	text := []byte(strings.Repeat("x = f(1)\n", 10_000))
	if _, err := Python.Parse(text, Limits{Work: 1 << 30, Bytes: 1 << 20, Nodes: 1 << 20}); !errors.Is(err, ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := Python.Parse(text, ample); err != nil {
		t.Errorf("the next parse: %v", err)
	}
}

func TestWorkIsTheSameEachTimeAndBounded(t *testing.T) {
	text := []byte(strings.Repeat("def ) x = = (]\n", 500))
	first, _ := Python.Parse(text, ample)
	if again, err := Python.Parse(
		text,
		Limits{Work: first.Work, Bytes: ample.Bytes, Nodes: 1 << 20},
	); err != nil ||
		again.Work != first.Work {
		t.Errorf("work of %d became %d (%v)", first.Work, again.Work, err)
	}
	if _, err := Python.Parse(
		text,
		Limits{Work: first.Work / 2, Bytes: ample.Bytes, Nodes: 1 << 20},
	); !errors.Is(
		err,
		ErrLimit,
	) {
		t.Errorf("with half of the work: %v", err)
	}
}

func TestThePrivateLayoutAgreesWithTheCursor(t *testing.T) {
	own, err := os.ReadFile("treesitter.go")
	if err != nil {
		t.Fatal(err)
	}
	texts := []string{
		"", string(own), "x = (1 +\n",
		"@a\nclass B(c, d=1):\n  # e\n  def f(g: h[i] = 2) -> j:\n    return [k for k in l if m is not f'{n!r}']\n",
		"import a, {b as c} from 'd'\nexport class E<F> extends G { h?: I = <J k={`l${m}`} /> /* n */ }\nlet [o] = p\n",
		"for a in b/*; do\n  cat <<E | c \"${d:-e}\" # f\n$g\nE\ndone\n" + strings.Repeat(" ", 300) + "h\n",
	}
	for grammar := range GrammarCount {
		for i, text := range texts {
			direct, _ := grammar.parse([]byte(text), ample, false)
			public, err := grammar.parse([]byte(text), ample, true)
			if difference := cmp.Diff(public.Nodes, direct.Nodes); err != nil || difference != "" {
				t.Errorf("grammar %d, text %d: %v\n%.600s", grammar, i, err, difference)
			}
		}
	}
}
