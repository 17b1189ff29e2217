package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var asyncForEach = &Rule{
	Name: "async-foreach", Category: audit.Concurrency, Severity: audit.Medium, CWE: 252, Languages: script,
	Doc: audit.Doc{
		What: "Finds an async callback given to forEach, filter, some, every or find, or to a map that is " +
			"awaited as it is.",
		Why:     "They do not wait for it: the work is unfinished, and a promise counts as true.",
		Example: "items.forEach(async (item) => { await save(item); });",
		Instead: "await Promise.all(items.map((item) => save(item)));",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Method == "map" && call.Arg(0).HasToken("async") && dropsPromises(call) {
			p.Report(call.Node, Note{
				Message: "nothing waits for the promises that map returns",
				Fix:     "await Promise.all of them",
			})
		}
		// A stream's methods of these names do wait, and their results are awaited.
		if words.OneOf(call.Method, "forEach", "filter", "some", "every", "find") && call.Arg(0).HasToken("async") &&
			!shape.Consumer(call.Node).Is(kind.AwaitExpression) {
			p.Report(call.Node, Note{
				Message: call.Method + " does not wait for an async callback",
				Fix:     "use for...of with await, or Promise.all over map",
			})
		}
	},
}

// dropsPromises leaves out a map with options, which is a library's and does wait.
func dropsPromises(mapping *shape.Call) bool {
	awaitsArray := shape.Consumer(mapping.Node).Is(kind.AwaitExpression) && shape.PathRoot(mapping.Receiver).Exists()
	return (shape.IsDiscarded(mapping.Node) || awaitsArray) && !mapping.Arg(1).Exists()
}
