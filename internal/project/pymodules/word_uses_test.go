package pymodules

import (
	"slices"
	"testing"
)

func TestUsesOfAWord(t *testing.T) {
	for text, want := range map[string]use{
		"class A(Word): pass":                          baseUse,
		"class A(\n    make(1),\n    m.Word[int],\n):": baseUse,
		"class A[T](Word): pass":                       baseUse,
		"class A[\n    T,\n](Word): pass":              baseUse,
		"from m import Word as Other":                  baseUse,
		"Other = m.Word\n":                             baseUse,
		"class A \\\n (Word): pass":                    baseUse,
		"class A[T: (b, c)] (Word): pass":              baseUse,
		"a.Word, b = c  # 1) d":                        setUse,
		"a.Word = 1":                                   setUse,
		"a.b().Word: int = 1":                          setUse,
		"(a.Word, b) = f(1)":                           setUse,
		"setattr(d[k],\n    'Word', 1)":                setUse,
		"class A:\n    f(Word)":                        anyUse,
		"x = Word(1)":                                  anyUse,
		"if a.Word == 1: pass":                         anyUse,
		"f(a.Word, b=1)":                               anyUse,
		"def f(self):\n    self.Word = 1":              anyUse,
	} {
		for _, u := range []use{baseUse, setUse} {
			if got := u.isIn(text, "Word"); got != (u == want) {
				t.Errorf("%q as %s: %v", text, u, got)
			}
		}
		if slices.ContainsFunc(slices.Collect(wordHashes("Word")), vocabularyOf(text, want).lacks) {
			t.Errorf("the vocabulary of %q lacks the word", text)
		}
	}
}
