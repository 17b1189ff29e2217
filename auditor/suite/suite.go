// Package suite runs the tests that a change affects, and the owner's checks, in the sandbox.
//
// A test blocks only if it fails twice, and either passed before the change or
// is new. Whatever else keeps a test from passing is named as not checked.
package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/auditor/suite/affected"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/sandbox"
)

var testFails = audit.RuleInfo{
	Name: "test-fails", Stage: audit.StageTests, Category: audit.Logic, Severity: audit.High, Blocking: true,
	Doc: audit.Doc{
		What:    "Finds a test of the project's that fails twice, and that passed before the change or is new.",
		Why:     "The change breaks behaviour that someone took care to pin down.",
		Example: "return items[number * size:]  # test_first expects page 1 to start at 0",
		Instead: "return items[(number - 1) * size:]",
	},
}

var checkFails = audit.RuleInfo{
	Name: "check-fails", Stage: audit.StageTests, Category: audit.Logic, Severity: audit.High, Blocking: true,
	Doc: audit.Doc{
		What:    "Finds a [[check]] of the policy that the change makes fail, or gives something new to report.",
		Why:     "The owner requires it of every change.",
		Example: `count: int = "3"  # with run = ["mypy", "."]`,
		Instead: "count: int = 3",
	},
}

// Rules describes what the stage can report.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{testFails, checkFails} }

// Check runs the affected tests and then, if none blocks, the owner's checks.
func Check(ctx context.Context, change *project.Change) (report audit.Report) {
	switch {
	case change.Root == nil || len(change.Files) == 0:
		return report
	case change.Run == project.RunOff && change.Submitted() == nil && !change.Standing:
		return notRun(change)
	case change.Run != project.RunTests:
		return report
	}
	selection := affected.Select(change)
	for _, name := range selection.Aside {
		routine(&report, name, "these tests were not run: they belong to a sample project that did not change")
	}
	report.Gaps = condensed(report.Gaps)
	for _, name := range selection.Unreached {
		routine(&report, name, "no test imports this code")
	}
	if len(selection.Tests) == 0 && len(change.Policy.Checks) == 0 {
		return report
	}
	report.Add(remembered(ctx, change, "change", selection.Tests, func() (audit.Report, bool) {
		found, lasting := runTests(ctx, change, selection)
		if len(change.Policy.Checks) == 0 {
			return found, lasting
		}
		kept, _ := change.Policy.Apply(slices.Clone(found.Findings))
		if change.Policy.SetLevels(kept, false); audit.CountBlocking(kept) > 0 {
			return found, lasting
		}
		found.Add(runChecks(ctx, change))
		return found, lasting && !slices.ContainsFunc(found.Gaps, func(gap audit.Gap) bool { return gap.Required })
	}))
	return report
}

func notRun(change *project.Change) (report audit.Report) {
	const why = "running code is off (--no-run, the run setting, or a pasted diff)"
	isCode := func(delta *project.Delta) bool { return affected.FamilyOf(delta.Path) != "" }
	if slices.ContainsFunc(change.Files, isCode) && slices.ContainsFunc(change.After.Paths(), affected.MayBeTest) {
		routine(&report, "", "the project's tests were not run: "+why)
	}
	for _, check := range change.Policy.Checks {
		report.Skip("", fmt.Sprintf("the check %q was not run: %s", check.Name, why))
	}
	return report
}

func routine(report *audit.Report, path, reason string) {
	report.Gaps = append(report.Gaps, audit.Gap{Path: path, Reason: reason, Routine: true})
}

// withRemedy says why nothing could be run, and where to learn more.
func withRemedy(err error) string {
	if errors.Is(err, sandbox.ErrUnavailable) {
		return err.Error() + " (see `auditgate doctor`)"
	}
	return err.Error()
}

func progress(change *project.Change, done, total int) {
	if change.Progress != nil {
		change.Progress(audit.StageTests, done, total)
	}
}
