package words

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
)

// Some names the first few of some items, sorted and without repeats, as a sentence does.
func Some(items []string) string {
	const mostShown = 6
	items = slices.Compact(slices.Sorted(slices.Values(items)))
	return InProse(audit.Shorten(items, mostShown, func(int) string { return "others" }))
}
