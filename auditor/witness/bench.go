package witness

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/syntax"
)

// ErrClosed says that the request has ended, and its project with it.
var ErrClosed = errors.New("the request has ended, so its code can no longer be run")

// Bench is one file of a change, ready to be run.
type Bench struct {
	change  *project.Change
	program *call.Program
	closed  atomic.Bool
}

// NewBench returns nil if the change's one file cannot or may not be run. The caller closes it when the request ends.
func NewBench(change *project.Change) *Bench {
	delta := change.Files[0]
	if change.Run < project.RunExamples || delta.New.Role() == project.Test {
		return nil
	}
	program := call.ProgramOf(change.After, delta.New)
	if program == nil {
		return nil
	}
	// With no sandbox, asking the model for inputs would only cost time.
	trial, err := scratch.Empty(change.Project)
	if err != nil {
		return nil
	}
	trial.Close()
	return &Bench{change: change, program: program}
}

// Close makes every later run fail with ErrClosed.
func (b *Bench) Close() {
	if b != nil {
		b.closed.Store(true)
	}
}

// run returns a result for each call. Where the program does not load, none of them was run.
func (b *Bench) run(ctx context.Context, program *call.Program, calls []call.Call) ([]call.Result, error) {
	var results []call.Result
	if program != nil && len(calls) > 0 && !b.closed.Load() {
		results, _ = call.Run(ctx, program, calls)
	}
	if b.closed.Load() {
		return nil, ErrClosed
	}
	if results == nil {
		results = make([]call.Result, len(calls))
	}
	return results, context.Cause(ctx)
}

// isPlain holds for a call of one of the program's functions with literals. The model's own code is
// never run beside the user's.
func (b *Bench) isPlain(c call.Call) bool {
	isCode := func(v value.Value) bool { return v.Kind == value.Code }
	return c.Code == "" && c.Against == "" && b.program.Function(c.Function) != nil &&
		!slices.ContainsFunc(c.Args, func(argument value.Argument) bool { return argument.Holds(isCode) })
}

// isAsSaid compares a result with the model's words for it.
func (b *Bench) isAsSaid(result call.Result, said string) bool {
	if claimed, isValue := value.Parse(strings.TrimSpace(said)); result.Ended == call.Returned {
		return isValue && b.compare(claimed, result.Value) != value.Different || said == result.Value.Text
	}
	said = strings.ToLower(said)
	signs := []string{"error", "exception", "raise", "throw", "panic", "crash"}
	if result.Ended != call.Raised {
		signs = []string{"infinite", "forever", "hang", "never", "loop", "memory"}
	}
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(said, sign) })
}

// tells holds for a result that says something of the program.
func tells(result call.Result) bool {
	return slices.Contains([]call.Ending{call.Returned, call.Raised, call.Hung, call.Exhausted}, result.Ended)
}

func (b *Bench) compare(want, got value.Value) value.Match {
	return value.Leeway{Dialect: b.program.Dialect()}.Compare(want, got)
}

// show is the value that came, or else what happened.
func (b *Bench) show(result call.Result) string {
	if result.Ended == call.Returned {
		return report.Shorten(b.program.Dialect().Spell(result.Value), 200)
	}
	return report.Shorten(report.OneLine(result.Describe()), 200)
}

// withCallees names a function and those of the file that it calls, which run when it does.
func (b *Bench) withCallees(function *syntax.Function) []string {
	reached := []*syntax.Function{function}
	var names []string
	for i := 0; i < len(reached); i++ {
		names = append(names, reached[i].Name)
		for node := range reached[i].Body.Descendants() {
			made, isCall := node.AsCall()
			if !isCall {
				continue
			}
			if callee := b.program.Function(made.Callee.Text()); callee != nil && !slices.Contains(reached, callee) {
				reached = append(reached, callee)
			}
		}
	}
	return names
}
