// Package protocol is the Agent Loop Protocol: what an agent is told to do, and
// the count of attempts that ends its loop whether or not it listens.
//
// The functions are pure. The caller stores the count.
package protocol

import (
	"fmt"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
)

const (
	// MaxAttempts is how many rejections end a task.
	MaxAttempts = 5
	// IdleLimit is how long a task must be left alone for its count to lapse.
	IdleLimit = 30 * time.Minute
)

func spent(count audit.Attempts, now time.Time) int {
	if now.Sub(count.LastAt) >= IdleLimit {
		return 0
	}
	return count.Spent
}

// Exhausted reports whether a task has no attempts left.
func Exhausted(count audit.Attempts, now time.Time) bool {
	return spent(count, now) >= MaxAttempts
}

// Remembered returns a task's examples, which lapse with its count.
func Remembered(count audit.Attempts, now time.Time) string {
	if spent(count, now) == 0 {
		return ""
	}
	return count.Examples
}

// Settle numbers a result as a task's attempt, and returns the count after it.
// Only a rejection spends an attempt, and only an approval gives them back.
func Settle(result audit.Result, count audit.Attempts, now time.Time) (audit.Result, audit.Attempts) {
	exhausted := Exhausted(count, now)
	count = audit.Attempts{Spent: spent(count, now), LastAt: now}
	result.Attempt = min(count.Spent+1, MaxAttempts)
	switch {
	case result.Status == audit.Rejected:
		count.Spent = result.Attempt
		if count.Spent == MaxAttempts {
			result.Next = audit.Escalate
		}
	case exhausted && result.Mode != audit.ModeSpec:
		result.Status, result.Next = audit.Incomplete, audit.Escalate
		result.Reason = fmt.Sprintf("this task has spent its %d attempts, so nothing more is reviewed or approved; "+
			"the user can give them back with `auditgate reset`", MaxAttempts)
	case result.Status == audit.Approved:
		count.Spent = 0
	}
	return result, count
}
