package stats

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/store"
)

func TestReport(t *testing.T) {
	records, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer records.Close()
	process, hint := audit.Finding{Rule: "process", Blocking: true}, audit.Finding{Rule: "hint"}
	for n, result := range []audit.Result{
		{Status: audit.Rejected, Attempt: 1, DurationMS: 1, Findings: []audit.Finding{process, process}},
		{Status: audit.Rejected, Attempt: 2, DurationMS: 2, Findings: []audit.Finding{hint, process}},
		{Status: audit.Approved, Attempt: 3, DurationMS: 30},
		{Status: audit.Approved, DurationMS: 4000},
		{Status: audit.Approved, Attempt: 1, DurationMS: 5},
		{Status: audit.Incomplete, Attempt: 1, DurationMS: 6},
	} {
		result.ID = fmt.Sprint(n)
		record := audit.Record{Result: result, Timestamp: time.Date(2026, 3, 1, 19+n, 0, 0, 0, time.UTC)}
		if err := records.Save(t.Context(), record); err != nil {
			t.Fatal(err)
		}
	}
	report, err := Collect(t.Context(), records, store.Filter{}, time.FixedZone("", 2*60*60))
	if err != nil {
		t.Fatal(err)
	}
	const want = `6 audits from 2026-03-01 to 2026-03-02, 60% of code verdicts approved

Verdicts
  APPROVED    ██████████████████████████████  3
  REJECTED    ████████████████████            2
  PLANNING                                    0
  INCOMPLETE  ██████████                      1

Attempts to approval
  attempt 1  ██████████████████████████████  1
  attempt 3  ██████████████████████████████  1

Commonest rules (audits in which each fired)
  process  ██████████████████████████████  2
  hint     ███████████████                 1

Latency
  p50 5.0 ms   p90 4.0 s   p99 4.0 s   max 4.0 s

Latest days (█ approved, ░ other)
  2026-03-01  ██████████░░░░░░░░░░░░░░░░░░░░  3   33% approved
  2026-03-02  ████████████████████░░░░░░░░░░  3  100% approved
`
	if diff := cmp.Diff(want, report.Text()); diff != "" {
		t.Error(diff)
	}
}
