package suite

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

// quickFactor is how many times its earlier duration a test must stay silent to count as hanging.
const quickFactor = 10

// verdict is what a failure turned out to mean.
type verdict struct {
	test
	result
	// blocks is set if it is the change's fault, and isNew if the test never passed.
	blocks, isNew bool
	// reason says why it does not block, unless it passed.
	reason string
	// settled is set if another way of running it would not change that.
	settled bool
}

const failedBefore = "failed before the change too"

func anyBlocks(verdicts []verdict) bool {
	return slices.ContainsFunc(verdicts, func(v verdict) bool { return v.blocks })
}

// confirm runs failed tests again, on the new code and on the old. It tries them
// alone first, which is quick. What that leaves open is tried with the rest of
// its unit, in their own order, since a test may lean on the ones before it.
func (s *session) confirm(ctx context.Context, first *results, failures []test, patience time.Duration) []verdict {
	var verdicts []verdict
	failures = slices.DeleteFunc(slices.Clone(failures), func(t test) bool {
		r := first.tests[t]
		excused := s.isExcused(t, r)
		if excused {
			verdicts = append(verdicts, verdict{test: t, result: r, reason: s.excuse(t, r, true)})
		}
		return excused
	})
	alone := slices.DeleteFunc(slices.Clone(failures), func(t test) bool {
		return t.name == "" || !s.groups[t.unit].picksTests || !s.wasWritten(t)
	})
	if len(alone) > 0 {
		verdicts = append(
			verdicts,
			slices.DeleteFunc(s.compare(ctx, first, alone, true, patience), func(v verdict) bool {
				return !v.settled || v.isNew
			})...)
	}
	open := slices.DeleteFunc(slices.Clone(failures), func(t test) bool {
		return slices.ContainsFunc(verdicts, func(v verdict) bool { return v.test == t })
	})
	if len(open) == 0 || anyBlocks(verdicts) {
		return verdicts
	}
	return append(verdicts, s.compare(ctx, first, open, false, patience)...)
}

// isExcused holds for a failure that would not block whatever another run showed.
func (s *session) isExcused(t test, r result) bool { return s.excuse(t, r, true) != "" }

func (s *session) compare(
	ctx context.Context,
	first *results,
	tests []test,
	alone bool,
	patience time.Duration,
) []verdict {
	var units, oldUnits []string
	var only, oldOnly []test
	for _, t := range tests {
		old := s.formerly(t)
		if units = append(units, t.unit); len(filesOf(s.change.Before, old.unit)) > 0 {
			oldUnits, s.groups[old.unit] = append(oldUnits, old.unit), s.groups[t.unit]
		}
		if alone {
			only, oldOnly = append(only, t), append(oldOnly, old)
		}
	}
	second, before := newResults(), newResults()
	// The new code takes its box first, and so gets the one whose path the compilers have cached.
	c, err := scratch.Empty(s.change.Project)
	var both parallel.Group
	both.Go(func() error {
		s.runIn(ctx, s.change.Before, s.byGroup(oldUnits), job{only: oldOnly, patience: patience, results: before})
		return nil
	})
	s.runInCopy(ctx, c, err, s.tree, s.byGroup(units), job{only: only, patience: patience, results: second})
	_ = both.Wait() // it has no error to give
	verdicts := make([]verdict, len(tests))
	for i, t := range tests {
		verdicts[i] = s.judge(t, first.tests[t], second, before, patience)
	}
	return verdicts
}

// judge is the rule: a test blocks if it fails again, and either passed before or is new.
func (s *session) judge(t test, first result, second, before *results, patience time.Duration) verdict {
	v := verdict{test: t, result: second.tests[t]}
	old := s.formerly(t)
	earlier := before.tests[old]
	mayBeSlower := patience < s.longPatience() && s.wasEdited(t.unit)
	if t.name == "" {
		patience *= 2 * loadingFactor // a file's time includes the start of its runner, which does not vary so much
	}
	passedBefore := !earlier.state.isBad() && before.passedWithin(old)
	switch {
	case v.state == unknown && !second.finished[t.unit]:
		v.result, v.reason = first, "failed once, and could not be run again in time"
	case first.state == hung && v.state == passed: // the machine was busy
		v.settled = true
	case !v.state.isBad():
		v.result, v.reason = first, "failed once and not again, so it is flaky or depends on other tests"
	case s.excuse(t, v.result, passedBefore) != "":
		v.reason, v.settled = s.excuse(t, v.result, passedBefore), true
	case v.state == hung && (!passedBefore || mayBeSlower || earlier.elapsed*quickFactor > patience):
		v.reason, v.settled = "did not finish in time", true
	case passedBefore:
		v.blocks, v.settled = true, true
	case earlier.state.isBad():
		v.reason = failedBefore
	case v.state == cut:
		v.reason = "could not be run: " + headline(v.message)
	default:
		v.reason = s.whyNotNew(v, old, second, before)
		v.blocks, v.isNew, v.settled = v.reason == "", true, true
	}
	return v
}

// whyNotNew returns "" if a test that had no result before is one that the change brought.
func (s *session) whyNotNew(v verdict, old test, second, before *results) string {
	existed := len(filesOf(s.change.Before, old.unit)) > 0
	for _, failure := range before.failures {
		_, remains := second.tests[test{v.unit, failure.name}]
		alike := failure.unit == old.unit && headline(before.tests[failure].message) == headline(v.message)
		// It stood behind a failure, it was only renamed, or it meets what its neighbours met.
		if failure.contains(old) && s.wasWritten(v.test) || alike && (!remains || !v.assertion) {
			return failedBefore
		}
	}
	if existed && !before.finished[old.unit] && (v.name == "" || s.wasWritten(v.test)) {
		return "fails, and could not be run on the earlier code"
	}
	return ""
}

// formerly returns the test as it was known before its file was renamed.
func (s *session) formerly(t test) test {
	for _, delta := range s.change.Files {
		if delta.Path == t.unit && delta.Old() != nil {
			t.unit = delta.Old().Path
			break
		}
	}
	return t
}

// wasEdited reports whether the change touches one of the unit's own test files.
func (s *session) wasEdited(unit string) bool {
	files := filesOf(s.tree, unit)
	return slices.ContainsFunc(s.change.Files, func(delta *project.Delta) bool {
		return slices.Contains(files, delta.Path)
	})
}

// wasWritten reports whether the test's name stood in its unit before the change.
func (s *session) wasWritten(t test) bool {
	return slices.ContainsFunc(filesOf(s.change.Before, s.formerly(t).unit), func(file string) bool {
		return strings.Contains(textOf(s.change.Before, file), s.title(t))
	})
}

// title returns the part of a test's name that stands in its source.
func (s *session) title(t test) string {
	switch s.groups[t.unit].runner {
	case "go test":
		top, _, _ := strings.Cut(t.name, "/")
		return top
	case "pytest", "unittest":
		name, _, _ := strings.Cut(t.name, "[")
		return name[strings.LastIndexByte(name, '.')+1:]
	}
	titles := strings.Split(t.name, " > ")
	return titles[len(titles)-1]
}
