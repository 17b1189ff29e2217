package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unlockedUpdate = &Rule{
	Name:      "unlocked-update",
	Category:  audit.Concurrency,
	Severity:  audit.Low,
	CWE:       362,
	Languages: python | golang,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds a change to shared state, with no lock, in a function that several threads or goroutines run.",
		Why:  "Two threads read the same old value, and one update is lost.",
		Example: "def count():\n    global total\n    total += 1\n\n" +
			"threads = [threading.Thread(target=count) for _ in range(4)]",
		Instead: "def count():\n    global total\n    with lock:\n        total += 1\n\n" +
			"threads = [threading.Thread(target=count) for _ in range(4)]",
	},
	On:      []kind.Kind{kind.GoStatement},
	Run:     checkGoroutine,
	Callees: []string{"threading.", "concurrent."},
	RunCall: func(p *Pass, call *shape.Call) {
		if words.OneOf(call.Name, "threading.Lock", "threading.RLock") {
			reportForgottenLock(p, call.Node)
		}
		type examined Node
		for _, worker := range runByManyThreads(p, call).Definitions() {
			if !firstTime(p, examined(worker)) {
				continue
			}
			update := shape.Find(worker.Field(field.Body), func(n Node) bool { return isSharedUpdate(n, worker) })
			takesLock := func(n Node) bool { return shape.CallAt(n).Method == "acquire" }
			if update.Exists() && !shape.Holds(worker.Field(field.Body), takesLock) {
				reportUnlocked(p, update)
			}
		}
	},
}

func reportUnlocked(p *Pass, update Node) {
	p.Report(update, Note{
		Message: "several threads change " + shape.Brief(update.Child(0)) + " with no lock",
		Fix:     "hold one shared lock around the update",
	})
}

func runByManyThreads(p *Pass, call *shape.Call) Node {
	type started string
	switch call.Name {
	case "concurrent.futures.ThreadPoolExecutor().map":
		return call.Arg(0)
	case "threading.Thread", "concurrent.futures.ThreadPoolExecutor().submit":
		work := workGivenTo(call)
		if flow.Repeater(call.Node).Exists() ||
			!firstTime(p, started(work.Text())) && !flow.IsConditional(call.Node) && work.Is(kind.Identifier) {
			return work
		}
	}
	return Node{}
}

func isSharedUpdate(n, worker Node) bool {
	if !n.Is(kind.AugmentedAssignment, kind.Assignment) || shape.Nearest(n, shape.OfKind(kind.WithStatement)).Exists() {
		return false
	}
	target := n.Child(0)
	container, key := shape.Indexing(target)
	root := shape.PathRoot(cmp.Or(container, target))
	// Each thread may have a slot of its own, which its argument names.
	if root.Text() != "self" && (root.Symbol() == nil || root.Symbol().Scope.Node == worker) || flow.IsParameter(key) {
		return false
	}
	old, operator, _ := shape.Operation(n.Field(field.Right))
	return n.Is(kind.AugmentedAssignment) || words.OneOf(operator, "+", "-") &&
		(old.Text() == target.Text() || shape.SamePath(shape.CallAt(old).Receiver, container))
}

// checkGoroutine reads a function literal that a loop starts many times.
func checkGoroutine(p *Pass, start Node) {
	worker, loop := shape.CallAt(start.Child(0)).Callee, flow.Repeater(start)
	if !worker.Is(kind.FuncLiteral) || !loop.Exists() {
		return
	}
	var update Node
	guarded := shape.Holds(worker.Field(field.Body), func(n Node) bool {
		if !update.Exists() && changesCaptured(n, loop) {
			update = n
		}
		return strings.Contains(strings.ToLower(shape.CallAt(n).Method), "lock")
	})
	if update.Exists() && !guarded {
		reportUnlocked(p, update)
	}
}

// changesCaptured is true of a count, an append or a store to a map, where the variable is declared before the loop.
func changesCaptured(n, loop Node) bool {
	if !n.Is(kind.IncStatement, kind.AssignmentStatement) {
		return false
	}
	target, value := shape.NamedValue(n)
	target = cmp.Or(target, n.Child(0))
	container, _ := shape.Indexing(target)
	bindings := flow.BindingsOf(cmp.Or(container, target))
	if len(bindings) == 0 || loop.Contains(bindings[0].Name) {
		return false
	}
	if container.Exists() {
		return words.HasAnyPrefix(bindings[0].Value.Text(), "map[", "make(map[")
	}
	return !n.HasToken("=") || shape.Calls(value, "append")
}

// reportForgottenLock finds a public method that counts, with no lock, in an attribute that another guards.
func reportForgottenLock(p *Pass, lock Node) {
	type examined Node
	name, _ := shape.NamedValue(lock.Parent())
	class := lock.Enclosing(kind.ClassDefinition)
	if name.Child(0).Text() != "self" || !firstTime(p, examined(class)) {
		return
	}
	guarded := map[string]bool{}
	var bare []Node
	for n := range class.Descendants() {
		if !n.Is(kind.AugmentedAssignment) || n.Child(0).Child(0).Text() != "self" {
			continue
		}
		method, with := shape.FunctionOf(n), shape.Nearest(n, shape.OfKind(kind.WithStatement))
		if with.Exists() {
			guarded[n.Child(0).Text()] = guarded[n.Child(0).Text()] || with.Child(0).Text() == name.Text()
		} else if method != nil && method.Whole == method.Node && method.Parent == nil &&
			!strings.HasPrefix(method.Name, "_") &&
			!words.Has(method.Node.Text(), "lock", "acquire", "locked", "mutex") {
			bare = append(bare, n)
		}
	}
	for _, update := range bare {
		if guarded[update.Child(0).Text()] {
			reportUnlocked(p, update)
		}
	}
}
