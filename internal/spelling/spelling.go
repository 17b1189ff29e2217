// Package spelling finds the real name that a wrong one stands for.
package spelling

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"unicode"
)

// mostSlips is how far a wrong name may be from the right one.
const mostSlips = 2

// Nearest returns the candidate that a wrong name is most likely a slip for, or "".
func Nearest(wrong string, candidates iter.Seq[string]) string {
	const longest = 60 // past this the search would not be worth its time
	if len(wrong) > longest {
		return ""
	}
	target := plain(wrong)
	best, allowed := "", min(len(target)/4, mostSlips)
	for candidate := range candidates {
		if candidate == wrong || len(candidate) > longest {
			continue
		}
		if gap := distance(target, plain(candidate)); gap <= allowed {
			best, allowed = candidate, gap-1
		}
	}
	return best
}

// Suggest returns the fix that names a likely spelling, or else the general one.
func Suggest(likely, otherwise string) string {
	if likely == "" {
		return otherwise
	}
	return fmt.Sprintf("write %s, if that is what you meant", likely)
}

// Offer returns a fix that names what does exist: the likely spelling, or else
// the general fix and the few candidates that have most in common with the wrong name.
func Offer(wrong string, candidates iter.Seq[string], otherwise string) string {
	const mostShown = 8
	names := slices.Compact(slices.Sorted(candidates))
	if likely := Nearest(wrong, slices.Values(names)); likely != "" || len(names) == 0 {
		return Suggest(likely, otherwise)
	}
	target, shared := plain(wrong), make([]int, len(names))
	for i, name := range names {
		shared[i] = sharedTriples(target, plain(name))
	}
	var shown []string
	for range min(len(names), mostShown) {
		best := slices.Index(shared, slices.Max(shared))
		shown, shared[best] = append(shown, names[best]), -1
	}
	if len(names) > mostShown {
		shown = append(shown, "...")
	}
	return otherwise + ": " + strings.Join(shown, ", ")
}

func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

func sharedTriples(a, b string) (count int) {
	for i := 3; i <= len(a); i++ {
		if strings.Contains(b, a[i-3:i]) {
			count++
		}
	}
	return count
}

// distance counts the insertions, deletions, changes and swaps between two short words, at least up to mostSlips.
func distance(a, b string) int {
	if gap := max(len(a)-len(b), len(b)-len(a)); gap > mostSlips {
		return gap
	}
	older, old, row := make([]uint8, len(b)+1), make([]uint8, len(b)+1), make([]uint8, len(b)+1)
	for j := range row {
		row[j] = uint8(j)
	}
	for i := range len(a) {
		older, old, row = old, row, older
		row[0] = uint8(i + 1)
		for j := range len(b) {
			row[j+1] = min(old[j], old[j+1], row[j]) + 1
			if a[i] == b[j] {
				row[j+1] = old[j]
			} else if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		if slices.Min(row) > mostSlips { // no later row has less
			return mostSlips + 1
		}
	}
	return int(row[len(b)])
}
