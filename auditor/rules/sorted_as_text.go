package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var sortedAsText = &Rule{
	Name:      "sorted-as-text",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	CWE:       1025,
	Languages: script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds numbers sorted with no comparison function, or with one that answers true or false.",
		Why:     "JavaScript then compares them as text, so 10 comes before 9.",
		Example: "const ordered = [10, 9, 1].sort();",
		Instead: "const ordered = [10, 9, 1].sort((a, b) => a - b);",
	},
	Callees: []string{"sort", "toSorted"},
	RunCall: func(p *Pass, call *shape.Call) {
		_, operator, _ := shape.Operation(call.Arg(0).Field(field.Body).Unwrap())
		if shape.IsOrdering(operator) {
			p.Report(call.Node, Note{
				Message: "this comparison never says that one comes first",
				Fix:     "return a number, such as a - b",
			})
		} else if !call.Arg(0).Exists() && holdsNumbers(call.Receiver, shape.LongestPath) {
			p.Report(call.Node, Note{Message: "these numbers are sorted as text", Fix: "pass (a, b) => a - b"})
		}
	},
}

func holdsNumbers(list Node, hops int) bool {
	if hops == 0 {
		return false
	}
	if bindings := flow.BindingsOf(list); len(bindings) == 1 && bindings[0].Type.Exists() {
		return words.OneOf(strings.TrimLeft(bindings[0].Type.Text(), ": "), "number[]", "readonly number[]",
			"Array<number>")
	}
	list = flow.Origin(list)
	switch call, first := shape.CallAt(list), list.Child(0); {
	case list.Is(kind.Array):
		return first.Is(kind.Number) || first.Is(kind.SpreadElement) && holdsNumbers(first.Child(0), hops-1)
	case call.Method == "map":
		return call.Arg(0).Text() == "Number"
	default:
		return words.OneOf(call.Method, "slice", "filter") && holdsNumbers(call.Receiver, hops-1)
	}
}
