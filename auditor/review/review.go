// Package review asks a model about code, and keeps only the claims that it can prove.
//
// A claim blocks only if its quote is in the code, it gives a failing input or
// cites a requirement, neither the tree nor running the input refutes it, and a
// second look that is not told the claim finds the fault too. Comments and docstrings are removed from
// every prompt that can lead to a blocking finding.
//
// Run reviews all that it is given or returns an error. With a cache, code that
// has not changed costs no request and gains no finding.
//
// No findings means that the model proved no fault, not that there is none.
package review

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/llm"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/route"
)

// Piece is a stretch of masked code in one language: a file, fences or a notebook's cells.
type Piece = route.Piece

// Request is one submission to review.
type Request struct {
	Path   string
	Pieces []Piece
	Goal   string
	// Rules are the caller's and the project's own.
	Rules []string
	// Task ties a resubmission to the round before it. Without a name, Path does.
	Task audit.Task
	// Changed limits the review to the functions that it touches. Nil is everything.
	Changed audit.LineSet
	// Removed is what a change deleted. The code around it is reviewed, with those lines shown.
	Removed []Removal
	// Settled names the functions that running has cleared. They are read only for the Rules.
	Settled []string
	// CaughtOut says that the model has already contradicted itself about this code.
	CaughtOut bool
	// Try, if set, runs the input of a claim. said is what the model says the code gives for it.
	Try func(ctx context.Context, input, said string) (Trial, error)
	// Progress, if set, is called from one goroutine at a time.
	Progress func(done, total int)
}

// Trial is what came of running a claim's input. It is zero if the input could not be run.
type Trial struct {
	// Call is the input as it was run, and Real is what it gave or raised.
	Call, Real string
	// AsSaid says that the model foresaw it, and Seconded that the model's own solution gives the same.
	AsSaid, Seconded bool
}

// Outcome is what a finished review found.
type Outcome struct {
	Findings []audit.Finding
	// Asked is set if the model judged some of the code, now or in an answer that
	// the cache kept. A change to comments, blank lines or imports alone asks nothing.
	Asked bool
	// Cached is set if every answer came from the cache.
	Cached bool
	// Gaps name what the model was not shown.
	Gaps []audit.Gap
}

// Run reviews the request. The cache may be nil.
func Run(ctx context.Context, model *llm.Model, cache llm.Cache, request Request) (Outcome, error) {
	r := &run{model: model, cache: cache, request: request, brief: brief(request.Goal, request.Rules)}
	if err := r.review(ctx); err != nil {
		return Outcome{}, err
	}
	for i := range r.gaps {
		r.gaps[i].Path = request.Path
	}
	return Outcome{Findings: r.findings(), Asked: r.judged, Cached: r.judged && !r.sent.Load(), Gaps: r.gaps}, nil
}

// run is one review under way.
type run struct {
	model   *llm.Model
	cache   llm.Cache
	request Request
	brief   string // the rules and the goal, as every prompt opens
	judged  bool   // there was something to ask about
	sent    atomic.Bool
	gaps    []audit.Gap

	mu          sync.Mutex
	proofs      []proof
	done, total int
	// caughtOut says that running showed a claim of the model to be untrue.
	caughtOut bool
}

func (r *run) review(ctx context.Context) error {
	size, err := r.unitTokens()
	if err != nil {
		return err
	}
	code, err := split(r.request.Pieces, size, false)
	if err != nil {
		return err
	}
	if r.gaps = code.placeRemovals(r.request.Removed, size/4); len(code.units) == 0 {
		return nil
	}
	earlier, err := r.lastRound(ctx)
	if err != nil {
		return err
	}
	jobs, err := r.jobs(ctx, code, &codeLens)
	if err != nil {
		return err
	}
	goal, err := r.goalJob(ctx, code, earlier)
	if err != nil {
		return err
	}
	r.judged = len(jobs) > 0 || goal != nil
	for _, job := range jobs {
		job.earlier = earlier.Claims[job.unit.label]
	}
	if err := r.work(ctx, jobs, goal); err != nil {
		return err
	}
	if err := r.settleGoal(ctx, goal); err != nil {
		return err
	}
	if err := r.saveRound(ctx, code, jobs, goal); err != nil {
		return err
	}
	return r.compareComments(ctx, size)
}

// compareComments holds code that passed to what its comments say, when there is
// no goal and they are the only statement of intent. It can only add advice.
func (r *run) compareComments(ctx context.Context, size int) error {
	if r.hasGoal() || r.blocked() {
		return nil
	}
	code, err := split(r.request.Pieces, size, true)
	if err != nil {
		return nil //nolint:nilerr // a comment too long to show costs advice, never the verdict
	}
	jobs, err := r.jobs(ctx, code, &commentLens)
	if err != nil {
		return err
	}
	r.judged = r.judged || len(jobs) > 0
	return r.work(ctx, jobs, nil)
}

// ask keeps each answer of a review that runs code. Such a review stops when its
// caller has gone, and the next call must not have to start from nothing.
func (r *run) ask(ctx context.Context, question llm.Question, into any) error {
	cache := r.cache
	if r.request.Try == nil {
		cache = nil
	}
	key := r.key("answer", question.User, string(question.Schema))
	answer, known, err := llm.Recall[json.RawMessage](ctx, cache, key)
	if err == nil && !known {
		r.sent.Store(true)
		if err = r.model.Ask(ctx, question, &answer); err == nil {
			err = llm.Memorize(ctx, cache, key, answer)
		}
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, into)
}

// sideBySide runs the steps as far in parallel as the server works, and stops at the first error.
func (r *run) sideBySide(ctx context.Context, steps []func(context.Context) error) error {
	group, ctx := parallel.WithContext(ctx)
	group.SetLimit(r.model.Parallel)
	for _, step := range steps {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			return step(ctx)
		})
	}
	return group.Wait()
}

// advance counts work that is newly planned or newly done.
func (r *run) advance(done, planned int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.done, r.total = r.done+done, r.total+planned
	if r.request.Progress != nil && done+planned > 0 {
		r.request.Progress(r.done, r.total)
	}
}

// keep adds a proof, unless its line already has one that says as much.
func (r *run) keep(found proof) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.ContainsFunc(r.proofs, found.repeats) {
		r.proofs = append(r.proofs, found)
	}
}

func (r *run) blocked() bool { return audit.CountBlocking(r.findings()) > 0 }

func (r *run) findings() []audit.Finding {
	r.mu.Lock()
	defer r.mu.Unlock()
	var findings []audit.Finding
	for _, found := range r.proofs {
		// The caller's rules are a matter of words, which running cannot test.
		isUnproved := found.Real == "" && !cites(r.request.Rules, found.Requirement)
		found.Advice = found.Advice || isUnproved && (r.caughtOut || r.request.CaughtOut)
		findings = append(findings, found.finding(r.request.Path))
	}
	audit.SortFindings(findings)
	return findings
}
