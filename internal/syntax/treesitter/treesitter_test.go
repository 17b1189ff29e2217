package treesitter

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/smacker/go-tree-sitter/bash"
	"github.com/smacker/go-tree-sitter/golang"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
)

var grammar = &Grammar{Load: python.GetLanguage}

var ample = Limits{Work: 1 << 30, Bytes: 64 << 20, Nodes: 1 << 20}

func TestFullTableGivesTheSameTree(t *testing.T) {
	// Every grammar reads some of this, and has to recover from the rest.
	text := []byte(
		"import a\nif (a < b) { f(x, [1, 'y']) }\ndef g(c):\n  return c.d + 1\nfunc h() { v := `t` }\nls | wc -l\n",
	)
	for i, grammar := range []*Grammar{
		{Load: python.GetLanguage}, {Load: tsx.GetLanguage}, {Load: golang.GetLanguage}, {Load: bash.GetLanguage},
	} {
		sparse, _ := grammar.Parse(text, ample)
		grammar.parsed.Store(usualDenseAfter)
		dense, err := grammar.Parse(text, ample)
		if err != nil || len(dense.Nodes) < 20 || !slices.Equal(sparse.Nodes, dense.Nodes) {
			t.Errorf("grammar %d: %d nodes became %d (%v)", i, len(sparse.Nodes), len(dense.Nodes), err)
		}
	}
}

func TestMemoryLimitDoesNotOutliveItsParse(t *testing.T) {
	text := []byte(strings.Repeat("x = f(1)\n", 10_000))
	if _, err := grammar.Parse(text, Limits{Work: 1 << 30, Bytes: 1 << 20, Nodes: 1 << 20}); !errors.Is(err, ErrLimit) {
		t.Errorf("past the limit: %v", err)
	}
	if _, err := grammar.Parse(text, ample); err != nil {
		t.Errorf("the next parse: %v", err)
	}
}

func TestWorkIsTheSameEachTimeAndBounded(t *testing.T) {
	text := []byte(strings.Repeat("def ) x = = (]\n", 500))
	first, _ := grammar.Parse(text, ample)
	limits := Limits{Work: first.Work, Bytes: ample.Bytes, Nodes: ample.Nodes}
	if again, err := grammar.Parse(text, limits); err != nil || again.Work != first.Work {
		t.Errorf("work of %d became %d (%v)", first.Work, again.Work, err)
	}
	limits.Work /= 2
	if _, err := grammar.Parse(text, limits); !errors.Is(err, ErrLimit) {
		t.Errorf("with half of the work: %v", err)
	}
}
