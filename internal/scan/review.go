package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/explore"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/survey"
)

var reviewRule = audit.RuleInfo{
	Name: "owasp-review", Stage: audit.StageReview, Category: audit.Security, Severity: audit.High,
	Doc: audit.Doc{
		What: "Reports what a model claims, with a quote that is in the file, after searching the repository for " +
			"the OWASP Top 10.",
		Why: "Broken access control and insecure design show only across files, where no rule looks.",
	},
}

func (s *scanner) reviewStep() step {
	if s.Backend != explore.BackendClaude && s.model == nil {
		return skips("review", true, "the agentic OWASP review needs a model, and none is in use")
	}
	return runs("review", s.review,
		fmt.Sprintf("the agentic OWASP review through %s, for at most %s", s.Backend, report.Count(s.MaxTurns, "turn")))
}

// refinePlan lets the model choose where the review starts. The plan stands without it.
func (s *scanner) refinePlan(ctx context.Context) []string {
	files := slices.DeleteFunc(slices.Clone(s.files), func(file string) bool {
		return languages.OfPath(file) == "" || survey.RoleOf(file) != survey.Source
	})
	if s.model == nil || len(files) == 0 {
		return nil
	}
	var outline string
	s.update(func() { outline = s.report.Survey.String() })
	focus, err := explore.Prioritise(ctx, s.model, outline, files)
	// Where there is no model at all, the review says so.
	if err != nil && !errors.Is(err, llm.ErrNoServer) && !errors.Is(err, llm.ErrNoModel) {
		s.gap("the model's choice of files to review", err)
	}
	s.update(func() { s.report.Plan.Focus = focus })
	return focus
}

func (s *scanner) review(ctx context.Context) {
	s.progress("review", 0, s.MaxTurns)
	defer s.progress("review", s.MaxTurns, s.MaxTurns)
	outcome, err := explore.Review(ctx, s.root, explore.Options{
		Backend:      s.Backend,
		Model:        s.model,
		MaxTurns:     s.MaxTurns,
		MaxBudgetUSD: s.MaxBudgetUSD,
		Focus:        s.refinePlan(ctx),
		Progress:     func(turn int) { s.progress("review", min(turn, s.MaxTurns)-1, s.MaxTurns) },
	})
	switch {
	case err != nil:
		s.gap("review", err)
	case !outcome.Finished:
		s.gap("review", "the model stopped unfinished after "+report.Count(outcome.Turns, "turn")+
			"; raise --max-turns, or load a stronger model")
	}
	s.update(func() {
		if outcome.Turns > 0 {
			s.report.Review = &health.Review{
				Backend:  s.Backend,
				Model:    outcome.Model,
				Turns:    outcome.Turns,
				Finished: outcome.Finished,
			}
		}
		for _, finding := range outcome.Findings {
			if file, err := s.root.Rel(finding.Path); err == nil {
				finding.Path = file
			}
			if finding.Severity.Rank() < 0 {
				finding.Severity = audit.Low
			}
			s.claims = append(s.claims, classify(finding))
		}
	})
}
