package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

const findingsInText = 20

// Text writes the scorecard and the worst findings.
func Text(w io.Writer, r *health.Report) error {
	var out strings.Builder
	out.WriteString(Scorecard(r))
	shown := 0
	for ; shown < min(findingsInText, len(r.Findings)) && r.Findings[shown].Severity != audit.Info; shown++ {
		out.WriteString("\n" + FindingText(&r.Findings[shown]))
	}
	if rest := len(r.Findings) - shown; rest > 0 {
		fmt.Fprintf(&out, "\n%d more in the reports\n", rest)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// Scorecard returns the score, every deduction and what was not checked.
func Scorecard(r *health.Report) string {
	const gapsShown = 15
	var out strings.Builder
	fmt.Fprintf(&out, "%s (%s)\n\n", report.OneLine(r.Name), report.OneLine(origin(r)))
	fmt.Fprintf(&out, "  %s%s  %d/100  grade %s  %s\n\n",
		strings.Repeat("█", r.Score/4), strings.Repeat("░", 25-r.Score/4), r.Score, r.Grade, r.Tier)
	for _, line := range append([]fact{{"Findings", joinTallies(bySeverity(r.Findings))}}, facts(r)...) {
		fmt.Fprintf(&out, "  %-13s %s\n", line.Name, report.OneLine(line.Value))
	}
	if len(r.Deductions) > 0 {
		out.WriteString("\nDeductions\n")
	}
	for _, deduction := range r.Deductions {
		fmt.Fprintf(&out, "  %4d  %-26s %-9s %s\n",
			-deduction.Points, report.OneLine(deduction.Rule), deduction.Severity, describeDeduction(deduction))
	}
	if len(r.NotChecked) > 0 {
		out.WriteString("\nNot checked\n")
	}
	for _, gap := range r.NotChecked[:min(gapsShown, len(r.NotChecked))] {
		fmt.Fprintf(&out, "  - %s\n", report.OneLine(gap))
	}
	if rest := len(r.NotChecked) - gapsShown; rest > 0 {
		fmt.Fprintf(&out, "  - %d more in the reports\n", rest)
	}
	return out.String()
}

// FindingText returns a finding's place, message, evidence and fix.
func FindingText(finding *health.Finding) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s %s [%s]",
		report.OneLine(place(finding)), finding.Severity, finding.Category, report.OneLine(finding.Rule))
	if !finding.Ships() {
		fmt.Fprintf(&out, " (%s)", finding.Role)
	}
	fmt.Fprintf(&out, "\n  %s\n", report.OneLine(finding.Message))
	for line := range strings.Lines(finding.Evidence) {
		fmt.Fprintf(&out, "  | %s\n", report.OneLine(strings.TrimSuffix(line, "\n")))
	}
	fmt.Fprintf(&out, "  fix: %s\n", report.OneLine(finding.Fix))
	return out.String()
}

// Plan writes what a scan would do.
func Plan(w io.Writer, r *health.Report) error {
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\n\n", report.OneLine(r.Name), r.Survey.String())
	for _, step := range r.Plan.Steps {
		state := "skip"
		if step.Runs {
			state = "run"
		}
		fmt.Fprintf(&out, "  %-4s  %-15s  %s\n", state, step.Name, report.OneLine(step.Detail))
	}
	if len(r.Plan.Focus) > 0 {
		out.WriteString("\nThe review starts from\n")
	}
	for _, file := range r.Plan.Focus {
		fmt.Fprintf(&out, "  %s\n", report.OneLine(file))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// PlanJSON writes the survey and the plan. It has no score, since nothing was checked.
func PlanJSON(w io.Writer, r *health.Report) error {
	return report.JSON(w, struct {
		Name       string        `json:"name"`
		Target     string        `json:"target"`
		Survey     survey.Survey `json:"survey"`
		Plan       health.Plan   `json:"plan"`
		NotChecked []string      `json:"not_checked"`
	}{r.Name, r.Target, r.Survey, r.Plan, r.NotChecked})
}
