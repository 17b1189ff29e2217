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

var lostTask = &Rule{
	Name:      "lost-task",
	Category:  audit.Concurrency,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       252,
	Languages: python | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds an asyncio task that nothing keeps or awaits, and a goroutine that joins its WaitGroup too " +
			"late.",
		Why:     "The loop holds it weakly, so it may vanish half done, and its error reaches no one.",
		Example: "async def sign_up(user):\n    asyncio.create_task(notify(user))",
		Instead: "async def sign_up(user):\n    await notify(user)",
	},
	On: []kind.Kind{kind.GoStatement},
	Run: func(p *Pass, start Node) {
		first := shape.CallAt(shape.CallAt(start.Child(0)).Callee.Field(field.Body).Child(0).Child(0))
		if first.Method == "Add" && shape.IsNumber(first.Arg(0), 1) &&
			first.Parent().Next().Text() == "defer "+first.Receiver.Text()+".Done()" {
			p.Report(first.Node, Note{
				Message: "Wait can return before this goroutine has counted itself",
				Fix:     "call Add before the go statement",
				Advice:  true,
			})
		}
	},
	Callees: []string{"submit", "create_task", "ensure_future", "gather"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "concurrent.futures.ThreadPoolExecutor().submit" && shape.IsDiscarded(call.Node) &&
			call.Receiver.Is(kind.Identifier) {
			p.Report(call.Node, Note{
				Message: "an error in this work is kept in its future, which nothing reads",
				Fix:     "call result on it",
			}.doubted())
		}
		onLoop := call.Method == "create_task" && (words.Has(shape.LastName(call.Receiver), "loop") ||
			strings.HasSuffix(call.Name, "_loop().create_task"))
		if !onLoop && !words.OneOf(call.Name, "asyncio.create_task", "asyncio.ensure_future", "asyncio.gather") {
			return
		}
		task := call.Node
		if parent := task.Parent(); parent.Is(kind.ListComprehension, kind.SetComprehension, kind.List) {
			task = parent
		}
		note := Note{
			Message: "no reference to this task is kept, and it is never awaited",
			Fix:     "await it, start it in a TaskGroup, or keep it in a set until it is done",
		}
		if shape.IsDiscarded(task) {
			p.Report(call.Node, note)
		} else if !p.Fragment && isKeptInVain(p, task) {
			// A local name does hold it for as long as the function runs.
			p.Report(call.Node, note.doubted())
		}
	},
}

// isKeptInVain reports whether a task goes to a local name or list that nothing reads in time.
func isKeptInVain(p *Pass, task Node) bool {
	holder, loop := flow.AssignedName(task), flow.Repeater(task)
	added := shape.CallTaking(task)
	if words.OneOf(added.Method, "append", "add") &&
		!flow.IsParameter(added.Receiver) &&
		flow.IsFreshContainer(flow.Origin(added.Receiver)) {
		holder, loop = added.Receiver, Node{}
	}
	if holder.Symbol() == nil || holder.Symbol().Scope.Kind != syntax.FunctionScope {
		return false
	}
	// The next round of a loop replaces it.
	return !slices.ContainsFunc(p.Occurrences(holder, cmp.Or(loop, holder.Symbol().Scope.Node)), func(use Node) bool {
		return !words.OneOf(shape.MethodCalledOn(use).Method, "append", "add") && shape.CallTaking(use).Name != "len"
	})
}
