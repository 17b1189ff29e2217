// Package render writes a scan's report for people and for programs.
//
// Whatever a scanned project put in a report stays text: it cannot become a
// terminal escape, Markdown or HTML.
package render

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
)

// SARIF writes the findings as a SARIF log, with paths from the repository's root, and what was not checked as
// notifications.
func SARIF(w io.Writer, r *health.Report, rules func() []audit.RuleInfo) error {
	writer, err := report.New("sarif", w, rules)
	if err != nil {
		return err
	}
	result := audit.Result{}
	for i := range r.Findings {
		finding := r.Findings[i].Finding
		finding.Path = path.Join(".", r.Subdir, finding.Path)
		result.Findings = append(result.Findings, finding)
	}
	results := []audit.Result{result}
	for _, gap := range r.NotChecked {
		results = append(results, audit.Result{Reason: "not checked: " + gap})
	}
	for i := range results {
		if err := writer.Write(results[i]); err != nil {
			return err
		}
	}
	return writer.Close()
}

func place(finding *health.Finding) string {
	if finding.Path == "" {
		return "project"
	}
	return report.Place(finding.Finding)
}

type tally struct {
	Name  string
	Count int
}

func bySeverity(findings []health.Finding) []tally {
	tallies := []tally{{Name: "critical"}, {Name: "high"}, {Name: "medium"}, {Name: "low"}, {Name: "info"}}
	for i := range findings {
		tallies[findings[i].Severity.Rank()].Count++
	}
	return tallies
}

// tallyBy counts the findings under each name but "", in the order of the names.
func tallyBy(findings []health.Finding, nameOf func(*health.Finding) string) []tally {
	var tallies []tally
	for i := range findings {
		name := nameOf(&findings[i])
		if name == "" {
			continue
		}
		at, found := slices.BinarySearchFunc(tallies, name,
			func(t tally, name string) int { return strings.Compare(t.Name, name) })
		if !found {
			tallies = slices.Insert(tallies, at, tally{Name: name})
		}
		tallies[at].Count++
	}
	return tallies
}

func categoryOf(finding *health.Finding) string { return string(finding.Category) }
func owaspOf(finding *health.Finding) string    { return finding.OWASP }

func joinTallies(tallies []tally) string {
	var parts []string
	for _, t := range tallies {
		if t.Count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", t.Count, t.Name))
		}
	}
	if parts == nil {
		return "none"
	}
	return strings.Join(parts, ", ")
}

// Categories counts the findings, as in "2 dead-code, 1 security".
func Categories(r *health.Report) string { return joinTallies(tallyBy(r.Findings, categoryOf)) }

type fact struct{ Name, Value string }

// facts are the lines that head the report in every format.
func facts(r *health.Report) []fact {
	coverage := "no report found"
	if r.Coverage != nil {
		coverage = fmt.Sprintf("%d%% of %s", r.Coverage.Percent(), report.Count(r.Coverage.Lines, "line"))
	}
	indirect := 0
	for i := range r.Dependencies {
		if r.Dependencies[i].Scope == deps.Indirect {
			indirect++
		}
	}
	list := []fact{
		{"Code", fmt.Sprintf("%s; %s", report.Count(r.Survey.Lines, "line"), r.Survey.LanguageList())},
		{"Tests", r.Survey.Tests()},
		{"Coverage", coverage},
		{
			"Dependencies",
			fmt.Sprintf("%d direct, %d indirect; %d checked against OSV",
				len(r.Dependencies)-indirect, indirect, r.DependenciesChecked),
		},
		{
			"Evidence",
			fmt.Sprintf("%d exact, %d moved, %d dropped",
				r.Verification.Exact, r.Verification.Moved, r.Verification.Dropped),
		},
	}
	for _, build := range r.Builds {
		list = append(list, fact{"Build", fmt.Sprintf("%s: %s", build.Manifest, build.Status)})
	}
	if r.Review != nil {
		list = append(list, fact{"Review", fmt.Sprintf("%s, %s", r.Review.Model, report.Count(r.Review.Turns, "turn"))})
	}
	if r.Suppressed > 0 {
		list = append(list, fact{"Policy", report.Count(r.Suppressed, "finding") + " allowed"})
	}
	return list
}

func origin(r *health.Report) string {
	text := r.Target
	if r.Subdir != "" {
		text += ", folder " + r.Subdir
	}
	if r.Commit != "" {
		text += fmt.Sprintf(", commit %.12s", r.Commit)
	}
	return text + ", " + r.Timestamp.UTC().Format("2006-01-02 15:04 UTC")
}

func describeDeduction(deduction health.Deduction) string {
	text := report.Count(deduction.Findings, "finding")
	if !deduction.Ships {
		text += " outside production code"
	}
	return text
}

func describeCorrection(correction health.Correction) string {
	switch correction.Match {
	case health.Near:
		return fmt.Sprintf("moved to line %d, within ten lines", correction.Line)
	case health.Elsewhere:
		return fmt.Sprintf("moved to line %d, elsewhere in the file", correction.Line)
	}
	return "dropped: not in the file"
}
