package python

import (
	"fmt"
	"slices"
	"strings"

	pythongrammar "github.com/smacker/go-tree-sitter/python"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/python/pylex"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// Abridged text has a token in nearly every byte.
var grammar = &treesitter.Grammar{Load: pythongrammar.GetLanguage, DenseAfter: 4 << 10}

type dialect struct{ syntax.PlainNames }

func (dialect) Traits() syntax.Traits {
	return syntax.Traits{Language: audit.Python, Grammar: grammar, NormalizesNames: true}
}

// Judge has nothing left to do: the lexical pass found the errors before the tree was built.
func (dialect) Judge(*syntax.Builder) error { return nil }

func (dialect) Build(b *syntax.Builder) error {
	prepared := pylex.Prepare(b.Source)
	for _, fault := range prepared.Errors {
		b.Errors = append(b.Errors, syntax.Error(fault))
	}
	if prepared.TooDeep {
		return b.TooDeep(b.Errors[0])
	}
	b.Comments = slices.Grow(b.Comments, len(prepared.Comments))
	for _, comment := range prepared.Comments {
		b.AddComment(comment.Start, comment.End)
	}
	err := parse(b, prepared.Text)
	if err != nil && len(b.Errors) > 0 {
		return fmt.Errorf("%w, and mend line %d: %s", err, b.LineAt(b.Errors[0].Offset), b.Errors[0].Message)
	}
	if err == nil {
		restoreKinds(b)
	}
	return err
}

// parse goes by lines where it can: in valid code of which the grammar knows every form.
func parse(b *syntax.Builder, text []byte) error {
	valid := len(b.Errors) == 0
	if valid && b.ParsePieces(1, func(int) syntax.Piece { return syntax.Piece{Text: text} }, phrases.parse) == nil {
		return nil
	}
	cuts := split(text)
	pieceAt := func(i int) syntax.Piece { return pieceOf(text[:cuts[i+1]], cuts[i], valid) }
	if !valid {
		return b.ParsePieces(len(cuts)-1, pieceAt, grammar.Parse)
	}
	return b.ParsePieces(len(cuts)-1, func(i int) syntax.Piece { return marked(pieceAt(i)) }, parseMarked)
}

// restoreKinds undoes the two respellings of pylex that change a node's kind.
func restoreKinds(b *syntax.Builder) {
	for n := range b.NodesOf(kind.Integer, kind.UnaryOperator) {
		switch n.Kind() {
		case kind.Integer: // a name in an annotation that the grammar would misread
			if n.Start() < len(b.Source) && b.Source[n.Start()] > '9' {
				b.Relabel(n, kind.Identifier)
			}
		case kind.UnaryOperator: // a star that it would misread
			if strings.HasPrefix(b.Source[n.Start():], "*") {
				b.Relabel(n, kind.ListSplat)
			}
		}
	}
}
