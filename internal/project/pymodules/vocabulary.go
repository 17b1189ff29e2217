package pymodules

import (
	"iter"
	"slices"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// vocabulary is a Bloom filter of a text's words. It may hold a word that the text lacks, but never lacks one.
type vocabulary []uint64

// vocabularyOf holds the words that a text uses in one way.
func vocabularyOf(text string, u use) vocabulary {
	const textBytesPerSlot = 128
	v := make(vocabulary, len(text)/textBytesPerSlot+1)
	for passage := range u.passages(text) {
		for hash := range wordHashes(passage) {
			slot, bits := v.place(hash)
			*slot |= bits
		}
	}
	return v
}

func (v vocabulary) place(hash uint64) (slot *uint64, bits uint64) {
	return &v[(hash>>32)*uint64(len(v))>>32], 1<<(hash>>26&63) | 1<<(hash>>20&63) | 1<<(hash>>14&63)
}

func (v vocabulary) lacks(hash uint64) bool {
	slot, bits := v.place(hash)
	return *slot&bits != bits
}

// wordHashes yields a hash of each run of name bytes.
func wordHashes(text string) iter.Seq[uint64] {
	const goldenRatio = 0x9e3779b97f4a7c15
	return func(yield func(uint64) bool) {
		for at := 0; at < len(text); at++ {
			var hash uint64
			for ; at < len(text) && words.IsNameByte(text[at]); at++ {
				hash = hash*131 + uint64(text[at])
			}
			if hash != 0 && !yield(hash*goldenRatio) {
				return
			}
		}
	}
}

// mayAnswer leaves out files that lack a question's word, so that many questions do not each read the whole project.
func (m *Modules) mayAnswer(files []string, q question) []string {
	const worthIndexing = 4
	asked := project.Shared(m.tree.Base(), q.use, func() *atomic.Int64 { return new(atomic.Int64) })
	// A sweep that asks once will ask again, and an index of one use is small.
	expected := q.use != anyUse && m.tree.Project.IsSwept()
	if q.word == "" || len(files) == 0 || asked.Add(1) < worthIndexing && !expected {
		return files
	}
	hashes := slices.Collect(wordHashes(q.word))
	var kept []string
	for i, v := range m.vocabularies(files, q.use) {
		if !slices.ContainsFunc(hashes, v.lacks) {
			kept = append(kept, files[i])
		}
	}
	return kept
}

// vocabularies takes all of the project's files or of a package's. Such a list is known by its first file.
func (m *Modules) vocabularies(files []string, u use) []vocabulary {
	type listKey struct {
		first string
		use
	}
	type fileKey struct {
		*project.File
		use
	}
	return project.Shared(m.tree, listKey{files[0], u}, func() []vocabulary {
		all := make([]vocabulary, len(files))
		parallel.Each(files, func(i int, file string) {
			all[i] = project.Shared(m.tree.Base(), fileKey{m.sourceAt(file), u}, func() vocabulary {
				text, _ := m.text(file)
				return vocabularyOf(text, u)
			})
		})
		return all
	})
}
