package suite

import (
	"slices"
	"strings"
	"sync"
	"time"
)

// test is one test of a unit. With no name, it is the unit's loading, or all of it that no test accounts for.
type test struct{ unit, name string }

// contains reports whether the other test is this one, or one of its parts.
func (t test) contains(other test) bool {
	rest, ok := strings.CutPrefix(other.name, t.name)
	return t.unit == other.unit && ok &&
		(t.name == "" || rest == "" || strings.ContainsAny(rest[:1], "./[") || strings.HasPrefix(rest, " > "))
}

type state int

const (
	unknown state = iota
	passed
	skipped
	failed
	// hung and cut are tests with no result: one gave no sign of life, and one's process ended or passed a cap.
	hung
	cut
)

func (s state) isBad() bool { return s >= failed }

// result is how a test ended. Its texts are cleaned.
type result struct {
	state   state
	elapsed time.Duration
	// message is the error, and trace holds the places that it came through, innermost first.
	message, trace string
	// assertion is set where the test itself objected, as opposed to meeting an error.
	assertion bool
}

// results are those of one run. They are safe for concurrent use.
type results struct {
	mu    sync.Mutex
	tests map[test]result
	// failures are in the order that they came.
	failures []test
	// finished are the units whose every test has a result.
	finished map[string]bool
	// onFailure and onFinish, if set, are told of each.
	onFailure func(test, result)
	onFinish  func()
}

func newResults() *results { return &results{tests: map[test]result{}, finished: map[string]bool{}} }

// record keeps a test's first result, unless a later one is a failure.
func (r *results) record(t test, outcome result) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier := r.tests[t].state; earlier.isBad() || earlier != unknown && !outcome.state.isBad() {
		return
	}
	r.tests[t] = outcome
	if outcome.state.isBad() {
		r.failures = append(r.failures, t)
		if r.onFailure != nil {
			r.onFailure(t, outcome)
		}
	}
}

func (r *results) finish(unit string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.finished[unit] {
		r.finished[unit] = true
		if r.onFinish != nil {
			r.onFinish()
		}
	}
}

func (r *results) isFinished(unit string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.finished[unit]
}

// failedWithin reports whether the test, or a part of it, has failed.
func (r *results) failedWithin(t test) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.failures, t.contains)
}

// passedWithin reports whether a named test, this one or a part of it, has passed.
func (r *results) passedWithin(t test) bool {
	for other, outcome := range r.tests {
		if outcome.state == passed && other.name != "" && t.contains(other) {
			return true
		}
	}
	return false
}
