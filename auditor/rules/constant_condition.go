package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
		left, operator, right := operation(n)
		switch {
		case operator == "||" && (comparesThenLiteral(left, right) || isTruthyLiteral(left) && isComparison(right)):
			p.Report(n, Note{
				Message: "this is always true: a literal stands alone beside the or",
				Fix:     "compare with each value, or test membership",
			})
		case operator == "||" && comparesTwice(left, right, "!="):
			p.Report(n, Note{Message: "this is always true: no value equals both", Fix: "join the two tests with and"})
		case operator == "&&" && comparesTwice(left, right, "=="):
			p.Report(n, Note{Message: "this is never true: no value equals both", Fix: "join the two tests with or"})
		case operator == "<" && p.family == python && measured(left).Exists() && isNumber(right, 0):
			p.Report(n, Note{Message: "this is never true: a length is not negative", Fix: "compare with == 0"})
		case isEquality(operator) || operator == "in":
			if first, inner, second := operation(right); inner == "||" && isTruthyLiteral(first) && isScalar(second) {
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
	_, operator, _ := operation(n)
	return isEquality(operator) || operator == "in"
}

func isTruthyLiteral(n Node) bool {
	text, isText := stringLiteral(n)
	number, _ := numberLiteral(n)
	return isText && text != "" || number != 0
}

// comparesThenLiteral wants literals of one kind, which leaves `n == 0 or "message"` alone.
func comparesThenLiteral(comparison, literal Node) bool {
	_, _, compared := operation(comparison)
	return isComparison(comparison) && isTruthyLiteral(literal) &&
		(compared.Kind() == literal.Kind() || isCondition(wrapped(wrapped(literal).Parent())))
}

func comparesTwice(first, second Node, operator string) bool {
	subject, firstOperator, a := operation(first)
	again, secondOperator, b := operation(second)
	return firstOperator == operator && secondOperator == operator && samePath(subject, again) &&
		isScalar(a) && a.Kind() == b.Kind() && isScalar(b) && keyIdentity(a) != keyIdentity(b)
}
