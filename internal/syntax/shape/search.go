package shape

import (
	"iter"
	"sort"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func AnyChild(n Node, matches func(Node) bool) bool {
	for child := range n.Children() {
		if matches(child) {
			return true
		}
	}
	return false
}

// Every search here is bounded by a constant or by the subtree that it is given,
// which keeps the rules linear on one huge function.
const (
	MostAncestors = 64
	MostUses      = 128
	MostBindings  = 32
)

// Above yields a node's ancestors inside its function.
func Above(n Node) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for range MostAncestors {
			if n = n.Parent(); !n.Exists() || n.IsFunction() || !yield(n) {
				return
			}
		}
	}
}

// Nearest returns the first ancestor inside the function that matches.
func Nearest(n Node, matches func(Node) bool) Node {
	for up := range Above(n) {
		if matches(up) {
			return up
		}
	}
	return Node{}
}

// Find returns the first match in a subtree, less the functions nested in it.
func Find(top Node, matches func(Node) bool) (found Node) {
	top.Walk(func(n Node) bool {
		if !found.Exists() && matches(n) {
			found = n
		}
		return !found.Exists() && !n.IsFunction()
	})
	return found
}

func Holds(top Node, matches func(Node) bool) bool { return Find(top, matches).Exists() }

// Glance is find for an expression that many findings may share: it reads only its start.
func Glance(top Node, matches func(Node) bool) Node {
	const mostNodes = 256
	for n := range top.Descendants() {
		if n.Index()-top.Index() > mostNodes {
			break
		}
		if matches(n) {
			return n
		}
	}
	return Node{}
}

func OfKind(kinds ...kind.Kind) func(Node) bool {
	return func(n Node) bool { return n.Is(kinds...) }
}

// StatementOf returns the statement that the node is, or is part of.
func StatementOf(n Node) Node {
	for up := range Above(n) {
		if IsBlock(up) || up.Is(kind.Module, kind.Program, kind.ExpressionCase, kind.DefaultCase,
			kind.CommunicationCase, kind.TypeCase, kind.SwitchCase, kind.SwitchDefault) {
			break
		}
		n = up
	}
	return n
}

// FunctionAt returns the function that the node is, or nil.
func FunctionAt(n Node) *syntax.Function {
	if !n.Exists() {
		return nil
	}
	functions := n.File().Functions()
	i, ok := sort.Find(len(functions), func(i int) int { return n.Index() - functions[i].Node.Index() })
	if !ok {
		return nil
	}
	return functions[i]
}

// FrameOf returns the function that runs the node, or the root.
func FrameOf(n Node) Node {
	if !n.Exists() {
		return n
	}
	scope := n.Scope()
	for scope.Kind != syntax.FunctionScope && scope.Parent != nil {
		scope = scope.Parent
	}
	return scope.Node
}

// FunctionOf returns the function that runs the node, or nil.
func FunctionOf(n Node) *syntax.Function { return FunctionAt(FrameOf(n)) }

// CommentsIn returns the comments between two offsets.
func CommentsIn(file *syntax.File, start, end int) []syntax.Comment {
	all := file.Comments
	all = all[sort.Search(len(all), func(i int) bool { return all[i].Start >= start }):]
	return all[:sort.Search(len(all), func(i int) bool { return all[i].Start >= end })]
}

// CodeBefore returns what precedes a comment on its line.
func CodeBefore(file *syntax.File, comment syntax.Comment) string {
	return strings.TrimSpace(file.Source[file.LineStart(file.LineAt(comment.Start)):comment.Start])
}

// NodeFrom returns the outermost node or token that starts at an offset, or else the first one after it.
func NodeFrom(file *syntax.File, offset int) Node {
	i := sort.Search(file.NodeCount(), func(i int) bool { return file.NodeAt(i).Start() >= offset })
	if i == file.NodeCount() {
		return Node{}
	}
	if n := file.NodeAt(i); n != file.Root() && !n.Is(kind.Block) || !n.Child(0).Exists() {
		return n
	}
	return file.NodeAt(i).Child(0)
}
