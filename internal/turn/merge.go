package turn

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/workspace"
)

// merged returns ours with the changes from base to theirs. Where both changed the same lines it holds both, since
// the agent wrote neither.
func merged(base, ours, theirs version) version {
	switch {
	case base == theirs || ours == theirs:
		return ours
	case base == ours || !ours.exists || ours.stamp != "":
		return theirs
	case !theirs.exists || theirs.stamp != "":
		return ours
	}
	hunks := append(hunksOf(base.text, ours.text), hunksOf(base.text, theirs.text)...)
	slices.SortStableFunc(hunks, func(a, b hunk) int { return cmp.Compare(a.start, b.start) })
	hunks = slices.CompactFunc(hunks, func(a, b hunk) bool {
		return a.start == b.start && a.end == b.end && slices.Equal(a.lines, b.lines)
	})
	common, at := workspace.SplitLines(base.text), 0
	var lines []string
	for _, h := range hunks {
		lines = append(append(lines, common[at:max(at, h.start)]...), h.lines...)
		at = max(at, h.end)
	}
	return version{exists: true, text: strings.Join(append(lines, common[at:]...), "\n") + "\n"}
}

// hunk puts lines in the place of those from start to end, counted from 0.
type hunk struct {
	start, end int
	lines      []string
}

func hunksOf(before, after string) []hunk {
	var hunks []hunk
	lines := workspace.SplitLines(after)
	for _, edit := range workspace.Edits(before, after) {
		start := edit.OldLine - 1
		hunks = append(hunks, hunk{start, start + edit.Removed, lines[edit.Line-1:][:edit.Added]})
	}
	return hunks
}
