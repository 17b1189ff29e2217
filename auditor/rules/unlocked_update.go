package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	RunCall: func(p *Pass, call *Call) {
		type examined Node
		for _, worker := range runByManyThreads(call).Definitions() {
			if !firstTime(p, examined(worker)) {
				continue
			}
			update := find(worker.Field(field.Body), func(n Node) bool { return isSharedUpdate(n, worker) })
			if update.Exists() &&
				!holds(worker.Field(field.Body), func(n Node) bool { return callAt(n).Method == "acquire" }) {
				p.Report(update, Note{
					Message: "several threads change " + brief(update.Child(0)) + " with no lock",
					Fix:     "hold one shared lock around the update",
				})
			}
		}
	},
}

func runByManyThreads(call *Call) Node {
	switch call.Name {
	case "concurrent.futures.ThreadPoolExecutor().map":
		return call.Arg(0)
	case "threading.Thread", "concurrent.futures.ThreadPoolExecutor().submit":
		if repeater(call.Node).Exists() {
			return call.Argument(0, "target")
		}
	}
	return Node{}
}

func isSharedUpdate(n, worker Node) bool {
	if !n.Is(kind.AugmentedAssignment) || nearest(n, ofKind(kind.WithStatement)).Exists() {
		return false
	}
	root := pathRoot(n.Child(0))
	return root.Text() == "self" || root.Symbol() != nil && root.Symbol().Scope.Node != worker
}
