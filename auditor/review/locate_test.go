package review_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/auditor/review"
)

func TestLocate(t *testing.T) {
	source := "def f(items):\r\n\tif not items:\n        return None\n" + strings.Repeat("\n", 20) +
		"    total = sum(\n        items)\n    return None\n"
	for _, test := range []struct {
		quote         string
		claimed, line int
		match         review.Match
	}{
		{"if not items:", 2, 2, review.Exact},
		{"if not items:", 12, 2, review.Near},
		{"if not items:", 13, 2, review.Elsewhere},
		{"return None", 4, 3, review.Near},
		{"return None", 22, 26, review.Near},
		{"return None", -5, 3, review.Near},
		{"total=sum(items)", 25, 24, review.Exact},
		{"`return  None`", 3, 3, review.Exact},
		{"```python\n2|if not items:\n3|    return None\n```", 2, 2, review.Exact},
		{"return none", 3, 0, review.Missing},
		{"item", 1, 0, review.Missing},
		{"returnNone", 3, 0, review.Missing},
		{"):", 1, 0, review.Missing},
		{" ", 1, 0, review.Missing},
	} {
		if line, match := review.Locate(source, test.quote, test.claimed); line != test.line || match != test.match {
			t.Errorf("%q at %d: line %d, match %d; want %d, %d",
				test.quote, test.claimed, line, match, test.line, test.match)
		}
	}
}

func TestALongQuoteMayEndInMidWord(t *testing.T) {
	const source = "return compute_total(first_argument, second_argument)"
	if _, match := review.Locate(source, source[:48], 1); match != review.Exact {
		t.Fatal(match)
	}
}

func TestLocateFindsEveryLineWhereItIs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.StringMatching(`[ \t]{0,2}[(+]?[ab雪][ab (+.]{0,5}`), 1, 30).Draw(t, "lines")
		i := rapid.IntRange(0, len(lines)-1).Draw(t, "index")
		if line, match := review.Locate(strings.Join(lines, "\n"), lines[i], i+1); match != review.Exact || line > i+1 {
			t.Fatalf("line %d, match %d", line, match)
		}
	})
}
