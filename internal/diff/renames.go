package diff

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
)

// maxHolders is how many files may hold a line that still tells them apart. It keeps
// the search linear where all of them share a licence header.
const maxHolders = 16

// PairRenames joins each added file to the deleted one that has at least half
// its lines, so that moving a file introduces nothing. Git's own detection
// would miss a plain `mv`, whose target is untracked.
func PairRenames(deltas []*project.Delta) []*project.Delta {
	if !slices.ContainsFunc(deltas, func(delta *project.Delta) bool { return delta.Old() == nil }) {
		return deltas
	}
	index := lineIndex{seed: maphash.MakeSeed(), holders: map[uint64][]int{}, sizes: map[int]int{}}
	for i, delta := range deltas {
		if delta.New == nil {
			content, _ := delta.Old().Raw() // what cannot be read matches nothing
			index.add(i, content)
		}
	}
	for i, delta := range deltas {
		if delta == nil || delta.Old() != nil || len(index.sizes) == 0 {
			continue
		}
		content, _ := delta.New.Raw()
		sameLanguage := func(at int) bool {
			return deltas[at] != nil && languages.OfPath(deltas[at].Path) == languages.OfPath(delta.Path)
		}
		if from, found := index.take(content, sameLanguage); found {
			deltas[i], deltas[from] = project.NewDelta(deltas[from].Old, delta.New), nil
		}
	}
	return slices.DeleteFunc(deltas, func(delta *project.Delta) bool { return delta == nil })
}

// lineIndex finds files by the lines that they hold.
type lineIndex struct {
	seed    maphash.Seed
	holders map[uint64][]int
	// sizes counts the distinct lines of each file that is not taken yet.
	sizes map[int]int
}

// keys returns the hashes of the distinct lines that are not blank.
func (x *lineIndex) keys(content string) []uint64 {
	var keys []uint64
	for line := range strings.Lines(content) {
		if line = strings.TrimSpace(line); line != "" {
			keys = append(keys, maphash.String(x.seed, line))
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (x *lineIndex) add(id int, content string) {
	keys := x.keys(content)
	for _, key := range keys {
		x.holders[key] = append(x.holders[key], id)
	}
	x.sizes[id] = len(keys)
}

// take removes and returns the file that is most like content.
func (x *lineIndex) take(content string, eligible func(id int) bool) (best int, found bool) {
	keys := x.keys(content)
	// Rare lines name the candidates; a line that many files hold counts for each.
	shared, common := map[int]int{}, 0
	var anyHolder []int
	for _, key := range keys {
		holders := x.holders[key]
		if len(holders) > maxHolders {
			common, anyHolder = common+1, holders
			continue
		}
		for _, id := range holders {
			shared[id]++
		}
	}
	if len(shared) == 0 {
		if at := slices.IndexFunc(anyHolder, func(id int) bool { return x.sizes[id] == len(keys) }); at >= 0 {
			shared[anyHolder[at]] = 0
		}
	}
	bestScore := 0.5
	for id, count := range shared {
		size, free := x.sizes[id]
		score := float64(min(count+common, size)) / float64(max(size, len(keys)))
		if free && eligible(id) && (score > bestScore || score == bestScore && (!found || id < best)) {
			best, bestScore, found = id, score, true
		}
	}
	if found {
		delete(x.sizes, best)
	}
	return best, found
}
