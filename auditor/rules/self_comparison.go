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
		known := p.TypeOf(left)
		mayBeNaN := known == flow.UnknownType || known == flow.FloatType || p.family == script
		if mayBeNaN && testsForNaN(p, n) || shape.IsScalar(left) || shape.Holds(left, mayChangeAnswers) {
			return
		}
		p.Report(n, Note{
			Message: shape.Brief(left) + " is compared with itself",
			Fix:     "compare it with the other value",
		})
	},
}

// testsForNaN knows x != x and its other spellings. JavaScript's x >= x also tests what x is as a number.
func testsForNaN(p *Pass, comparison Node) bool {
	value, operator, _ := shape.Operation(comparison)
	isNegated := shape.Consumer(comparison).Is(kind.NotOperator, kind.UnaryExpression)
	isPlain := value.Is(kind.Identifier) || value.Is(kind.UnaryExpression) && value.HasToken("+")
	switch operator {
	case "!=":
		return !value.Is(kind.Call)
	case "==":
		return isPlain || isNegated
	case "<=", ">=":
		return isPlain && p.family == script || isNegated
	}
	return false
}
