package examples

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/auditor/examples/value"
)

// secondThoughts clears the failures that are not the change's fault. It runs nothing unless one may be such.
func (t *target) secondThoughts(ctx context.Context, all []example, verdicts []verdict) {
	anyFailed := func(test func(example) bool) bool {
		for i, e := range all {
			if (verdicts[i].outcome == failed || verdicts[i].outcome == doubted) && test(e) {
				return true
			}
		}
		return false
	}
	if anyFailed(func(e example) bool { return e.origin == inCode }) {
		t.clearOldDoctests(ctx, all, verdicts)
	}
	if anyFailed(describes) {
		t.doubtDescriptions(ctx, all, verdicts)
	}
	if t.mayVary() && anyFailed(func(example) bool { return true }) &&
		!slices.ContainsFunc(verdicts, func(v verdict) bool { return v.result.Ended == call.Hung }) {
		again, err := t.run(ctx, t.program, all)
		for i := 0; err == nil && i < len(all); i++ {
			now, then := again[i].result, verdicts[i].result
			if verdicts[i].outcome == failed && (now.Ended != then.Ended || now.Printed != then.Printed ||
				!reflect.DeepEqual(now.Value, then.Value) &&
					(again[i].outcome != failed || now.Value.Kind != value.Map)) {
				verdicts[i].outcome, verdicts[i].why = skipped, "gave another value on a second run"
			}
		}
	}
}

func (t *target) mayVary() bool {
	return slices.ContainsFunc(
		[]string{"rand", "Rand", "uuid", "UUID", "time", "Date", "secrets", "tempfile", "getpid"},
		func(word string) bool { return strings.Contains(t.program.Syntax.Source, word) },
	)
}

// describes is true of an example in the goal that may tell what the code did before.
func describes(e example) bool {
	return e.origin == inGoal && (e.Form == reader.Sentence || e.Form == reader.Transcript)
}

func (t *target) oldProgram() *call.Program {
	before := t.old()
	if before == nil || before != t.file && before.Text() == t.file.Text() && len(t.change.Files) == 1 {
		return nil
	}
	return call.ProgramOf(t.change.Before, before)
}

// doubtDescriptions makes advice of "f(2) returns 5" where it did return 5, since the goal may ask to change that.
func (t *target) doubtDescriptions(ctx context.Context, all []example, verdicts []verdict) {
	before := t.oldProgram()
	if before == nil {
		return
	}
	then, err := t.run(ctx, before, all[:len(t.examples)])
	for i := 0; err == nil && i < len(then); i++ {
		if verdicts[i].outcome == failed && describes(all[i]) && then[i].outcome == passed {
			verdicts[i].outcome = doubted
		}
	}
}

// clearOldDoctests runs the earlier version's own doctests. One that did not pass then is no fault of the change.
func (t *target) clearOldDoctests(ctx context.Context, all []example, verdicts []verdict) {
	before := t.oldProgram()
	if before == nil {
		return
	}
	earlier := doctestsOf(before)
	if len(earlier) == 0 {
		return
	}
	then, err := t.run(ctx, before, earlier)
	failedBefore := map[string]bool{}
	key := func(e example) string { return e.Text + "\n" + e.Written }
	for i, e := range earlier {
		if err != nil || then[i].outcome != passed {
			failedBefore[key(e)] = true
		}
	}
	for i, e := range all {
		if e.origin == inCode && verdicts[i].outcome != passed && failedBefore[key(e)] {
			verdicts[i].outcome = old
		}
	}
}

// isAtFault reports whether code that does not load has only itself to blame, and the change with it.
func (t *target) isAtFault(ctx context.Context, load *call.LoadError) bool {
	if load.Ended == call.Denied || load.Ended == call.Unfit || load.Ended == call.Misfit || t.awaitsTheRest(load) {
		return false
	}
	before := t.old()
	if before == nil {
		return true
	}
	program := call.ProgramOf(t.change.Before, before)
	if program == nil {
		return true
	}
	_, err := call.Run(ctx, program, nil)
	var then *call.LoadError
	return !errors.As(err, &then) || then.Describe() != load.Describe()
}

// awaitsTheRest is true of a file that was sent ahead of the rest of its change, and may load once that is there.
func (t *target) awaitsTheRest(load *call.LoadError) bool {
	missing := []string{"cannot import name", "Cannot find module '.", "No matching export", "undefined: "}
	_, module, _ := strings.Cut(load.Message, "No module named ")
	elsewhere := load.Ended == call.Raised && load.Line == 0 || strings.Contains(module, ".") ||
		slices.ContainsFunc(missing, func(words string) bool { return strings.Contains(load.Message, words) })
	return elsewhere && t.change.Partial && t.change.Root != nil
}
