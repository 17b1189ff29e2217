package syntax

import (
	"context"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Piece is whole top-level statements of a file, as the parser is to see them.
type Piece struct {
	Text []byte
	// Origins holds the offset in the source of each byte, and of the end. If it
	// is nil, the text has the source's offsets.
	Origins []uint32
}

// limits are what tree-sitter may take for the piece, after the work on earlier ones.
func (p Piece) limits(worked int) treesitter.Limits {
	return treesitter.Limits{Work: max(maxWork-worked, 0), Bytes: min(32<<20+len(p.Text)<<10, 160<<20), Nodes: maxNodes}
}

// Placed gives the piece's nodes their offsets in the source.
func (p Piece) Placed(nodes []treesitter.Node) []treesitter.Node {
	if p.Origins != nil {
		for i := range nodes {
			nodes[i].Start, nodes[i].End = p.Origins[nodes[i].Start], p.Origins[nodes[i].End]
		}
	}
	return nodes
}

// ParseFunc is a grammar's Parse, or something that gives the same trees.
type ParseFunc func(text []byte, limits treesitter.Limits) (treesitter.Tree, error)

// ParsePieces makes the tree from the pieces of a file, which are made when their turn comes.
func (b *Builder) ParsePieces(pieces int, pieceAt func(int) Piece, parseText ParseFunc) error {
	trees := make([][]treesitter.Node, pieces)
	var count, work atomic.Int64
	parse := func(i int) error {
		p := pieceAt(i)
		tree, err := parseText(p.Text, p.limits(int(work.Load())))
		if err != nil || count.Add(int64(len(tree.Nodes))) > maxNodes || work.Add(int64(tree.Work)) > maxWork {
			return ErrTooDense
		}
		if tree.Depth > MaxTreeDepth {
			return ErrTooLong
		}
		trees[i] = p.Placed(tree.Nodes)
		return nil
	}
	if err := inParallel(pieces, parse); err != nil {
		return err
	}
	b.adopt(joinTrees(trees))
	return nil
}

// inParallel starts no more jobs once one has failed.
func inParallel(count int, job func(int) error) error {
	if count == 1 {
		return job(0)
	}
	group, failed := parallel.WithContext(context.Background())
	group.SetLimit(min(parallel.Cores(), 4))
	for i := 0; i < count && failed.Err() == nil; i++ {
		group.Go(func() error { return job(i) })
	}
	return group.Wait()
}

// joinTrees puts the statements of every tree under the root of the first.
func joinTrees(trees [][]treesitter.Node) []treesitter.Node {
	if len(trees) == 1 {
		return trees[0]
	}
	count := 0
	for _, tree := range trees {
		count += len(tree)
	}
	joined := append(make([]treesitter.Node, 0, count), trees[0][0])
	for _, tree := range trees {
		shift := uint32(len(joined) - 1)
		for _, node := range tree[1:] {
			if node.After += shift; node.Parent != 0 {
				node.Parent += shift
			}
			joined = append(joined, node)
		}
		joined[0].Flags |= tree[0].Flags
		joined[0].End = tree[0].End
	}
	return joined
}

// adopt makes the nodes the file's, and moves the comments out of them in place.
func (b *Builder) adopt(nodes []treesitter.Node) {
	size, extras := uint32(len(b.Source)), false
	for i := range nodes {
		node := &nodes[i]
		if node.End > size {
			node.Start, node.End = min(node.Start, size), size
		}
		extras = extras || node.Kind == kind.Comment || node.Kind == kind.LineContinuation
	}
	if b.nodes = nodes; extras {
		b.dropExtras()
	}
}

func (b *Builder) dropExtras() {
	nodes := b.nodes
	kept, open := uint32(0), uint32(0) // open: the last kept node whose After is not yet translated
	closeUpTo := func(index uint32) {
		for open != 0 && nodes[open].After <= index {
			nodes[open].After = kept
			open = nodes[open].Parent
		}
	}
	for i := uint32(0); int(i) < len(nodes); i++ {
		closeUpTo(i)
		switch node := &nodes[i]; node.Kind {
		case kind.Comment:
			b.AddComment(int(node.Start), int(node.End))
			i = node.After - 1
		case kind.LineContinuation:
		default:
			nodes[kept] = *node
			nodes[kept].Parent, open = open, kept
			kept++
		}
	}
	closeUpTo(uint32(len(nodes)))
	nodes[0].After = kept
	b.nodes = nodes[:kept]
}
