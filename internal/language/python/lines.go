package python

import (
	"bytes"
	"slices"
	"sort"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// line is one logical line of abridged Python.
type line struct {
	// key is its text. That of a case starts with a space, since "case" is a keyword only inside a match.
	key    []byte
	phrase *phrase
	start  uint32 // of key, in the abridged text
	level  uint32 // of indentation
}

func (l line) isCase() bool     { return l.key[0] == ' ' }
func (l line) opensBlock() bool { return l.key[len(l.key)-1] == ':' }

// workbench is the room that one parse needs, and the next can use again.
type workbench struct {
	abridger
	lines []line
}

var workbenches = sync.Pool{New: func() any { return new(workbench) }}

func (w *workbench) release() {
	const largestKept = 128 << 10
	if clear(w.lines); len(w.Text) <= largestKept {
		w.source = nil
		workbenches.Put(w)
	}
}

// parse gives the tree that the grammar gives for valid, prepared text. Tree-sitter parses
// each kind of line once, and the lines' nodes are then nested as they are indented.
func (b *phrasebook) parse(text []byte, limits treesitter.Limits) (treesitter.Tree, error) {
	w := workbenches.Get().(*workbench)
	defer w.release()
	w.abridge(text, 0)
	if w.lines = appendLines(w.lines[:0], w.Text); len(w.lines) == 0 {
		return treesitter.Tree{}, errNotByLines
	}
	count, left := 1, limits
	for rest := w.lines; len(rest) > 0; {
		// A piece at a time, so that code which is too dense is given up early.
		lines := rest[:sort.Search(len(rest), func(i int) bool { return rest[i].start-rest[0].start >= pieceBytes })]
		rest = rest[len(lines):]
		if err := b.learn(lines, operandLevels, &left); err != nil {
			return treesitter.Tree{}, err
		}
		for _, l := range lines {
			count += len(l.phrase.nodes)
		}
		if count > limits.Nodes {
			return treesitter.Tree{}, errNotByLines
		}
	}
	nodes, err := nest(w.lines, w.Origins, count)
	return treesitter.Tree{Nodes: nodes, Work: limits.Work - left.Work}, err
}

func appendLines(lines []line, text []byte) []line {
	lines = slices.Grow(lines, bytes.Count(text, []byte("\n"))+1)
	var matches []int // the levels of the open match statements
	for at := 0; at < len(text); {
		whole, _, _ := bytes.Cut(text[at:], []byte("\n"))
		next, level := at+len(whole)+1, 0
		whole = bytes.TrimSuffix(whole, []byte(" ")) // at the end of the file
		for level < len(whole) && whole[level] == ' ' {
			level++
		}
		for len(matches) > 0 && matches[len(matches)-1] >= level {
			matches = matches[:len(matches)-1]
		}
		margin := level
		if len(matches) > 0 && matches[len(matches)-1] == level-1 {
			margin--
		}
		if level < len(whole) {
			l := line{key: whole[margin:], start: uint32(at + margin), level: uint32(level)}
			if lines = append(lines, l); l.opensBlock() && l.key[0] == 'm' {
				matches = append(matches, level)
			}
		}
		at = next
	}
	return lines
}

// nesting is a tree that grows by a line at a time. Its offsets are the source's.
type nesting struct {
	nodes  []treesitter.Node
	blocks []uint32 // the module, then the open block of each level
	open   uint32   // the innermost node that later lines may add to
	end    uint32   // of the last line
}

// nest makes one tree of at most count nodes from the lines' phrases.
func nest(lines []line, origins []uint32, count int) ([]treesitter.Node, error) {
	module := treesitter.Node{Kind: kind.Module, Start: origins[lines[0].start]}
	t := nesting{nodes: append(make([]treesitter.Node, 0, count), module), blocks: make([]uint32, 1, 16)}
	for i, l := range lines {
		if int(l.level) >= len(t.blocks) || l.opensBlock() && (i+1 == len(lines) || lines[i+1].level != l.level+1) {
			return nil, errNotByLines
		}
		t.blocks = t.blocks[:l.level+1]
		t.add(l, origins[l.start:], i > 0 && lines[i-1].key[0] == '@')
	}
	t.closeUpTo(0)
	t.nodes[0].After, t.nodes[0].End = uint32(len(t.nodes)), origins[len(origins)-1]
	return t.nodes, nil
}

// add puts a line's nodes in its block, or in the statement there that the line continues.
func (t *nesting) add(l line, origins []uint32, decorated bool) {
	p, parent := *l.phrase, t.blocks[l.level]
	if decorated && p.nodes[0].Kind == kind.DecoratedDefinition {
		p.nodes, p.index = p.nodes[1:], p.index+1
	}
	if decorated || isClause(p.nodes[0].Kind) {
		block := parent
		for parent = t.open; parent != block && t.nodes[parent].Parent != block; {
			parent = t.nodes[parent].Parent
		}
	}
	t.closeUpTo(parent)

	first := uint32(len(t.nodes))
	t.nodes = append(t.nodes, p.nodes...)
	added, shift, last := t.nodes[first:], first-p.index, uint32(len(origins)-1) // shift may wrap, and so move back
	for i := range added {
		n := &added[i]
		// The end of a node that stays open lies past the line, and is set when it closes.
		n.Start, n.End, n.After = origins[n.Start-p.offset], origins[min(n.End-p.offset, last)], n.After+shift
		if n.Parent >= p.index {
			n.Parent += shift
		} else {
			n.Parent, t.open = parent, first+uint32(i)
		}
	}
	switch owner := t.nodes[parent].Kind; {
	case owner == kind.TryStatement: // its else is no alternative, as that of the sample's if was
		added[0].Field = field.None
	case owner == kind.DecoratedDefinition && added[0].Kind != kind.Decorator:
		added[0].Field = field.Definition
	}
	if t.end = origins[len(l.key)]; l.opensBlock() {
		t.open = uint32(len(t.nodes) - 1)
		t.blocks = append(t.blocks, t.open)
	}
}

func (t *nesting) closeUpTo(parent uint32) {
	for ; t.open != parent && t.open != 0; t.open = t.nodes[t.open].Parent {
		t.nodes[t.open].After, t.nodes[t.open].End = uint32(len(t.nodes)), t.end
	}
}

func isClause(k kind.Kind) bool {
	return k == kind.ElifClause || k == kind.ElseClause || k == kind.ExceptClause || k == kind.ExceptGroupClause ||
		k == kind.FinallyClause
}
