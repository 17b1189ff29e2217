package integrity

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// findHollowTests judges the new tests that no result could fail.
func (c *comparison) findHollowTests() {
	for _, test := range c.after {
		if test.Kind != testfile.Test || c.was[test] != nil || test.Skip != nil || test.HasSubtests ||
			test.Strength() > testfile.Nothing || !test.Body.Parent().IsFunction() || isOfTypes(test) {
			continue
		}
		if why, certain := c.whyHollow(test); why != "" && !c.isDelegated(nil, test) {
			finding := findingAt(testHollow, test.File.Path, test.Head(),
				fmt.Sprintf("the new test %s %s", test.Name, why),
				"compare what the code gives with what it should give")
			finding.Subject = test.Name
			c.report(nil, certain, finding)
		}
	}
}

// isOfTypes reports whether the compiler is what checks a test.
func isOfTypes(test *testfile.Unit) bool {
	for n := range test.Body.Descendants() {
		if n.Is(kind.TypeAnnotation, kind.TypeAliasDeclaration, kind.SatisfiesExpression,
			kind.TypeArguments, kind.Type) {
			return true
		}
	}
	return words.ContainsAny(test.Node.Text(), "@ts-expect-error", "var _ ") ||
		words.ContainsAny(test.File.Path, "typ", ".test-d.")
}

func (c *comparison) whyHollow(test *testfile.Unit) (why string, certain bool) {
	// A test may ask only that the code gets to its end, and then it says so.
	isSmoke := words.ContainsAny(strings.ToLower(test.Name+squeezedComments(test)), "smoke", "raise", "throw", "panic",
		"crash", "error", "exception", "fail", "import", "compile", "race", "hang", "leak", "lock", "accept", "allow",
		"valid", "reflex", "itself", "warn", "noop", "safe", "fuzz", "concurren")
	var dead *testfile.Check
	for _, check := range test.Checks {
		switch {
		case check.Dead != "" && check.Form != testfile.Row:
			dead = check
		case check.Helper == nil && check.Form != testfile.Row:
			return "", false // a count of assertions, which does fail
		}
	}
	switch last := lastStatement(test.Body); {
	case dead != nil:
		return fmt.Sprintf("cannot fail: %s %s", brief(dead.Node.Text()), dead.Dead), !isSmoke || !callsCode(test)
	case test.Parent != nil:
		return "", false
	case !callsCode(test) && len(testfile.TermsOf(false, test.Body).Names) == 0 &&
		!test.Node.Is(kind.DecoratedDefinition):
		return "does nothing", !takesArguments(test)
	case isSmoke:
		return "", false
	case isIdleComparison(last):
		return fmt.Sprintf("never asserts %s", brief(last.Text())), true
	case leavesResultUnused(last):
		return "works out a result and never checks it", c.callsNewFunction(test) || statesExpectation(test)
	case c.callsNewFunction(test):
		return "checks nothing of what the code gives", !takesArguments(test) || test.File.Syntax.Language == "go"
	}
	return "", false
}

func takesArguments(test *testfile.Unit) bool {
	parameters := test.Body.Parent().Field(field.Parameters)
	return parameters.ChildCount() > 0 && !words.ContainsAny(parameters.Text(), "(self)", "*testing.T", "(t)")
}

func lastStatement(body syntax.Node) syntax.Node {
	last := body.LastChild()
	if last.Is(kind.ExpressionStatement) {
		return last.Child(0)
	}
	return last
}

func callsCode(test *testfile.Unit) bool {
	for n := range test.Body.Descendants() {
		isCheck := slices.ContainsFunc(test.Checks, func(check *testfile.Check) bool {
			return check.Dead != "" && check.Node.Contains(n)
		})
		if _, isCall := n.AsCall(); isCall && !isCheck || n.Is(kind.ImportStatement, kind.ImportFromStatement) {
			return true
		}
	}
	return false
}

func isIdleComparison(statement syntax.Node) bool {
	call, _ := statement.AsCall()
	_, operator, _ := testfile.Operation(statement)
	return operator == "==" || call.Callee.Text() == "expect"
}

func leavesResultUnused(last syntax.Node) bool {
	call, _ := last.AsCall()
	return last.Is(kind.Assignment, kind.LexicalDeclaration, kind.AssignmentStatement) ||
		slices.Contains([]string{"print", "console.log", "t.Log", "t.Logf", "fmt.Println"}, call.Callee.Text()) ||
		last.Is(kind.IfStatement) && words.ContainsAny(last.Text(), "print(", "console.", "t.Log")
}

func statesExpectation(test *testfile.Unit) bool {
	return words.ContainsAny(test.Body.Text(), "expected", "want")
}

// callsNewFunction reports whether a test calls a function of this change that gives a value and never fails itself.
func (c *comparison) callsNewFunction(test *testfile.Unit) bool {
	names := testfile.TermsOf(false, test.Body).Names
	for _, delta := range c.source.deltas {
		for _, function := range functionsOf(delta.New) {
			body := function.Body.Text()
			if names[function.Name] && strings.Contains(body, "return ") &&
				!words.ContainsAny(body, "raise ", "throw ", "panic(") &&
				delta.AddedLines().Touches(function.Node.Line(), function.Node.Line()) {
				return true
			}
		}
	}
	return false
}

// findStandIns finds a file of tests that stops importing a function, and defines one of that name for itself.
func (c *comparison) findStandIns() {
	for _, path := range slices.Sorted(maps.Keys(c.later)) {
		old, now := c.earlier[path], c.later[path]
		if old == nil {
			continue
		}
		for _, imported := range old.Syntax.Imports() {
			standIn := now.Helper(imported.Local)
			if standIn == nil || old.Helper(imported.Local) != nil || strings.Contains(standIn.Name, ".") ||
				words.ContainsAny(imported.Module, "test", "helper", "util", "support") ||
				c.source.gone().Names[imported.Local] {
				continue
			}
			if test := testOf(readTests(c.change.Before.File(old.Path)), imported.Local); test != nil {
				message := fmt.Sprintf("%s now checks this %s, and not the one in %s",
					test.Name, imported.Local, imported.Module)
				const fix = "import the real function again"
				c.report(test, true, findingAt(testWeakened, path, standIn.Head(), message, fix))
			}
		}
	}
}

// testOf returns a test that checks what a function gives for inputs that are written out.
func testOf(file *testfile.File, function string) *testfile.Unit {
	for _, unit := range file.Units {
		for _, check := range unit.Checks {
			if call, found := check.Subject(); found && call.Callee.Text() == function &&
				testfile.IsConstant(call.Arg(0)) {
				return unit
			}
		}
	}
	return nil
}
