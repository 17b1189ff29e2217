package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
		left, operator, right := operation(n)
		literal := func(side Node) bool {
			return isScalar(side) || side.Is(kind.List, kind.Dictionary, kind.Set, kind.Tuple)
		}
		if !oneOf(operator, "is", "is not") {
			return
		}
		note := Note{Message: "this compares identity, not value", Fix: "use == or !="}
		if literal(left) || literal(right) {
			p.Report(n, note)
		} else if value, _ := numberLiteral(origin(right)); value > largestSharedInt &&
			isConstantName(right.Text()) { // which may serve as a sentinel
			p.Report(n, note.doubted())
		}
	},
}
