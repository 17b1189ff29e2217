package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var nanComparison = &Rule{
	Name:      "nan-comparison",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       1025,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds == or != with NaN.",
		Why:     "NaN equals nothing, itself included.",
		Example: "missing = value == math.nan",
		Instead: "missing = math.isnan(value)",
	},
	On: shape.ComparisonKinds,
	Run: func(p *Pass, n Node) {
		if left, operator, right := shape.Operation(n); shape.IsEquality(operator) && (isNaN(left) || isNaN(right)) {
			p.Report(n, Note{
				Message: "nothing equals NaN, so the answer never varies",
				Fix:     "use math.isnan or Number.isNaN",
			})
		}
	},
}

func isNaN(n Node) bool {
	if call, ok := n.AsCall(); ok {
		if call.Callee.Text() != "float" {
			return call.Callee.Text() == "math.NaN"
		}
		text, _ := shape.StringLiteral(call.Arg(0))
		return strings.EqualFold(text, "nan")
	}
	// A variable may only start as NaN.
	return shape.PathRoot(n).Exists() && strings.EqualFold(shape.LastName(n), "nan") &&
		words.OneOf(n.Name(), "math.nan", "numpy.nan", "NaN", "Number.NaN")
}
