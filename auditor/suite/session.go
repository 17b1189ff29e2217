package suite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/auditor/suite/affected"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
)

const (
	// firstWave is how many of the likeliest files run before the others are even loaded.
	firstWave = 2
	// lingering lets the failures that come together be reported together.
	lingering = 20 * time.Millisecond
)

var errFoundFailure = errors.New("a test has failed")

// session is one judgement of a change's tests.
type session struct {
	plan
	change *project.Change
	// tree holds the tests that are judged, with the new code.
	tree   *project.Tree
	budget time.Duration
	report audit.Report

	mu sync.Mutex
	// broken says why a group cannot be run at all.
	broken map[*group]error
}

func newSession(change *project.Change, tree *project.Tree, files []string) *session {
	return &session{
		plan: newPlan(tree, files), change: change, tree: tree, budget: change.Settings.Budget(),
		broken: map[*group]error{},
	}
}

// A test that is silent for the short patience is suspected of hanging.
// If it was slow before, or its file has changed, it gets the long one.
func (s *session) shortPatience() time.Duration {
	return min(max(s.budget/12, time.Second), 5*time.Second)
}
func (s *session) longPatience() time.Duration { return max(s.budget/2, s.shortPatience()) }

// runTests first looks for one failure as fast as it can. Only if that one is
// not the change's fault does it go through the rest in their own order.
// lasting is false if another try could tell more.
func runTests(
	ctx context.Context,
	change *project.Change,
	selection affected.Selection,
) (_ audit.Report, lasting bool) {
	s := newSession(change, change.After, selection.Tests)
	if len(s.units) == 0 {
		return s.report, true
	}
	// A failure that is found late still gets the time to be confirmed.
	confirming, cancel := context.WithTimeout(ctx, s.budget*3/2)
	defer cancel()
	running, cancel := context.WithTimeout(ctx, s.budget)
	defer cancel()

	done := 0
	progress(change, 0, len(s.units))
	defer progress(change, len(s.units), len(s.units))
	first := newResults()
	first.onFinish = func() {
		done = min(done+1, len(s.units)-1)
		progress(change, done, len(s.units))
	}
	eager, stop := context.WithCancelCause(running)
	defer stop(nil)
	first.onFailure = func(t test, r result) {
		if !s.isExcused(t, r) {
			time.AfterFunc(lingering, func() { stop(errFoundFailure) })
		}
	}
	s.runIn(eager, s.tree, s.waves(), job{hints: selection.Hints, patience: s.shortPatience(), results: first})
	verdicts := s.confirm(confirming, first, first.failures, s.shortPatience())

	rest := newResults()
	rest.onFinish = first.onFinish
	if !anyBlocks(verdicts) && len(first.failures) > 0 {
		s.runRest(running, first, rest)
		unjudged := slices.DeleteFunc(slices.Clone(rest.failures), func(t test) bool {
			return slices.ContainsFunc(verdicts, func(v verdict) bool { return v.test == t && v.state != hung })
		})
		verdicts = slices.DeleteFunc(verdicts, func(v verdict) bool {
			return v.state == hung && rest.tests[v.test].state != unknown
		})
		verdicts = append(verdicts, s.confirm(confirming, rest, unjudged, s.longPatience())...)
	}
	s.conclude(verdicts, first, rest)
	s.report.Gaps = condensed(s.report.Gaps)
	// A Go module that is downloaded later leaves no mark in the digest.
	lacking := len(s.broken) > 0 ||
		slices.ContainsFunc(verdicts, func(v verdict) bool { return v.reason == needsInstalled })
	// On a machine that is less busy, or with warm caches, the same tests may fit.
	late := running.Err() != nil || slices.ContainsFunc(verdicts, func(v verdict) bool { return v.state == hung })
	return s.report, !lacking && (!late || anyBlocks(verdicts)) &&
		(len(first.finished)+len(rest.finished) > 0 || anyBlocks(verdicts))
}

// waves puts the likeliest units ahead, and then the rest of each group together.
func (s *session) waves() [][]string {
	ahead := min(firstWave, len(s.units))
	if s.groups[s.units[0]].runner == "go test" {
		ahead = 1
	} else if len(s.units) <= 2*firstWave {
		ahead = 0
	}
	return append(s.byGroup(s.units[:ahead]), s.byGroup(s.units[ahead:])...)
}

func (s *session) byGroup(units []string) (batches [][]string) {
	for _, unit := range units {
		at := slices.IndexFunc(batches, func(batch []string) bool { return s.groups[batch[0]] == s.groups[unit] })
		if at < 0 {
			batches = append(batches, []string{unit})
		} else if !slices.Contains(batches[at], unit) {
			batches[at] = append(batches[at], unit)
		}
	}
	return batches
}

// runRest runs what the first look did not finish, and goes on past a unit that takes its process down.
func (s *session) runRest(ctx context.Context, first, rest *results) {
	waiting := slices.DeleteFunc(slices.Clone(s.units), func(unit string) bool {
		return first.finished[unit] || first.tests[test{unit: unit}].state == failed
	})
	for before := -1; len(waiting) > 0 && len(waiting) != before; {
		before = len(waiting)
		s.runIn(ctx, s.tree, s.byGroup(waiting), job{patience: s.longPatience(), results: rest})
		waiting = slices.DeleteFunc(waiting, func(unit string) bool {
			return rest.finished[unit] || slices.ContainsFunc(rest.failures, func(t test) bool {
				return t.unit == unit && (t.name == "" || rest.tests[t].state != failed)
			})
		})
	}
}

// runIn runs batches of units, one after another, in a fresh copy of a tree.
func (s *session) runIn(ctx context.Context, tree *project.Tree, batches [][]string, template job) {
	if len(batches) == 0 || ctx.Err() != nil {
		return
	}
	c, err := scratch.Empty(s.change.Project)
	s.runInCopy(ctx, c, err, tree, batches, template)
}

func (s *session) runInCopy(
	ctx context.Context, c *scratch.Copy, unusable error, tree *project.Tree, batches [][]string, template job,
) {
	if unusable == nil {
		defer c.Close()
		unusable = c.Fill(tree, nil)
	}
	for _, units := range batches {
		j := template
		j.Copy, j.tree, j.group, j.units = c, tree, s.groups[units[0]], units
		err := unusable
		switch {
		case err != nil:
		case j.run == nil:
			err = fmt.Errorf("they need %s; a [[check]] in the policy can run them", j.runner)
		default:
			err = j.run(ctx, &j)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			s.mu.Lock()
			s.broken[j.group] = err
			s.mu.Unlock()
		}
	}
}

// conclude writes the report: the findings or, if there are none, all that is left unproved.
func (s *session) conclude(verdicts []verdict, runs ...*results) {
	ran := map[string]bool{}
	for _, run := range runs {
		for t, outcome := range run.tests {
			if t.name != "" && outcome.state == passed {
				ran[t.unit] = true
				s.report.Examine(audit.StageTests)
			}
		}
	}
	told := map[string]bool{} // one test is enough for each error
	for _, v := range verdicts {
		if v.blocks && !told[gist(v.message)] && len(told) < mostFindings {
			told[gist(v.message)] = true
			s.report.Examine(audit.StageTests)
			history := "passed before this change"
			if v.isNew {
				history = "is new"
			}
			s.report.Findings = append(s.report.Findings, s.finding(v, history))
		}
	}
	if anyBlocks(verdicts) {
		return
	}
	s.explain(verdicts)
	s.namePlainClasses()
	for _, unit := range s.units {
		finished := slices.ContainsFunc(runs, func(run *results) bool { return run.finished[unit] })
		explained := slices.ContainsFunc(verdicts, func(v verdict) bool { return v.unit == unit && v.name == "" })
		switch err := s.broken[s.groups[unit]]; {
		case explained, finished && ran[unit]:
		case finished:
			matters := len(s.report.Examined) == 0 ||
				slices.ContainsFunc(s.change.Files, func(delta *project.Delta) bool { return delta.Path == unit })
			if matters && !slices.ContainsFunc(verdicts, func(v verdict) bool { return v.unit == unit }) {
				routine(&s.report, unit, "these tests are skipped, or left out by the project's settings")
			}
		case err != nil:
			s.report.Skip(unit, "these tests were not run: "+withRemedy(err))
		case slices.ContainsFunc(verdicts, func(v verdict) bool {
			return v.unit == unit && (v.state == hung || v.state == cut)
		}):
			s.report.Skip(unit, "the tests after one that never ended were not run")
		default:
			s.report.Skip(unit, fmt.Sprintf("these tests did not fit the time budget of %s (run_budget)", s.budget))
		}
	}
}
