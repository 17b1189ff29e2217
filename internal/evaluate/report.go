package evaluate

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/report"
)

// The ways of judging.
const (
	methodGate     = "gate"
	methodBaseline = "baseline"
	methodRules    = "rules"
)

// Report is the figures of one run.
type Report struct {
	Method string `json:"method"`
	Model  string `json:"model"`
	Server string `json:"server"`
	Pairs  int    `json:"pairs"`
	// Caught counts the faulty code that was rejected.
	Caught int `json:"caught"`
	// CaughtWithoutModel is the part of Caught that the sentinel or a rule rejected.
	CaughtWithoutModel int `json:"caught_without_model"`
	// FalseRejections counts the correct code that was rejected.
	FalseRejections int `json:"false_rejections"`
	BothRight       int `json:"both_right"`
	// Incomplete counts verdicts, of which a pair has two.
	Incomplete    int     `json:"incomplete"`
	MedianSeconds float64 `json:"median_seconds"`
	// PValue is the chance that guessing would tell the sides apart as well.
	PValue    float64   `json:"p_value"`
	Intervals Intervals `json:"intervals"`
	Usage     llm.Usage `json:"usage"`
	Outcomes  []Outcome `json:"outcomes"`
}

// Intervals are for the counts of the same names, as shares of the pairs.
type Intervals struct {
	Caught          Interval `json:"caught"`
	FalseRejections Interval `json:"false_rejections"`
	BothRight       Interval `json:"both_right"`
}

func methodOf(options Options) string {
	switch {
	case options.Baseline:
		return methodBaseline
	case options.Model == nil:
		return methodRules
	}
	return methodGate
}

func (r *Report) tally(client *llm.Client) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	var seconds []float64
	reversed := 0
	for _, one := range r.Outcomes {
		caught, refused := one.Buggy.Status == audit.Rejected, one.Correct.Status == audit.Rejected
		count(&r.Caught, caught)
		count(&r.CaughtWithoutModel, caught && one.Buggy.Stage != "" && one.Buggy.Stage != audit.StageReview)
		count(&r.FalseRejections, refused)
		count(&r.BothRight, caught && one.Correct.Status == audit.Approved)
		count(&reversed, refused && one.Buggy.Status == audit.Approved)
		for _, verdict := range []Verdict{one.Correct, one.Buggy} {
			count(&r.Incomplete, verdict.Status == audit.Incomplete)
			seconds = append(seconds, verdict.Seconds)
		}
	}
	r.Pairs, r.MedianSeconds, r.PValue = len(r.Outcomes), median(seconds), signTest(r.BothRight, reversed)
	r.Intervals = Intervals{wilson(r.Caught, r.Pairs), wilson(r.FalseRejections, r.Pairs), wilson(r.BothRight, r.Pairs)}
	if client != nil {
		r.Usage = client.Usage()
	}
}

// NoVerdicts reports whether nothing was measured, since every verdict is INCOMPLETE.
func (r *Report) NoVerdicts() bool { return r.Incomplete == 2*r.Pairs }

// Text renders the report for a terminal.
func (r *Report) Text() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n\n", r.subject(), report.Count(r.Pairs, "pair"))
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	share := func(name string, hits int, within Interval) {
		fmt.Fprintf(table, "%s\t%d of %d\t%.0f%%\t(95%% interval %.0f%% to %.0f%%)\n",
			name, hits, r.Pairs, 100*float64(hits)/float64(r.Pairs), 100*within.Low, 100*within.High)
	}
	share("faulty code caught", r.Caught, r.Intervals.Caught)
	share("correct code rejected", r.FalseRejections, r.Intervals.FalseRejections)
	share("both verdicts right", r.BothRight, r.Intervals.BothRight)
	fmt.Fprintf(table, "incomplete verdicts\t%d of %d\n", r.Incomplete, 2*r.Pairs)
	fmt.Fprintf(table, "median time\t%.2f s\n", r.MedianSeconds)
	if r.Method == methodGate {
		fmt.Fprintf(table, "caught without the model\t%d of %d\n", r.CaughtWithoutModel, r.Pairs)
	}
	_ = table.Flush() // a strings.Builder cannot fail
	return text.String() + "\n" + r.conclusion() + "\n"
}

func (r *Report) subject() string {
	model := report.OneLine(r.Model) + " on " + r.Server
	switch r.Method {
	case methodRules:
		return "The sentinel and rules, with no model"
	case methodBaseline:
		return "One plain prompt to " + model
	}
	return "The gate with " + model
}

func (r *Report) conclusion() string {
	// Fewer pairs than this cannot reach p < 0.05 even if all are right.
	const leastPairs = 5
	switch {
	case r.Incomplete >= r.Pairs:
		return "Half of the verdicts or more are INCOMPLETE. The first cause: " + report.Printable(r.firstCause())
	case r.Pairs < leastPairs:
		return "These are too few pairs to judge by."
	case r.PValue >= 0.05:
		return fmt.Sprintf(
			"This does not tell faulty code from correct code better than chance (p = %.2f). Use a stronger model.",
			r.PValue,
		)
	case r.Method == methodGate && r.Caught-r.CaughtWithoutModel < leastPairs:
		return "The model adds little to the rules. Use a stronger model."
	case 20*r.FalseRejections > r.Pairs:
		return "This beats chance, but rejects over 5% of correct code, which wastes an agent's attempts."
	case 2*r.Caught < r.Pairs:
		return "This beats chance and seldom rejects correct code, but misses most faults."
	}
	return "Good enough for a gate: it catches at least half of the faults and rejects at most 5% of correct code."
}

func (r *Report) firstCause() string {
	for _, one := range r.Outcomes {
		for _, verdict := range []Verdict{one.Correct, one.Buggy} {
			if verdict.Status == audit.Incomplete {
				return verdict.Why
			}
		}
	}
	return ""
}
