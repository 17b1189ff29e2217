package health

import (
	"math"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
)

// Tier is a band of scores.
type Tier string

// The tiers.
const (
	Gold   Tier = "Gold"
	Silver Tier = "Silver"
	Bronze Tier = "Bronze"
	Reject Tier = "Reject"
)

const (
	// repeatShare is what a repeat of a rule costs beside the one before it: one habit is one fault.
	repeatShare = 0.5
	// asideShare is what a finding costs in tests, examples, vendored code and development dependencies.
	asideShare = 0.1
	// reviewShare is what a model's claim costs. Its quote was checked and its reasoning was not,
	// so all of a review's claims together stay under ten points.
	reviewShare = 0.2
)

// Deduction is what the findings of one rule cost.
type Deduction struct {
	Rule string `json:"rule"`
	// Severity is that of the worst of them.
	Severity audit.Severity `json:"severity"`
	// Ships is false for the findings outside production code, which are counted apart.
	Ships    bool `json:"ships"`
	Findings int  `json:"findings"`
	Points   int  `json:"points"`
}

func cost(severity audit.Severity) float64 {
	switch severity {
	case audit.Critical:
		return 25
	case audit.High:
		return 15
	case audit.Medium:
		return 5
	}
	return 0
}

// Rate sorts the findings, and sets the deductions, score, grade and tier from them.
func (r *Report) Rate() {
	Sort(r.Findings)
	r.Deductions, r.Score = deduct(r.Findings), 100
	for _, deduction := range r.Deductions {
		r.Score = max(0, r.Score-deduction.Points)
	}
	r.Grade = string("FFFFFFDCBAA"[r.Score/10])
	switch {
	case r.Score >= 90:
		r.Tier = Gold
	case r.Score >= 75:
		r.Tier = Silver
	case r.Score >= 60:
		r.Tier = Bronze
	default:
		r.Tier = Reject
	}
}

// deduct takes findings with the worst first.
func deduct(findings []Finding) []Deduction {
	type group struct {
		rule  string
		ships bool
	}
	deductions, sums, positions := []Deduction{}, []float64{}, map[group]int{}
	for i := range findings {
		finding := &findings[i]
		points := cost(finding.Severity)
		if points == 0 {
			break
		}
		if !finding.Ships() {
			points *= asideShare
		}
		if finding.Source == audit.StageReview {
			points *= reviewShare
		}
		key := group{finding.Rule, finding.Ships()}
		at, known := positions[key]
		if !known {
			at, positions[key] = len(deductions), len(deductions)
			deductions = append(deductions, Deduction{Rule: key.rule, Severity: finding.Severity, Ships: key.ships})
			sums = append(sums, 0)
		}
		sums[at] += points * math.Pow(repeatShare, float64(deductions[at].Findings))
		deductions[at].Findings++
		deductions[at].Points = int(math.Round(sums[at]))
	}
	slices.SortStableFunc(deductions, func(a, b Deduction) int { return b.Points - a.Points })
	return deductions
}
