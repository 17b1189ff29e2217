package syntax

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Builder is a File in the making. Only its dialect gets one, in Build and Judge.
type Builder struct{ *File }

// ParseWhole makes the tree from a text that has the source's offsets, in one piece.
func (b *Builder) ParseWhole(text []byte) error {
	if err := b.ParsePieces(1, func(int) Piece { return Piece{Text: text} }, b.traits.Grammar.Parse); err != nil {
		return err
	}
	return b.checkBrackets()
}

// ParseAgain parses another spelling of the text, and takes its tree if that leaves fewer lines unread.
func (b *Builder) ParseAgain(text []byte) {
	second := Builder{&File{Source: b.Source, lineStarts: b.lineStarts, dialect: b.dialect, traits: b.traits}}
	if second.ParseWhole(text) == nil && second.unreadLineCount() < b.unreadLineCount() {
		b.nodes, b.Comments = second.nodes, second.Comments
	}
}

func (f *File) unreadLineCount() (count int) {
	for _, lines := range f.Unread() {
		count += lines.Last - lines.First + 1
	}
	return count
}

// checkBrackets counts tokens, so that brackets in strings and comments do not count.
func (b *Builder) checkBrackets() error {
	depth := 0
	for i := range b.nodes {
		token := b.NodeAt(i)
		if token.Kind() != kind.Token {
			continue
		}
		switch token.Text() {
		case "(", "[", "{", "${", "$(", "<(", ">(", "$[", "((", "$((", "[[":
			if depth++; depth > MaxBrackets {
				return b.TooDeep(Error{token.Start(), fmt.Sprintf("brackets nest more than %d deep", MaxBrackets)})
			}
		case ")", "]", "}", "))", "]]":
			depth = max(depth-1, 0)
		}
	}
	return nil
}

// TooDeep returns the error for code that nests past a limit.
func (b *Builder) TooDeep(fault Error) error {
	const advice = "move the inner parts into names of their own"
	return fmt.Errorf("%w: line %d: %s\n%s", ErrLimit, b.LineAt(fault.Offset), fault.Message, advice)
}

// AddError notes a syntax error that is certain.
func (b *Builder) AddError(offset int, message string) {
	b.Errors = append(b.Errors, Error{min(max(offset, 0), len(b.Source)), message})
}

// AddComment notes a comment that the grammar is not shown.
func (b *Builder) AddComment(start, end int) {
	b.Comments = append(b.Comments, Comment{start, end, b.Source[start:end]})
}

// Relabel gives a node its true kind, where the grammar was shown another spelling.
func (b *Builder) Relabel(n Node, k kind.Kind) { n.raw().Kind = k }

// KeepOwnTree keeps the exact parser's tree, for a dialect that ReadsOwnTree, with the lines that it could not read.
func (b *Builder) KeepOwnTree(tree any, unread audit.LineSet) { b.ownTree, b.unparsed = tree, unread }

// OwnTree returns what the dialect gave KeepOwnTree.
func (f *File) OwnTree() any { return f.ownTree }

// Lowered is valid code that the grammar could not read, rewritten in a plain form that it can.
type Lowered struct {
	*File
	// OriginalLine returns the line of the original file that a node came from.
	OriginalLine func(Node) int
}

// KeepLowered keeps the file's plain form.
func (b *Builder) KeepLowered(plain *Lowered) { b.lowered = plain }

// Lowered returns the file's plain form, or nil if its own tree has no gaps or its code is not valid.
func (f *File) Lowered() *Lowered { return f.lowered }
