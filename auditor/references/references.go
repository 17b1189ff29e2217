// Package references finds uses that do not meet their definition: in the files
// of a change, and in the other files that depend on what it altered.
//
// It never runs the project's code, and is silent wherever the answer is not certain.
package references

import (
	"context"
	"slices"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/auditor/references/golang"
	"github.com/auditgate/auditgate/auditor/references/python"
	"github.com/auditgate/auditgate/auditor/references/script"
	"github.com/auditgate/auditgate/auditor/references/settings"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// part checks one language, or one kind of file.
type part struct {
	check func(context.Context, *project.Change) audit.Report
	// rules are those that it has beyond the shared ones.
	rules func() []audit.RuleInfo
}

var parts = []part{
	{python.Check, python.Rules},
	{script.Check, script.Rules},
	{golang.Check, golang.Rules},
	{settings.Check, settings.Rules},
}

// Check runs every part side by side.
func Check(ctx context.Context, change *project.Change) audit.Report {
	reports := make([]audit.Report, len(parts))
	// One file is the work of one part, which is not worth handing to another core.
	workers := len(parts)
	if len(change.Files) == 1 {
		workers = 1
	}
	parallel.EachOn(workers, parts, func(i int, each part) { reports[i] = each.check(ctx, change) })
	var all audit.Report
	for _, report := range reports {
		all.Add(report)
	}
	if change.Partial {
		adviseElsewhere(change, all.Findings)
	}
	audit.SortFindings(all.Findings)
	return all
}

// adviseElsewhere lifts the block from files that the sender has yet to bring up to date.
func adviseElsewhere(change *project.Change, findings []audit.Finding) {
	for i := range findings {
		finding := &findings[i]
		if !slices.ContainsFunc(change.Files, func(delta *project.Delta) bool { return delta.Path == finding.Path }) {
			broken.Pending(finding)
		}
	}
}

// Rules describes the stage's rules.
func Rules() []audit.RuleInfo {
	rules := broken.Rules()
	for _, each := range parts {
		rules = append(rules, each.rules()...)
	}
	return rules
}
