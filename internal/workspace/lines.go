package workspace

import (
	"sort"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/auditgate/auditgate/internal/audit"
)

// Edit replaces Removed lines of one text, which start at OldLine, with Added
// lines of another, which start at Line. Both count from 1.
type Edit struct{ Line, OldLine, Added, Removed int }

// AddedLines returns the lines that edits put in. The result is never nil.
func AddedLines(edits []Edit) audit.LineSet {
	changed := audit.LineSet{}
	for _, edit := range edits {
		if edit.Added > 0 {
			changed = append(changed, audit.LineRange{First: edit.Line, Last: edit.Line + edit.Added - 1})
		}
	}
	return changed
}

// TouchedLines is AddedLines and the line above each deletion: a function
// that only lost a line has changed too. The result is never nil.
func TouchedLines(edits []Edit) audit.LineSet {
	touched := audit.LineSet{}
	for _, edit := range edits {
		lines := audit.LineRange{First: edit.Line, Last: edit.Line + edit.Added - 1}
		if edit.Added == 0 {
			above := max(edit.Line-1, 1)
			lines = audit.LineRange{First: above, Last: above}
		}
		if last := len(touched) - 1; last >= 0 && touched[last].Last >= lines.First {
			touched[last].Last = lines.Last
		} else {
			touched = append(touched, lines)
		}
	}
	return touched
}

// Edits compares two texts line by line. A byte order mark, CRLF and a missing
// final newline make no difference.
func Edits(before, after string) []Edit {
	a, b, skipped := trimCommon(SplitLines(before), SplitLines(after))
	// The library gives up on a stretch with over a hundred differences and
	// calls all of it changed, so it is handed the gaps between sure matches.
	var edits []Edit
	var from match
	for _, to := range append(anchors(a, b), match{len(a), len(b)}) {
		removed, added := a[from.a:to.a], b[from.b:to.b]
		line, oldLine := skipped+from.b+1, skipped+from.a+1
		switch {
		case len(removed)+len(added) == 0:
		case min(len(removed), len(added)) == 0, len(removed)+len(added) == 2 && removed[0] != added[0]:
			edits = append(edits, Edit{Line: line, OldLine: oldLine, Added: len(added), Removed: len(removed)})
		default:
			for _, d := range lcs.DiffLines(removed, added) {
				edits = append(edits, Edit{
					Line: line + d.ReplStart, OldLine: oldLine + d.Start,
					Added: d.ReplEnd - d.ReplStart, Removed: d.End - d.Start,
				})
			}
		}
		from = match{to.a + 1, to.b + 1}
	}
	return edits
}

// trimCommon drops the lines that both texts start and end with, which is most
// of a file, and says how many it dropped from the start.
func trimCommon(a, b []string) (_, _ []string, skipped int) {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b, skipped = a[1:], b[1:], skipped+1
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b, skipped
}

// SplitLines returns a text's lines without their ends or a byte order mark.
func SplitLines(text string) []string {
	lines := make([]string, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		lines = append(lines, strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r"))
	}
	return lines
}

// match is the position of one line in each of two texts.
type match struct{ a, b int }

// anchors returns the longest run, in order, of lines that occur once in each text.
func anchors(a, b []string) []match {
	type tally struct{ inA, inB, atA int32 }
	tallies := make(map[string]tally, len(a))
	for i, line := range a {
		tallies[line] = tally{inA: tallies[line].inA + 1, atA: int32(i)}
	}
	for _, line := range b {
		if t, ok := tallies[line]; ok {
			t.inB++
			tallies[line] = t
		}
	}
	var unique []match
	for i, line := range b {
		if t := tallies[line]; t.inA == 1 && t.inB == 1 {
			unique = append(unique, match{int(t.atA), i})
		}
	}
	return longestAscending(unique)
}

// longestAscending is patience sorting by position in the first text.
func longestAscending(matches []match) []match {
	var tops []int
	previous := make([]int, len(matches))
	for i, m := range matches {
		pile := sort.Search(len(tops), func(p int) bool { return matches[tops[p]].a > m.a })
		if pile > 0 {
			previous[i] = tops[pile-1]
		}
		if pile == len(tops) {
			tops = append(tops, i)
		}
		tops[pile] = i
	}
	if len(tops) == 0 {
		return nil
	}
	run := make([]match, len(tops))
	for i, at := len(run)-1, tops[len(tops)-1]; i >= 0; i, at = i-1, previous[at] {
		run[i] = matches[at]
	}
	return run
}
