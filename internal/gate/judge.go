package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/auditgate/auditgate/auditor/examples"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/protocol"
)

// ErrEmpty is the error for a submission with nothing in it.
var ErrEmpty = errors.New("the input is empty; give code or a specification")

// Judge gives a verdict, and counts and records nothing. It takes the files
// that turn out not to have changed off the change's list.
func (g *Gate) Judge(ctx context.Context, change *project.Change) (audit.Result, error) {
	record, err := g.judge(ctx, change)
	return record.Result, err
}

// Audit is Judge, and then counts the verdict as the task's attempt and records
// it. A change with no files leaves no record. If only the record could not be
// written, the result comes with the error.
func (g *Gate) Audit(ctx context.Context, change *project.Change) (audit.Result, error) {
	record, err := g.judge(ctx, change)
	if err != nil || len(change.Files) == 0 {
		return record.Result, err
	}
	describe(&record, change)
	records := []audit.Record{record}
	err = g.conclude(ctx, records)
	return records[0].Result, err
}

// judge returns the verdict inside the record that would be kept of it.
func (g *Gate) judge(ctx context.Context, change *project.Change) (record audit.Record, err error) {
	began := time.Now()
	defer func() {
		if cause := recover(); cause != nil {
			record, err = unchecked(onlyPath(change), change.Task, errors.New(bugIn(cause))), nil
		}
	}()
	file := change.Submitted()
	if file == nil {
		change.Files = reallyChanged(change.Files)
	} else if err := refusal(file); err != nil {
		return audit.Record{}, err
	}
	masked := change.Only(change.Files...)
	if masked.Run > project.RunNothing && !g.settings.Runs(true) {
		masked.Run = project.RunOff
	}
	report := maskTerms(masked)
	masked.Remembered = protocol.Remembered(g.attempts(ctx, masked.Task), began)
	found, err := g.Inspect(ctx, masked, toModel)
	if err != nil {
		return audit.Record{}, err
	}
	found.Add(report)

	record = newRecord(masked.Terms, audit.Decide(change.Mode(), found))
	if masked.Task.Name != "" && record.Status != audit.Approved {
		record.Remember = examples.Remember(masked.Terms)
	}
	switch {
	case file != nil:
		record.Path, record.SubmittedContent = secrets.Hide(file.Path), file.Content().Masked
		record.Language = cmp.Or(file.Language(), languageIfUnread(file))
	case len(change.Files) == 0:
		record.Reason = "nothing has changed"
		fallthrough
	default:
		record.Category = audit.RecordChange
	}
	record.DurationMS = float64(time.Since(began).Microseconds()) / 1000
	return record, nil
}

func languageIfUnread(file *project.File) audit.Language {
	if _, err := file.Content().Route(); err != nil {
		return languages.OfPath(file.Path)
	}
	return ""
}

func reallyChanged(deltas []*project.Delta) []*project.Delta {
	changed := make([]*project.Delta, len(deltas))
	parallel.Each(deltas, func(i int, delta *project.Delta) {
		if !delta.IsSame() {
			changed[i] = delta
		}
	})
	changed = slices.DeleteFunc(changed, func(delta *project.Delta) bool { return delta == nil })
	slices.SortStableFunc(changed, func(a, b *project.Delta) int { return cmp.Compare(a.Path, b.Path) })
	return changed
}

// inputError is a fault of one input, which need not stop the others.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// refusal says why a submitted text makes the call a wrong one. A text past a limit does not.
func refusal(file *project.File) error {
	switch content := file.Content(); {
	case errors.Is(content.Err, project.ErrTooLarge), errors.Is(content.Err, syntax.ErrLimit):
	case content.Err != nil:
		return inputError{content.Err}
	case content.IsBlank():
		return inputError{ErrEmpty}
	}
	return nil
}

// maskTerms masks what comes with a change. A secret there is advice: the code is not at fault.
func maskTerms(change *project.Change) (report audit.Report) {
	mask := func(where string, text *string) {
		var found []audit.Finding
		*text, found = secrets.Mask(*text)
		for _, finding := range found {
			finding.Path, finding.Line, finding.Blocking = secrets.Hide(onlyPath(change)), 0, false
			finding.Span, finding.Message = audit.Span{}, "in the "+where+", "+finding.Message
			report.Findings = append(report.Findings, finding)
		}
	}
	mask("goal", &change.Goal)
	mask("rules", &change.Rules)
	mask("examples", &change.Examples)
	change.Task.Name = secrets.Hide(change.Task.Name)
	if content := change.Submitted().Content(); content.Masked != content.Unmasked {
		secrets.HideCopies(content.Unmasked, &change.Goal, &change.Rules, &change.Examples, &change.Task.Name)
	}
	return report
}

// unchecked is the record of an input that had to be read and could not be.
func unchecked(path string, task audit.Task, cause error) audit.Record {
	return unread(path, task, audit.Gap{Reason: cause.Error(), Required: true})
}

// unread keeps none of an input's content, which has not been masked.
func unread(path string, task audit.Task, gap audit.Gap) audit.Record {
	var report audit.Report
	gap.Path, gap.Reason, task.Name = secrets.Hide(gap.Path), secrets.Hide(gap.Reason), secrets.Hide(task.Name)
	report.Gaps = []audit.Gap{gap}
	record := newRecord(project.Terms{Task: task}, audit.Decide(audit.ModeCode, report))
	record.Path, record.Language = secrets.Hide(path), languages.OfPath(path)
	return record
}

func newRecord(masked project.Terms, result audit.Result) audit.Record {
	record := audit.Record{
		Result: result, Category: audit.RecordCode, Task: masked.Task, TaskGoal: masked.Goal, StrictRules: masked.Rules,
	}
	record.MaxAttempts = protocol.MaxAttempts
	if result.Mode == audit.ModeSpec {
		record.Category = audit.RecordPlan
	}
	return record
}
