package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var calledTarget = &Rule{
	Name: "called-target", Category: audit.Concurrency, Severity: audit.Medium, Blocking: true, Languages: python,
	Doc: audit.Doc{
		What:    "Finds Thread(target=work()) and pool.submit(work()) where work does not return a function.",
		Why:     "The work runs at once in the caller, and the thread gets None.",
		Example: "def work():\n    print(1)\n\nthreading.Thread(target=work())",
		Instead: "def work():\n    print(1)\n\nthreading.Thread(target=work)",
	},
	Callees: []string{"Thread", "Process", "Timer", "run", "run_in_executor", "to_thread", "submit"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "threading.Thread().run" {
			p.Report(call.Node, Note{
				Message: "run does the work at once, in this thread",
				Fix:     "call start",
				Advice:  true,
			})
		}
		target := shape.CallAt(workGivenTo(call))
		if !target.Exists() {
			return
		}
		function := flow.CalledFunction(&target)
		if function == nil || function.Whole != function.Node || function.Async {
			return
		}
		note := Note{
			Message: "this runs at once, not in the new thread",
			Fix:     "pass the function itself, and its arguments apart",
		}
		result, _ := flow.AnnotationParts(function.Result)
		if !p.ReturnsValue(function) || words.OneOf(result, "int", "float", "str", "bytes", "bool", "list", "dict") {
			p.Report(target.Node, note)
		}
	},
}

// workGivenTo returns the argument that a call runs in another thread or process.
func workGivenTo(call *shape.Call) Node {
	switch {
	case words.OneOf(call.Name, "threading.Thread", "multiprocessing.Process"):
		return call.Argument(1, "target")
	case call.Name == "threading.Timer", call.Method == "run_in_executor":
		return call.Arg(1)
	case call.Name == "asyncio.to_thread",
		call.Method == "submit" && strings.HasPrefix(call.Name, "concurrent.futures."):
		return call.Arg(0)
	}
	return Node{}
}
