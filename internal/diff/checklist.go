package diff

import (
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/auditor/leftovers"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
)

// Check is one line of a checklist.
type Check struct {
	Name string `json:"check"`
	// State is "passed", "failed" or "not run".
	State  string `json:"state"`
	Detail string `json:"detail,omitempty"`
}

// question is what a line of the checklist asks of a result.
type question struct {
	name  string
	stage audit.Stage
	fails func(audit.Finding) bool
}

func checklist(change *project.Change, result audit.Result) []Check {
	named := func(rules ...string) func(audit.Finding) bool {
		return func(f audit.Finding) bool { return slices.Contains(rules, f.Rule) }
	}
	blockedBy := func(name string, stage audit.Stage) question {
		return question{name, stage, func(f audit.Finding) bool { return f.Source == stage && f.Blocking }}
	}
	var leftOver []string
	for _, rule := range leftovers.Rules() {
		leftOver = append(leftOver, rule.Name)
	}
	var checks []Check
	for _, q := range []question{
		{"The syntax is valid", audit.StageSentinel, named(audit.RuleSyntax)},
		{"No new dynamic code or processes", audit.StageSentinel, named(audit.RuleDynamicCode, audit.RuleProcess)},
		{"No new secrets", audit.StageSecrets, named(audit.RuleSecret)},
		blockedBy("No blocking rule findings", audit.StageRules),
		{"No debug prints or markers left", audit.StageSecrets, named(leftOver...)},
		blockedBy("The change fits the rest of the project", audit.StageProject),
		blockedBy("The model's review finds no fault", audit.StageReview),
		blockedBy("The tests pass", audit.StageTests),
	} {
		checks = append(checks, q.answer(change, result))
	}
	return checks
}

// answer passes only what ran on every file that it applies to.
func (q question) answer(change *project.Change, result audit.Result) Check {
	var failures []string
	for _, finding := range result.Findings {
		if q.fails(finding) {
			failures = append(failures, report.Place(finding)+" ["+finding.Rule+"]")
		}
	}
	const mostFailures = 5
	if len(failures) > 0 {
		return Check{q.name, "failed", audit.SomeOf(failures, mostFailures, ", ")}
	}
	leftOut := map[string]bool{}
	for _, gap := range result.Gaps {
		// What was not read or not parsed is lost to the later stages too.
		lost := gap.Stage == audit.StageSecrets || gap.Stage == audit.StageSentinel && q.stage == audit.StageRules
		leftOut[gap.Path] = leftOut[gap.Path] || !gap.Routine && (gap.Stage == q.stage || lost)
	}
	ran := slices.Contains(result.CheckedBy, q.stage) || q.stage == audit.StageSecrets && len(result.CheckedBy) > 0
	total, done := 0, 0
	for _, delta := range change.Files {
		if delta.New == nil || q.stage != audit.StageSecrets && delta.New.Language() == "" {
			continue
		}
		if total++; ran && !leftOut[delta.Path] && !leftOut[""] {
			done++
		}
	}
	switch {
	case total == 0:
		return Check{q.name, "not run", "no changed file needs it"}
	case done < total:
		return Check{q.name, "not run", fmt.Sprintf("it ran on %d of %s", done, report.Count(total, "file"))}
	}
	return Check{q.name, "passed", report.Count(total, "file")}
}
