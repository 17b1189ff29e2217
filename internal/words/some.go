package words

import "slices"

// Some names the first few of some items, sorted and without repeats, as a sentence does.
func Some(items []string) string {
	const mostShown = 6
	if items = slices.Compact(slices.Sorted(slices.Values(items))); len(items) > mostShown {
		items = append(items[:mostShown], "others")
	}
	return InProse(items)
}
