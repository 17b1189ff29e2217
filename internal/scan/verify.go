package scan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/secrets"
)

const (
	// maxRepeats bounds the findings of one rule in one file. Those past it would cost nothing.
	maxRepeats     = 200
	excerptReach   = 2
	maxExcerptLine = 200
)

// verifyClaims checks the findings that were not made from a file's text in hand.
func (s *scanner) verifyClaims() {
	byFile := map[string][]health.Finding{}
	for _, claim := range s.claims {
		byFile[claim.Path] = append(byFile[claim.Path], claim)
	}
	parallel.Each(slices.Collect(maps.Keys(byFile)), func(_ int, file string) {
		// Where there is no such file, there is no text to hold the evidence.
		text := ""
		if _, listed := slices.BinarySearch(s.files, file); listed {
			text, _ = s.readData(file)
		}
		s.verify(secrets.HideFile(file, text), byFile[file])
	})
}

// settle makes the report's final list from the findings that hold, and counts how they were verified.
func (s *scanner) settle() {
	withholdPasswords(s.report.Findings)
	s.report.Findings = withoutEchoes(withoutRepeats(s.report.Findings))
	weighOnce(s.report.Findings)
	for i := range s.report.Findings {
		s.report.Verification.Record(&s.report.Findings[i])
	}
	slices.SortFunc(s.report.Verification.Trail, func(a, b health.Correction) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), a.ClaimedLine-b.ClaimedLine, cmp.Compare(a.Rule, b.Rule))
	})
}

// verify checks one file's findings against its masked text with LF line ends, and reports those that hold.
func (s *scanner) verify(masked string, claims []health.Finding) {
	if len(claims) == 0 {
		return
	}
	lines := slices.Collect(strings.Lines(masked))
	claims = s.withoutFlood(slices.DeleteFunc(claims, isNoise))
	for i := range claims {
		if claim := &claims[i]; claim.Line != 0 || claim.Source == audit.StageReview {
			locate(claim, masked, lines)
		}
	}
	s.update(func() {
		for i := range claims {
			switch {
			case s.policy.Allows(claims[i].Finding), s.policy.Excludes(claims[i].Path):
				s.report.Suppressed++
			case claims[i].Match == health.Missing:
				s.report.Verification.Record(&claims[i])
			default:
				s.report.Findings = append(s.report.Findings, discounted(claims[i]))
			}
		}
	})
}

func (s *scanner) withoutFlood(claims []health.Finding) []health.Finding {
	health.Sort(claims)
	counts := map[string]int{}
	return slices.DeleteFunc(claims, func(claim health.Finding) bool {
		if counts[claim.Rule]++; counts[claim.Rule] == maxRepeats+1 {
			s.gap(claim.Path, fmt.Sprintf("only the worst %d findings of %s are listed", maxRepeats, claim.Rule))
		}
		return counts[claim.Rule] > maxRepeats
	})
}

// locate sets a finding's match, line and excerpt. It copies every text, so that the file's can be freed.
func locate(finding *health.Finding, masked string, lines []string) {
	line, match := finding.Line, health.Exact
	quoted, _, _ := strings.Cut(finding.Evidence, "\n")
	// A tool may name a line without quoting it. A model has to prove that it read the file.
	if finding.Source != audit.StageReview && line > 0 && line <= len(lines) &&
		strings.Contains(lines[line-1], quoted) {
		finding.Evidence = cmp.Or(finding.Evidence, report.Shorten(strings.TrimSpace(lines[line-1]), maxExcerptLine))
	} else {
		line, match = findQuote(masked, finding.Evidence, line)
	}
	if finding.Match = match; match != health.Exact {
		finding.ClaimedLine = finding.Line
	}
	if match == health.Missing {
		return
	}
	if finding.Line = line; finding.Rule != audit.RuleSecret { // a secret's tells its repeats
		finding.Identity = ""
	}
	for _, text := range []*string{&finding.Evidence, &finding.Program, &finding.Subject} {
		*text = strings.Clone(*text)
	}
	finding.Excerpt = &health.Excerpt{FirstLine: max(1, line-excerptReach)}
	for _, text := range lines[min(len(lines), finding.Excerpt.FirstLine-1):min(len(lines), line+excerptReach)] {
		finding.Excerpt.Lines = append(finding.Excerpt.Lines,
			strings.Clone(report.Shorten(strings.TrimSuffix(text, "\n"), maxExcerptLine)))
	}
}

func findQuote(masked, quote string, claimed int) (int, health.Match) {
	switch line, match := review.Locate(masked, quote, claimed); match {
	case review.Exact:
		return line, health.Exact
	case review.Near:
		return line, health.Near
	case review.Elsewhere:
		return line, health.Elsewhere
	}
	return 0, health.Missing
}
