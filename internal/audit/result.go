package audit

import "slices"

// Status is the verdict.
type Status string

// The verdicts.
const (
	Approved   Status = "APPROVED"
	Rejected   Status = "REJECTED"
	Planning   Status = "PLANNING"
	Incomplete Status = "INCOMPLETE"
)

// Next is what the agent should do with a verdict.
type Next string

// The next steps.
const (
	Proceed   Next = "proceed"
	Fix       Next = "fix"
	Implement Next = "implement"
	Retry     Next = "retry"
	Escalate  Next = "escalate"
)

// Result is the gate's answer to one submission.
type Result struct {
	ID     string `json:"id"`
	Status Status `json:"status"`
	Mode   Mode   `json:"mode"`
	Next   Next   `json:"next"`
	// Reason gives the cause and remedy of INCOMPLETE, or what else a verdict left out that is not routine.
	Reason string `json:"reason,omitempty"`
	// Attempt is 0 where attempts are not counted.
	Attempt     int      `json:"attempt"`
	MaxAttempts int      `json:"max_attempts"`
	Path        string   `json:"path"`
	Language    Language `json:"language"`
	CheckedBy   []Stage  `json:"checked_by"`
	// NotChecked has a sentence for each thing that was left out. Records of format 1 have none.
	NotChecked []string  `json:"not_checked,omitzero"`
	Model      string    `json:"model"`
	Cached     bool      `json:"cached"`
	Findings   []Finding `json:"findings"`
	// Omitted counts the findings cut from a reply or a record to keep it short.
	Omitted int `json:"omitted,omitempty"`
	// Suppressed counts the findings that the policy allows or that were already there.
	Suppressed int     `json:"suppressed,omitempty"`
	Plan       *Plan   `json:"plan,omitempty"`
	DurationMS float64 `json:"duration_ms"`
	// Gaps are what NotChecked puts into words. They are not stored.
	Gaps []Gap `json:"-"`
}

// MaxFindings bounds a result and its record. Generated code can hold far more.
const MaxFindings = 10_000

// Decide is the one place where a verdict is made, and where what was and was
// not checked is put into words. A certain fault rejects even if something
// required was left out, since no later stage could clear it.
func Decide(mode Mode, report Report) Result {
	result := Result{
		Mode: mode, CheckedBy: report.CheckedBy(), NotChecked: report.NotChecked(), Reason: report.Reason(),
		Model: report.Model, Plan: report.Plan, Suppressed: report.Suppressed, Gaps: report.Gaps,
		Omitted: max(len(report.Findings)-MaxFindings, 0),
	}
	consulted := slices.Contains(result.CheckedBy, StageReview) || slices.Contains(result.CheckedBy, StageArchitect)
	result.Cached = consulted && !report.Asked
	result.Findings = append([]Finding{}, withinLimit(report.Findings)...)
	SortFindings(result.Findings)
	switch {
	case CountBlocking(result.Findings) > 0:
		result.Status, result.Next = Rejected, Fix
	case slices.ContainsFunc(report.Gaps, func(gap Gap) bool { return gap.Required && gap.Passing }):
		result.Status, result.Next = Incomplete, Retry
	case slices.ContainsFunc(report.Gaps, func(gap Gap) bool { return gap.Required }):
		result.Status, result.Next = Incomplete, Escalate
	case mode == ModeSpec:
		result.Status, result.Next = Planning, Implement
	default:
		result.Status, result.Next = Approved, Proceed
	}
	return result
}

// withinLimit drops advice before anything that blocks, so the verdict stands.
func withinLimit(findings []Finding) []Finding {
	if len(findings) <= MaxFindings {
		return findings
	}
	room := MaxFindings - CountBlocking(findings)
	return slices.DeleteFunc(findings, func(f Finding) bool {
		if !f.Blocking {
			room--
		}
		return !f.Blocking && room < 0
	})[:MaxFindings]
}

// Worse reports whether one verdict outranks another over several inputs:
// REJECTED outranks INCOMPLETE, which outranks a pass.
func Worse(a, b Status) bool {
	return a != b && (a == Rejected || a == Incomplete && b != Rejected)
}
