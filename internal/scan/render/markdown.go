package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
)

// Signature is the first line of a SECURITY.md that a later scan may replace.
const Signature = "<!-- Written by auditgate scan. The next scan replaces this file, unless you remove this line. -->\n"

// findingsInPage keeps a document small enough to open. The JSON has them all.
const findingsInPage = 2000

type markdown struct{ strings.Builder }

func (m *markdown) heading(level int, text string) {
	fmt.Fprintf(m, "%s %s\n\n", strings.Repeat("#", level), report.MarkdownText(text))
}

func (m *markdown) paragraph(text string) { m.WriteString(report.MarkdownText(text) + "\n\n") }

// table writes a section, unless it would have no rows.
func (m *markdown) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	m.heading(2, title)
	fmt.Fprintf(m, "| %s |\n|%s\n", strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, row := range rows[:min(len(rows), findingsInPage)] {
		for _, cell := range row {
			m.WriteString("| " + report.MarkdownText(cell) + " ")
		}
		m.WriteString("|\n")
	}
	m.WriteString("\n")
	m.omitted(len(rows))
}

func (m *markdown) omitted(total int) {
	if total > findingsInPage {
		m.paragraph(fmt.Sprintf("%d more are in the JSON report.", total-findingsInPage))
	}
}

func (m *markdown) head(title string, r *health.Report) {
	m.heading(1, title+": "+r.Name)
	fmt.Fprintf(m, "**%d/100, grade %s, %s**\n\n", r.Score, r.Grade, r.Tier)
	m.paragraph(origin(r))
}

func (m *markdown) notChecked(r *health.Report) {
	m.table("Not checked", []string{"What, and why"},
		rowsOf(r.NotChecked, func(gap *string) []string { return []string{*gap} }))
}

// findings gives those that cost points in full, and the rest in a table.
func (m *markdown) findings(findings []health.Finding) {
	serious := slices.IndexFunc(findings,
		func(f health.Finding) bool { return f.Severity.Rank() > audit.Medium.Rank() })
	if serious < 0 {
		serious = len(findings)
	}
	m.heading(2, "Findings")
	m.paragraph("By severity: " + joinTallies(bySeverity(findings)) + ".")
	for i := range findings[:min(serious, findingsInPage)] {
		finding := &findings[i]
		m.heading(3, fmt.Sprintf("%s: %s at %s", finding.Severity, finding.Rule, place(finding)))
		m.paragraph(finding.Message)
		if finding.Evidence != "" {
			language := string(languages.OfPath(finding.Path))
			m.WriteString(report.Fence(language, report.Printable(finding.Evidence)) + "\n")
		}
		m.paragraph("Fix: " + finding.Fix)
		m.paragraph(strings.Join(labels(finding), "; "))
	}
	m.omitted(serious)
	m.table("Minor findings", []string{"Severity", "Rule", "Where", "What"},
		rowsOf(findings[serious:], func(f *health.Finding) []string {
			return []string{string(f.Severity), f.Rule, place(f), f.Message}
		}))
}

// labels say how a finding is classed, who made it and how it was verified.
func labels(finding *health.Finding) []string {
	list := []string{string(finding.Category)}
	if finding.CWE != 0 {
		list = append(list, fmt.Sprintf("CWE-%d", finding.CWE))
	}
	if finding.OWASP != "" {
		list = append(list, "OWASP "+finding.OWASP)
	}
	list = append(list, "found by "+string(finding.Source))
	switch finding.Match {
	case health.Exact:
		list = append(list, "verified on its line")
	case health.Near, health.Elsewhere:
		list = append(list, fmt.Sprintf("verified, moved from line %d", finding.ClaimedLine))
	}
	return list
}

func rowsOf[T any](items []T, row func(*T) []string) [][]string {
	rows := make([][]string, len(items))
	for i := range items {
		rows[i] = row(&items[i])
	}
	return rows
}

// Markdown writes the whole report.
func Markdown(w io.Writer, r *health.Report) error {
	var m markdown
	m.head("Repository health", r)
	m.table("Survey", []string{"Of", "Found"},
		rowsOf(facts(r), func(f *fact) []string { return []string{f.Name, f.Value} }))
	m.table("Deductions", []string{"Points", "Rule", "Worst", "For"},
		rowsOf(r.Deductions, func(d *health.Deduction) []string {
			return []string{fmt.Sprint(d.Points), d.Rule, string(d.Severity), describeDeduction(*d)}
		}))
	m.notChecked(r)
	m.findings(r.Findings)
	m.table("Verification trail", []string{"Rule", "Claimed at", "Outcome"},
		rowsOf(r.Verification.Trail, func(c *health.Correction) []string {
			return []string{c.Rule, fmt.Sprintf("%s:%d", c.Path, c.ClaimedLine), describeCorrection(*c)}
		}))
	_, err := io.WriteString(w, m.String())
	return err
}

// Security writes SECURITY.md: the findings that bear on security.
func Security(w io.Writer, r *health.Report) error {
	findings := slices.DeleteFunc(slices.Clone(r.Findings),
		func(f health.Finding) bool { return f.Category != audit.Security && f.OWASP == "" })
	var m markdown
	m.WriteString(Signature)
	m.head("Security report", r)
	m.table("OWASP Top 10", []string{"Risk", "Findings"}, rowsOf(tallyBy(findings, owaspOf), func(t *tally) []string {
		return []string{t.Name, fmt.Sprint(t.Count)}
	}))
	m.notChecked(r)
	m.findings(findings)
	_, err := io.WriteString(w, m.String())
	return err
}
