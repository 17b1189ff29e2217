package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var constantCondition = &Rule{
	Name:      "constant-condition",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       571,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds conditions that read well and cannot vary, such as x == 1 or 2.",
		Why:     "One branch always runs.",
		Example: `known = kind == "a" or "b"`,
		Instead: `known = kind in ("a", "b")`,
	},
	On: []kind.Kind{kind.BooleanOperator, kind.ComparisonOperator, kind.BinaryExpression},
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		switch {
		case operator == "||" && (comparesThenLiteral(left, right) || shape.IsTruthyLiteral(left) && isComparison(right)):
			p.Report(n, Note{
				Message: "this is always true: a literal stands alone beside the or",
				Fix:     "compare with each value, or test membership",
			})
		case operator == "||" && comparesTwice(left, right, "!="):
			p.Report(n, Note{Message: "this is always true: no value equals both", Fix: "join the two tests with and"})
		case operator == "&&" && comparesTwice(left, right, "=="):
			p.Report(n, Note{Message: "this is never true: no value equals both", Fix: "join the two tests with or"})
		case operator == "<" && p.family == python && shape.Measured(left).Exists() && shape.IsNumber(right, 0):
			p.Report(n, Note{Message: "this is never true: a length is not negative", Fix: "compare with == 0"})
		case shape.IsEquality(operator) || operator == "in":
			first, inner, second := shape.Operation(right)
			if inner == "||" && shape.IsTruthyLiteral(first) &&
				shape.IsScalar(second) {
				p.Report(
					n,
					Note{
						Message: "only the first of these values is compared",
						Fix:     "test membership of a list of the values",
					},
				)
			}
		}
	},
}

func isComparison(n Node) bool {
	_, operator, _ := shape.Operation(n)
	return shape.IsEquality(operator) || operator == "in"
}

// comparesThenLiteral wants literals of one kind, which leaves `n == 0 or "message"` alone.
func comparesThenLiteral(comparison, literal Node) bool {
	_, _, compared := shape.Operation(comparison)
	return isComparison(comparison) && shape.IsTruthyLiteral(literal) &&
		(compared.Kind() == literal.Kind() || flow.IsCondition(shape.Wrapped(shape.Wrapped(literal).Parent())))
}

func comparesTwice(first, second Node, operator string) bool {
	subject, firstOperator, a := shape.Operation(first)
	again, secondOperator, b := shape.Operation(second)
	return firstOperator == operator && secondOperator == operator && shape.SamePath(subject, again) &&
		shape.IsScalar(a) && a.Kind() == b.Kind() && shape.IsScalar(b) && keyIdentity(a) != keyIdentity(b)
}
