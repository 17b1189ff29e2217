package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var unlockedUpdate = &Rule{
	Name:      "unlocked-update",
	Category:  audit.Concurrency,
	Severity:  audit.Low,
	CWE:       362,
	Languages: python,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds += on shared state, with no lock, in a function that several threads run.",
		Why:     "Two threads read the same old value, and one update is lost.",
		Example: "def count():\n    global total\n    total += 1\n\nthreads = [threading.Thread(target=count) for _ in range(4)]",
		Instead: "def count():\n    global total\n    with lock:\n        total += 1\n\nthreads = [threading.Thread(target=count) for _ in range(4)]",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		type examined Node
		for _, worker := range runByManyThreads(call).Definitions() {
			if !firstTime(p, examined(worker)) {
				continue
			}
			update := shape.Find(worker.Field(field.Body), func(n Node) bool { return isSharedUpdate(n, worker) })
			if update.Exists() &&
				!shape.Holds(
					worker.Field(field.Body),
					func(n Node) bool { return shape.CallAt(n).Method == "acquire" },
				) {
				p.Report(update, Note{
					Message: "several threads change " + shape.Brief(update.Child(0)) + " with no lock",
					Fix:     "hold one shared lock around the update",
				})
			}
		}
	},
}

func runByManyThreads(call *shape.Call) Node {
	switch call.Name {
	case "concurrent.futures.ThreadPoolExecutor().map":
		return call.Arg(0)
	case "threading.Thread", "concurrent.futures.ThreadPoolExecutor().submit":
		if flow.Repeater(call.Node).Exists() {
			return call.Argument(0, "target")
		}
	}
	return Node{}
}

func isSharedUpdate(n, worker Node) bool {
	if !n.Is(kind.AugmentedAssignment) || shape.Nearest(n, shape.OfKind(kind.WithStatement)).Exists() {
		return false
	}
	root := shape.PathRoot(n.Child(0))
	return root.Text() == "self" || root.Symbol() != nil && root.Symbol().Scope.Node != worker
}
