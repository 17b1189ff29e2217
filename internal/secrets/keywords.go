package secrets

import (
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
)

type keyword struct {
	word    string
	pattern *pattern
}

// keywordIndex finds keywords by their first bytes. Unlike an Aho-Corasick
// trie it takes microseconds to build, which every start of the program pays.
type keywordIndex struct {
	// starts has a bit for each three bytes that a keyword starts with.
	starts   [1 << 10]uint32
	bucketOf [1 << 10]uint8
	buckets  [][]keyword
}

// slot and bit fold letter case away.
func slot(first, second byte) uint32 { return uint32(first&0x1f)<<5 | uint32(second&0x1f) }

func bit(third byte) uint32 { return 1 << (third & 0x1f) }

var index = sync.OnceValue(func() *keywordIndex {
	ix := &keywordIndex{buckets: make([][]keyword, 1)}
	for _, p := range slices.Concat(gitleaksPatterns, ownPatterns, placePatterns) {
		for _, word := range p.keywords {
			at := slot(word[0], word[1])
			if len(word) > 2 {
				ix.starts[at] |= bit(word[2])
			} else {
				ix.starts[at] = math.MaxUint32
			}
			bucket := &ix.bucketOf[at]
			if *bucket == 0 {
				*bucket = uint8(len(ix.buckets))
				ix.buckets = append(ix.buckets, nil)
			}
			ix.buckets[*bucket] = append(ix.buckets[*bucket], keyword{word, p})
		}
	}
	return ix
})

// keywordHits yields the offset and pattern of each keyword, in any letter case.
func keywordHits(text string) iter.Seq2[int, *pattern] {
	return func(yield func(int, *pattern) bool) {
		ix := index()
		for at := ix.next(text, 0); at < len(text); at = ix.next(text, at+1) {
			for _, k := range ix.buckets[ix.bucketOf[slot(text[at], text[at+1])]] {
				end := at + len(k.word)
				if end <= len(text) && text[end-1]|0x20 == k.word[len(k.word)-1]|0x20 &&
					strings.EqualFold(text[at:end], k.word) && !yield(at, k.pattern) {
					return
				}
			}
		}
	}
}

// next returns the first offset from at on where a keyword may start, or the text's length.
//
//go:noinline
func (ix *keywordIndex) next(text string, at int) int {
	if at+2 >= len(text) {
		return len(text)
	}
	pair := slot(text[at], text[at+1])
	for i, c := range []byte(text[at+2:]) {
		if ix.starts[pair%(1<<10)]&bit(c) != 0 {
			return at + i
		}
		pair = pair<<5 | uint32(c&0x1f)
	}
	return len(text)
}
