package rules

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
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
	Languages: python | golang,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a lock that is made afresh, or copied, by the call that takes it.",
		Why:     "Each caller holds its own, so none waits for another.",
		Example: "def add():\n    with threading.Lock():\n        count()",
		Instead: "lock = threading.Lock()\n\ndef add():\n    with lock:\n        count()",
	},
	Callees: []string{"Lock", "RLock"},
	RunCall: func(p *Pass, call *shape.Call) {
		if p.family == golang && words.OneOf(call.Method, "Lock", "RLock") && locksCopy(p, call) {
			p.Report(call.Node, Note{
				Message: "this locks a copy of the mutex, which no other call sees",
				Fix:     "give the method a pointer receiver",
			})
		}
		if !words.OneOf(call.Name, "threading.Lock", "threading.RLock", "asyncio.Lock") {
			return
		}
		name := flow.AssignedName(call.Node)
		uses := flow.UsesOf(name.Symbol())
		// A parameter's default is made once, and every call shares it.
		local := len(uses) > 0 && name.Symbol().Bindings[0].Kind != syntax.BindParameter &&
			name.Symbol().Scope.Kind == syntax.FunctionScope &&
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

// locksCopy reports whether a Go method with a value receiver locks a mutex that its struct holds by value.
func locksCopy(p *Pass, lock *shape.Call) bool {
	method := shape.FrameOf(lock.Node)
	receiver := method.Field(field.Receiver).Child(0)
	owner, mutex := lock.Receiver.Member()
	owner = cmp.Or(owner, lock.Receiver) // an embedded mutex has no name
	if !receiver.Field(field.Type).Is(kind.TypeIdentifier) || !owner.Is(kind.Identifier) ||
		!flow.BoundIn(owner, receiver) {
		return false
	}
	declared := p.File.Module().Own(receiver.Field(field.Type).Text())
	if declared == nil {
		return false
	}
	fields := declared.Bindings[0].Name.Parent().Field(field.Type).Child(0)
	return shape.AnyChild(fields, func(each Node) bool {
		return each.Field(field.Name).Text() == mutex.Text() && !each.HasToken("*") &&
			words.OneOf(each.Field(field.Type).Text(), "sync.Mutex", "sync.RWMutex")
	})
}
