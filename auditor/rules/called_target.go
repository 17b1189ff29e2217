package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var calledTarget = &Rule{
	Name: "called-target", Category: audit.Concurrency, Severity: audit.Medium, Blocking: true, Languages: python,
	Doc: audit.Doc{
		What:    "Finds Thread(target=work()) where work returns nothing.",
		Why:     "The work runs at once in the caller, and the thread gets None.",
		Example: "def work():\n    print(1)\n\nthreading.Thread(target=work())",
		Instead: "def work():\n    print(1)\n\nthreading.Thread(target=work)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !words.OneOf(call.Name, "threading.Thread", "multiprocessing.Process") {
			return
		}
		target := shape.CallAt(call.Keyword("target"))
		function := flow.CalledFunction(&target)
		if function != nil && function.Whole == function.Node &&
			!p.ReturnsValue(function) {
			p.Report(target.Node, Note{
				Message: "this runs at once, not in the new thread",
				Fix:     "pass the function itself, and its arguments as args=",
			})
		}
	},
}
