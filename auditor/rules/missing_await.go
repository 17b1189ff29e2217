package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var missingAwait = &Rule{
	Name:      "missing-await",
	Category:  audit.Concurrency,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       252,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds a coroutine or promise that is dropped, or used as if it were its result.",
		Why:     "A coroutine that is not awaited never runs, and a promise is always true.",
		Example: "async def pause():\n    asyncio.sleep(1)",
		Instead: "async def pause():\n    await asyncio.sleep(1)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if shape.Consumer(call.Node).Is(kind.Await, kind.AwaitExpression) || !makesAwaitable(p, call) {
			return
		}
		note := Note{Message: shape.Brief(call.Callee) + " is not awaited", Fix: "put await before the call"}
		caller := shape.FunctionOf(call.Node)
		inAsync := caller != nil && caller.Async
		uses := flow.UsesOf(flow.AssignedName(call.Node).Symbol())
		switch {
		case shape.IsDiscarded(call.Node) && p.family == script:
			// It does run, and may be meant to run on its own.
			if inAsync {
				p.Report(call.Node, note.doubted())
			}
		case shape.IsDiscarded(call.Node), isTakenForResult(call.Node),
			len(uses) > 0 && !slices.ContainsFunc(uses, func(use Node) bool { return !isTakenForResult(use) && !isReturnedForResult(p, use) }),
			isReturnedForResult(p, call.Node):
			p.Report(call.Node, note)
		}
	},
}

func makesAwaitable(p *Pass, call *shape.Call) bool {
	switch call.Name {
	case "asyncio.sleep",
		"asyncio.wait",
		"asyncio.wait_for",
		"asyncio.to_thread",
		"asyncio.Queue().put",
		"asyncio.Queue().get",
		"asyncio.Queue().join",
		"asyncio.Event().wait",
		"asyncio.Lock().acquire",
		"asyncio.StreamWriter().drain",
		"asyncio.StreamWriter().wait_closed",
		"asyncio.StreamReader().read",
		"asyncio.StreamReader().readline",
		"httpx.AsyncClient().get",
		"httpx.AsyncClient().post",
		"httpx.AsyncClient().put",
		"httpx.AsyncClient().delete",
		"aiohttp.ClientSession().close",
		"aiohttp.ClientSession().get().json",
		"aiohttp.ClientSession().get().Text":
		return true
	}
	if bindings := flow.BindingsOf(
		call.Receiver,
	); len(bindings) == 1 &&
		strings.HasPrefix(bindings[0].Type.Text(), "asyncio.Queue") {
		return words.OneOf(call.Method, "put", "get", "join")
	}
	if !p.hasAsync {
		return false
	}
	// A decorator may turn it into anything.
	function := flow.CalledFunction(call)
	return function != nil && function.Async && !function.Whole.Is(kind.DecoratedDefinition) && !p.IsGenerator(function)
}

// isTakenForResult reports whether the code does with an awaitable what only its result allows.
func isTakenForResult(n Node) bool {
	n = shape.Wrapped(n)
	if _, member := n.Parent().Member(); member.Exists() {
		return !words.OneOf(member.Text(), "then", "catch", "finally", "close", "send", "throw", "constructor") &&
			!words.HasAnyPrefix(member.Text(), "_", "cr_")
	}
	_, operator, other := shape.Operation(n.Parent())
	return flow.IsCondition(n) || needsValue(n) && !n.Parent().HasToken("await") || shape.IsOrdering(operator) ||
		shape.IsEquality(operator) &&
			shape.IsScalar(
				other,
			) || shape.CallTaking(n).Name == "print" || n.Parent().Is(kind.Interpolation, kind.TemplateSubstitution)
}

// isReturnedForResult is for Python, where an async function does not await what it returns.
func isReturnedForResult(p *Pass, n Node) bool {
	function := shape.FunctionOf(n)
	if p.family != python || !shape.Consumer(n).Is(kind.ReturnStatement) || function == nil || !function.Async {
		return false
	}
	head, _ := flow.AnnotationParts(function.Result)
	return promisesValue(function) && !words.OneOf(head, "Awaitable", "Coroutine")
}
