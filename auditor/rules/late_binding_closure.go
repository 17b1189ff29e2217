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

var lateBindingClosure = &Rule{
	Name:      "late-binding-closure",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds a function made in a loop that reads the loop's variable and outlives its round.",
		Why:     "It reads the variable when it is called, so every such function sees the last value.",
		Example: "for n in sizes:\n    scalers.append(lambda x: x * n)",
		Instead: "for n in sizes:\n    scalers.append(lambda x, n=n: x * n)",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		if loop := flow.Repeater(function.Node); loop.Exists() && !loop.Is(kind.GeneratorExpression) {
			escape, certain := closureEscape(function, loop)
			reportLateBinding(p, function.Node, escape, loop, certain)
		}
	},
	On: []kind.Kind{kind.GeneratorExpression},
	Run: func(p *Pass, generator Node) {
		loop := flow.Repeater(generator)
		name, _ := shape.NamedValue(generator.Parent())
		if loop.Exists() && shape.SamePath(name, flow.Iterated(generator)) && !isRenewed(name, loop) {
			reportChainedGenerator(p, generator, name, loop)
		} else if loop.Exists() &&
			shape.CallTaking(generator).Method == "append" {
			escape, certain := keptForLater(generator, loop)
			reportLateBinding(p, generator, escape, loop, certain)
		}
	},
}

func reportLateBinding(p *Pass, closure, escape, loop Node, certain bool) {
	if !escape.Exists() || p.LeavesLoopAfter(escape, loop) {
		return
	}
	captured := shape.Find(closure.Field(field.Body), func(n Node) bool {
		return changesEachRound(p, n, closure, loop)
	})
	name := captured.Text()
	note := Note{
		Message: "everything made here sees the last value of " + name,
		Fix:     "bind it now with a default argument, " + name + "=" + name,
	}
	if p.family == script {
		note.Fix = "declare " + name + " with let or const in the loop's header"
	} else if closure.Is(kind.GeneratorExpression) {
		note.Fix = "make a list in place of the generator"
	}
	if !certain {
		note = note.doubted()
	}
	if captured.Exists() {
		p.Report(captured, note)
	}
}

func changesEachRound(p *Pass, n, closure, loop Node) bool {
	symbol := n.Symbol()
	if !n.IsUse() || symbol == nil || flow.BoundIn(n, closure) {
		return false
	}
	if p.family == script { // let makes a new variable each round
		return !loop.Contains(symbol.Scope.Node) && flow.BoundIn(n, loop) && !flow.BoundIn(n, loop.Field(field.Body))
	}
	return slices.ContainsFunc(flow.BindingsOf(n), func(b syntax.Binding) bool {
		return (b.Kind == syntax.BindLoop || b.Kind == syntax.BindAssignment || b.Kind == syntax.BindAugmented) &&
			loop.Contains(b.Name)
	})
}

// closureEscape returns the place where a function is kept for later.
func closureEscape(function *syntax.Function, loop Node) (place Node, certain bool) {
	if shape.AnyChild(function.Whole, func(n Node) bool {
		method := shape.CallAt(n.Child(0)).Method
		return n.Is(kind.Decorator) && (registers(method) || flow.IsHTTPVerb(method) && method != "patch")
	}) {
		return function.Whole, false
	}
	name := cmp.Or(function.Node.Field(field.Name), flow.AssignedName(function.Node))
	if !name.Exists() {
		return keptForLater(function.Node, loop)
	}
	uses := flow.UsesOf(name.Symbol())
	for _, use := range uses[:min(len(uses), shape.MostUses)] {
		if function.Async && use.Role() == field.Function { // a coroutine's body runs later
			use = use.Parent()
		}
		if place, certain = keptForLater(use, loop); place.Exists() && loop.Contains(use) {
			return place, certain
		}
	}
	return Node{}, false
}

func keptForLater(value, loop Node) (place Node, certain bool) {
	for value.Parent().Is(kind.ParenthesizedExpression, kind.Tuple, kind.List, kind.Pair, kind.Dictionary,
		kind.Object, kind.Array) {
		value = value.Parent()
	}
	if value.Parent() == loop && shape.IsComprehension(loop) || value.Parent().Is(kind.AugmentedAssignment) {
		return value, true
	}
	keyword, _ := shape.NamedValue(value.Parent())
	if shape.CallTaking(value).Name == "setattr" ||
		value.Parent().Is(kind.Yield) && value.IsFunction() && value.Field(field.Parameters).Exists() ||
		value.Parent().Is(kind.KeywordArgument) &&
			(keyword.Text() == "command" || strings.HasPrefix(keyword.Text(), "on_")) {
		return value, false
	}
	target, _ := shape.NamedValue(value.Parent())
	if _, event := target.Member(); strings.HasPrefix(event.Text(), "on") {
		return value, false
	}
	if container, key := shape.Indexing(target); container.Exists() && !flow.BoundIn(shape.PathRoot(container), loop) {
		return value, !shape.IsScalar(key)
	}
	call := shape.CallTaking(value)
	switch verb := call.Method; verb {
	case "append", "add", "insert", "extend", "setdefault", "push", "unshift":
		// A container made in this round may be used up in it.
		if !flow.BoundIn(shape.PathRoot(call.Receiver), loop) {
			return value, true
		}
	case "connect", "register", "subscribe", "bind", "on", "addEventListener", "setTimeout", "setInterval", "then",
		"call_soon", "call_later", "add_done_callback", "submit", "Thread", "Timer", "Button":
		if !awaitedAtOnce(call.Node) {
			return value, false
		}
	case "filter", "map": // lazy in Python, and here chained round by round
		name, _ := shape.NamedValue(call.Parent())
		if call.Name == call.Method && shape.SamePath(name, call.Arg(1)) &&
			!isRenewed(name, loop) {
			return value, true
		}
	default: // an object or a task that holds it may be what is kept
		if registers(verb) {
			return value, false
		}
		if call.Method != "" && words.IsUpper(call.Method[0]) ||
			words.OneOf(call.Method, "create_task", "ensure_future") {
			place, _ = keptForLater(call.Node, loop)
			return place, false
		}
	}
	return Node{}, false
}

// isRenewed reports whether each round gives the name a new value before this assignment to it.
func isRenewed(name, loop Node) bool {
	return slices.ContainsFunc(flow.BindingsOf(name), func(b syntax.Binding) bool {
		return loop.Contains(b.Name) && b.Name.Start() < name.Start()
	})
}

func awaitedAtOnce(call Node) bool {
	waits := func(n Node) bool { return words.OneOf(shape.MethodCalledOn(n).Method, "join", "result") }
	uses, loop := flow.UsesOf(flow.AssignedName(call).Symbol()), flow.Repeater(call)
	return waits(call) || shape.Consumer(call).Is(kind.AwaitExpression) ||
		slices.ContainsFunc(uses, func(use Node) bool { return loop.Contains(use) && waits(use) })
}

// registers is true of a method that is named for keeping a callback.
func registers(method string) bool {
	return words.OneOf(method, "route", "command", "schedule", "after", "add_job", "add_url_rule") ||
		words.HasAnyPrefix(method, "add_", "register_") &&
			words.HasAnySuffix(method, "handler", "callback", "listener", "route", "task")
}

// reportChainedGenerator is for rows = (row for row in rows if ...), where nothing reads rows until the loop has ended.
func reportChainedGenerator(p *Pass, generator, name, loop Node) {
	isElsewhere := func(use Node) bool { return !generator.Parent().Contains(use) }
	if slices.ContainsFunc(p.Occurrences(name, loop), isElsewhere) {
		return
	}
	captured := shape.Find(generator, func(n Node) bool {
		return n.Symbol() != name.Symbol() && changesEachRound(p, n, generator, loop)
	})
	if captured.Exists() {
		p.Report(captured, Note{
			Message: "everything made here sees the last value of " + captured.Text(),
			Fix:     "make a list in place of the generator", Advice: true,
		})
	}
}
