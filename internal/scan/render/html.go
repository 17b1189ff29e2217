package render

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/health"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

var pageTemplate = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{"correction": describeCorrection}
	return template.Must(template.New("page").Funcs(functions).Parse(pageMarkup))
})

type page struct {
	*health.Report
	Origin                        string
	Facts                         []fact
	Severities, Categories, Risks []tally
	Bars                          []bar
	// Rows are drawn by the script as they are needed, so a page with thousands opens at once.
	Rows         []row
	Omitted      int
	Direct       []deps.Dependency
	LeastCovered []coverage.File
	Style        template.CSS
	Script       template.JS
	ScriptHash   string
}

// A bar is one step of the chart that leads from 100 down to the score.
type bar struct {
	health.Deduction
	Detail      string
	Left, Width float64
}

type row struct {
	Severity  string   `json:"severity"`
	Category  string   `json:"category"`
	Rule      string   `json:"rule"`
	Role      string   `json:"role"`
	Place     string   `json:"place"`
	Line      int      `json:"line"`
	Message   string   `json:"message"`
	Fix       string   `json:"fix"`
	Labels    []string `json:"labels"`
	FirstLine int      `json:"firstLine"`
	Source    []string `json:"source"`
}

const rowsInPage = 10_000

// HTML writes one page that needs no other file and may load none.
func HTML(w io.Writer, r *health.Report) error {
	// A browser hashes the script with LF line ends, whatever a checkout gave it.
	script := strings.ReplaceAll(pageScript, "\r", "")
	hash := sha256.Sum256([]byte(script))
	view := page{
		Report:     r,
		Origin:     origin(r),
		Facts:      facts(r),
		Bars:       barsOf(r.Deductions),
		Rows:       []row{},
		Omitted:    max(0, len(r.Findings)-rowsInPage),
		Severities: bySeverity(r.Findings),
		Categories: tallyBy(r.Findings, categoryOf),
		Risks:      tallyBy(r.Findings, owaspOf),
		Direct: slices.DeleteFunc(slices.Clone(r.Dependencies), func(d deps.Dependency) bool {
			return d.Scope == deps.Indirect
		}),
		Style:      template.CSS(pageStyle),
		Script:     template.JS(script),
		ScriptHash: base64.StdEncoding.EncodeToString(hash[:]),
	}
	for i := range r.Findings[:len(r.Findings)-view.Omitted] {
		view.Rows = append(view.Rows, rowOf(&r.Findings[i]))
	}
	if r.Coverage != nil {
		files := slices.DeleteFunc(slices.Clone(r.Coverage.Files),
			func(f coverage.File) bool { return f.Covered == f.Lines })
		slices.SortStableFunc(files,
			func(a, b coverage.File) int { return (b.Lines - b.Covered) - (a.Lines - a.Covered) })
		view.LeastCovered = files[:min(len(files), 25)]
	}
	var out strings.Builder
	if err := pageTemplate().Execute(&out, view); err != nil {
		return err
	}
	// The template escapes markup, but not the characters that turn a name back to front.
	_, err := io.WriteString(w, report.Printable(out.String()))
	return err
}

// barsOf shrinks the scale where the deductions come to more than 100, so that each can be seen.
func barsOf(deductions []health.Deduction) []bar {
	total := 0
	for _, deduction := range deductions {
		total += deduction.Points
	}
	var bars []bar
	left := 100.0
	for _, deduction := range deductions {
		width := float64(100*deduction.Points) / float64(max(total, 100))
		left = max(0, left-width)
		bars = append(bars, bar{deduction, describeDeduction(deduction), left, width})
	}
	return bars
}

func rowOf(finding *health.Finding) row {
	entry := row{
		Severity: string(finding.Severity),
		Category: string(finding.Category),
		Rule:     finding.Rule,
		Role:     string(finding.Role),
		Place:    report.OneLine(place(finding)),
		Line:     finding.Line,
		Message:  report.OneLine(finding.Message),
		Fix:      report.OneLine(finding.Fix),
		Labels:   labels(finding),
	}
	if finding.Excerpt == nil {
		if finding.Evidence != "" {
			entry.Source = []string{report.Printable(finding.Evidence)}
		}
		return entry
	}
	entry.FirstLine = finding.Excerpt.FirstLine
	for _, line := range finding.Excerpt.Lines {
		entry.Source = append(entry.Source, report.Printable(line))
	}
	return entry
}
