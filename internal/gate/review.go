package gate

import (
	"context"
	"slices"
	"sync"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/auditor/witness"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// reviewAll has the model read each file of code that the change leaves.
func (g *Gate) reviewAll(ctx context.Context, change *project.Change, rules []string) (report audit.Report) {
	var deltas []*project.Delta
	for _, delta := range change.Files {
		switch {
		case delta.New == nil && delta.Old().Language() != "":
			report.Gaps = append(report.Gaps, audit.Gap{
				Path: delta.Path, Reason: "the model does not review the deletion of a whole file", Routine: true,
			})
		case len(delta.New.Pieces()) > 0 && !delta.New.Content().IsBlank():
			deltas = append(deltas, delta)
		}
	}
	request := review.Request{Goal: change.Goal, Rules: rules, Task: change.Task}
	if len(deltas) > 1 && request.Goal != "" {
		request.Goal = ""
		report.Skip("", "the model did not hold the change to the goal, since it reads one file at a time")
	}
	var mu sync.Mutex
	tell := func(done, total int) {
		mu.Lock()
		defer mu.Unlock()
		if change.Progress != nil {
			change.Progress(audit.StageReview, done, total)
		}
	}
	reports, finished := make([]audit.Report, len(deltas)), 0
	// A model server answers a few requests at once even where there are few cores.
	parallel.EachOn(max(parallel.Cores(), 4), deltas, func(i int, delta *project.Delta) {
		follow := func(done, total int) {
			if len(deltas) > 1 {
				mu.Lock()
				done, total = finished, len(deltas)
				mu.Unlock()
			}
			tell(done, total)
		}
		reports[i] = g.reviewFile(ctx, change.Only(delta), request, follow)
		mu.Lock()
		defer mu.Unlock()
		finished++
	})
	for _, ofFile := range reports {
		report.Add(ofFile)
	}
	return report
}

func (g *Gate) reviewFile(
	ctx context.Context, change *project.Change, request review.Request, follow progress,
) audit.Report {
	delta := change.Files[0]
	request.Path, request.Pieces = secrets.Hide(delta.Path), delta.New.Pieces()
	hasHistory := delta.Old() != nil && isSameLanguage(delta)
	// A file that is handed in unchanged is read whole, though nothing in it is new.
	if hasHistory && (len(delta.Edits()) > 0 || !change.ShowOld) {
		request.Changed, request.Removed = workspace.TouchedLines(delta.Edits()), removals(delta)
	}
	key := digest(delta.New.Language(), delta.New.Text(), request.Changed == nil, request.Changed,
		request.Removed, request.Goal, request.Rules, request.Path, change.Examples, change.Run)
	gapPath := delta.Path
	if delta.New.Submitted {
		gapPath = ""
	}
	bench := witness.NewBench(change)
	defer bench.Close()
	report := g.ask(ctx, gapPath, key, follow, func(ctx context.Context, model *llm.Model, follow progress) answer {
		request.Progress = follow
		return g.review(ctx, model, bench, request)
	})
	report.Gaps = slices.Clone(report.Gaps)
	for i := range report.Gaps {
		if !report.Gaps[i].Required {
			report.Gaps[i].Path = delta.Path
		}
	}
	for i := range report.Findings {
		finding := &report.Findings[i]
		finding.Path = delta.Path
		// The model reads a whole function, and can fault a line that was always there.
		if hasHistory && finding.Line > 0 && !isAnsweredFor(delta, *finding) &&
			(finding.Rule != witness.Rule.Name || request.Changed == nil) {
			finding.Blocking, finding.Old = false, true
		}
	}
	return report
}

func (g *Gate) review(
	ctx context.Context, model *llm.Model, bench *witness.Bench, request review.Request,
) (said answer) {
	outcome, err := witness.Review(ctx, model, g.answers(), bench, request)
	if err != nil {
		return answer{err: err}
	}
	said.Findings, said.Gaps, said.Asked = outcome.Findings, outcome.Gaps, outcome.Asked && !outcome.Cached
	if outcome.Asked {
		said.Examine(audit.StageReview)
	}
	return said
}

// isAnsweredFor reports whether the change added the finding's lines, or deleted some next to them, as a guard may be.
func isAnsweredFor(delta *project.Delta, finding audit.Finding) bool {
	first, last := finding.Line, lastLine(finding)
	return delta.AddedLines().Touches(first, last) ||
		slices.ContainsFunc(delta.Edits(), func(edit workspace.Edit) bool {
			return edit.Added == 0 && first <= edit.Line && edit.Line <= last+1
		})
}

// removals returns the runs of lines that a change deletes and puts nothing in place of.
func removals(delta *project.Delta) (removed []review.Removal) {
	if delta.New.Language() == audit.Notebook { // whose lines are JSON
		return nil
	}
	before := workspace.SplitLines(delta.Old().Text())
	for _, edit := range delta.Edits() {
		if first := edit.OldLine - 1; edit.Added == 0 && first+edit.Removed <= len(before) {
			removed = append(removed, review.Removal{Line: edit.Line, Lines: before[first : first+edit.Removed]})
		}
	}
	return removed
}
