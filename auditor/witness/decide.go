package witness

import (
	"context"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/review"
	"github.com/auditgate/auditgate/internal/audit"
)

// leastAgreed is on how many inputs the two witnesses must agree before they are trusted.
const leastAgreed = 4

// tally is how the model's cases fell out.
type tally struct {
	// usable counts the cases that ran, and agreed those on which the solution gives the expected value.
	usable, agreed int
	// against are the agreed cases that the code gets otherwise.
	against []exhibit
	// passed counts the agreed cases that the code gets right.
	passed int
	// backing counts the cases on which the code gives the expected value and the solution does not.
	backing int
	// failsGoal says that the solution gets one of the goal's own examples wrong.
	failsGoal bool
}

func (b *Bench) count(given, cases []exhibit) (t tally) {
	t.failsGoal = slices.ContainsFunc(given, func(e exhibit) bool {
		return b.gives(e.code, *e.expected) && !b.gives(e.solution, *e.expected)
	})
	for _, e := range cases {
		if !tells(e.code) {
			continue
		}
		switch t.usable++; {
		case b.gives(e.solution, *e.expected):
			if t.agreed++; b.differs(e) {
				t.against = append(t.against, e)
			} else if e.code.Ended == call.Returned {
				t.passed++
			}
		case b.gives(e.code, *e.expected):
			t.backing++
		}
	}
	return t
}

// isTrusted holds where the witnesses got the goal's examples right, and agree on two inputs in three.
func (t tally) isTrusted() bool {
	return !t.failsGoal && t.agreed >= leastAgreed && 3*t.agreed >= 2*t.usable
}

// clears holds where trusted witnesses have seen the code give their values, and no other.
func (t tally) clears() bool { return t.isTrusted() && t.passed >= leastAgreed && len(t.against) == 0 }

// accuses holds where the expected values side with the solution more often than with the code.
func (t tally) accuses() bool { return !t.failsGoal && len(t.against) > t.backing }

func (b *Bench) gives(result call.Result, want value.Value) bool {
	return result.Ended == call.Returned && b.compare(want, result.Value) == value.Same
}

// differs holds where the solution gives a value, and the code another one, or crashes or hangs.
func (b *Bench) differs(e exhibit) bool {
	switch {
	case e.solution.Ended != call.Returned || !tells(e.code):
		return false
	case e.code.Ended == call.Returned:
		return b.compare(e.solution.Value, e.code.Value) == value.Different
	}
	// Code that refuses an input on purpose may know better than the model what is allowed.
	line := b.program.Syntax.QuoteLine(max(e.code.Line, 1))
	refuses := func(word string) bool { return strings.Contains(line, word) }
	return e.code.Ended != call.Raised ||
		e.code.Line > 0 && !slices.ContainsFunc([]string{"raise ", "assert ", "throw ", "panic("}, refuses)
}

// hear runs the witnesses on one function, and decides.
func (h *hearing) hear(ctx context.Context, s subject) (ruling, error) {
	solution, given, cases, err := h.gather(ctx, s)
	if err != nil {
		return ruling{}, err
	}
	t := h.bench.count(given, cases)
	h.solutions[s.function.Name] = solution
	h.caughtOut = h.caughtOut || t.usable > 0 && !t.isTrusted()
	said := ruling{heard: t.usable > 0}
	switch {
	case t.accuses() && t.isTrusted():
		said.finding = h.finding(
			s,
			shortest(h.bench, t.against),
			"the model's expected value and its own solution both give",
		)
	case t.accuses():
		said.finding, err = h.askReader(ctx, s, shortest(h.bench, t.against))
	case t.clears() && t.agreed == t.usable:
		said.cleared = true
		said.finding, err = h.tryFurther(ctx, s, solution, slices.Concat(given, cases))
	default:
		said.cleared = t.clears()
	}
	return said, err
}

// askReader lets the third witness settle a doubt. It counts only if it arrives at the solution's value by itself.
func (h *hearing) askReader(ctx context.Context, s subject, e exhibit) (*audit.Finding, error) {
	b, request := h.bench, h.request
	request.Goal = s.goal
	trial := review.Trial{Call: b.program.Spell(e.Call), Real: b.show(e.code)}
	opinion, err := review.Weigh(ctx, h.model, h.cache, request, s.function.Name, trial)
	h.sent = h.sent || !opinion.Cached
	if err != nil || !opinion.Wrong || !b.isAsSaid(e.solution, opinion.Should) {
		return nil, err
	}
	return h.finding(s, e, "the model's own solution and its reading of the goal both give"), nil
}

// tryFurther holds the code to a solution that has made no mistake yet, on inputs that cost no model time.
func (h *hearing) tryFurther(
	ctx context.Context,
	s subject,
	solution *call.Program,
	known []exhibit,
) (*audit.Finding, error) {
	var calls []call.Call
	for _, e := range known {
		if e.solution.Ended == call.Returned {
			calls = append(calls, e.Call)
		}
	}
	var failing *exhibit
	// Each round after the first tries what is one step smaller than the input that failed.
	const mostRounds = 6
	calls = h.bench.varied(calls)
	for range mostRounds {
		tried, err := h.exhibits(ctx, solution, calls)
		if err != nil {
			return nil, err
		}
		if tried = slices.DeleteFunc(tried, func(e exhibit) bool { return !h.bench.differs(e) }); len(tried) == 0 {
			break
		}
		failing = new(shortest(h.bench, tried))
		if calls = smaller(failing.Call); failing.code.Ended == call.Hung { // each hang costs seconds
			break
		}
	}
	if failing == nil {
		return nil, nil
	}
	return h.askReader(ctx, s, *failing)
}

func shortest(b *Bench, exhibits []exhibit) exhibit {
	return slices.MinFunc(exhibits, func(one, other exhibit) int {
		return len(b.program.Spell(one.Call)) - len(b.program.Spell(other.Call))
	})
}

// try runs the input of a claim that the model made while reading, on the code and on its own solution.
func (h *hearing) try(ctx context.Context, input, said string) (review.Trial, error) {
	b := h.bench
	examples := reader.Listed(strings.TrimSpace(input) + " == 0").Examples
	if len(examples) != 1 || !b.isPlain(examples[0].Call) {
		return review.Trial{}, nil
	}
	tried, err := h.exhibits(ctx, h.solutions[examples[0].Function], []call.Call{examples[0].Call})
	if err != nil || !tells(tried[0].code) {
		return review.Trial{}, err
	}
	e := tried[0]
	return review.Trial{
		Call: b.program.Spell(e.Call), Real: b.show(e.code), AsSaid: b.isAsSaid(e.code, said),
		Seconded: e.solution.Ended == call.Returned && !b.differs(e),
	}, nil
}
