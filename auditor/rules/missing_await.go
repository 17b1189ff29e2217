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
		if shape.Consumer(call.Node).Is(kind.Await, kind.AwaitExpression) || call.Callee.Is(kind.AwaitExpression) {
			return
		}
		misused := misusesResponse(p, call)
		if !misused && !makesAwaitable(p.Facts, call, p.hasAsync) {
			return
		}
		note := Note{Message: shape.Brief(call.Callee) + " is not awaited", Fix: "put await before the call"}
		caller := shape.FunctionOf(call.Node)
		inAsync := caller != nil && caller.Async
		switch {
		case shape.IsDiscarded(call.Node) && p.family == script:
			// It does run, and may be meant to run on its own.
			if inAsync {
				p.Report(call.Node, note.doubted())
			}
		case inAsync && p.family == script && escapesCatch(call.Node):
			p.Report(call.Node, Note{
				Message: "the catch never sees this promise fail",
				Fix:     "write return await",
			}.doubted())
		case misused, NeedsAwait(call.Node), p.family == script && call.Name != "" && isEverReadAsData(call.Node):
			p.Report(call.Node, note)
		}
	},
}

// NeedsAwait reports whether the code drops what a call gives, or does with it what no awaitable allows.
func NeedsAwait(call Node) bool {
	// One source may serve for both forms of a library, with a flag that says which is running.
	choice := shape.Nearest(call, shape.OfKind(kind.IfStatement))
	test := choice.Field(field.Condition)
	if test.Is(kind.Identifier) && words.IsConstantName(test.Text()) && words.Has(test.Text(), "sync") ||
		test.Is(kind.True, kind.False) && choice.Field(field.Consequence).Contains(call) == test.Is(kind.False) {
		return false
	}
	needsResult := func(n Node) bool { return isTakenForResult(n) || isReturnedForResult(n) }
	uses := flow.UsesOf(flow.AssignedName(call).Symbol())
	return shape.IsDiscarded(call) || needsResult(call) ||
		len(uses) > 0 && !slices.ContainsFunc(uses, func(use Node) bool { return !needsResult(use) })
}

// SeesAwaitable reports whether the file alone shows that a call gives an awaitable.
func SeesAwaitable(file *flow.Facts, n Node) bool {
	call := shape.CallAt(n)
	return makesAwaitable(file, &call, true)
}

func makesAwaitable(file *flow.Facts, call *shape.Call, hasAsync bool) bool {
	switch call.Name {
	case "asyncio.sleep", "asyncio.wait", "asyncio.wait_for", "asyncio.to_thread",
		"asyncio.Queue().put", "asyncio.Queue().get", "asyncio.Queue().join",
		"asyncio.Event().wait", "asyncio.Lock().acquire",
		"asyncio.StreamWriter().drain", "asyncio.StreamWriter().wait_closed",
		"asyncio.StreamReader().read", "asyncio.StreamReader().readline",
		"httpx.AsyncClient().get", "httpx.AsyncClient().post", "httpx.AsyncClient().put", "httpx.AsyncClient().delete",
		"aiohttp.ClientSession().close", "aiohttp.ClientSession().get().json", "aiohttp.ClientSession().get().text":
		return true
	}
	if words.HasAnyPrefix(call.Name, "fs/promises.", "fs.promises.") && !strings.Contains(call.Name, "(") {
		return !words.OneOf(call.Method, "watch", "glob")
	}
	if words.OneOf(call.Name, "bcrypt.compare", "bcryptjs.compare", "bcrypt.hash", "bcryptjs.hash") &&
		file.File.Language != audit.Python {
		return !call.Arg(2).Exists() // with a callback there is no promise
	}
	bindings := flow.BindingsOf(call.Receiver)
	if len(bindings) == 1 && bindings[0].Type.Exists() && isAsyncMethodOf(bindings[0].Type, call.Method) {
		return true
	}
	if !hasAsync {
		return false
	}
	// A decorator may turn it into anything.
	function := cmp.Or(flow.CalledFunction(call), ownMethod(file, call.Callee))
	return function != nil && function.Async && !function.Whole.Is(kind.DecoratedDefinition) &&
		!file.IsGenerator(function)
}

// isTakenForResult reports whether the code does with an awaitable what only its result allows.
func isTakenForResult(n Node) bool {
	n = shape.Wrapped(n)
	if _, member := n.Parent().Member(); member.Exists() {
		return !words.OneOf(member.Text(), "then", "catch", "finally", "close", "send", "throw", "constructor") &&
			!words.HasAnyPrefix(member.Text(), "_", "cr_")
	}
	_, operator, other := shape.Operation(n.Parent())
	return flow.IsCondition(n) || flow.NeedsValue(n) && !n.Parent().HasToken("await") || shape.IsOrdering(operator) ||
		shape.IsEquality(operator) && shape.IsScalar(other) ||
		shape.CallTaking(n).Name == "print" || n.Parent().Is(kind.Interpolation, kind.TemplateSubstitution)
}

// isReturnedForResult is for Python, where an async function does not await what it returns.
func isReturnedForResult(n Node) bool {
	function := shape.FunctionOf(n)
	if n.File().Language != audit.Python || !shape.Consumer(n).Is(kind.ReturnStatement) || function == nil ||
		!function.Async {
		return false
	}
	head, _ := flow.AnnotationParts(function.Result)
	return flow.PromisesValue(function) && !words.OneOf(head, "Awaitable", "Coroutine")
}

// isAsyncMethodOf knows the coroutines of a few classes that arrive as annotated parameters.
func isAsyncMethodOf(annotation Node, method string) bool {
	if strings.HasPrefix(annotation.Text(), "asyncio.Queue") {
		return words.OneOf(method, "put", "get", "join")
	}
	switch annotation.Child(0).Name() {
	case "fastapi.WebSocket", "starlette.websockets.WebSocket":
		return words.OneOf(method, "accept", "close") || words.HasAnyPrefix(method, "send", "receive")
	case "fastapi.Request", "starlette.requests.Request":
		return words.OneOf(method, "json", "body")
	case "fastapi.UploadFile":
		return words.OneOf(method, "read", "seek", "close")
	case "sqlalchemy.ext.asyncio.AsyncSession":
		return words.OneOf(method, "execute", "commit", "rollback", "refresh", "flush", "delete", "get", "scalar",
			"scalars")
	}
	return false
}

// ownMethod returns the method that this.name stands for in a JavaScript class, if it has no decorator.
func ownMethod(file *flow.Facts, callee Node) *syntax.Function {
	type methodsOf Node
	object, name := callee.Member()
	if !object.Is(kind.This) {
		return nil
	}
	holder := callee.Enclosing(kind.MethodDefinition, kind.FunctionExpression, kind.FunctionDeclaration)
	if !holder.Is(kind.MethodDefinition) || !holder.Parent().Is(kind.ClassBody) || holder.HasToken("static") {
		return nil
	}
	return flow.Memo(file, methodsOf(holder.Parent()), func() map[string]*syntax.Function {
		methods := map[string]*syntax.Function{}
		for method := range holder.Parent().Children() {
			if method.Is(kind.MethodDefinition) && !method.HasToken("static") &&
				!method.Prev().Is(kind.Decorator) && !method.Child(0).Is(kind.Decorator) {
				methods[method.Field(field.Name).Text()] = shape.FunctionAt(method)
			}
		}
		return methods
	})[name.Text()]
}

// escapesCatch reports whether a promise is returned from a try, whose catch therefore never sees it fail.
func escapesCatch(call Node) bool {
	statement := shape.Consumer(call)
	try := statement.Parent().Parent()
	return statement.Is(kind.ReturnStatement) && try.Is(kind.TryStatement) && statement.Parent().Role() == field.Body &&
		try.Field(field.Handler).Exists() && !statement.Prev().Exists()
}
