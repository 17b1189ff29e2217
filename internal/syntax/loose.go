package syntax

import (
	"iter"
	"unicode"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// LooseCalls yields what reads as name( or name.name( in the regions that the
// grammar could not parse: the first word, and the qualified names of the callee.
func (f *File) LooseCalls() iter.Seq2[Node, []string] {
	return func(yield func(Node, []string) bool) {
		if !f.Root().HasError() {
			return
		}
		var path []Node
		var previous Node
		for leaf := range f.leaves() {
			switch {
			case isWord(leaf) && previous.Text() == ".":
				if len(path) > 0 {
					path = append(path, leaf)
				}
			case isWord(leaf) && !introducesName(previous.Text()):
				path = append(path[:0], leaf)
			case leaf.Text() == "." && isWord(previous):
			case leaf.Text() == "(" && len(path) > 0 && isLoose(previous, leaf):
				if !yield(path[0], f.looseNames(path)) {
					return
				}
				fallthrough
			default:
				path = path[:0]
			}
			previous = leaf
		}
	}
}

func (f *File) leaves() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, node := range f.nodes {
			if int(node.After) == i+1 && node.Start < node.End && !yield(f.NodeAt(i)) {
				return
			}
		}
	}
}

func isWord(leaf Node) bool {
	first, _ := utf8.DecodeRuneInString(leaf.Text())
	return (first == '_' || unicode.IsLetter(first)) && !leaf.Is(kind.StringContent, kind.StringFragment, kind.JsxText)
}

func introducesName(keyword string) bool {
	return keyword == "def" || keyword == "function" || keyword == "func" || keyword == "class"
}

// isLoose is false where the tree has the name and its bracket as a definition or a whole call.
func isLoose(name, bracket Node) bool {
	holder := bracket.Parent().Parent()
	if call, ok := holder.AsCall(); ok && call.Callee.Contains(name) {
		return call.Callee.HasError() || holder.Parent().Kind() == kind.Error
	}
	return bracket.Parent().Kind() == kind.Error || name.Parent().Kind() == kind.Error ||
		holder.HasError() && !holder.IsFunction() && !holder.Is(kind.MethodSignature, kind.FunctionSignature)
}

func (f *File) looseNames(path []Node) []string {
	r := &f.resolver
	r.mu.Lock()
	defer r.mu.Unlock()
	found := r.Lookup(path[0].Scope(), path[0].Identifier(), path[0])
	for _, name := range path[1:] {
		found = r.Member(found, name.Identifier())
	}
	return namesOf(found)
}
