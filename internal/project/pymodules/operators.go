package pymodules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

func (r *reader) operation(n syntax.Node) ref {
	left := r.operand(n.Child(0))
	if left == 0 {
		return 0
	}
	return r.add(expr{Op: opOperator, Name: n.Child(0).NextPart().Text(), Among: []ref{left, r.operand(n.LastChild())}})
}

func (r *reader) operand(n syntax.Node) ref {
	switch {
	case !n.Is(kind.Integer, kind.Float) || strings.ContainsAny(n.Text(), "jJ"):
		return r.expression(n)
	case n.Is(kind.Integer):
		return r.addOnce(stepKey{op: opLiteral, name: "int"})
	}
	return r.addOnce(stepKey{op: opLiteral, name: "float"})
}

// operate returns what an operator makes of two standard values. An unknown operand may take the operation over, and
// so gives nothing, except where the left one accepts all that it is commonly given.
func operate(left Object, operator string, right Object) Object {
	a, b := standardClass(left), standardClass(right)
	var result Object
	switch {
	case operator == "/" && isPathClass(a) && (b != "" || right.Kind == Unknown),
		operator == "%" && (a == "str" || a == "bytes"), keepsClass(a, operator, b):
		result = standard(left.Standard)
	case operator == "/" && a == "str" && isPathClass(b),
		(operator == "+" || operator == "*") && keepsClass(b, operator, a):
		result = standard(right.Standard)
	case operator == "-" && a == b && isMomentClass(a):
		module, _ := stdlib.Import("datetime")
		class, _ := module.Member("timedelta")
		result = standard(class.Result())
	case operator == "/" && a == b && (a == "int" || a == "datetime.timedelta"):
		class, _ := stdlib.Builtin("float")
		result = standard(class.Result())
	default:
		return Object{}
	}
	result.Declared = left.Declared || right.Declared && !isPathClass(a) && operator != "%"
	return result
}

// keepsClass reports whether the result has the class of the left operand.
func keepsClass(a, operator, b string) bool {
	arithmetic := words.OneOf(operator, "+", "-", "*", "/", "//", "%")
	switch a {
	case "str", "bytes", "list", "tuple", "collections.deque":
		return operator == "+" && a == b || operator == "*" && b == "int"
	case "set", "frozenset":
		return words.OneOf(operator, "|", "&", "-", "^") && a == b
	case "dict":
		return operator == "|" && a == b
	case "collections.Counter":
		return words.OneOf(operator, "+", "-", "|", "&") && a == b
	case "int":
		return arithmetic && operator != "/" && a == b
	case "float", "decimal.Decimal", "fractions.Fraction":
		return arithmetic && (a == b || b == "int")
	case "datetime.timedelta":
		return words.OneOf(operator, "+", "-") && a == b ||
			words.OneOf(operator, "*", "/") && (b == "int" || b == "float")
	}
	return isMomentClass(a) && words.OneOf(operator, "+", "-") && b == "datetime.timedelta"
}

func standardClass(o Object) string {
	if o.Kind != Instance || !o.IsStandard() {
		return ""
	}
	return o.String()
}

func isPathClass(class string) bool {
	return strings.HasPrefix(class, "pathlib.") && strings.HasSuffix(class, "Path")
}

func isMomentClass(class string) bool {
	return class == "datetime.datetime" || class == "datetime.date"
}
