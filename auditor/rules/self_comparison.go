package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var selfComparison = &Rule{
	Name:      "self-comparison",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       1025,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a value compared with itself.",
		Why:     "The answer is always the same; one side was meant to be something else.",
		Example: "same = self.id == self.id",
		Instead: "same = self.id == other.id",
	},
	On: shape.ComparisonKinds,
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		if !shape.IsEquality(operator) && !shape.IsOrdering(operator) && !words.OneOf(operator, "is", "is not") ||
			left.Text() != right.Text() {
			return
		}
		// x != x is the old test for NaN.
		known := p.TypeOf(left)
		testsNaN := operator == "!=" && !left.Is(kind.Call) || operator == "==" && left.Is(kind.Identifier)
		if testsNaN && (known == flow.UnknownType || known == flow.FloatType || p.family == script) ||
			shape.IsScalar(left) {
			return
		}
		if !shape.Holds(left, func(part Node) bool { return shape.IsCall(part) && !shape.Measured(part).Exists() }) {
			p.Report(
				n,
				Note{Message: shape.Brief(left) + " is compared with itself", Fix: "compare it with the other value"},
			)
		}
	},
}
