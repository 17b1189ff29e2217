package syntax

import (
	"iter"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Node is a place in a file's tree. It is a small comparable value.
//
// The zero Node is absent. Every method works on it and returns another absent
// node or a zero value, so lookups chain without checks between them.
//
// Comments are not in the tree. Tokens are, but only the methods that say so
// return them.
type Node struct {
	file  *File
	index uint32
}

var absent treesitter.Node

func (n Node) raw() *treesitter.Node {
	if n.file == nil {
		return &absent
	}
	return &n.file.nodes[n.index]
}

// below returns the file's nodes, and the indices between which the node's descendants lie.
func (n Node) below() (nodes []treesitter.Node, first, after uint32) {
	if n.file == nil {
		return nil, 0, 0
	}
	return n.file.nodes, n.index + 1, n.file.nodes[n.index].After
}

// Exists reports whether the node is not absent.
func (n Node) Exists() bool { return n.file != nil }

// File returns the file that the node is in.
func (n Node) File() *File { return n.file }

// Index is the node's position in preorder, below File.NodeCount.
func (n Node) Index() int { return int(n.index) }

// Kind returns the node's type.
func (n Node) Kind() kind.Kind { return n.raw().Kind }

// Is reports whether the node is of one of the kinds.
func (n Node) Is(kinds ...kind.Kind) bool { return slices.Contains(kinds, n.Kind()) }

// Role returns the field of its parent that the node fills.
func (n Node) Role() field.ID { return n.raw().Field }

// Start returns the offset in File.Source of the node's first byte.
func (n Node) Start() int { return int(n.raw().Start) }

// End returns the offset that follows the node's last byte.
func (n Node) End() int { return int(n.raw().End) }

// Text returns the node's source.
func (n Node) Text() string {
	if n.file == nil {
		return ""
	}
	return n.file.Source[n.Start():n.End()]
}

// Line returns the line that the node starts on, counted from 1.
func (n Node) Line() int {
	if n.file == nil {
		return 0
	}
	return n.file.LineAt(n.Start())
}

// EndLine returns the line of the node's last byte.
func (n Node) EndLine() int {
	if n.file == nil {
		return 0
	}
	return n.file.LineAt(max(n.Start(), n.End()-1))
}

// Quote returns the start of the node's first line, as a finding's evidence.
func (n Node) Quote() string { return quote(n.Text()) }

// IsMissing reports whether the parser made the node up to get past an error.
func (n Node) IsMissing() bool { return n.raw().Flags&treesitter.Missing != 0 }

// HasError reports whether any part of the node could not be parsed.
func (n Node) HasError() bool { return n.raw().Flags&treesitter.HasError != 0 }

// IsToken reports whether the node is the keyword, operator or mark text.
func (n Node) IsToken(text string) bool { return n.Kind() == kind.Token && n.Text() == text }

// Contains reports whether other is the node or lies below it.
func (n Node) Contains(other Node) bool {
	return n.file == other.file && n.index <= other.index && other.index < n.raw().After
}

// Parent returns the node's parent. The root has none.
func (n Node) Parent() Node {
	if n.index == 0 {
		return Node{}
	}
	return Node{n.file, n.raw().Parent}
}

// Enclosing returns the nearest ancestor of one of the kinds.
func (n Node) Enclosing(kinds ...kind.Kind) Node {
	up := n.Parent()
	for up.Exists() && !up.Is(kinds...) {
		up = up.Parent()
	}
	return up
}

// Parts yields the node's children, tokens included.
func (n Node) Parts() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index+1, n.raw().After; i < after && yield(Node{n.file, i}); i = n.file.nodes[i].After {
		}
	}
}

// Children yields the node's children.
func (n Node) Children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for part := range n.Parts() {
			if part.Kind() != kind.Token && !yield(part) {
				return
			}
		}
	}
}

// ChildCount returns how many children the node has.
func (n Node) ChildCount() int {
	count := 0
	for range n.Children() {
		count++
	}
	return count
}

// Child returns the child at position i, counted from 0.
func (n Node) Child(i int) Node {
	for nodes, at, after := n.below(); at < after; at = nodes[at].After {
		if nodes[at].Kind != kind.Token {
			if i--; i == -1 {
				return Node{n.file, at}
			}
		}
	}
	return Node{}
}

// LastChild returns the node's last child.
func (n Node) LastChild() (last Node) {
	for nodes, at, after := n.below(); at < after; at = nodes[at].After {
		if nodes[at].Kind != kind.Token {
			last = Node{n.file, at}
		}
	}
	return last
}

// ChildOfKind returns the first child of one of the kinds.
func (n Node) ChildOfKind(kinds ...kind.Kind) Node {
	for part := range n.Parts() {
		if part.Is(kinds...) {
			return part
		}
	}
	return Node{}
}

// Field returns the first child or token that fills f.
func (n Node) Field(f field.ID) Node {
	for nodes, at, after := n.below(); at < after; at = nodes[at].After {
		if nodes[at].Field == f {
			return Node{n.file, at}
		}
	}
	return Node{}
}

// Fields yields every child and token that fills f.
func (n Node) Fields(f field.ID) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for part := range n.Parts() {
			if part.Role() == f && !yield(part) {
				return
			}
		}
	}
}

// Token returns the first of the node's own tokens that reads text.
func (n Node) Token(text string) Node {
	for part := range n.Parts() {
		if part.IsToken(text) {
			return part
		}
	}
	return Node{}
}

// HasToken reports whether one of the node's own tokens reads text.
func (n Node) HasToken(text string) bool { return n.Token(text).Exists() }

// NextPart returns the sibling that follows the node, which may be a token.
func (n Node) NextPart() Node {
	if after := n.raw().After; after < n.Parent().raw().After {
		return Node{n.file, after}
	}
	return Node{}
}

// PrevPart returns the sibling that precedes the node, which may be a token.
func (n Node) PrevPart() Node {
	parent := n.raw().Parent
	if n.index == 0 || n.index-1 == parent {
		return Node{}
	}
	before := n.index - 1
	for n.file.nodes[before].Parent != parent {
		before = n.file.nodes[before].Parent
	}
	return Node{n.file, before}
}

// Next returns the sibling that follows the node.
func (n Node) Next() Node {
	next := n.NextPart()
	for next.Kind() == kind.Token {
		next = next.NextPart()
	}
	return next
}

// Prev returns the sibling that precedes the node.
func (n Node) Prev() Node {
	prev := n.PrevPart()
	for prev.Kind() == kind.Token {
		prev = prev.PrevPart()
	}
	return prev
}

// Descendants yields the node and everything below it, in source order.
func (n Node) Descendants() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, after := n.index, n.raw().After; i < after; i++ {
			if at := (Node{n.file, i}); at.Kind() != kind.Token && !yield(at) {
				return
			}
		}
	}
}

// Walk visits the node and everything below it, in source order, and skips
// what lies below a node for which enter returns false. It does not recurse.
func (n Node) Walk(enter func(Node) bool) {
	nodes, _, after := n.below()
	for at := n.index; at < after; {
		if nodes[at].Kind == kind.Token || enter(Node{n.file, at}) {
			at++
		} else {
			at = nodes[at].After
		}
	}
}

// Unwrap returns the expression inside any parentheses and TypeScript casts.
func (n Node) Unwrap() Node {
	for {
		switch n.Kind() {
		case kind.ParenthesizedExpression, kind.AsExpression, kind.SatisfiesExpression, kind.NonNullExpression:
			n = n.Child(0)
		case kind.TypeAssertion:
			n = n.LastChild()
		default:
			return n
		}
	}
}

// String renders the subtree as an S-expression, for tests and debugging.
func (n Node) String() string {
	var out strings.Builder
	n.render(&out)
	return out.String()
}

func (n Node) render(out *strings.Builder) {
	if n.Role() != field.None {
		out.WriteString(n.Role().String() + ":")
	}
	if n.Kind() == kind.Token {
		out.WriteString("'" + n.Text() + "'")
		return
	}
	out.WriteString("(" + n.Kind().String())
	if n.raw().After == n.index+1 {
		out.WriteString(" " + n.Text())
	}
	for part := range n.Parts() {
		out.WriteByte(' ')
		part.render(out)
	}
	out.WriteByte(')')
}
