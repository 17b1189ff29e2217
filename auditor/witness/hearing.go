package witness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
)

// hearing is the witnesses' part of one review.
type hearing struct {
	model   *llm.Model
	cache   llm.Cache
	bench   *Bench
	request review.Request
	// solutions holds the model's solution for each function that was heard.
	solutions map[string]*call.Program
	// sent says that the cache did not hold every answer, and caughtOut that the witnesses contradicted each other.
	sent, caughtOut bool
}

// ruling is what running made of one function.
type ruling struct {
	// heard says that the witnesses' inputs were run on the code, and cleared that they could be
	// trusted and found nothing.
	heard, cleared bool
	finding        *audit.Finding
}

// exhibit is one input, with what the code and the witnesses make of it.
type exhibit struct {
	call.Call
	code, solution call.Result
	// expected is nil for an input that the model did not write.
	expected *value.Value
}

func (h *hearing) exhibits(ctx context.Context, solution *call.Program, calls []call.Call) ([]exhibit, error) {
	theirs, err := h.bench.run(ctx, solution, calls)
	if err != nil {
		return nil, err
	}
	ours, err := h.bench.run(ctx, h.bench.program, calls)
	if err != nil {
		return nil, err
	}
	exhibits := make([]exhibit, len(calls))
	for i, c := range calls {
		exhibits[i] = exhibit{Call: c, code: ours[i], solution: theirs[i]}
	}
	return exhibits, nil
}

// gather runs the goal's own examples and the model's cases.
func (h *hearing) gather(ctx context.Context, s subject) (solution *call.Program, given, cases []exhibit, err error) {
	said, err := h.summon(ctx, s)
	if err != nil {
		return nil, nil, nil, err
	}
	b := h.bench
	stated := reader.Goal(s.goal)
	stated.Examples = append(stated.Examples, reader.Listed(b.change.Examples).Examples...)
	known := b.casesOf(s, stated)
	all := b.casesOf(s, reader.Reading{
		Examples: slices.Concat(known, reader.Listed(strings.Join(said.Cases, "\n")).Examples),
	})
	calls := make([]call.Call, len(all))
	for i, example := range all {
		calls[i] = example.Call
	}
	solution = b.solutionOf(ctx, s, said.Solution)
	exhibits, err := h.exhibits(ctx, solution, calls)
	if err != nil {
		return nil, nil, nil, err
	}
	for i := range exhibits {
		exhibits[i].expected = &all[i].Value
	}
	return solution, exhibits[:len(known)], exhibits[len(known):], nil
}

func (h *hearing) finding(s subject, e exhibit, because string) *audit.Finding {
	b := h.bench
	input, real := b.program.Spell(e.Call), b.show(e.code)
	wanted := b.show(e.solution)
	if e.code.Ended == call.Returned {
		real = "returns " + real
	}
	message := fmt.Sprintf("%s %s, where %s %s", input, real, because, wanted)
	fix := "make that call give " + wanted + "; if the code is right as it is, " +
		"stop, and show the user the call with both values"
	line := s.function.Node.Line()
	if e.code.Line > 0 {
		line = e.code.Line
	}
	finding := Rule.Finding(b.program.SubmittedLine(line), b.program.Syntax.QuoteLine(line), message, fix)
	finding.Subject, finding.Blocking = s.function.Name, !s.advises
	finding.Proof = &audit.Proof{Input: input, Expected: wanted, Actual: b.show(e.code)}
	return &finding
}
