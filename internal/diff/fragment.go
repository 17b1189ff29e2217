package diff

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/diff/patch"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// fragmentOf joins hunks into one text for each side, so that an import in one
// hunk names a call in another. The lines above come first, and get no finding.
func fragmentOf(in audit.Language, hunks []patch.Hunk, above ...string) versions {
	var before, after fragment
	before.put(0, above...)
	after.put(0, above...)
	for _, hunk := range hunks {
		before.add(in, hunk.Old(), hunk.OldStart)
		after.add(in, hunk.New(), hunk.NewStart)
	}
	return versions{
		before:  joinLines(before.lines),
		after:   joinLines(after.lines),
		excerpt: &excerpt{before.numbers, after.numbers},
	}
}

type fragment struct {
	lines   []string
	numbers []int
	// last is the file's line that was added last.
	last int
}

// add appends a hunk's lines. One with no stated start follows the one before.
func (f *fragment) add(in audit.Language, lines []string, start int) {
	if start == 0 {
		start = f.last + 1
	}
	above, below := language.Scaffold(languages.Of(in), joinLines(lines), start == 1)
	f.put(0, above...)
	for i, line := range lines {
		f.last = start + i
		// The gate ends a line at a lone CR, where git does not.
		f.put(f.last, strings.Split(line, "\r")...)
	}
	f.put(0, below...)
}

func (f *fragment) put(number int, lines ...string) {
	for _, line := range lines {
		f.lines, f.numbers = append(f.lines, line), append(f.numbers, number)
	}
}
