package words

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestOnePassFindsWhatManyDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "abcde.\xff"[random.IntN(7)]
		}
		return string(letters)
	}
	for range 3000 {
		text, parts := word(random.IntN(40)), make([]string, random.IntN(30))
		for i := range parts {
			parts[i] = word(headBytes + random.IntN(3))
		}
		want := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
		if containsInOnePass(text, parts) != want {
			t.Fatalf("%q in %q: want %v", parts, text, want)
		}
	}
}

func TestIndexAgreesWithTheStandardOne(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	word := func(length int) string {
		letters := make([]byte, length)
		for i := range letters {
			letters[i] = "e tZ"[random.IntN(4)]
		}
		return string(letters)
	}
	for range 5000 {
		text, part := word(random.IntN(400)), word(random.IntN(8))
		if random.IntN(2) == 0 {
			text += part
		}
		if got, want := Index(text, part), strings.Index(text, part); got != want {
			t.Fatalf("%q in %q: got %d, want %d", part, text, got, want)
		}
	}
}
