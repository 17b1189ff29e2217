package gate

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/auditgate/auditgate/auditor/taint"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// parsingBytes is how much source is parsed at once. Dense code takes over a hundred times its size.
const parsingBytes = 3 << 19

// Inspect runs the stages down to a depth, and keeps what is new and not allowed.
// It counts and records nothing, and makes no verdict.
func (g *Gate) Inspect(ctx context.Context, change *project.Change, depth Depth) (audit.Report, error) {
	if len(change.Files) == 1 {
		defer runtime.KeepAlive(change.Files[0].New.Content())
	}
	report := audit.Report{Coverage: audit.Coverage{Gaps: excludedGaps(change)}}
	var stages []stage
	for _, stage := range g.stages() {
		if stage.depth <= min(depth, ToFile) {
			stages = append(stages, stage)
		}
	}
	err := g.weigh(ctx, change, stages, &report)
	for _, next := range g.stages()[len(stages):] {
		if err != nil || next.depth > depth || endsBefore(next, report.Findings) {
			break
		}
		if scope := scopeOf(next, change, &report.Coverage); scope != nil {
			err = g.weigh(ctx, scope, []stage{next}, &report)
		}
	}
	report.Findings = taint.Fold(report.Findings)
	presentable(change, &report)
	return report, errors.Join(err, context.Cause(ctx))
}

// endsBefore holds if what was found makes a stage pointless. Reading is cheap,
// and goes on past a fault, so that one attempt hears of all that it can find.
func endsBefore(next stage, findings []audit.Finding) bool {
	return slices.ContainsFunc(findings, func(f audit.Finding) bool {
		return f.Blocking && (next.depth > ToProject || f.Rule == audit.RuleSyntax || len(findings) > audit.MaxFindings)
	})
}

// scopeOf returns the change for a stage that needs whole files of code, or nil if it has none to give.
func scopeOf(next stage, change *project.Change, coverage *audit.Coverage) *project.Change {
	switch {
	case next.depth == toModel:
	case change.Mode() == audit.ModeSpec, len(change.Files) == 0:
		return nil
	case !next.readsFragments && slices.ContainsFunc(change.Files, isFragment):
		coverage.Gaps = append(coverage.Gaps, audit.Gap{
			Reason: "the change was not checked against its project, which is not here", Routine: true,
		})
		return nil
	}
	return change
}

// weigh adds what the stages say of the change to the report, less what was there before.
func (g *Gate) weigh(ctx context.Context, change *project.Change, stages []stage, report *audit.Report) error {
	if change = withoutExcluded(change, stages[0].depth); change == nil {
		return nil
	}
	for i, found := range g.gather(ctx, change, stages) {
		if stages[i].depth == ToProject {
			dropExcluded(change, &found)
		}
		if stages[i].judgesState && len(found.Findings) > 0 {
			if err := g.siftOld(ctx, change, stages[i], &found); err != nil {
				return err
			}
		}
		found.Findings = provedByHunks(change, found.Findings)
		// Levels come after the sifting, so that they have no say in what is old.
		if len(change.Policy.Overrides) > 0 && change.Mode() != audit.ModeSpec {
			change.Policy.SetLevels(found.Findings, change.Partial)
		}
		report.Add(found)
	}
	return nil
}

// gather returns each stage's report. The stages that read one file take it in
// turn while its tree is at hand, and files are read side by side.
func (g *Gate) gather(ctx context.Context, change *project.Change, stages []stage) []audit.Report {
	if stages[0].depth > ToFile {
		return []audit.Report{stages[0].run(ctx, change)}
	}
	byFile := make([][]audit.Report, len(change.Files))
	parallel.Each(change.Files, func(i int, delta *project.Delta) {
		if delta.New != nil {
			byFile[i] = g.gatherFile(ctx, change.Only(delta), stages)
		}
	})
	reports := make([]audit.Report, len(stages))
	for _, ofFile := range byFile {
		for i, report := range ofFile {
			reports[i].Add(report)
		}
	}
	return reports
}

func (g *Gate) gatherFile(ctx context.Context, change *project.Change, stages []stage) (reports []audit.Report) {
	delta := change.Files[0]
	content := delta.New.Content()
	defer runtime.KeepAlive(content)
	size := int64(min(len(content.Text), parsingBytes))
	if g.parsing.Acquire(ctx, size) != nil {
		return nil // Inspect returns the context's error
	}
	defer g.parsing.Release(size)
	blocking := 0
	for _, stage := range stages {
		// A full result has no room for more, unless the earlier version or a level lifts some of it.
		if blocking > audit.MaxFindings && len(change.Policy.Overrides) == 0 && delta.Old() == nil {
			break
		}
		report := stage.run(ctx, change)
		reports, blocking = append(reports, report), blocking+audit.CountBlocking(report.Findings)
	}
	return reports
}

// run calls the stage and applies the policy. A bug in one stage costs one verdict, not the server.
func (s stage) run(ctx context.Context, change *project.Change) (report audit.Report) {
	defer func() {
		if cause := recover(); cause != nil {
			report = audit.Report{}
			report.Miss(onlyPath(change), bugIn(cause))
		}
	}()
	report = s.check(ctx, change)
	for i := range report.Gaps {
		report.Gaps[i].Stage = s.name
	}
	var allowed int
	report.Findings, allowed = change.Policy.Apply(report.Findings)
	report.Suppressed += allowed
	if len(report.Findings) > 0 && change.Mode() == audit.ModeSpec {
		for i := range report.Findings {
			report.Findings[i].Blocking = false
		}
	}
	return report
}

func bugIn(cause any) string {
	return fmt.Sprintf("a check failed inside auditgate (%v); please report this", cause)
}

func onlyPath(change *project.Change) string {
	if len(change.Files) == 1 {
		return change.Files[0].Path
	}
	return ""
}
