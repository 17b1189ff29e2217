package gate

import (
	"context"

	"github.com/auditgate/auditgate/auditor/examples"
	"github.com/auditgate/auditgate/auditor/integrity"
	"github.com/auditgate/auditgate/auditor/leftovers"
	"github.com/auditgate/auditgate/auditor/references"
	"github.com/auditgate/auditgate/auditor/rules"
	"github.com/auditgate/auditgate/auditor/suite"
	"github.com/auditgate/auditgate/auditor/taint"
	"github.com/auditgate/auditgate/auditor/witness"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/sentinel"
)

// A stage is one source of evidence about a change.
type stage struct {
	name  audit.Stage
	depth Depth
	check func(context.Context, *project.Change) audit.Report
	rules func() []audit.RuleInfo
	// judgesState marks a stage that looks only at the code as it now is. What it
	// also finds in the earlier code is old. Any other stage compares the two itself.
	judgesState bool
	// readsFragments marks a stage past ToFile that can also judge hunks whose files are not here.
	readsFragments bool
}

// Depth is how far the gate looks. Each depth includes those before it.
type Depth int

// The depths, cheapest first.
const (
	ToSentinel Depth = iota // what never passes
	ToFile                  // all that one file shows
	ToProject               // the files together
	toRunning
	toModel
)

// stages is the pipeline, in order of depth. Those down to ToFile are given one file at a time.
func (g *Gate) stages() []stage {
	return []stage{
		{name: audit.StageSecrets, depth: ToSentinel, check: checkText, rules: secretRules, judgesState: true},
		{name: audit.StageSentinel, depth: ToSentinel, check: checkSentinel, rules: sentinel.Rules, judgesState: true},
		{name: audit.StageRules, depth: ToFile, check: checkRules, rules: rules.All, judgesState: true},
		{name: audit.StageRules, depth: ToFile, check: leftovers.Check, rules: leftovers.Rules},
		{
			name:        audit.StageProject,
			depth:       ToProject,
			check:       references.Check,
			rules:       references.Rules,
			judgesState: true,
		},
		{
			name: audit.StageProject, depth: ToProject, check: taint.Check, rules: taint.Rules,
			judgesState: true, readsFragments: true,
		},
		{name: audit.StageProject, depth: ToProject, check: integrity.Check, rules: integrity.Rules},
		{name: audit.StageRun, depth: toRunning, check: examples.Check, rules: examples.Rules},
		{name: audit.StageTests, depth: toRunning, check: suite.Check, rules: suite.Rules},
		{name: audit.StageReview, depth: toModel, check: g.consult, rules: witness.Rules},
	}
}

// Rules describes every rule that the gate can report.
func Rules() []audit.RuleInfo {
	var all []audit.RuleInfo
	for _, stage := range new(Gate).stages() {
		all = append(all, stage.rules()...)
	}
	return all
}
