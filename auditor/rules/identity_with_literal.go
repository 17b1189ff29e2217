package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var identityWithLiteral = &Rule{
	Name:      "identity-with-literal",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       597,
	Languages: python,
	Doc: audit.Doc{
		What:    "Finds is or is not with a number, a string or a container literal.",
		Why:     "Equal values need not be the same object.",
		Example: "missing = status is 404",
		Instead: "missing = status == 404",
	},
	On: []kind.Kind{kind.ComparisonOperator},
	Run: func(p *Pass, n Node) {
		const largestSharedInt = 256 // in CPython
		left, operator, right := shape.Operation(n)
		literal := func(side Node) bool {
			return shape.IsScalar(side) || side.Is(kind.List, kind.Dictionary, kind.Set, kind.Tuple)
		}
		if !words.OneOf(operator, "is", "is not") {
			return
		}
		note := Note{Message: "this compares identity, not value", Fix: "use == or !="}
		if literal(left) || literal(right) {
			p.Report(n, note)
		} else if (left.Is(kind.Call) || right.Is(kind.Call)) && p.TypeOf(left) == flow.TextType &&
			p.TypeOf(right) == flow.TextType {
			p.Report(n, note.doubted())
		} else if value, _ := shape.NumberLiteral(flow.Origin(right)); value > largestSharedInt &&
			words.IsConstantName(right.Text()) { // which may serve as a sentinel
			p.Report(n, note.doubted())
		}
	},
}
