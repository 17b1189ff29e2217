package syntax_test

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

func TestSpanCountsCharacters(t *testing.T) {
	for _, width := range []int{0, 3, 127, 128, 1000} {
		file, err := syntax.Parse(audit.Python, "é = 1\nx = '"+strings.Repeat("é", width)+"'; run(\n  'ü')\n")
		if err != nil {
			t.Fatal(err)
		}
		var got audit.Span
		for call := range file.Calls() {
			got = call.Span()
		}
		if want := (audit.Span{Column: width + 9, EndLine: 3, EndColumn: 7}); got != want {
			t.Errorf("after %d letters: got %+v, want %+v", width, got, want)
		}
	}
}
