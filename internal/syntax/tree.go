package syntax

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// vocabulary translates one grammar's numbers into kinds and fields.
type vocabulary struct {
	once   sync.Once
	kinds  []kind.Kind
	fields []field.ID
}

var vocabularies [treesitter.GrammarCount]vocabulary

func vocabularyOf(grammar treesitter.Grammar) *vocabulary {
	v := &vocabularies[grammar]
	v.once.Do(func() {
		for _, name := range grammar.NodeNames() {
			v.kinds = append(v.kinds, kind.Named(name))
		}
		for _, name := range grammar.FieldNames() {
			v.fields = append(v.fields, field.Named(name))
		}
	})
	return v
}

func (v *vocabulary) kindOf(symbol uint16) kind.Kind {
	if int(symbol) >= len(v.kinds) {
		return kind.Error
	}
	return v.kinds[symbol]
}

// piece is whole top-level statements of a file, as the parser is to see them.
type piece struct {
	text []byte
	// origins holds the offset in the source of each byte, and of the end. If it
	// is nil, the text has the source's offsets.
	origins []uint32
}

// limits are what tree-sitter may take for the piece, after the work on earlier ones.
func (p piece) limits(worked int) treesitter.Limits {
	return treesitter.Limits{Work: max(maxWork-worked, 0), Bytes: min(32<<20+len(p.text)<<10, 160<<20), Nodes: maxNodes}
}

// placed gives the piece's nodes their offsets in the source.
func (p piece) placed(nodes []treesitter.Node) []treesitter.Node {
	if p.origins != nil {
		for i := range nodes {
			nodes[i].Start, nodes[i].End = p.origins[nodes[i].Start], p.origins[nodes[i].End]
		}
	}
	return nodes
}

// parseFunc is a grammar's Parse, or something that gives the same trees.
type parseFunc func(text []byte, limits treesitter.Limits) (treesitter.Tree, error)

// buildTree parses the pieces of a file, which are made when their turn comes.
func (f *File) buildTree(pieces int, pieceAt func(int) piece, parseText parseFunc) error {
	trees := make([][]treesitter.Node, pieces)
	var count, work atomic.Int64
	parse := func(i int) error {
		p := pieceAt(i)
		tree, err := parseText(p.text, p.limits(int(work.Load())))
		if err != nil || count.Add(int64(len(tree.Nodes))) > maxNodes || work.Add(int64(tree.Work)) > maxWork {
			return errTooDense
		}
		if tree.Depth > maxTreeDepth {
			return errTooLong
		}
		trees[i] = p.placed(tree.Nodes)
		return nil
	}
	if err := inParallel(pieces, parse); err != nil {
		return err
	}
	f.adopt(joinTrees(trees), vocabularyOf(f.traits.grammar))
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
			node.After += shift
			joined = append(joined, node)
		}
		joined[0].Flags |= tree[0].Flags
		joined[0].End = tree[0].End
	}
	return joined
}

// adopt translates the nodes in place, gives them their parents and moves the comments out of them.
func (f *File) adopt(nodes []treesitter.Node, words *vocabulary) {
	size := uint32(len(f.Source))
	kept, open := uint32(0), uint32(0) // open: the last kept node whose After is not yet translated
	closeUpTo := func(index uint32) {
		for open != 0 && nodes[open].After <= index {
			nodes[open].After = kept
			open = nodes[open].Parent
		}
	}
	for i, node := range nodes {
		closeUpTo(uint32(i))
		node.Start, node.End = min(node.Start, size), min(node.End, size)
		k := words.kindOf(node.Symbol)
		switch k {
		case kind.Comment, kind.HtmlComment:
			f.addComment(int(node.Start), int(node.End))
			continue
		case kind.LineContinuation:
			continue
		case kind.Integer: // pylex respells a name in an annotation that the grammar would misread
			if node.Start < size && f.Source[node.Start] > '9' {
				k = kind.Identifier
			}
		case kind.UnaryOperator: // pylex respells a star that the grammar would misread
			if strings.HasPrefix(f.Source[node.Start:], "*") {
				k = kind.ListSplat
			}
		}
		node.Symbol, node.Field, node.Parent = uint16(k), uint8(words.fields[node.Field]), open
		nodes[kept], open = node, kept
		kept++
	}
	closeUpTo(uint32(len(nodes)))
	nodes[0].After = kept
	f.nodes = nodes[:kept]
}

func (f *File) addComment(start, end int) {
	f.Comments = append(f.Comments, Comment{start, end, f.Source[start:end]})
}
