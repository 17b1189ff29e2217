package health

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

func finding(rule string, severity audit.Severity, role survey.Role) Finding {
	return Finding{Finding: audit.Finding{Rule: rule, Severity: severity}, Role: role}
}

func rate(findings ...Finding) Report {
	report := Report{Findings: slices.Clone(findings)}
	report.Rate()
	return report
}

func TestScore(t *testing.T) {
	critical, high := finding("a", audit.Critical, survey.Source), finding("b", audit.High, survey.Source)
	medium := finding("c", audit.Medium, survey.Source)
	for want, findings := range map[string][]Finding{
		"100 A Gold": {finding("a", audit.Low, survey.Source), finding("b", audit.Info, survey.Source)},
		"97 A Gold":  {finding("a", audit.Critical, survey.Test)},
		"95 A Gold":  {medium},
		"94 A Gold": slices.Repeat([]Finding{
			{Finding: audit.Finding{Source: audit.StageReview, Severity: audit.High}, Role: survey.Source},
		}, 100),
		"90 A Gold":   slices.Repeat([]Finding{medium}, 100),
		"85 B Silver": {high},
		"75 C Silver": {critical},
		"62 D Bronze": {critical, critical},
		"60 D Bronze": {critical, high},
		"55 F Reject": {medium, critical, high},
	} {
		if r := rate(findings...); fmt.Sprintf("%d %s %s", r.Score, r.Grade, r.Tier) != want {
			t.Errorf("got %+v, want %s", r.Summary, want)
		}
	}
}

func TestDeductionsAddUpAndAFindingNeverHelps(t *testing.T) {
	anyFinding := rapid.Custom(func(t *rapid.T) Finding {
		return finding(
			rapid.StringMatching("[a-c]").Draw(t, "rule"),
			rapid.SampledFrom([]audit.Severity{audit.Critical, audit.High, audit.Medium, audit.Low}).
				Draw(t, "severity"),
			rapid.SampledFrom([]survey.Role{survey.Source, survey.Test}).Draw(t, "role"),
		)
	})
	rapid.Check(t, func(t *rapid.T) {
		findings := rapid.SliceOfN(anyFinding, 1, 12).Draw(t, "findings")
		report, left := rate(findings...), 100
		for _, deduction := range report.Deductions {
			left -= deduction.Points
		}
		shuffled := rate(rapid.Permutation(findings).Draw(t, "order")...)
		if report.Score != max(left, 0) || report.Score != shuffled.Score ||
			report.Score > rate(findings[1:]...).Score {
			t.Fatalf("%+v", report)
		}
	})
}
