package rules

import (
	"cmp"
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

var unboundedRetry = &Rule{
	Name:      "unbounded-retry",
	Category:  audit.Defensive,
	Severity:  audit.Low,
	CWE:       835,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds retrying or polling that has no count and no deadline.",
		Why:     "A fault that lasts hangs the caller and hammers the other side.",
		Example: "while True:\n    try:\n        send()\n        break\n    except OSError:\n        time.sleep(1)",
		Instead: "for attempt in range(5):\n    try:\n        send()\n        break\n" +
			"    except OSError:\n        time.sleep(1)",
	},
	On: []kind.Kind{kind.WhileStatement, kind.ForStatement, kind.ExceptClause, kind.Decorator},
	Run: func(p *Pass, n Node) {
		note := Note{
			Message: "this tries again with no limit or deadline",
			Fix:     "give up after a number of attempts or at a deadline",
		}
		switch n.Kind() {
		case kind.ExceptClause:
			if again := recursiveRetry(p, n); again.Exists() {
				p.Report(again, note)
			}
		case kind.Decorator:
			call := shape.CallAt(n.Child(0))
			if cmp.Or(call.Callee, n.Child(0)).Refers("tenacity.retry") &&
				!call.Keyword("stop").Exists() &&
				!call.Spreads() {
				p.Report(n, note)
			}
		default:
			if p.family == golang && !retriesOnError(n) ||
				p.family == python && n.Is(kind.ForStatement) && !flow.IsEndless(n) {
				return
			}
			if waitsForSuccess(p, n) && (p.family == golang || retries(p, n) || polls(n)) && !hasLimit(n) {
				p.Report(n, note)
			}
		}
	},
}

// waitsForSuccess reports whether a loop's header sets no bound of its own.
func waitsForSuccess(p *Pass, loop Node) bool {
	if flow.IsEndless(loop) {
		return true
	}
	condition := loop.Field(field.Condition).Unwrap()
	left, operator, right := shape.Operation(condition)
	if shape.IsOrdering(operator) { // a count that nothing advances
		return shape.IsScalar(right) && p.StaysFixed(left, loop)
	}
	return (condition.Is(kind.NotOperator) || condition.HasToken("!") || shape.IsEquality(operator) ||
		words.OneOf(operator, "is", "in", "not in")) && !isStopSignal(condition)
}

func isStopSignal(condition Node) bool {
	return words.Has(condition.Quote(), "set", "stop", "stopped", "stopping", "closed", "shutdown", "cancelled",
		"empty", "quit", "exit")
}

// retries reports whether a loop ends on success, and goes round again on an error.
func retries(p *Pass, loop Node) bool {
	body := loop.Field(field.Body)
	try := body.ChildOfKind(kind.TryStatement)
	if !shape.AnyChild(try, func(clause Node) bool {
		return clause.Is(kind.ExceptClause, kind.CatchClause) && triesAgain(p, clause, loop)
	}) {
		return false
	}
	succeeds := func(n Node) bool {
		name, _ := shape.NamedValue(n.Child(0))
		return flow.Leaves(n, loop) && !n.Is(kind.RaiseStatement, kind.ThrowStatement) ||
			name.Symbol() != nil &&
				shape.Glance(loop.Field(field.Condition), func(part Node) bool {
					return part.Symbol() == name.Symbol()
				}).Exists()
	}
	// A server's loop ends on a condition; a retry ends as soon as the attempt works.
	attempt := try.Field(field.Body)
	return succeeds(attempt.LastChild()) || succeeds(body.LastChild()) ||
		succeeds(try.ChildOfKind(kind.ElseClause).Child(0).LastChild()) ||
		shape.Holds(attempt, succeeds) && shape.Holds(try, isSleep)
}

// retriesOnError reports whether a Go loop with no header sleeps and goes round again until a call gives no error.
func retriesOnError(loop Node) bool {
	body := loop.Child(0)
	if !shape.IsBlock(body) || !shape.Holds(body, isSleep) || shape.Holds(body, shape.OfKind(kind.SelectStatement)) {
		return false
	}
	return shape.AnyChild(body, func(choice Node) bool {
		name, succeeded := flow.ComparedWithNothing(choice.Field(field.Condition))
		arm := choice.Field(field.Consequence)
		if name.Text() != "err" || succeeded {
			return name.Text() == "err" && flow.Leaves(arm.LastChild(), loop)
		}
		return arm.LastChild().Is(kind.ContinueStatement) && flow.Leaves(body.LastChild(), loop) &&
			!shape.Holds(arm, flow.IsExit)
	}) && !words.Has(body.Text(), "ctx", "context", "exiting", "stopped", "closed")
}

// triesAgain reports whether a handler gives up only for the kind of error, if ever.
func triesAgain(p *Pass, clause, loop Node) bool {
	return !isPassingCondition(clause) && !p.LeavesLoopAfter(clause, loop) &&
		!shape.Holds(clause, func(n Node) bool {
			return decidesLeaving(n, loop) &&
				!shape.Holds(n, func(part Node) bool { return flow.BoundIn(part, clause.Child(0)) })
		})
}

// decidesLeaving reports whether the node is the condition of an if that has a say in whether the loop goes on.
func decidesLeaving(n, loop Node) bool {
	return n.Role() == field.Condition && n.Parent() != loop && shape.Holds(n.Parent(), flow.IsJump)
}

// isPassingCondition reports whether a handler is for an error that means "not yet" or "try another".
func isPassingCondition(clause Node) bool {
	return clause.Is(kind.ExceptClause) && len(flow.HandledTypes(clause)) > 0 &&
		!slices.ContainsFunc(flow.HandledTypes(clause), func(t Node) bool {
			return !words.OneOf(shape.LastName(t), "InterruptedError", "BlockingIOError", "FileExistsError", "KeyError",
				"IndexError", "StopIteration", "Empty", "KeyboardInterrupt")
		})
}

func isSleep(n Node) bool {
	call, ok := n.AsCall()
	return ok && (words.OneOf(shape.LastName(call.Callee), "sleep", "Sleep") ||
		call.Callee.Text() == "Promise" && strings.Contains(call.Quote(), "setTimeout("))
}

// polls reports whether a loop asks, sleeps and asks again until it likes the answer.
func polls(loop Node) bool {
	body := loop.Field(field.Body)
	// A loop that gathers something each round is paging, with a pause to be polite.
	gathers := func(n Node) bool {
		return flow.IsYield(n) || words.OneOf(shape.CallAt(n).Method, "append", "extend", "push")
	}
	if !shape.Holds(body, isSleep) || shape.Holds(body, gathers) {
		return false
	}
	if !flow.IsEndless(loop) { // it does no work of its own
		return !body.Child(2).Exists() && shape.Holds(loop, func(n Node) bool {
			return shape.IsCall(n) && !isSleep(n) && !flow.IsLogging(shape.CallAt(n))
		})
	}
	answered := func(n Node) bool { return flow.Leaves(n, loop) && !n.Is(kind.RaiseStatement, kind.ThrowStatement) }
	return !body.ChildOfKind(kind.TryStatement).Exists() && shape.AnyChild(body, func(statement Node) bool {
		return answered(statement) ||
			answered(statement.Field(field.Consequence).LastChild()) && !isStopSignal(statement.Field(field.Condition))
	})
}

// hasLimit looks for a count or a clock that decides something, or a person who can give up.
func hasLimit(loop Node) bool {
	limited := shape.Nearest(loop, func(up Node) bool {
		return up.Is(kind.WithStatement) && words.Has(up.Child(0).Quote(), "timeout", "after")
	})
	return limited.Exists() || shape.Holds(loop, func(n Node) bool {
		if decidesLeaving(n, loop) {
			return shape.Holds(n, func(part Node) bool {
				return isCountOrClock(part) || part.IsUse() && shape.Glance(flow.Origin(part), isClock).Exists()
			})
		}
		return words.OneOf(shape.CallAt(n).Method, "input", "prompt", "getpass", "next", "pop", "popleft")
	})
}

func isCountOrClock(n Node) bool {
	return n.Is(kind.Identifier, kind.PropertyIdentifier) && (isClock(n) ||
		words.Has(n.Text(), "attempt", "attempts", "retry", "retries", "tries", "deadline", "timeout",
			"elapsed", "remaining", "max", "limit") ||
		slices.ContainsFunc(flow.BindingsOf(n), func(b syntax.Binding) bool {
			return b.Kind == syntax.BindAugmented || b.Kind == syntax.BindLoop
		}))
}

func isClock(n Node) bool { return words.OneOf(n.Text(), "time", "monotonic", "perf_counter", "now") }

// recursiveRetry returns a handler's unconditional call of its own function, with the same arguments.
func recursiveRetry(p *Pass, clause Node) Node {
	function := shape.FunctionOf(clause)
	if function == nil || !strings.Contains(clause.Text(), function.Name) || isPassingCondition(clause) {
		return Node{}
	}
	for statement := range clause.LastChild().Children() {
		if statement.Is(kind.IfStatement) {
			break
		}
		call := shape.CallAt(shape.Find(statement, shape.IsCall))
		if call.Method == function.Name && slices.Contains(call.Callee.Definitions(), function.Node) &&
			!shape.AnyChild(call.Field(field.Arguments), func(n Node) bool { return !flow.IsParameter(n) }) {
			return call.Node
		}
	}
	return Node{}
}
