package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var fakedWork = &Rule{
	Name:      "faked-work",
	Category:  audit.Stubs,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       684,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds a function that only waits and then gives a made-up result. It blocks if the result is a " +
			"success " +
			"and a remark admits the pretence. What is named as a fake, a demo or an example is left alone.",
		Why:     "Its callers are told that the work was done.",
		Example: "def refund(order):\n    # simulate the bank\n    time.sleep(1)\n    return True",
		Instead: "def refund(order):\n    return bank.refund(order.id)",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		const longest = 2000
		text := function.Body.Text()
		if len(text) > longest || !mayWait(p, text) ||
			function.Name == "" && !shape.IsString(shape.CallTaking(function.Node).Arg(0)) {
			return
		}
		result := resultAfterIdling(function)
		if !result.Exists() || isOpenlyFake(p, function) {
			return
		}
		admitted, success := admitsPretence(p, function), claimsSuccess(function, result)
		record := result.Is(kind.Dictionary, kind.Object)
		if admitted && (success || record) || success && record && len(function.Parameters) > 0 {
			p.Report(function.Node, Note{
				Message: "this function only waits, and then gives a made-up result",
				Fix:     "do the work, or fail with an error that says it is not done",
				Advice:  !admitted || !success,
			})
		}
	},
}

// resultAfterIdling returns the last result of a function that waits and has no other effect than to log.
func resultAfterIdling(function *syntax.Function) (result Node) {
	waits := false
	for n := range function.Body.Descendants() {
		call := shape.CallAt(n)
		switch {
		case hasEffect(n):
			return Node{}
		case n.Is(kind.ReturnStatement) && shape.FrameOf(n) == function.Node:
			result = n.Child(0)
			if result.Is(kind.ExpressionList) {
				result = result.LastChild()
			}
		case !call.Exists():
		case isDelay(call):
			waits = true
		case handsOver(call):
			if call.Arg(0).Exists() {
				result = call.Arg(0)
			}
		case !isIdleCall(call):
			return Node{}
		}
	}
	if !waits {
		return Node{}
	}
	return flow.Origin(result)
}

func hasEffect(n Node) bool {
	return shape.IsLoop(n) || flow.IsYield(n) ||
		n.Is(kind.GlobalStatement, kind.NonlocalStatement, kind.DeleteStatement, kind.SendStatement, kind.IncStatement,
			kind.DecStatement, kind.UpdateExpression, kind.AssignmentStatement, kind.AssignmentExpression,
			kind.AugmentedAssignment, kind.AugmentedAssignmentExpression, kind.WithStatement) ||
		n.Is(kind.Assignment) && !n.Child(0).Is(kind.Identifier) ||
		n.Is(kind.Await, kind.AwaitExpression) && !shape.IsCall(n.Child(0).Unwrap())
}

func isDelay(call shape.Call) bool {
	if call.Method == "setTimeout" { // its callback must be in sight
		return !call.Arg(1).Exists() || call.Arg(0).IsFunction() || flow.IsParameter(call.Arg(0))
	}
	return call.Arg(0).Exists() &&
		(words.OneOf(call.Method, "sleep", "Sleep") || words.OneOf(call.Callee.Text(), "time.After", "delay", "wait"))
}

// handsOver reports whether a call settles a promise or answers a request with its argument.
func handsOver(call shape.Call) bool {
	return words.OneOf(call.Callee.Text(), "resolve", "Promise.resolve") ||
		words.OneOf(call.Method, "jsonify", "JSONResponse", "JsonResponse") ||
		words.OneOf(call.Method, "json", "send") &&
			words.HasAnyPrefix(call.Callee.Text(), "res.", "reply.", "Response.", "NextResponse.")
}

// isIdleCall is true of a call that logs, makes up a value, or builds a result or an error.
func isIdleCall(call shape.Call) bool {
	return flow.IsLogging(call) ||
		words.HasAnyPrefix(call.Name, "random.", "uuid.", "time.", "datetime.", "Math.", "Date", "math/rand",
			"fmt.Print", "fmt.Sprint", "fmt.Errorf", "errors.New", "crypto.randomUUID") ||
		words.OneOf(call.Callee.Text(), "Promise", "str", "int", "len", "dict", "String", "res.status", "ctx.Done",
			"ctx.Err") ||
		!call.Receiver.Exists() && strings.HasSuffix(call.Method, "Error") ||
		shape.Consumer(call.Node).Is(kind.ReturnStatement) && words.Has(call.Method, "result", "response") &&
			call.Node.File().Language == audit.Python && words.IsUpper(call.Method[0])
}

func claimsSuccess(function *syntax.Function, result Node) bool {
	if result.Is(kind.Nil) {
		return strings.HasSuffix(strings.TrimSuffix(function.Result.Text(), ")"), "error")
	}
	return result.Is(kind.True) || saysDone(result) || shape.Glance(result, func(n Node) bool {
		name, value := shape.NamedValue(n)
		return value.Is(kind.True) && namesSuccess(name.Text()) ||
			words.Has(name.Text(), "status", "result", "state", "message") &&
				(saysDone(value) || shape.IsNumber(value, 200))
	}).Exists()
}

func saysDone(n Node) bool { return shape.IsString(n) && namesSuccess(n.Text()) }

func namesSuccess(text string) bool {
	return words.Has(text, "ok", "success", "successful", "successfully", "succeeded", "sent", "done", "completed",
		"paid", "approved", "saved", "delivered", "uploaded", "verified", "valid", "processed", "created",
		"deployed") &&
		!words.Has(text, "not")
}

// admitsPretence reads the comments in and just above a function, its docstring and what it logs.
func admitsPretence(p *Pass, function *syntax.Function) bool {
	admits := func(text string) bool {
		return words.ContainsAny(strings.ToLower(text), "simulat", "pretend", "in a real", "in real life",
			"in production") ||
			words.Has(text, "fake", "mock", "mocked", "mimic", "emulate", "placeholder", "stub")
	}
	from := p.File.LineStart(max(function.FirstLine()-1, 1))
	remarks := shape.CommentsIn(p.File, from, function.Node.End())
	if slices.ContainsFunc(remarks, func(c syntax.Comment) bool { return admits(c.Text) }) {
		return true
	}
	return shape.Holds(function.Body, func(n Node) bool {
		return shape.IsString(n) && shape.IsDiscarded(shape.StatementOf(n).Child(0)) && admits(n.Text())
	})
}

// isOpenlyFake reports whether a name tells the callers what they get.
func isOpenlyFake(p *Pass, function *syntax.Function) bool {
	names := []string{
		p.Path, function.Name, function.Class, function.ClassNode.Field(field.Superclasses).Text(),
		shape.CallTaking(function.Node).Arg(0).Text(),
	}
	for outer := function.Parent; outer != nil; outer = outer.Parent {
		names = append(names, outer.Name)
	}
	return words.Has(function.Name, "wait", "sleep", "delay", "pause", "slow", "throttle", "backoff") ||
		words.Has(strings.Join(names, " "), "fake", "fakes", "mock", "mocks", "stub", "stubs", "dummy", "demo", "demos",
			"example", "examples", "sample", "samples", "simulate", "simulated", "simulator", "simulation", "sim",
			"noop", "dry", "stories", "tutorial", "docs", "bench", "benchmark", "benchmarks", "playground", "honeypot",
			"decoy")
}

// mayWait spares most functions a closer look.
func mayWait(p *Pass, body string) bool {
	return words.ContainsAny(body, "leep(", "wait(") ||
		p.family != python && words.ContainsAny(body, "Timeout(", "delay(", "After(")
}
