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
	// thirds has a bit for each third byte that a keyword of the slot has.
	thirds   [1 << 12]uint32
	bucketOf [1 << 12]uint8
	buckets  [][]keyword
}

// slot folds letter case away.
func slot(first, second byte) int { return int(first&0x1f)<<7 | int(second&0x5f) }

func bit(third byte) uint32 { return 1 << (third & 0x1f) }

var index = sync.OnceValue(func() *keywordIndex {
	ix := &keywordIndex{buckets: make([][]keyword, 1)}
	for _, p := range slices.Concat(gitleaksPatterns, ownPatterns, placePatterns) {
		for _, word := range p.keywords {
			at := slot(word[0], word[1])
			if len(word) > 2 {
				ix.thirds[at] |= bit(word[2])
			} else {
				ix.thirds[at] = math.MaxUint32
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
		for at := 0; at+2 < len(text); at++ {
			pair := slot(text[at], text[at+1])
			if ix.thirds[pair]&bit(text[at+2]) == 0 {
				continue
			}
			for _, k := range ix.buckets[ix.bucketOf[pair]] {
				end := at + len(k.word)
				if end <= len(text) && text[end-1]|0x20 == k.word[len(k.word)-1]|0x20 &&
					strings.EqualFold(text[at:end], k.word) && !yield(at, k.pattern) {
					return
				}
			}
		}
	}
}
