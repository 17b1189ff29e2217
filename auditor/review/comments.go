package review

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// cut is a stretch of source to take out, and what to leave in its place.
type cut struct {
	start, end int
	leave      string
}

// withoutComments removes every comment and docstring, and keeps the line count.
// No filter could tell all pleas to the reviewer from honest comments.
func withoutComments(piece Piece) (bare string, inString map[int]bool) {
	if piece.File == nil {
		return applyCuts(piece.Source, lexicalComments(piece.Source, piece.Language)), nil
	}
	var cuts []cut
	for _, comment := range piece.File.Comments {
		// These two change what the program does.
		shebang := comment.Start == 0 && strings.HasPrefix(comment.Text, "#!/")
		if !shebang && !strings.HasPrefix(comment.Text, "//go:embed ") {
			cuts = append(cuts, cut{start: comment.Start, end: comment.End})
		}
	}
	inString = map[int]bool{}
	piece.File.Root().Walk(func(node syntax.Node) bool {
		switch {
		case isDocstring(node):
			cuts = append(cuts, docstringCut(node))
		case node.Is(kind.String, kind.TemplateString, kind.RawStringLiteral, kind.RawString, kind.HeredocBody):
			for number := node.Line() + 1; number < node.EndLine(); number++ {
				inString[number] = true
			}
		default:
			return true
		}
		return false
	})
	slices.SortFunc(cuts, func(a, b cut) int { return cmp.Compare(a.start, b.start) })
	return applyCuts(piece.Source, cuts), inString
}

// isDocstring accepts any statement that is only a string, wherever it stands.
func isDocstring(node syntax.Node) bool {
	if !node.Is(kind.ExpressionStatement) || node.ChildCount() != 1 {
		return false
	}
	text := node.Child(0).Unwrap()
	if !text.Is(kind.String, kind.ConcatenatedString, kind.TemplateString) {
		return false
	}
	for part := range text.Descendants() {
		if part.Is(kind.Interpolation, kind.TemplateSubstitution) {
			return false
		}
	}
	return !slices.Contains([]string{"use strict", "use client", "use server"}, strings.Trim(text.Text(), `"'`))
}

func docstringCut(node syntax.Node) cut {
	taken := cut{start: node.Start(), end: node.End()}
	if node.Parent().Is(kind.Block) && !node.Prev().Exists() && !node.Next().Exists() {
		taken.leave = "pass"
	}
	return taken
}

func applyCuts(source string, cuts []cut) string {
	bare := make([]byte, 0, len(source))
	from := 0
	for _, taken := range cuts {
		if taken.start < from {
			continue // a comment between the parts of a docstring
		}
		bare = append(append(bare, source[from:taken.start]...), taken.leave...)
		bare = append(bare, strings.Repeat("\n", strings.Count(source[taken.start:taken.end], "\n"))...)
		from = taken.end
		switch {
		case from == len(source) || len(bare) == 0:
		case source[from] == ' ' && bare[len(bare)-1] == ' ':
			from++
		case isWord(rune(source[from])) && isWord(rune(bare[len(bare)-1])):
			bare = append(bare, ' ')
		}
	}
	return string(append(bare, source[from:]...))
}

// lexicalComments finds comments without a parser. Hiding code would be worse than
// showing a comment, and a mark may stand in a string or a pattern that the lexer
// does not know. So whatever could be code is left in.
func lexicalComments(source string, name audit.Language) []cut {
	var cuts []cut
	for found := range languages.Of(name).Marks().Literals(source) {
		alone := found.StandsAlone(source)
		if found.Unclosed || !found.Comment && (!found.Doc || !alone) {
			continue
		}
		if found.Doc || !mayBeCode(source[found.Start:found.End], found.Mark, alone) {
			cuts = append(cuts, cut{start: found.Start, end: found.End})
		}
	}
	return cuts
}

// mayBeCode holds for a comment that follows code and ends as a statement does, and
// for one of several lines unless it stands alone and reads as prose.
func mayBeCode(comment string, mark language.Mark, alone bool) bool {
	if !strings.Contains(comment, "\n") {
		comment = strings.TrimSpace(comment)
		return !alone && !mark.Multiline && strings.ContainsAny(comment[len(comment)-1:], ";{})")
	}
	for line := range strings.Lines(comment[len(mark.Open) : len(comment)-len(mark.Close)]) {
		if !strings.HasPrefix(strings.TrimSpace(line), "* ") && strings.ContainsAny(line, "(){};=$") {
			return true
		}
	}
	return !alone
}
