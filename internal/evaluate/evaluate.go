// Package evaluate measures the gate, with a model or with none, on code that is known to be correct or faulty.
//
// A run keeps no records and uses no review cache, and asks about one submission
// at a time, so its times are those of a first submission. An INCOMPLETE verdict is
// counted as such, never as right.
package evaluate

import (
	"context"
	"fmt"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/project"
)

// Judge gives a verdict on one submission. An error ends the run.
type Judge func(context.Context, audit.Submission) (audit.Result, error)

// Options choose what is measured.
type Options struct {
	Settings config.Settings
	// Model is nil to measure all that the gate does without one.
	Model *llm.Client
	// Baseline measures one plain prompt in place of the gate.
	Baseline bool
	// Progress, if set, counts verdicts.
	Progress func(done, total int)
}

// Verdict is the answer to one side of a pair.
type Verdict struct {
	Status  audit.Status `json:"status"`
	Seconds float64      `json:"seconds"`
	// Why is the first blocking finding, or the cause of INCOMPLETE.
	Why string `json:"why,omitempty"`
	// Stage is the stage that rejected.
	Stage audit.Stage `json:"stage,omitempty"`
}

// Outcome is the two verdicts of a pair, or the one of a single solution.
type Outcome struct {
	ID      string  `json:"id"`
	Correct Verdict `json:"correct,omitzero"`
	Buggy   Verdict `json:"buggy,omitzero"`
}

// Run measures the pairs in order. If it is interrupted, or the model goes away or
// is swapped, it returns the pairs finished so far along with the error.
func Run(ctx context.Context, pairs []Pair, options Options) (report Report, err error) {
	report.Method = methodOf(options)
	judge := Gate(gate.New(gate.Options{Settings: options.Settings, Model: options.Model}))
	if options.Baseline {
		judge = Baseline(options.Model)
	}
	defer func() { report.tally(options.Model) }()
	done, total := 0, Verdicts(pairs)
	for i, pair := range pairs {
		if err := report.pinModel(ctx, options.Model); err != nil {
			return report, err
		}
		outcome := Outcome{ID: pair.ID}
		// The second of a pair finds the goal in the server's prompt cache, so take turns.
		sides := [2]struct {
			code    string
			verdict *Verdict
		}{{pair.Correct, &outcome.Correct}, {pair.Buggy, &outcome.Buggy}}
		for turn := range sides {
			side := sides[(i+turn)%2]
			if side.code == "" {
				continue
			}
			if options.Progress != nil {
				options.Progress(done, total)
			}
			done++
			submission := audit.Submission{
				Content:  side.code,
				Path:     pair.Path,
				Goal:     pair.Goal,
				Examples: pair.Examples,
				Mode:     audit.ModeCode,
			}
			if *side.verdict, err = Time(ctx, judge, submission); err != nil {
				return report, fmt.Errorf("pair %s: %w", pair.ID, err)
			}
		}
		report.Outcomes = append(report.Outcomes, outcome)
	}
	return report, nil
}

// Gate judges by the real pipeline.
func Gate(pipeline *gate.Gate) Judge {
	return func(ctx context.Context, submission audit.Submission) (audit.Result, error) {
		return pipeline.Judge(ctx, pipeline.Submit(ctx, gate.Request{Submission: submission, Run: project.RunExamples}))
	}
}

// Time gets one verdict and times it.
func Time(ctx context.Context, judge Judge, submission audit.Submission) (Verdict, error) {
	began := time.Now()
	result, err := judge(ctx, submission)
	if ctx.Err() != nil {
		return Verdict{}, context.Cause(ctx)
	}
	verdict := Verdict{Status: result.Status, Seconds: time.Since(began).Seconds(), Why: result.Reason}
	for _, finding := range result.Findings {
		if finding.Blocking {
			verdict.Why, verdict.Stage = finding.Message, finding.Source
			break
		}
	}
	return verdict, err
}

// pinModel makes sure that every figure of a report is one model's.
func (r *Report) pinModel(ctx context.Context, client *llm.Client) error {
	if client == nil {
		return nil
	}
	model, err := client.Loaded(ctx)
	if err != nil {
		return err
	}
	if r.Model != "" && r.Model != model.Name {
		return fmt.Errorf("%w from %s to %s\nstart the evaluation again", llm.ErrSwapped, r.Model, model.Name)
	}
	r.Model, r.Server = model.Name, model.Server
	return nil
}
