package gate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/protocol"
)

// conclude completes and stores the records of one task. Together they are one
// attempt, which the worst of them decides. A call that is told to retry has no
// verdict yet, and leaves no trace.
func (g *Gate) conclude(ctx context.Context, records []audit.Record) error {
	if len(records) == 0 || records[0].Next == audit.Retry {
		return nil
	}
	client := clientOf(ctx)
	for i := range records {
		if records[i].Client = client; records[i].Paths == nil && records[i].Path != "" {
			records[i].Paths = []string{records[i].Path}
		}
	}
	now, task := time.Now(), records[0].Task
	if g.store == nil || task.Name == "" {
		for i := range records {
			stamp(&records[i], now)
		}
		if g.store == nil {
			return nil
		}
		return g.store.Save(ctx, records...)
	}
	worst := 0
	for i := range records {
		if audit.Worse(records[i].Status, records[worst].Status) {
			worst = i
		}
	}
	err := g.store.SaveAttempt(ctx, task, func(before audit.Attempts) (_ audit.Record, after audit.Attempts) {
		for i := range records {
			var count audit.Attempts
			if records[i].Result, count = protocol.Settle(records[i].Result, before, now); i == worst {
				after = count
				after.Examples = cmp.Or(records[i].Remember, protocol.Remembered(before, now))
			}
			stamp(&records[i], now)
		}
		return records[worst], after
	})
	if err != nil || len(records) == 1 {
		return err
	}
	return g.store.Save(ctx, slices.Concat(records[:worst], records[worst+1:])...)
}

func stamp(record *audit.Record, now time.Time) {
	record.ID = uuid.Must(uuid.NewV7()).String()
	record.Timestamp = now.UTC()
	record.DurationSec = record.DurationMS / 1000
	record.AuditorFeedback = report.Feedback(record.Result)
}
