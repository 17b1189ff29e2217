package rules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var privateLock = &Rule{
	Name:      "private-lock",
	Category:  audit.Concurrency,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       667,
	Languages: python,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a lock that is made afresh by the call that takes it.",
		Why:     "Each caller holds its own, so none waits for another.",
		Example: "def add():\n    with threading.Lock():\n        count()",
		Instead: "lock = threading.Lock()\n\ndef add():\n    with lock:\n        count()",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !words.OneOf(call.Name, "threading.Lock", "threading.RLock", "asyncio.Lock") {
			return
		}
		name := flow.AssignedName(call.Node)
		uses := flow.UsesOf(name.Symbol())
		local := len(uses) > 0 && name.Symbol().Scope.Kind == syntax.FunctionScope &&
			!slices.ContainsFunc(uses, func(use Node) bool {
				return shape.FrameOf(use) != name.Symbol().Scope.Node ||
					!use.Parent().Is(kind.WithItem) && !shape.MethodCalledOn(use).Exists()
			})
		if local || shape.Consumer(call.Node).Is(kind.WithItem) {
			p.Report(call.Node, Note{
				Message: "no other thread or task can see this lock",
				Fix:     "make one lock, in the module or in __init__, and share it",
			})
		}
	},
}
