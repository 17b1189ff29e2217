package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	RunCall: func(p *Pass, call *Call) {
		if !changesInPlace(p, call) {
			return
		}
		user := consumer(call.Node)
		// `return items.append(x)` may be a short way to stop.
		returned := user.Is(kind.ReturnStatement) && p.functionOf(user) != nil &&
			(promisesValue(p.functionOf(user)) || oneOf(call.Method, "sort", "reverse", "shuffle") && !p.functionOf(user).Result.Exists())
		if returned || user.Is(kind.Assignment) || needsValue(call.Node) {
			p.Report(call.Node, Note{
				Message: call.Method + " works in place and returns None",
				Fix:     "call it on a line of its own, then use the container",
			})
		}
	},
}

func changesInPlace(p *Pass, call *Call) bool {
	if isDiscarded(call.Node) {
		return false
	}
	switch call.Method {
	case "sort", "reverse", "append", "extend", "insert", "remove":
		return p.typeOf(call.Receiver) == listType
	case "update", "add":
		known := p.typeOf(call.Receiver)
		return known == dictType || known == setType
	}
	return call.Name == "random.shuffle"
}
