// Package syntax parses source code into one compact tree, and resolves the
// names in it.
//
// The tree has the shape that tree-sitter's grammar for the language gives it,
// less the comments. A File never changes once Parse has returned it, and is
// safe for concurrent use. Nothing here runs the code or reads another file,
// so a name is followed only as far as the one file shows.
//
// The package names no language. It knows calls, functions, patterns and the like by
// the kinds of their nodes, and asks a Dialect for the rest. Builder, Binder and
// Resolver are the tools of a dialect; code that only reads a tree needs none of them.
package syntax

//go:generate go run ./gen

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// File is a parsed source file.
type File struct {
	Language audit.Language
	Source   string
	// Errors are the syntax errors that are certain, in source order. The tree
	// may have gaps without one: see Node.HasError.
	Errors []Error
	// Comments are in source order.
	Comments []Comment

	nodes      []treesitter.Node
	lineStarts []uint32
	dialect    Dialect
	traits     Traits

	marks      []mark // by node
	module     *Scope
	scopes     []*Scope
	symbols    []*Symbol // the first is nil
	unbound    []Node
	imports    []*Import
	attributes map[attribute][]Node

	ownTree  any
	unparsed audit.LineSet // by the exact parser
	lowered  *Lowered

	resolver      Resolver
	functionsOnce sync.Once
	functions     []*Function

	spare atomic.Pointer[any]

	charactersOnce sync.Once
	characters     []uint32 // before each stride of Source
}

// Error is a syntax error.
type Error struct {
	Offset  int // in File.Source
	Message string
}

// Comment is a comment, with its marks.
type Comment struct {
	Start, End int // offsets in File.Source
	Text       string
}

// Leave hands unfinished work on the file to whoever calls Take next. It lives no longer than the file.
func (f *File) Leave(work any) { f.spare.Store(&work) }

// Take returns what was last left, or nil. No other caller gets it.
func (f *File) Take() any {
	if work := f.spare.Swap(nil); work != nil {
		return *work
	}
	return nil
}

// Root returns the node that holds the whole file.
func (f *File) Root() Node { return Node{f, 0} }

// Nodes yields every node but the tokens, in source order, parents first.
func (f *File) Nodes() iter.Seq[Node] { return f.Root().Descendants() }

// NodeCount returns the number of nodes, tokens included.
func (f *File) NodeCount() int { return len(f.nodes) }

// NodeAt returns the node or token whose Index is index.
func (f *File) NodeAt(index int) Node { return Node{f, uint32(index)} }

// LineCount returns the number of lines. A final line end starts no new one.
func (f *File) LineCount() int { return len(f.lineStarts) }

// LineAt returns the line that holds the byte at offset, counted from 1.
func (f *File) LineAt(offset int) int {
	line, _ := slices.BinarySearch(f.lineStarts, uint32(offset)+1)
	return line
}

// LineStart returns the offset of a line's first byte.
func (f *File) LineStart(line int) int {
	if line > len(f.lineStarts) {
		return len(f.Source)
	}
	return int(f.lineStarts[max(line, 1)-1])
}

// LineText returns a line without its line end.
func (f *File) LineText(line int) string {
	return strings.TrimSuffix(f.Source[f.LineStart(line):f.LineStart(line+1)], "\n")
}

// QuoteLine returns the start of a line's text, as a finding's evidence.
func (f *File) QuoteLine(line int) string { return quote(f.LineText(line)) }

func quote(text string) string {
	const longest = 160
	text = strings.TrimLeft(text, " \t\f")
	if len(text) > longest {
		end := longest
		for end > 0 && !utf8.RuneStart(text[end]) {
			end--
		}
		text = text[:end]
	}
	text, _, _ = strings.Cut(text, "\n")
	return strings.TrimSpace(text)
}

func lineStarts(source string) []uint32 {
	starts := make([]uint32, 1, strings.Count(source, "\n")+1)
	for at := 0; ; {
		length := strings.IndexByte(source[at:], '\n') + 1
		if at += length; length == 0 || at == len(source) {
			return starts
		}
		starts = append(starts, uint32(at))
	}
}
