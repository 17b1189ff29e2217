package route

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// quotingItsFences returns the text as one program, if it is one whose strings,
// comments or here-documents hold every fence. l is the look of what lies outside the fences.
func (l look) quotingItsFences(text string, declared audit.Language, certain bool) (Piece, bool) {
	markers := fenceMarkers(text)
	if len(markers) == 0 || strings.TrimSpace(text[:markers[0]]) == "" {
		return Piece{}, false
	}
	candidates := []audit.Language{declared}
	if !languages.Parsed(declared) {
		if candidates = openersIn(text[:markers[0]]); l.weight() > 0 {
			candidates = append(l.candidates(""), candidates...)
		}
	}
	for i, name := range candidates {
		if slices.Contains(candidates[:i], name) {
			continue
		}
		piece, err := parsed(Piece{Language: name, Source: text})
		// Under a file's name, broken code is still that file.
		if err == nil && piece.File != nil && (piece.isClean() || certain && name == declared) &&
			areQuoted(piece.File, markers) {
			return piece, true
		}
	}
	return Piece{}, false
}

// openersIn returns the languages in which the text opens a literal that prose never has.
func openersIn(text string) (names []audit.Language) {
	for _, parser := range languages.WithParser() {
		if slices.ContainsFunc(parser.Signs().Openers, func(mark string) bool { return strings.Contains(text, mark) }) {
			names = append(names, parser.Name())
		}
	}
	return names
}

// fenceMarkers returns the offset of each mark that could open or close a fence.
func fenceMarkers(text string) (offsets []int) {
	start := 0
	for line := range strings.Lines(text) {
		if at := strings.IndexAny(line, "`~"); at >= 0 && fenceStart().MatchString(line) {
			offsets = append(offsets, start+at)
		}
		start += len(line)
	}
	return offsets
}

// areQuoted reports whether each offset lies inside a literal or a comment.
func areQuoted(file *syntax.File, offsets []int) bool {
	type extent struct{ start, end int }
	var literals []extent
	for _, comment := range file.Comments {
		literals = append(literals, extent{comment.Start, comment.End})
	}
	file.Root().Walk(func(n syntax.Node) bool {
		switch n.Kind() {
		case kind.HeredocBody: // which has no opening mark
			literals = append(literals, extent{n.Start() - 1, n.End()})
		case kind.String, kind.TemplateString, kind.RawStringLiteral, kind.RawString:
			// To a shell, the apostrophes of two English sentences enclose a string.
			if n.Kind() != kind.RawString || !n.Prev().Exists() || n.Prev().End() < n.Start() {
				literals = append(literals, extent{n.Start(), n.End()})
			}
		default:
			return true
		}
		return false
	})
	slices.SortFunc(literals, func(a, b extent) int { return cmp.Compare(a.start, b.start) })
	return !slices.ContainsFunc(offsets, func(offset int) bool {
		after := sort.Search(len(literals), func(i int) bool { return literals[i].start >= offset })
		return after == 0 || literals[after-1].end <= offset+len("```")
	})
}
