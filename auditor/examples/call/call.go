// Package call calls a program's functions in the sandbox, and hands back what came of each call.
//
// It runs Python, JavaScript, TypeScript and Go, and judges nothing. Results
// come through a channel of their own, so nothing that the program prints, and
// no exit status, can stand for one. Every text in them has been masked.
package call

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/auditgate/auditgate/auditor/examples/value"
	"github.com/auditgate/auditgate/internal/audit"
)

// Limit is how long one call may take.
const Limit = 5 * time.Second

// Call is one thing to evaluate among the program's top-level names, exported or not.
type Call struct {
	// Function is a name, or an expression such as Cart().total. Args are written in the program's language for it.
	Function string
	Args     []value.Argument
	// Code, in the program's language, is evaluated if there is no Function.
	Code string
	// Statement says that Code may be a statement, such as an assignment.
	Statement bool
	// Against is code whose value the result is compared with, by the language's own equality.
	Against string
	// Discard leaves the returned value unread, so that an iterator is not used up.
	Discard bool
	// Scope numbers the calls, one after the other, that share variables.
	Scope int
}

// Ending is how a call ended.
type Ending string

// The endings. The last three say nothing of the program.
const (
	Returned  Ending = "returned"
	Raised    Ending = "raised" // an exception, a panic, or a Go error that is not nil
	Hung      Ending = "hung"
	Exhausted Ending = "exhausted" // it ran out of memory, or past another of the sandbox's caps
	Exited    Ending = "exited"    // the process ended before the call did
	Misfit    Ending = "misfit"    // the function does not take such arguments, or there is no such method
	Unfit     Ending = "unfit"     // the call cannot be written or understood in this language
	Denied    Ending = "denied"    // it needs what the sandbox lacks, such as the network or a package
	NotRun    Ending = ""          // an earlier call ended the run, or the time for all of them ran out
)

// Result is what came of a call.
type Result struct {
	Ended Ending      `json:"ended"`
	Value value.Value `json:"value"`
	// Shown is the value as Python's prompt shows it.
	Shown string `json:"shown"`
	// Printed is the start of what the call wrote to standard output.
	Printed string `json:"printed"`
	// Against is the value of Call.Against, and Equal says that the language finds the two equal.
	Against value.Value `json:"against"`
	Equal   bool        `json:"equal"`
	// Errors names the error's type, then the types that it derives from.
	Errors  []string `json:"errors"`
	Message string   `json:"message"`
	// Line is the last line of the program's file that the error passed through, or 0.
	Line int `json:"line"`
	// Last says that the runner stopped after this call.
	Last bool `json:"last"`
}

// LoadError says that the program did not get as far as its first call.
type LoadError struct{ Result }

func (e *LoadError) Error() string { return "the code does not load: " + e.Describe() }

// Describe words a call that did not return, with no subject: "raises KeyError: 'a'".
func (r Result) Describe() string {
	switch {
	case r.Ended == Hung:
		return fmt.Sprintf("does not finish in %d s", Limit/time.Second)
	case len(r.Errors) == 0:
		return r.Message
	case r.Message == "":
		return "raises " + r.Errors[0]
	}
	return "raises " + r.Errors[0] + ": " + r.Message
}

// Run makes the calls in order, in one process, and returns a result for each.
//
// The error is a *LoadError, or else says why nothing can be run here: it then
// wraps sandbox.ErrUnavailable or toolchain.ErrNotFound, unless ctx has ended.
func Run(ctx context.Context, program *Program, calls []Call) ([]Result, error) {
	results, err := run(ctx, program, calls)
	if load, ok := errors.AsType[*LoadError](err); ok && load.Ended == Denied {
		if library := program.withoutScriptAt(load.Line); library != nil {
			return run(ctx, library, calls)
		}
	}
	return results, err
}

func run(ctx context.Context, program *Program, calls []Call) ([]Result, error) {
	switch program.Language {
	case audit.Python:
		return runPython(ctx, program, calls)
	case audit.Go:
		return runGo(ctx, program, calls)
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		return runScript(ctx, program, calls)
	}
	return nil, errors.New("only Python, JavaScript, TypeScript and Go can be run")
}
