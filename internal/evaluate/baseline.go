package evaluate

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

// baselineTokens is room for a verdict with a few paragraphs of feedback.
const baselineTokens = 400

// Baseline judges by one plain prompt: the ten categories as the review words
// them, the goal and the code. Its fixed text comes first, as the review's does.
func Baseline(client *llm.Client) Judge {
	return func(ctx context.Context, submission audit.Submission) (audit.Result, error) {
		model, err := client.Loaded(ctx)
		if err != nil {
			return audit.Result{}, err
		}
		answer, err := model.Text(ctx, baselineQuestion(submission))
		if err != nil {
			return audit.Result{
				Status: audit.Incomplete,
				Reason: err.Error(),
			}, nil //nolint:nilerr // a fault is a verdict, as it is for the gate
		}
		return audit.Result{Status: statusIn(answer), Reason: report.Shorten(report.OneLine(answer), 200)}, nil
	}
}

func baselineQuestion(submission audit.Submission) llm.Question {
	var user strings.Builder
	if submission.Goal != "" {
		fmt.Fprintf(&user, "Task: %s\n\n", submission.Goal)
	}
	if submission.Examples != "" {
		fmt.Fprintf(&user, "Examples:\n%s\n\n", submission.Examples)
	}
	user.WriteString("Code:\n" + report.Fence(string(languages.OfPath(submission.Path)), submission.Content))
	user.WriteString("\nReview the code. Start your answer with APPROVED or REJECTED, " +
		"then give the issues that you found and your feedback.")
	return llm.Question{
		System: "You review code. Approve it if it does its task and has none of these faults:\n" +
			review.Checklist(),
		User:      secrets.Hide(user.String()),
		MaxTokens: baselineTokens,
	}
}

var verdictWord = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(not (?:be )?)?(approve|reject)(?:d|ed)?\b`)
})

// statusIn reads an answer generously: its first word of either kind decides.
func statusIn(answer string) audit.Status {
	found := verdictWord().FindStringSubmatch(answer)
	switch {
	case found == nil:
		return audit.Incomplete
	case strings.EqualFold(found[2], "approve") == (found[1] == ""):
		return audit.Approved
	}
	return audit.Rejected
}
