// Package witness lets a small model review code by supplying inputs, and lets
// running them decide.
//
// From the goal and a function's signature, without seeing its body, the model
// writes calls with their expected values, and separately a solution of its own.
// These are two witnesses, and the model's reading of the code is a third. One
// witness never blocks. What running cannot settle goes on to the reading review.
//
// What the first two say depends on the goal and not on the code, so with a
// cache a later attempt asks nothing, and is held to the same values.
package witness

import (
	"context"
	"slices"
	"time"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
)

// Rule is the rule for code that the witnesses contradict.
var Rule = audit.RuleInfo{
	Name: "witnesses-disagree", Stage: audit.StageReview, Category: audit.Logic, Severity: audit.High, Blocking: true,
	Languages: []audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go},
	Doc: audit.Doc{
		What: "Runs the model's own inputs on the code, and on a solution that the model wrote without seeing it.",
		Why:  "A small model is often wrong, but seldom wrong in the same way twice.",
		Example: "# goal: the mean of the numbers\ndef mean(numbers: list[float]) -> float:\n" +
			"    return sum(numbers) / (len(numbers) + 1)",
		Instead: "def mean(numbers: list[float]) -> float:\n    return sum(numbers) / len(numbers)",
	},
}

// Rules describes every rule of the model's review.
func Rules() []audit.RuleInfo { return append(review.Rules(), Rule) }

// budget is how long the model may spend on witnesses before no further function is begun.
const budget = 90 * time.Second

// Review runs the witnesses where there is a bench, and then has the model read what they leave open.
func Review(
	ctx context.Context, model *llm.Model, cache llm.Cache, bench *Bench, request review.Request,
) (review.Outcome, error) {
	if bench == nil {
		return review.Run(ctx, model, cache, request)
	}
	h := hearing{model: model, cache: cache, bench: bench, request: request, solutions: map[string]*call.Program{}}
	outcome, began := review.Outcome{}, time.Now()
	for _, s := range subjectsOf(bench, request) {
		if time.Since(began) > budget {
			outcome.Gaps = append(outcome.Gaps, audit.Gap{
				Line:    s.line,
				Reason:  "the time for trying the model's inputs ran out, so this was only read",
				Routine: true,
			})
			continue
		}
		ruling, err := h.hear(ctx, s)
		if err != nil {
			return review.Outcome{}, err
		}
		outcome.Asked = outcome.Asked || ruling.heard
		if ruling.finding != nil {
			outcome.Findings = append(outcome.Findings, *ruling.finding)
		} else if ruling.cleared && !s.advises {
			request.Settled = append(request.Settled, bench.withCallees(s.function)...)
		}
	}
	outcome.Cached = !h.sent
	if audit.CountBlocking(outcome.Findings) > 0 {
		return outcome, nil
	}
	request.Try, request.CaughtOut = h.try, h.caughtOut
	read, err := review.Run(ctx, model, cache, request)
	return review.Outcome{
		Findings: slices.Concat(outcome.Findings, read.Findings), Gaps: slices.Concat(outcome.Gaps, read.Gaps),
		Asked: outcome.Asked || read.Asked, Cached: outcome.Cached && (read.Cached || !read.Asked),
	}, err
}
