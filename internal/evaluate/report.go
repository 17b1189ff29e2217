package evaluate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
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
	// Solutions counts the single ones. Faulty and Correct count the code of both kinds of line.
	Solutions int `json:"solutions"`
	Faulty    int `json:"faulty"`
	Correct   int `json:"correct"`
	// Caught counts the faulty code that was rejected.
	Caught int `json:"caught"`
	// CaughtWithoutModel is the part of Caught that was rejected before the model was asked.
	CaughtWithoutModel int `json:"caught_without_model"`
	// CaughtBy splits Caught by the stage that rejected.
	CaughtBy map[audit.Stage]int `json:"caught_by"`
	// FalseRejections counts the correct code that was rejected.
	FalseRejections int `json:"false_rejections"`
	// FalseRejectionsByModel is the part of those that the model alone is to blame for.
	FalseRejectionsByModel int `json:"false_rejections_by_model"`
	BothRight              int `json:"both_right"`
	// Incomplete counts verdicts, of which a pair has two.
	Incomplete    int     `json:"incomplete"`
	MedianSeconds float64 `json:"median_seconds"`
	// PValue is the chance that guessing would tell the sides apart as well.
	PValue    float64   `json:"p_value"`
	Intervals Intervals `json:"intervals"`
	Usage     llm.Usage `json:"usage"`
	Outcomes  []Outcome `json:"outcomes"`
}

// Intervals are for the counts of the same names, as shares of what could be counted.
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
	r.CaughtBy = map[audit.Stage]int{}
	for _, one := range r.Outcomes {
		caught, refused := one.Buggy.Status == audit.Rejected, one.Correct.Status == audit.Rejected
		count(&r.Faulty, one.Buggy.Status != "")
		count(&r.Correct, one.Correct.Status != "")
		count(&r.Pairs, one.Buggy.Status != "" && one.Correct.Status != "")
		count(&r.Caught, caught)
		count(&r.CaughtWithoutModel, caught && !one.Buggy.byModel())
		count(&r.FalseRejections, refused)
		count(&r.FalseRejectionsByModel, refused && one.Correct.byModel())
		count(&r.BothRight, caught && one.Correct.Status == audit.Approved)
		count(&reversed, refused && one.Buggy.Status == audit.Approved)
		if caught {
			r.CaughtBy[cmp.Or(one.Buggy.Stage, audit.StageReview)]++
		}
		for _, verdict := range []Verdict{one.Correct, one.Buggy} {
			if verdict.Status != "" {
				count(&r.Incomplete, verdict.Status == audit.Incomplete)
				seconds = append(seconds, verdict.Seconds)
			}
		}
	}
	r.Solutions, r.MedianSeconds, r.PValue = len(r.Outcomes)-r.Pairs, median(seconds), signTest(r.BothRight, reversed)
	if r.Solutions > 0 {
		r.PValue = fisherTest(r.Caught, r.Faulty, r.FalseRejections, r.Correct)
	}
	r.Intervals = Intervals{
		wilson(r.Caught, r.Faulty),
		wilson(r.FalseRejections, r.Correct),
		wilson(r.BothRight, r.Pairs),
	}
	if client != nil {
		r.Usage = client.Usage()
	}
}

// byModel is true of a rejection by the review, or by the plain prompt, which has no stages.
func (v Verdict) byModel() bool { return v.Stage == "" || v.Stage == audit.StageReview }

// NoVerdicts reports whether nothing was measured, since every verdict is INCOMPLETE.
func (r *Report) NoVerdicts() bool { return r.Incomplete == r.Faulty+r.Correct }

// Text renders the report for a terminal.
func (r *Report) Text() string {
	var text strings.Builder
	var measured []string
	if r.Pairs > 0 {
		measured = append(measured, report.Count(r.Pairs, "pair"))
	}
	if r.Solutions > 0 {
		measured = append(measured, report.Count(r.Solutions, "solution"))
	}
	fmt.Fprintf(&text, "%s: %s\n\n", r.subject(), strings.Join(measured, " and "))
	table := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	share := func(name string, hits, of int, within Interval) {
		if of > 0 {
			fmt.Fprintf(table, "%s\t%d of %d\t%.0f%%\t(95%% interval %.0f%% to %.0f%%)\n",
				name, hits, of, 100*float64(hits)/float64(of), 100*within.Low, 100*within.High)
		}
	}
	share("faulty code caught", r.Caught, r.Faulty, r.Intervals.Caught)
	if r.Method != methodBaseline {
		stages := audit.Coverage{Examined: slices.Collect(maps.Keys(r.CaughtBy))}
		for _, stage := range stages.CheckedBy() {
			fmt.Fprintf(table, "  by %s\t%d\t\t\n", stageName(stage), r.CaughtBy[stage])
		}
	}
	share("correct code rejected", r.FalseRejections, r.Correct, r.Intervals.FalseRejections)
	share("both verdicts right", r.BothRight, r.Pairs, r.Intervals.BothRight)
	fmt.Fprintf(table, "incomplete verdicts\t%d of %d\n", r.Incomplete, r.Faulty+r.Correct)
	fmt.Fprintf(table, "median time\t%.2f s\n", r.MedianSeconds)
	_ = table.Flush() // a strings.Builder cannot fail
	var trimmed strings.Builder
	for line := range strings.Lines(text.String()) {
		trimmed.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return trimmed.String() + "\n" + r.modelsPart() + r.conclusion() + "\n"
}

func stageName(stage audit.Stage) string {
	switch stage {
	case audit.StageRun:
		return "running the examples"
	case audit.StageReview:
		return "the model"
	}
	return "the " + string(stage)
}

func (r *Report) subject() string {
	model := report.OneLine(r.Model) + " on " + r.Server
	switch r.Method {
	case methodRules:
		return "The gate with no model"
	case methodBaseline:
		return "One plain prompt to " + model
	}
	return "The gate with " + model
}

// modelsPart needs no second run: the model is asked only about what the other stages let through.
func (r *Report) modelsPart() string {
	if r.Method != methodGate {
		return ""
	}
	return fmt.Sprintf("Compared with no model, yours catches %d of the %s that would get through, and rejects %s.\n",
		r.Caught-r.CaughtWithoutModel, report.Count(r.Faulty-r.CaughtWithoutModel, "fault"),
		report.Count(r.FalseRejectionsByModel, "more correct solution"))
}

func (r *Report) conclusion() string {
	// With fewer of a kind than this, p < 0.05 is out of reach even if all verdicts are right.
	const least = 5
	remedy := "Use a stronger model."
	if r.Method == methodRules {
		remedy = "Give the goals examples, or load a model."
	}
	switch {
	case 2*r.Incomplete >= r.Faulty+r.Correct:
		return "Half of the verdicts or more are INCOMPLETE. The first cause: " + report.Printable(r.firstCause())
	case min(r.Faulty, r.Correct) < least:
		return fmt.Sprintf("These are too few to judge by: it takes %d faulty and %[1]d correct solutions.", least)
	case r.PValue >= 0.05:
		return fmt.Sprintf(
			"This does not tell faulty code from correct code better than chance (p = %.2f). %s", r.PValue, remedy)
	case r.Method == methodGate && r.Caught-r.CaughtWithoutModel < least && r.Faulty-r.Caught >= least:
		return "The model adds little. " + remedy
	case 20*r.FalseRejections > r.Correct:
		return "This beats chance, but rejects over 5% of correct code, which wastes an agent's attempts."
	case 2*r.Caught < r.Faulty:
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
