//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store"
)

func (b *bench) fill(ctx context.Context, audits int) error {
	records, err := store.Open(ctx, b.home)
	if err != nil {
		return err
	}
	start := time.Now().Add(-time.Duration(audits) * time.Minute)
	var batch []audit.Record
	for n := 0; n < audits && err == nil; n++ {
		batch = append(batch, madeUp(n, start.Add(time.Duration(n)*time.Minute)))
		if len(batch) == 500 || n == audits-1 {
			err, batch = records.Save(ctx, batch...), batch[:0]
		}
	}
	return cmp.Or(err, records.Close())
}

// madeUp returns the nth audit: each task is rejected twice and then approved,
// and no two audits have the same 1.5 kB of code.
func madeUp(n int, at time.Time) audit.Record {
	task, attempt := n/3, n%3+1
	result := audit.Result{
		ID:          uuid.Must(uuid.NewV7()).String(),
		Mode:        audit.ModeCode,
		Attempt:     attempt,
		MaxAttempts: 5,
		Path:        fmt.Sprintf("src/orders/module_%d.py", task%5000),
		Language:    audit.Python,
		Model:       "qwen2.5-coder-7b-instruct",
		DurationMS:  float64(n%9973) / 3,
	}
	for i := range 3 - attempt {
		result.Findings = append(result.Findings, audit.Finding{
			Rule:     fmt.Sprintf("rule-number-%d", (n+i)%37),
			Category: audit.Logic,
			Severity: audit.High,
			Blocking: true,
			Line:     2 + i,
			Message:  "an empty list divides by zero",
			Fix:      "return early when the list is empty",
			Evidence: "sum(prices) / len(prices)",
		})
	}
	verdict := audit.Decide(result.Mode, audit.Report{Findings: result.Findings})
	result.Status, result.Next = verdict.Status, verdict.Next
	function := fmt.Sprintf("def mean_%d(prices: list[int]) -> float:\n    return sum(prices) / len(prices)\n\n\n", n)
	return audit.Record{
		Result:           result,
		Task:             audit.Task{Project: "/home/someone/projects/shop", Name: fmt.Sprintf("task-%d", task)},
		Timestamp:        at,
		Category:         audit.RecordCode,
		TaskGoal:         fmt.Sprintf("Average the prices of order %d.", task),
		SubmittedContent: strings.Repeat(function, 18),
		AuditorFeedback:  report.Feedback(result),
	}
}
