// Package health holds a scan's report, and the one function that scores it.
// It does no I/O. Every text in a report has been masked.
package health

import (
	"cmp"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/scan/build"
	"github.com/auditgate/auditgate/internal/scan/coverage"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

// Report is all that a scan found, and all that it could not check.
type Report struct {
	Summary
	Deductions []Deduction `json:"deductions"`
	// Findings has the worst first.
	Findings     []Finding    `json:"findings"`
	Verification Verification `json:"verification"`
	// NotChecked has one entry for each gap, as in "what: why".
	NotChecked []string `json:"not_checked"`
	// Unfinished says that advisories were wanted and could not be had, so the score may be too high.
	Unfinished bool `json:"unfinished,omitempty"`
	// Suppressed counts the findings that a trusted policy allows.
	Suppressed   int               `json:"suppressed"`
	Survey       survey.Survey     `json:"survey"`
	Plan         Plan              `json:"plan"`
	Dependencies []deps.Dependency `json:"dependencies"`
	// DependenciesChecked counts those that were matched against OSV's export.
	DependenciesChecked int               `json:"dependencies_checked"`
	Coverage            *coverage.Summary `json:"coverage,omitempty"`
	Builds              []build.Result    `json:"builds,omitempty"`
	Review              *Review           `json:"review,omitempty"`
	// Checkout is where a clone was kept.
	Checkout string `json:"checkout,omitempty"`
}

// Summary is the head of a report.
type Summary struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Target is the folder, or the address without its credentials.
	Target     string    `json:"target"`
	Commit     string    `json:"commit,omitempty"`
	Subdir     string    `json:"subdir,omitempty"`
	Timestamp  time.Time `json:"timestamp"`
	DurationMS float64   `json:"duration_ms"`
	Score      int       `json:"score"`
	Grade      string    `json:"grade"`
	Tier       Tier      `json:"tier"`
}

// Plan is what a scan sets out to do.
type Plan struct {
	Steps []Step `json:"steps"`
	// Focus lists the files that a model chose for the review to start from.
	Focus []string `json:"focus,omitempty"`
}

// Step is one part of a plan. Detail says what it covers, or why it does not run.
type Step struct {
	Name   string `json:"name"`
	Runs   bool   `json:"runs"`
	Detail string `json:"detail"`
}

// Review describes the agentic review.
type Review struct {
	Backend  string `json:"backend"`
	Model    string `json:"model"`
	Turns    int    `json:"turns"`
	Finished bool   `json:"finished"`
}

// Finding is a finding with what a scan knows of it.
type Finding struct {
	audit.Finding
	OWASP string      `json:"owasp,omitempty"`
	Role  survey.Role `json:"role"`
	// Match is empty for a finding with no line.
	Match Match `json:"match,omitempty"`
	// ClaimedLine is where the finding was said to be, if its evidence was elsewhere.
	ClaimedLine int      `json:"claimed_line,omitempty"`
	Excerpt     *Excerpt `json:"excerpt,omitempty"`
}

// Excerpt is the source around a finding.
type Excerpt struct {
	FirstLine int      `json:"first_line"`
	Lines     []string `json:"lines"`
}

// Match is where a finding's evidence was found in its file.
type Match string

// The matches. Near is within ten lines. A finding whose evidence is Missing is dropped.
const (
	Exact     Match = "exact"
	Near      Match = "near"
	Elsewhere Match = "elsewhere"
	Missing   Match = "missing"
)

// Verification counts how the findings with a line fared against their files.
type Verification struct {
	Exact   int `json:"exact"`
	Moved   int `json:"moved"`
	Dropped int `json:"dropped"`
	// Trail has an entry for each finding that was moved or dropped.
	Trail []Correction `json:"trail"`
}

// Correction is one finding that was not where it was said to be.
type Correction struct {
	Rule        string      `json:"rule"`
	Source      audit.Stage `json:"source"`
	Path        string      `json:"path"`
	ClaimedLine int         `json:"claimed_line"`
	Line        int         `json:"line,omitempty"`
	Match       Match       `json:"match"`
}

// Record counts a finding that has been checked.
func (v *Verification) Record(finding *Finding) {
	correction := Correction{
		finding.Rule, finding.Source, finding.Path, finding.ClaimedLine, finding.Line, finding.Match,
	}
	switch finding.Match {
	case Exact:
		v.Exact++
	case Near, Elsewhere:
		v.Moved, v.Trail = v.Moved+1, append(v.Trail, correction)
	case Missing:
		correction.Line = 0
		v.Dropped, v.Trail = v.Dropped+1, append(v.Trail, correction)
	}
}

// Ships reports whether the finding is in the project's own production code or dependencies.
func (f *Finding) Ships() bool { return f.Role == survey.Source }

// Sort puts first the serious findings in production code, then the serious
// ones elsewhere, then the mild ones; within each, the worst first.
func Sort(findings []Finding) {
	slices.SortStableFunc(findings, func(a, b Finding) int {
		return cmp.Or(a.urgency()-b.urgency(), a.Severity.Rank()-b.Severity.Rank(),
			cmp.Compare(a.Path, b.Path), a.Line-b.Line, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Message, b.Message))
	})
}

func (f *Finding) urgency() int {
	urgency := 2 * max(0, f.Severity.Rank()-audit.Medium.Rank())
	if !f.Ships() {
		urgency++
	}
	return urgency
}
