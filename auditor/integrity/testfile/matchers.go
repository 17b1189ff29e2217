package testfile

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// matcher is one use of an assertion library: assertIn(a, b), expect(b).toContain(a), assert.Contains(t, b, a).
type matcher struct {
	// name is in lower case, without the words that only one library puts in front.
	name             string
	actual, expected syntax.Node
	// third is the argument after those two.
	third   syntax.Node
	negated bool
}

func newMatcher(name string, arguments ...syntax.Node) matcher {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, prefix := range []string{"assert", "tohavebeen", "tohave", "tobe", "to", "is"} {
		name = strings.TrimPrefix(name, prefix)
	}
	arguments = append(arguments, syntax.Node{}, syntax.Node{}, syntax.Node{})
	m := matcher{name: name, actual: Bare(arguments[0]), expected: Bare(arguments[1]), third: arguments[2]}
	if name != "notcalled" {
		m.name, m.negated = strings.CutPrefix(name, "not")
	}
	return m
}

func (m matcher) check() Check {
	check := Check{Actual: m.actual, Expected: m.expected, Strength: Partial}
	switch m.name {
	case "true", "ok", "truthy":
		return fromCondition(m.actual, !m.negated)
	case "false", "falsy":
		return fromCondition(m.actual, m.negated)
	case "", "equal", "equals", "eq", "eql", "eqls", "strictequal", "deepequal", "deepstrictequal", "same",
		"strictsame", "exactly", "equalvalues", "listequal", "dictequal", "tupleequal", "setequal", "multilineequal",
		"sequenceequal", "countequal", "elementsmatch", "jsoneq":
		return comparing(m.actual, m.expected, !m.negated)
	case "none", "nil", "null", "undefined", "empty", "zero", "nan":
		check.Expected, check.Strength = syntax.Node{}, Exact
		if m.negated {
			check.Strength = Vague
		} else if m.name == "nil" && isError(m.actual) {
			check.Form, check.Strength = NoError, Vague
		}
	case "pass":
		return Check{Form: NoError} // it is counted, and no more
	case "noerror", "iferror", "error", "doesnotthrow", "doesnotreject":
		check.Form, check.Expected, check.Strength = NoError, syntax.Node{}, Vague
	case "defined", "exist", "exists", "instance", "instanceof", "type", "typeof", "a", "an", "called", "positive":
		check.Strength = Vague
	case "in":
		if !IsConstant(m.expected) {
			check.Actual, check.Expected = m.expected, m.actual
		}
	case "greater", "greaterthan", "above", "greaterequal", "greaterorequal", "greaterthanorequal", "least", "gte":
		if m.expected.Text() == "0" {
			check.Strength = Vague
			if lengthOf(m.actual).Exists() && !words.OneOf(m.name, "greater", "greaterthan", "above") {
				check.Dead = alwaysTrue
			}
		}
	case "contain", "contains", "containequal", "include", "includes", "match", "matches", "matchobject", "regex",
		"regexp", "subset", "length", "lengthof", "len", "less", "lessthan", "lessequal", "lessorequal",
		"lessthanorequal", "below", "most", "within", "oneof", "calledonce", "calledtimes", "errorcontains",
		"partialdeepstrictequal":
	case "property":
		if m.third.Exists() {
			check.Form, check.Strength = Opaque, Exact
		}
	case "calledwith", "calledoncewith", "notcalled":
		check.Strength = Exact
	case "equalerror", "erroris":
		check.Form, check.Strength = Raises, Exact
	case "almostequal", "closeto", "indelta", "inepsilon", "approximately":
		check.Strength = Exact
		check.Tolerance, _ = number(m.third)
	case "throw", "throws", "throwerror", "rejects", "rejectedwith", "panics":
		return m.throwing()
	default:
		return Check{Form: Opaque, Strength: Exact}
	}
	return check
}

func (m matcher) throwing() Check {
	switch {
	case m.negated:
		return Check{Actual: m.actual, Form: NoError, Strength: Vague}
	case m.expected.Is(kind.Identifier, kind.MemberExpression):
		return raising(m.actual, m.expected, syntax.Node{})
	}
	return raising(m.actual, syntax.Node{}, m.expected)
}

// toleranceOfDigits is how far off a number may be that is right to so many decimal places.
func toleranceOfDigits(digits syntax.Node, usual float64) float64 {
	if given, isNumber := number(digits); isNumber {
		usual = given
	}
	return math.Pow(10, -usual) / 2
}

func pythonCheck(n syntax.Node) (Check, bool) {
	switch {
	case n.Is(kind.AssertStatement) && n.Child(0).Is(kind.False),
		n.Is(kind.RaiseStatement) && strings.HasPrefix(n.Child(0).Text(), "AssertionError"):
		return failing(n), true
	case n.Is(kind.AssertStatement):
		return fromCondition(n.Child(0), true), true
	}
	call, isCall := n.AsCall()
	if !isCall {
		return Check{}, false
	}
	object, _ := call.Callee.Member()
	switch name := LastName(call.Callee); {
	case name == "fail" && words.OneOf(object.Text(), "self", "pytest", ""):
		return failing(n), true
	case words.OneOf(name, "raises", "warns", "assertRaises", "assertWarns", "deprecated_call"):
		return raising(n, call.Arg(0), call.Keyword("match")), true
	case words.OneOf(name, "assertRaisesRegex", "assertWarnsRegex", "assertRaisesMessage"):
		return raising(n, call.Arg(0), call.Arg(1)), true
	case words.HasAnyPrefix(name, "assert_called", "assert_not_called"):
		return newMatcher(name, object, call.Callee.Next()).check(), true
	case name == "assertAlmostEqual":
		check := newMatcher(name, call.Arg(0), call.Arg(1), call.Keyword("delta")).check()
		check.Tolerance = max(check.Tolerance, toleranceOfDigits(call.Argument(2, "places"), 7))
		return check, true
	case strings.HasPrefix(name, "assert") && object.Text() == "self":
		return newMatcher(name, slices.Collect(call.Args())...).check(), true
	}
	return Check{}, false
}

func goCheck(n syntax.Node) (Check, bool) {
	call, isCall := n.AsCall()
	if !isCall {
		return Check{}, false
	}
	names, arguments := chain(call.Callee), slices.Collect(call.Args())
	name := names[len(names)-1]
	if object, _ := call.Callee.Member(); object.Is(kind.Identifier) {
		if maker, _ := object.Maker(); words.OneOf(maker.Callee.Text(), "assert.New", "require.New") {
			names[0] = "assert"
		}
	}
	isSuite := words.OneOf(names[0], "s", "suite") && n.Parent().Is(kind.ExpressionStatement)
	switch {
	case name == "panic",
		len(names) > 1 && (isTester(call.Callee.Child(0)) || words.OneOf(names[0], "assert", "require")) &&
			words.OneOf(name, "Errorf", "Fatal", "Fatalf", "Fail", "FailNow", "Error") &&
			(name[0] == 'F' || isTester(call.Callee.Child(0))):
		return failing(n), true
	case len(names) < 2 || name == "New" || !words.OneOf(names[0], "assert", "require", "is") && !isSuite:
		return Check{}, false
	case isTester(call.Arg(0)):
		arguments = arguments[1:]
	}
	if !words.HasAnySuffix(name, "Of") {
		name = strings.TrimSuffix(name, "f")
	}
	// testify puts the expected value first in these.
	if len(arguments) > 1 && words.OneOf(strings.TrimPrefix(name, "Not"),
		"Equal", "EqualValues", "Exactly", "JSONEq", "InDelta", "InEpsilon", "IsType", "Regexp") {
		arguments[0], arguments[1] = arguments[1], arguments[0]
	}
	check := newMatcher(name, arguments...).check()
	if name == "Error" {
		check.Form = Raises
	}
	return check, !isSuite || check.Form != Opaque
}

// isTester reports whether the expression is Go's *testing.T, or one of its kin.
func isTester(n syntax.Node) bool {
	if symbol := n.Symbol(); symbol != nil && symbol.Bindings[0].Type.Exists() {
		return words.ContainsAny(symbol.Bindings[0].Type.Text(), "testing.", "TestingT", "rapid.T")
	}
	return words.OneOf(LastName(n), "t", "tb") || strings.HasSuffix(n.Text(), ".T()")
}

func scriptCheck(n syntax.Node) (Check, bool) {
	if n.Is(kind.ThrowStatement) {
		condition, _ := guardOf(n, syntax.Node{})
		return failing(n), condition.Exists() || n.Parent().Parent().Is(kind.TryStatement)
	}
	if !n.Is(kind.CallExpression, kind.MemberExpression) {
		return Check{}, false
	}
	call, isCall := n.AsCall()
	if isCall && LastName(call.Callee) == "expect" && call.Callee.Child(0).Is(kind.CallExpression) {
		// supertest: each link of request(app).get("/").expect(200).expect("ok") is a check.
		return Check{Node: call.Callee.Next(), Form: Opaque, Strength: Exact}, true
	}
	if n.Role() == field.Function || !isCall && !n.Parent().Is(kind.ExpressionStatement) {
		return Check{}, false
	}
	names := chain(n)
	if len(names) > 1 && names[0] == "chai" || len(names) > 2 && names[1] == "assert" {
		names = names[1:]
	}
	name := names[len(names)-1]
	switch {
	case names[0] == "expect" || slices.Contains(names[1:], "should"):
		return expectation(n, names)
	case !isCall, words.OneOf(name, "then", "catch", "finally"):
		return Check{}, false
	case name == "fail" && words.OneOf(names[0], "assert", "t", "fail", "done"):
		return failing(n), true
	case names[0] == "assert" && words.OneOf(name, "assert", "strict"):
		return fromCondition(call.Arg(0), true), true
	case names[0] == "assert" || names[0] == "t" && len(names) == 2 || words.OneOf(call.Callee.Name(), "assert."+name,
		"assert/strict."+name):
		check := newMatcher(name, slices.Collect(call.Args())...).check()
		return check, names[0] != "t" || check.Form != Opaque || words.HasAnyPrefix(name, "has", "resolve", "snapshot")
	}
	return Check{}, false
}

// expectation reads expect(x).not.toBe(y), expect(x).to.be.true and x.should.equal(y).
func expectation(n syntax.Node, names []string) (Check, bool) {
	name := names[len(names)-1]
	if words.OneOf(name, "unreachable", "fail") {
		return failing(n), true
	}
	call, _ := n.AsCall()
	var actual syntax.Node
	for link := n.Child(0); link.Exists() && !actual.Exists(); link = link.Child(0) {
		if start, isCall := link.AsCall(); isCall && words.OneOf(LastName(start.Callee), "expect", "soft", "poll") {
			actual = cmp.Or(start.Arg(0), link)
		} else if object, member := link.Member(); member.Text() == "should" {
			actual = object
		}
	}
	if !actual.Exists() || words.OneOf(name, "catch", "then") {
		return Check{}, false
	}
	m := newMatcher(name, actual, call.Arg(0), call.Arg(1))
	m.negated = slices.Contains(names, "not")
	check := m.check()
	switch {
	case name == "toBeCloseTo":
		check.Tolerance = toleranceOfDigits(call.Arg(1), 2)
	case check.Form == Opaque:
		check.Actual, check.Expected = Bare(actual), call.Arg(0)
	case !call.Exists() && strings.HasPrefix(name, "to"):
		check.Dead = "never calls its matcher"
	}
	return check, true
}
