package rules

import (
	"cmp"
	"math"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var constantCondition = &Rule{
	Name:      "constant-condition",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       571,
	Languages: everyLanguage,
	Doc: audit.Doc{
		What: "Finds conditions that read well and cannot vary, such as x == 1 or 2, items === [] and n < 0 and " +
			"n > 9.",
		Why:     "One branch always runs.",
		Example: `known = kind == "a" or "b"`,
		Instead: `known = kind in ("a", "b")`,
	},
	On: []kind.Kind{
		kind.BooleanOperator, kind.ComparisonOperator, kind.BinaryExpression, kind.AssignmentExpression,
	},
	Callees: []string{"bool"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name != "bool" {
			return
		}
		setting := shape.CallAt(call.Arg(0))
		fallback, _ := shape.StringLiteral(setting.Arg(1))
		if words.OneOf(setting.Name, "os.getenv", "os.environ.get") &&
			words.OneOf(strings.ToLower(fallback), "false", "0", "no", "off") {
			p.Report(call.Node, Note{
				Message: "any text but an empty one is true, the default included",
				Fix:     `compare the text with "true"`,
			})
		}
	},
	Run: func(p *Pass, n Node) {
		if n.Is(kind.AssignmentExpression) {
			reportAssignedCondition(p, n)
			return
		}
		left, operator, right := shape.Operation(n)
		switch {
		case operator == "||" && (comparesThenLiteral(left, right) || shape.IsTruthyLiteral(left) &&
			isComparison(right)):
			p.Report(n, Note{
				Message: "this is always true: a literal stands alone beside the or",
				Fix:     "compare with each value, or test membership",
			})
		case operator == "||" && comparesTwice(left, right, "!="):
			p.Report(n, Note{Message: "this is always true: no value equals both", Fix: "join the two tests with and"})
		case operator == "&&" && comparesTwice(left, right, "=="):
			p.Report(n, Note{Message: "this is never true: no value equals both", Fix: "join the two tests with or"})
		case operator == "&&" && excludeEachOther(left, right):
			p.Report(n, Note{
				Message: "this is never true: no number is in both ranges",
				Fix:     "join the two tests with or",
			})
		case operator == "&&" && p.family == python && shape.IsTruthyLiteral(left) &&
			shape.IsScalar(right.Child(0)) && isComparison(right):
			p.Report(n, Note{
				Message: "only the last of these values is tested",
				Fix:     "write a whole test for each value",
			})
		case operator == "||" && n.Kind() == kind.BooleanOperator && isCaughtClass(n):
			p.Report(n, Note{Message: "only the first of these classes is caught", Fix: "list them in a tuple"})
		case operator == "<" && shape.Measured(left).Exists() && shape.IsNumber(right, 0):
			// A JavaScript object may keep any number under that name.
			p.Report(n, Note{
				Message: "this is never true: a length is not negative",
				Fix:     "compare with == 0",
				Advice:  p.family == script,
			})
		case p.family == script && reportScriptSlip(p, n):
		case shape.IsEquality(operator) || operator == "in":
			first, inner, second := shape.Operation(right)
			if inner == "||" && shape.IsTruthyLiteral(first) &&
				shape.IsScalar(second) {
				p.Report(n, Note{
					Message: "only the first of these values is compared",
					Fix:     "test membership of a list of the values",
				})
			}
		}
	},
}

func isComparison(n Node) bool {
	_, operator, _ := shape.Operation(n)
	return shape.IsEquality(operator) || operator == "in"
}

// comparesThenLiteral leaves a validator's `n == 0 or "message"` alone, where the result is used as a value.
func comparesThenLiteral(comparison, literal Node) bool {
	_, _, compared := shape.Operation(comparison)
	return isComparison(comparison) && shape.IsTruthyLiteral(literal) &&
		(isAlike(compared, literal) || flow.IsCondition(shape.Wrapped(shape.Wrapped(literal).Parent())))
}

// isAlike reports whether a literal reads as another value for the same comparison, and not as a message.
func isAlike(compared, literal Node) bool {
	first, _ := shape.StringLiteral(compared)
	second, isText := shape.StringLiteral(literal)
	if !isText || compared.Kind() != literal.Kind() {
		return compared.Kind() == literal.Kind()
	}
	isCapitalised := func(text string) bool { return len(text) > 1 && words.IsUpper(text[0]) && words.IsLower(text[1]) }
	return first != "" && (isCapitalised(first) || !isCapitalised(second)) &&
		(strings.Contains(first, " ") || !strings.Contains(second, " "))
}

func comparesTwice(first, second Node, operator string) bool {
	subject, firstOperator, a := shape.Operation(first)
	again, secondOperator, b := shape.Operation(second)
	return firstOperator == operator && secondOperator == operator && shape.SamePath(subject, again) &&
		shape.IsScalar(a) && a.Kind() == b.Kind() && shape.IsScalar(b) && keyIdentity(a) != keyIdentity(b)
}

func reportAssignedCondition(p *Pass, assignment Node) {
	test, value := assignment.Parent(), assignment.Field(field.Right)
	if test.Role() == field.Condition && test.Parent().Is(kind.IfStatement) &&
		(shape.IsScalar(value) || value.Is(kind.True, kind.False, kind.Null)) {
		p.Report(assignment, Note{Message: "this assigns a value where a test is meant", Fix: "compare with ==="})
	}
}

func isCaughtClass(n Node) bool {
	holder := shape.Consumer(n)
	return holder.Is(kind.ExceptClause) || holder.Is(kind.AsPattern) && holder.Parent().Is(kind.ExceptClause)
}

func isNoTypeName(n Node) bool {
	name, isText := shape.StringLiteral(n)
	// Internet Explorer gave "unknown" and "date".
	return n.Is(kind.Undefined, kind.Null) || isText && !words.OneOf(name,
		"undefined", "object", "boolean", "number", "bigint", "string", "symbol", "function", "unknown", "date")
}

// interval is the numbers that pass a test such as x >= 3.
type interval struct {
	subject   Node
	low, high float64
}

// intervalOf reads a name compared with a number. Its subject is absent for any other test.
func intervalOf(test Node) interval {
	subject, operator, limit := shape.Operation(test.Unwrap())
	if !shape.IsOrdering(operator) {
		return interval{}
	}
	bound, isNumber := shape.NumberLiteral(limit)
	if !isNumber || !shape.PathRoot(cmp.Or(shape.Measured(subject), subject)).Exists() {
		return interval{}
	}
	passing := interval{subject, math.Inf(-1), math.Inf(1)}
	switch operator {
	case "<":
		passing.high = math.Nextafter(bound, passing.low)
	case "<=":
		passing.high = bound
	case ">":
		passing.low = math.Nextafter(bound, passing.high)
	case ">=":
		passing.low = bound
	}
	return passing
}

func (a interval) sharesSubject(b interval) bool {
	return a.subject.Exists() && a.subject.Text() == b.subject.Text()
}

func excludeEachOther(first, second Node) bool {
	a, b := intervalOf(first), intervalOf(second)
	return a.sharesSubject(b) && max(a.low, b.low) > min(a.high, b.high)
}

// reportScriptSlip reports the tests that only JavaScript's own rules make constant, and says whether it did.
func reportScriptSlip(p *Pass, n Node) bool {
	left, operator, right := shape.Operation(n)
	var note Note
	switch {
	case operator == "in" && n.Child(0).Is(kind.UnaryExpression) && left.HasToken("!"):
		note = Note{Message: "this looks for the key true or false", Fix: "write !(key in object)"}
	case right.Is(kind.Array, kind.Object) && (n.HasToken("===") || n.HasToken("!==")):
		note = Note{Message: "a new array or object equals nothing else", Fix: "test its length or its content"}
	case shape.IsEquality(operator) && left.HasToken("typeof") && isNoTypeName(right):
		note = Note{Message: "typeof never gives " + shape.Brief(right), Fix: `compare with a name such as "object"`}
	default:
		return false
	}
	p.Report(n, note)
	return true
}
