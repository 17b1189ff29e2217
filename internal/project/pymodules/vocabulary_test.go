package pymodules

import (
	"slices"
	"testing"

	"github.com/auditgate/auditgate/internal/words"
)

func TestAVocabularyLacksNoWordOfItsText(t *testing.T) {
	const text = "first = größe.a_b(x1, 'é')\nclass Last"
	v := vocabularyOf(text, anyUse)
	lacks := func(word string) bool { return slices.ContainsFunc(slices.Collect(wordHashes(word)), v.lacks) }
	for start := range len(text) {
		for end := start + 1; end <= len(text); end++ {
			if word := text[start:end]; words.Mentions(text, word) && lacks(word) {
				t.Errorf("%q is lost", word)
			}
		}
	}
	if !lacks("neither.this.nor.that") {
		t.Error("it rules nothing out")
	}
}
