package hooks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/diff"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/turn"
)

// recordTime bounds the wait for the records: a client lets an edit through once its hook has timed out.
const recordTime = 5 * time.Second

// beforeEdit takes the edits that could be read, and the error for those that could not.
func (h *Hook) beforeEdit(ctx context.Context, edits []diff.Edit, err error, dir string) (said answer) {
	var denials []audit.Record
	var findings []audit.Finding
	for _, edit := range edits {
		denial, editErr := edit.Denial(ctx, dir)
		if err = errors.Join(err, editErr); denial != nil {
			denials, findings = append(denials, *denial), append(findings, denial.Findings...)
		}
	}
	if len(denials) > 0 {
		said.objection = objectionTo(findings)
		if cause := h.record(ctx, denials); cause != nil {
			err = errors.Join(err, fmt.Errorf("the denied edit was not recorded: %w", cause))
		}
	}
	if err != nil {
		said.notice = tell("%v", err).notice
	}
	return said
}

func objectionTo(findings []audit.Finding) string {
	if slices.ContainsFunc(findings, func(f audit.Finding) bool { return f.Rule == diff.RulePolicyEdit }) {
		return "auditgate denied this edit: " + turn.OwnerOnly + ".\n" +
			"NEXT: leave that file alone. If the task needs an exception, tell the user which one and why."
	}
	return "auditgate denied this edit, and nothing was written.\n" +
		report.Verdict(audit.Result{Status: audit.Rejected, Findings: findings}) +
		"NEXT: make the edit again with these fixed. If that cannot be done, tell the user: " + turn.OwnerOnly + "."
}

// record may leave its work unfinished, which the records survive as they do a kill.
func (h *Hook) record(ctx context.Context, denials []audit.Record) error {
	done := make(chan error, 1)
	go func() {
		done <- parallel.Safely(func() error {
			g, closeGate, err := h.OpenGate(ctx)
			if err != nil {
				return err
			}
			return cmp.Or(g.Record(ctx, denials), closeGate())
		})
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(recordTime):
		return errors.New("the records are busy")
	}
}
