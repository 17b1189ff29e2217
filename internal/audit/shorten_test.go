package audit

import (
	"slices"
	"testing"
)

func TestSomeOfCountsTheRestAndLeavesItsInput(t *testing.T) {
	items := []string{"a", "b", "c"}
	for most, want := range map[int]string{1: "a, and 2 more", 2: "a, b, and 1 more", 3: "a, b, c", 4: "a, b, c"} {
		if got := SomeOf(items, most, ", "); got != want {
			t.Errorf("at most %d: got %q, want %q", most, got, want)
		}
	}
	if !slices.Equal(items, []string{"a", "b", "c"}) {
		t.Errorf("the items became %q", items)
	}
}
