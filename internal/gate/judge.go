package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/protocol"
)

// maxFindings bounds a result and its record. Generated code can hold far more.
const maxFindings = 10_000

var (
	errNoArchitect = errors.New("this is a specification, and a plan needs a model, which is turned off; " +
		"load one and drop --no-model or AUDITGATE_MODEL=none")
	errNoAttempts = errors.New("no attempts are left")
)

// Judge gives a verdict, and counts and records nothing.
func (g *Gate) Judge(ctx context.Context, request Request) (audit.Result, error) {
	record, err := g.judge(ctx, request)
	return record.Result, err
}

// Audit gives a verdict, counts it as the task's attempt and records it.
func (g *Gate) Audit(ctx context.Context, request Request) (audit.Result, error) {
	record, err := g.judge(ctx, request)
	if err != nil {
		return audit.Result{}, err
	}
	records := []audit.Record{record}
	err = g.conclude(ctx, records)
	return records[0].Result, err
}

// judge returns the verdict inside the record that would be kept of it.
func (g *Gate) judge(ctx context.Context, request Request) (audit.Record, error) {
	began := time.Now()
	record := newRecord(audit.RecordCode, request.Submission)
	in, err := inspect(request)
	switch {
	case errors.Is(err, ErrTooLarge), errors.Is(err, syntax.ErrLimit):
		return unchecked(request.Submission, err), nil
	case err != nil:
		return record, inputError{err}
	}
	if in.recorded != in.unmasked {
		secrets.HideCopies(in.unmasked, &record.TaskGoal, &record.StrictRules, &record.Name)
	}
	if request.Before == nil && (len(in.Findings) > 0 || g.model != nil) {
		if request.Before, err = baseline(ctx, request); err != nil {
			return record, err
		}
	}
	in.dropOld(request)

	var answer answer
	if audit.CountBlocking(in.Findings) == 0 {
		request.Goal, request.Rules, request.Path = record.TaskGoal, record.StrictRules, record.Path
		if answer = g.consult(ctx, request, in); ctx.Err() != nil {
			return record, ctx.Err()
		}
	}
	reviewed := in.underPolicy(request, in.placed(answer.findings))

	result := &record.Result
	result.Mode, result.Language, result.CheckedBy, result.Suppressed = in.Mode, in.Language, in.CheckedBy, in.Suppressed
	result.Model, result.Cached, result.Plan = answer.model, answer.cached, answer.plan
	found := joined(in.Findings, reviewed)
	result.Omitted = max(len(found)-maxFindings, 0)
	result.Findings = append(result.Findings, withinLimit(found)...)
	audit.SortFindings(result.Findings)
	if answer.stage != "" {
		result.CheckedBy = append(result.CheckedBy, answer.stage)
	}
	decide(result, answer.err)
	result.DurationMS = float64(time.Since(began).Microseconds()) / 1000
	if record.SubmittedContent = in.recorded; in.Mode == audit.ModeSpec {
		record.Category = audit.RecordPlan
	}
	return record, nil
}

// withinLimit drops advice before anything that blocks, so the verdict stands.
func withinLimit(findings []audit.Finding) []audit.Finding {
	if len(findings) <= maxFindings {
		return findings
	}
	room := maxFindings - audit.CountBlocking(findings)
	return slices.DeleteFunc(findings, func(f audit.Finding) bool {
		if !f.Blocking {
			room--
		}
		return !f.Blocking && room < 0
	})[:maxFindings]
}

// inputError is a fault of one input, which need not stop the others.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// placed copies the review's findings, which callers share, onto submitted lines.
func (in *Inspection) placed(findings []audit.Finding) []audit.Finding {
	findings = slices.Clone(findings)
	for i := range findings {
		findings[i].Line = in.SubmittedLine(findings[i].Line)
	}
	return findings
}

// decide sets the verdict. unfinished is why a stage did not run, or nil.
func decide(result *audit.Result, unfinished error) {
	result.Status, result.Next = audit.Decide(result.Mode, result.Findings, unfinished != nil)
	switch {
	case result.Status == audit.Incomplete:
		result.Reason = secrets.Hide(unfinished.Error())
		if _, ok := errors.AsType[passing](unfinished); ok {
			result.Next = audit.Retry
		}
	case result.Status == audit.Approved && slices.Equal(result.CheckedBy, []audit.Stage{audit.StageSecrets}):
		result.Reason = fmt.Sprintf(
			"only the secret scan ran: there is no parser for %s, and the model is turned off",
			result.Language,
		)
		if result.Language == audit.Notebook {
			result.Reason = "only the secret scan ran: the notebook has no cell of Python or shell"
		}
	}
}

// unchecked is the record of an input that could not be read. It keeps none of
// the content, which has not been masked.
func unchecked(submission audit.Submission, cause error) audit.Record {
	record := newRecord(audit.RecordCode, submission)
	record.Language = audit.LanguageOfPath(submission.Path)
	decide(&record.Result, cause)
	return record
}

// newRecord masks what comes with a submission. A secret there is advice: the
// code is not at fault.
func newRecord(category string, submission audit.Submission) audit.Record {
	record := audit.Record{
		Category: category,
		Task:     audit.Task{Project: submission.Task.Project, Name: secrets.Hide(submission.Task.Name)},
		Result: audit.Result{
			Mode: audit.ModeCode, Path: secrets.Hide(submission.Path), MaxAttempts: protocol.MaxAttempts,
			CheckedBy: []audit.Stage{}, Findings: []audit.Finding{},
		},
	}
	mask := func(where, text string) string {
		masked, found := secrets.Mask(text)
		for _, finding := range found {
			finding.Path, finding.Line, finding.Blocking = record.Path, 0, false
			finding.Message = "in the " + where + ", " + finding.Message
			record.Findings = append(record.Findings, finding)
		}
		return masked
	}
	record.TaskGoal, record.StrictRules = mask("goal", submission.Goal), mask("rules", submission.Rules)
	return record
}
