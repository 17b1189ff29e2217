package workspace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestChangedAndTouchedLines(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		changed, touched    audit.LineSet
	}{
		{"line ends", "\ufeffa\r\nb", "a\nb\n", nil, nil},
		{"insertion", "a\nc\n", "a\nb\nc\n", audit.LineSet{{First: 2, Last: 2}}, audit.LineSet{{First: 2, Last: 2}}},
		{"deletion", "a\nb\nc\n", "a\nc\n", nil, audit.LineSet{{First: 1, Last: 1}}},
		{"new file", "", "a\nb\n", audit.LineSet{{First: 1, Last: 2}}, audit.LineSet{{First: 1, Last: 2}}},
	} {
		edits := Edits(c.before, c.after)
		changed, touched := AddedLines(edits), TouchedLines(edits)
		if changed == nil || touched == nil || !slices.Equal(changed, c.changed) || !slices.Equal(touched, c.touched) {
			t.Errorf("%s: changed %v, touched %v", c.name, changed, touched)
		}
	}
}

func TestManyScatteredEditsLeaveTheLinesBetweenAlone(t *testing.T) {
	var before, after strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&before, "kept %d\nold %d\n", i, i)
		fmt.Fprintf(&after, "kept %d\nnew %d\n", i, i)
	}
	changed := AddedLines(Edits(before.String(), after.String()))
	if len(changed) != 2000 || changed.Touches(2001, 2001) {
		t.Errorf("%d ranges", len(changed))
	}
}

func TestEditsTurnOneTextIntoTheOther(t *testing.T) {
	lines := rapid.SliceOfN(rapid.StringMatching(`[a-k]\n`), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		before, after := lines.Draw(t, "before"), lines.Draw(t, "after")
		got := slices.Clone(before)
		for _, edit := range Edits(strings.Join(before, ""), strings.Join(after, "")) {
			at := edit.Line - 1
			if grown := len(got) - len(before); edit.OldLine != edit.Line-grown {
				t.Fatalf("%+v, after %d more lines", edit, grown)
			}
			got = slices.Replace(got, at, at+edit.Removed, after[at:at+edit.Added]...)
		}
		if !slices.Equal(got, after) {
			t.Fatalf("got %q", got)
		}
	})
}
