package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var selfComparison = &Rule{
	Name:      "self-comparison",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       1025,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a value compared with itself.",
		Why:     "The answer is always the same; one side was meant to be something else.",
		Example: "same = self.id == self.id",
		Instead: "same = self.id == other.id",
	},
	On: comparisonKinds,
	Run: func(p *Pass, n Node) {
		left, operator, right := operation(n)
		if !isEquality(operator) && !isOrdering(operator) && !oneOf(operator, "is", "is not") ||
			left.Text() != right.Text() {
			return
		}
		// x != x is the old test for NaN.
		known := p.typeOf(left)
		testsNaN := operator == "!=" && !left.Is(kind.Call) || operator == "==" && left.Is(kind.Identifier)
		if testsNaN && (known == unknownType || known == floatType || p.family == script) || isScalar(left) {
			return
		}
		if !holds(left, func(part Node) bool { return isCall(part) && !measured(part).Exists() }) {
			p.Report(n, Note{Message: brief(left) + " is compared with itself", Fix: "compare it with the other value"})
		}
	},
}
