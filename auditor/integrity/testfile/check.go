package testfile

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// Strength says how few values get past a check.
type Strength int

// The strengths.
const (
	Nothing Strength = iota
	Vague            // there is a value, or it has a type
	Partial          // a part, a bound or a length
	Exact
)

// Form tells what a check compares.
type Form int

// The forms.
const (
	Comparison Form = iota
	Truth           // Actual is true, or is false: exact for a boolean, and vague for anything else
	Raises
	NoError // a step on the way to what is tested went well
	Opaque  // a helper, or a matcher that is not known here
	Row     // one case in a table
)

// Check is an assertion, or a row of a table of cases.
type Check struct {
	Unit *Unit
	Node syntax.Node
	// Either may be absent.
	Actual, Expected syntax.Node
	Form             Form
	Strength         Strength
	// Tolerance is how far off a number may be.
	Tolerance float64
	// Dead says why the check cannot fail, as the end of a sentence about it. It is "" for one that can.
	Dead string
	// Helper is the function in this file that it calls.
	Helper *Unit
	// Guard is the condition under which alone it is reached.
	Guard syntax.Node
}

const alwaysTrue = "is always true"

// RelativeTolerance is Tolerance as a share of the expected number, or of 1 if that is smaller.
func (c *Check) RelativeTolerance() float64 {
	size, _ := number(c.Expected)
	return c.Tolerance / max(math.Abs(size), 1)
}

// Terms are those of what is compared, without the message for a failure.
func (c *Check) Terms() Terms {
	if c.Actual.Exists() || c.Expected.Exists() {
		return TermsOf(true, c.Actual, c.Expected)
	}
	return TermsOf(true, c.Node)
}

// fromCondition reads a check that passes when the condition has the value want.
func fromCondition(condition syntax.Node, want bool) Check {
	condition = Bare(condition)
	if inner, isNot := negated(condition); isNot {
		return fromCondition(inner, !want)
	}
	check := Check{Actual: condition, Form: Truth, Strength: Vague}
	left, operator, right := Operation(condition)
	switch operator {
	case "==", "!=":
		check = comparing(left, right, (operator == "==") == want)
	case "<", "<=", ">", ">=":
		check = Check{Actual: left, Expected: right, Strength: Partial}
		if limit, isNumber := number(right); isNumber && limit == 0 {
			check.Strength = Vague
		} else if difference, isCall := left.AsCall(); isCall && strings.EqualFold(LastName(difference.Callee), "abs") {
			check.Strength, check.Tolerance = Exact, limit
		}
	case "in", "not in":
		check = Check{Actual: right, Expected: left, Strength: Partial}
		if IsConstant(right) {
			check.Actual, check.Expected = left, right
		}
	case "instanceof":
		check = Check{Actual: left, Expected: right, Strength: Vague}
	case "&&", "||":
		first, second := fromCondition(left, want), fromCondition(right, want)
		check.Form, check.Strength = Comparison, max(first.Strength, second.Strength)
		if eitherWillDo := (operator == "||") == want; eitherWillDo {
			check.Strength = min(first.Strength, second.Strength, Partial)
		}
	default:
		if call, isCall := condition.AsCall(); isCall {
			check = fromPredicate(call, want)
		}
	}
	if value, known := truthOf(condition); known && value == want {
		check.Dead = alwaysTrue
	} else if known {
		check.Form, check.Strength = NoError, Vague // it marks a place that must not be reached
	}
	return check
}

func fromPredicate(call syntax.Call, want bool) Check {
	object, _ := call.Callee.Member()
	switch name := strings.ToLower(LastName(call.Callee)); {
	case words.OneOf(name, "equal", "deepequal", "isdeepstrictequal", "isclose", "allclose") && call.Arg(1).Exists():
		return comparing(call.Arg(0), call.Arg(1), want)
	case words.OneOf(name, "isinstance", "hasattr", "callable", "isarray"):
		return Check{Actual: call.Arg(0), Expected: call.Arg(1), Strength: Vague}
	case words.OneOf(name, "contains", "hasprefix", "hassuffix") && call.Arg(1).Exists():
		return Check{Actual: call.Arg(0), Expected: call.Arg(1), Strength: Partial}
	case words.OneOf(name, "includes", "startswith", "endswith") && object.Exists():
		return Check{Actual: object, Expected: call.Arg(0), Strength: Partial}
	case call.Callee.Text() == "errors.Is" && want:
		return Check{Actual: call.Arg(0), Expected: call.Arg(1), Form: Raises, Strength: Exact}
	case words.OneOf(name, "is", "as", "all", "every", "equal", "equals", "test", "matchstring", "match", "fullmatch"):
		return Check{Actual: call.Node, Form: Opaque, Strength: Exact}
	}
	return Check{Actual: call.Node, Form: Truth, Strength: Vague}
}

// comparing reads a check that two values are equal, or that they differ.
func comparing(actual, expected syntax.Node, equal bool) Check {
	actual, expected = Bare(actual), Bare(expected)
	if looksExpected(actual) && !looksExpected(expected) {
		actual, expected = expected, actual
	}
	check := Check{Actual: actual, Expected: expected, Strength: Exact}
	wrapper, _ := expected.AsCall()
	switch name := LastName(wrapper.Callee); {
	case !equal && expected.Is(kind.Nil) && isError(actual):
		check.Form, check.Strength = Raises, Vague
	case !equal:
		check.Strength = Vague
	case expected.Is(kind.Nil, kind.Null) && isError(actual):
		check.Form, check.Strength = NoError, Vague
	case words.OneOf(name, "anything", "any"), LastName(expected) == "ANY", isTypeOf(actual):
		check.Strength = Vague
	case strings.HasSuffix(name, "Containing"), name == "stringMatching", lengthOf(actual).Exists():
		check.Strength = Partial
	case name == "approx":
		relative, _ := number(wrapper.Argument(1, "rel"))
		absolute, _ := number(wrapper.Argument(2, "abs"))
		size, _ := number(wrapper.Arg(0))
		check.Expected, check.Tolerance = wrapper.Arg(0), max(relative*max(math.Abs(size), 1), absolute)
	}
	if equal && isSameValue(actual, expected) {
		check.Dead = alwaysTrue
	}
	return check
}

func isError(n syntax.Node) bool {
	return words.HasAnySuffix(strings.ToLower(n.Text()), "err", "error")
}

func looksExpected(n syntax.Node) bool {
	return IsConstant(n) || words.HasAnyPrefix(strings.ToLower(LastName(n)), "want", "expect")
}

// isSameValue follows only a name for a name: two calls that read the same may give two values.
func isSameValue(a, b syntax.Node) bool {
	if IsConstant(a) && IsConstant(b) {
		return Spell(a, 0) == Spell(b, 0)
	}
	isAlias := func(alias, of syntax.Node) bool {
		symbol := of.Symbol()
		return symbol != nil && len(symbol.Bindings) == 1 && ValueOf(alias).Symbol() == symbol
	}
	return a.Is(kind.Identifier) && b.Is(kind.Identifier) && (a.Text() == b.Text() || isAlias(a, b) || isAlias(b, a))
}

func isTypeOf(n syntax.Node) bool {
	call, _ := n.AsCall()
	return call.Callee.Text() == "type" || n.HasToken("typeof")
}

// lengthOf returns x for len(x) and x.length.
func lengthOf(n syntax.Node) syntax.Node {
	if call, _ := n.AsCall(); call.Callee.Text() == "len" {
		return call.Arg(0)
	}
	if object, name := n.Member(); name.Text() == "length" {
		return object
	}
	return syntax.Node{}
}

func number(n syntax.Node) (float64, bool) {
	value, err := strconv.ParseFloat(n.Text(), 64)
	return value, err == nil && !n.Is(kind.Identifier)
}

// truthOf returns the value of a condition that has the same one in every run.
func truthOf(n syntax.Node) (value, known bool) {
	n = Bare(n)
	if inner, isNot := negated(n); isNot {
		value, known = truthOf(inner)
		return !value, known
	}
	if amount, isNumber := number(n); isNumber {
		return amount != 0, true
	}
	if text, isLiteral := Literal(n); isLiteral {
		return text != "", true
	}
	switch call, _ := n.AsCall(); {
	case n.Is(kind.True), n.Is(kind.Tuple) && n.ChildCount() > 0,
		call.Callee.Text() == "isinstance" && call.Arg(1).Text() == "object":
		return true, true
	case n.Is(kind.False, kind.NoneLiteral, kind.Null):
		return false, true
	}
	return truthOfOperation(Operation(n))
}

func truthOfOperation(left syntax.Node, operator string, right syntax.Node) (value, known bool) {
	switch operator {
	case "&&", "||":
		decisive := operator == "||"
		first, firstKnown := truthOf(left)
		second, secondKnown := truthOf(right)
		if firstKnown && first == decisive || secondKnown && second == decisive || areOpposites(left, right) {
			return decisive, true
		}
		return !decisive, firstKnown && secondKnown
	case "==", "!=":
		return operator == "==", isSameValue(left, right)
	case ">=", "<":
		return operator == ">=", lengthOf(left).Exists() && right.Text() == "0"
	case ">":
		return true, lengthOf(left).Exists() && right.Text() == "-1"
	}
	return false, false
}

func areOpposites(a, b syntax.Node) bool {
	if inner, isNot := negated(b); isNot {
		return Spell(inner, 0) == Spell(a, 0)
	}
	a1, first, a2 := Operation(a)
	b1, second, b2 := Operation(b)
	return slices.Contains([]string{"==!=", "!==="}, first+second) && a1.Text() == b1.Text() && a2.Text() == b2.Text()
}

// failing reads a statement that fails the test outright, by the condition that leads to it.
func failing(n syntax.Node) Check {
	condition, holds := guardOf(n, syntax.Node{})
	if !condition.Exists() {
		if block := n.Enclosing(kind.Block, kind.StatementBlock); block.Parent().Is(kind.TryStatement) {
			return Check{Form: Opaque, Strength: Partial} // what came before should have thrown
		}
		return Check{Form: NoError, Strength: Vague}
	}
	check := fromCondition(condition, !holds)
	check.Node = condition
	if diff, isCall := ValueOf(check.Actual).AsCall(); isCall && LastName(diff.Callee) == "Diff" {
		check.Actual, check.Expected = diff.Arg(1), diff.Arg(0)
	}
	return check
}

// raising reads a check that the code fails with an error, of a type and with a message if those are given.
func raising(code, class, message syntax.Node) Check {
	check := Check{Actual: code, Expected: class, Form: Raises, Strength: Partial}
	switch {
	case message.Exists():
		check.Expected, check.Strength = message, Exact
	case !class.Exists() || words.OneOf(class.Text(), "Exception", "BaseException", "Error"):
		check.Strength = Vague
	}
	if with := code.Enclosing(kind.WithClause); with.Exists() {
		check.Actual = with.Parent().Field(field.Body)
	}
	return check
}
