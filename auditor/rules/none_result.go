package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var noneResult = &Rule{
	Name:      "none-result",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       476,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds code that uses the result of sort, append, shuffle and the like.",
		Why:     "They change the container in place and return None.",
		Example: "def ordered(names: list[str]):\n    result = names.sort()\n    return result",
		Instead: "def ordered(names: list[str]):\n    return sorted(names)",
	},
	Callees: []string{"sort", "reverse", "append", "extend", "insert", "remove", "update", "add", "shuffle"},
	RunCall: func(p *Pass, call *shape.Call) {
		if !changesInPlace(p, call) {
			return
		}
		user := shape.Consumer(call.Node)
		// `return items.append(x)` may be a short way to stop.
		returned := user.Is(kind.ReturnStatement) && shape.FunctionOf(user) != nil &&
			(flow.PromisesValue(shape.FunctionOf(user)) ||
				words.OneOf(call.Method, "sort", "reverse", "shuffle") && !shape.FunctionOf(user).Result.Exists())
		if returned || user.Is(kind.Assignment) || flow.NeedsValue(call.Node) ||
			shape.CallTaking(call.Node).Method == "join" {
			p.Report(call.Node, Note{
				Message: call.Method + " works in place and returns None",
				Fix:     "call it on a line of its own, then use the container",
			})
		}
	},
}

func changesInPlace(p *Pass, call *shape.Call) bool {
	if shape.IsDiscarded(call.Node) {
		return false
	}
	switch call.Method {
	case "sort", "reverse", "append", "extend", "insert", "remove":
		return p.TypeOf(call.Receiver) == flow.ListType
	case "update", "add":
		known := p.TypeOf(call.Receiver)
		return known == flow.DictType || known == flow.SetType
	}
	return call.Name == "random.shuffle"
}
