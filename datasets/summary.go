package datasets

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store/stats"
)

// longRow is roughly the characters of code in 1,024 tokens, where TRL's trainers cut by default.
const longRow = 3000

// Reason says why an audit gave no row.
type Reason string

// The reasons.
const (
	Unfinished  Reason = "INCOMPLETE"
	NotCode     Reason = "a plan, a change review or a denied edit"
	NoGoal      Reason = "no goal to use as the prompt"
	Duplicate   Reason = "duplicate"
	Overruled   Reason = "the same code later got another verdict"
	NotApproved Reason = "rejected"
	NotFixed    Reason = "no later approval in the task"
	OtherGoal   Reason = "the goal or rules changed before the approval"
	PartlyShown Reason = "some findings were suppressed or left out"
	NotBacked   Reason = "approved by none of the stages asked for"
	NotProved   Reason = "rejected with no proof from running"
)

// Summary counts what an export read and wrote.
type Summary struct {
	Format Format
	Audits int
	// Rows includes those held out for Validation.
	Rows, Validation int
	// Desirable counts the kto rows labelled true.
	Desirable int
	// Unbacked counts the rows of approved code that was neither run nor reviewed.
	Unbacked int
	Skipped  map[Reason]int
	// Lengths is in characters, of the prompt and the longer answer.
	Lengths stats.Spread[int]
	Long    int
	split   bool
}

func (s *Summary) count(label *bool, length int) {
	s.Rows++
	if label != nil && *label {
		s.Desirable++
	}
	if length > longRow {
		s.Long++
	}
}

// Text is the summary for a person.
func (s *Summary) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s from %s\n", s.Format, report.Count(s.Rows, "row"), report.Count(s.Audits, "audit"))
	if s.split {
		fmt.Fprintf(&out, "  split: %d train, %d validation\n", s.Rows-s.Validation, s.Validation)
	}
	if s.Format == KTO {
		fmt.Fprintf(&out, "  labels: %d true, %d false\n", s.Desirable, s.Rows-s.Desirable)
	}
	if s.Unbacked > 0 {
		fmt.Fprintf(&out, "  %s with approved code that was neither run nor reviewed: "+
			"--backed-by run,tests,review leaves such rows out\n", report.Count(s.Unbacked, "row"))
	}
	if s.Rows > 0 {
		fmt.Fprintf(
			&out,
			"  characters in a row: p50 %d, p90 %d, p99 %d, max %d\n",
			s.Lengths.P50,
			s.Lengths.P90,
			s.Lengths.P99,
			s.Lengths.Max,
		)
	}
	if s.Long > 0 {
		fmt.Fprintf(
			&out,
			"  %s over %d characters: raise TRL's max_length from its 1024 tokens\n",
			report.Count(s.Long, "row"),
			longRow,
		)
	}
	for _, reason := range slices.Sorted(maps.Keys(s.Skipped)) {
		fmt.Fprintf(&out, "  skipped %d: %s\n", s.Skipped[reason], reason)
	}
	return out.String()
}
