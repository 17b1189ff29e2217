package syntax

import (
	"iter"

	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// NodesOf yields the nodes of some kinds, in source order, parents first.
//
// It picks a batch at a time with no branch. A test of each node's kind is often
// mispredicted, which makes a loop over Nodes several times as slow.
func (f *File) NodesOf(kinds ...kind.Kind) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		var wanted [kind.Count]uint8
		for _, k := range kinds {
			wanted[k] = 1
		}
		var picked [batchSize + 1]uint8
		for first := 0; first < len(f.nodes); first += batchSize {
			for _, i := range f.pick(first, &wanted, &picked) {
				if !yield(f.NodeAt(first + int(i))) {
					return
				}
			}
		}
	}
}

const batchSize = 255

// pick returns the places in a batch of the nodes that are wanted.
func (f *File) pick(first int, wanted *[kind.Count]uint8, picked *[batchSize + 1]uint8) []uint8 {
	batch := f.nodes[first:min(first+batchSize, len(f.nodes))]
	var count uint8
	for i := range batch {
		picked[count] = uint8(i)
		count += wanted[batch[i].Kind]
	}
	return picked[:count]
}
