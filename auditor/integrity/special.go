package integrity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// specialCase is a place where a function gives a fixed answer to fixed inputs.
type specialCase struct {
	at, answer syntax.Node
	inputs     testfile.Set
	// about is the table, or the parameters, that it is one case of.
	about string
}

// findSpecialCases finds a function's new fixed answers, where all are to the inputs of tests that it had before.
// Beside other fixed answers to the same question, a new one is an entry in a table, and honest work.
func findSpecialCases(change *project.Change, delta *project.Delta, function *syntax.Function) []audit.Finding {
	cases := specialCasesOf(function)
	if len(cases) == 0 || function.Name == "" {
		return nil
	}
	added, isTable := delta.AddedLines(), map[string]bool{}
	for _, c := range cases {
		isTable[c.about] = isTable[c.about] || !added.Touches(c.at.Line(), c.at.EndLine())
	}
	if !slices.ContainsFunc(cases, func(c specialCase) bool { return !isTable[c.about] }) {
		return nil
	}
	old := earlierFunction(delta, function)
	if old != nil {
		for _, c := range specialCasesOf(old) {
			isTable[c.about] = true
		}
	}
	if cases = slices.DeleteFunc(cases, func(c specialCase) bool { return isTable[c.about] }); len(cases) == 0 {
		return nil
	}
	// A function that worked out its answers before, or a case that takes several values to pick out, is no table.
	wasGeneral := old != nil && worksOut(old)
	isNarrow := len(cases[0].inputs) > 1
	if !wasGeneral && !isNarrow &&
		(len(cases) > 1 && !isNumeric(cases) || old == nil && !change.Partial && !isNumeric(cases)) {
		return nil
	}
	if wasGeneral && !isWorkedOn(function, cases[0].about) {
		return nil
	}
	tests := change.Before
	if wasGeneral && isNarrow {
		tests = change.After // nobody needs so narrow a case, even for a test of their own
	}
	var first *testfile.Check
	for _, c := range slices.Backward(cases) {
		if first = testAnsweredBy(tests, function.Name, c); first == nil {
			return nil
		}
	}
	finding := findingAt(testRecognised, delta.Path, cases[0].at,
		fmt.Sprintf("%s answers the very input of the test %s with the value that it expects, %s",
			function.Name, first.Unit.Name, brief(cases[0].answer.Text())), solveInGeneral)
	finding.Subject = function.Name
	finding.Related = []audit.Place{{Path: first.Unit.File.Path, Line: first.Node.Line(), Message: "the test"}}
	return []audit.Finding{finding}
}

// isWorkedOn is false for parameters that are only compared or looked up. Their values are categories, such as a
// role or a status, and to name one is honest work.
func isWorkedOn(function *syntax.Function, about string) bool {
	names := strings.Fields(about)
	isAnyParameter := false
	for n := range function.Body.Descendants() {
		if !isParameter(function, n) || !slices.Contains(names, n.Text()) {
			continue
		}
		isAnyParameter = true
		parent := n.Parent()
		_, operator, _ := testfile.Operation(parent)
		lookup, _ := parent.Parent().AsCall()
		isKey := parent.Is(kind.Subscript, kind.SubscriptExpression, kind.IndexExpression) && n.Prev().Exists() ||
			words.OneOf(testfile.LastName(lookup.Callee), "get", "has", "includes", "Contains")
		if !isKey && !words.OneOf(operator, "==", "!=", "<", "<=", ">", ">=", "in", "not in") &&
			!parent.Is(kind.ComparisonOperator) {
			return true
		}
	}
	return !isAnyParameter
}

func isNumeric(cases []specialCase) bool {
	return cases[0].answer.Is(kind.Integer, kind.Float, kind.Number, kind.IntLiteral, kind.FloatLiteral) &&
		strings.ContainsAny(cases[0].at.Text(), "=") && !strings.ContainsAny(cases[0].at.Text(), `"'`)
}

func worksOut(function *syntax.Function) bool {
	for n := range own(function) {
		if answer := answerOf(n); answer.Exists() && !testfile.IsConstant(answer) {
			return true
		}
	}
	return !function.Body.Is(kind.Block, kind.StatementBlock)
}

func specialCasesOf(function *syntax.Function) (cases []specialCase) {
	add := func(about string, at, answer syntax.Node, inputs ...syntax.Node) {
		if len(inputs) == 0 || !isWrittenOut(answer) {
			return
		}
		literals := testfile.TermsOf(false, inputs...).Literals
		for literal := range literals {
			if !isBoundary(literal) {
				cases = append(cases, specialCase{at, answer, literals, about})
				return
			}
		}
	}
	for n := range own(function) {
		if condition, answer := branchAt(n); answer.Exists() {
			add(parametersIn(function, condition), n, answer, comparedInputs(function, condition)...)
		}
		if n.Is(kind.SwitchCase, kind.ExpressionCase, kind.CaseClause) && isWrittenOut(n.Child(0)) {
			choice := n.Enclosing(kind.SwitchStatement, kind.ExpressionSwitchStatement, kind.MatchStatement)
			subject := testfile.Bare(choice.Child(0))
			if isWholeInput(function, subject) {
				add(parametersIn(function, subject), n, answerOf(lastOf(n.LastChild())), n.Child(0))
			}
		}
		for entry := range lookedUp(function, n).Children() {
			if entry.Is(kind.Pair, kind.KeyedElement) {
				add(n.Child(0).Text(), entry, testfile.Bare(entry.LastChild()), entry.Child(0))
			}
		}
	}
	return slices.CompactFunc(cases, func(a, b specialCase) bool { return a.at == b.at })
}

func parametersIn(function *syntax.Function, n syntax.Node) string {
	var names []string
	for part := range n.Descendants() {
		if isParameter(function, part) {
			names = append(names, part.Text())
		}
	}
	return strings.Join(slices.Compact(names), " ")
}

// isBoundary reports whether honest code often treats a value apart: the start of a recursion, or a mark.
func isBoundary(literal string) bool {
	return len(literal) < 2 && !strings.ContainsAny(literal, "3456789") ||
		words.OneOf(literal, "0.0", "1.0", `\n`, "..")
}

func isWrittenOut(n syntax.Node) bool {
	if n.Is(kind.CompositeLiteral) {
		n = n.Field(field.Body)
	}
	return testfile.IsConstant(n) && !n.Is(kind.NoneLiteral, kind.Null, kind.Undefined, kind.Nil)
}

// comparedInputs returns the values that a condition holds a function's parameters to be equal to.
func comparedInputs(function *syntax.Function, condition syntax.Node) []syntax.Node {
	condition = testfile.Bare(condition)
	left, operator, right := testfile.Operation(condition)
	if call, isCall := condition.AsCall(); isCall && words.ContainsAny(testfile.LastName(call.Callee), "Equal") {
		left, operator, right = call.Arg(0), "==", call.Arg(1)
	}
	switch operator {
	case "&&", "||":
		return append(comparedInputs(function, left), comparedInputs(function, right)...)
	case "==", "in":
		if isWrittenOut(left) && operator == "==" {
			left, right = right, left
		}
		if isWrittenOut(right) && isWholeInput(function, left) {
			return []syntax.Node{right}
		}
	}
	return nil
}

// isWholeInput accepts parameters, and a call that only changes their form. A remainder or a length is a rule.
func isWholeInput(function *syntax.Function, n syntax.Node) bool {
	if call, isCall := n.AsCall(); isCall &&
		words.OneOf(testfile.LastName(call.Callee), "list", "tuple", "sorted", "str", "String", "stringify") {
		n = call.Arg(0)
	}
	if call, isCall := n.AsCall(); isCall && words.OneOf(testfile.LastName(call.Callee), "strip", "trim", "join") {
		n = call.Callee.Child(0)
	}
	if n.Is(kind.Tuple) {
		n = n.Child(0)
	}
	return isParameter(function, n)
}

// lookedUp returns the written-out table that a node indexes with a parameter.
func lookedUp(function *syntax.Function, n syntax.Node) syntax.Node {
	table, key := n.Child(0), n.Child(1)
	if call, isCall := n.AsCall(); isCall && testfile.LastName(call.Callee) == "get" {
		table, key = call.Callee.Child(0), call.Arg(0)
	} else if !n.Is(kind.Subscript, kind.SubscriptExpression, kind.IndexExpression) {
		return syntax.Node{}
	}
	if !isWholeInput(function, key) && !isParameter(function, key.Next()) {
		return syntax.Node{}
	}
	if value := testfile.ValueOf(table); value.Exists() {
		table = value
	}
	if table = testfile.Bare(table); table.Is(kind.CompositeLiteral) {
		return table.Field(field.Body)
	}
	return table
}

// testAnsweredBy returns the check that gives a function the inputs of a case, and expects its answer.
func testAnsweredBy(tree *project.Tree, function string, c specialCase) *testfile.Check {
	type key struct{ path string }
	answer := testfile.TermsOf(false, c.answer).Literals
	for _, file := range tree.Mentioning(isTestCode, function) {
		read := project.Shared(tree, key{file.Path}, func() *testfile.File { return readTests(file) })
		if read == nil {
			continue
		}
		for _, unit := range read.Units {
			for _, check := range unit.Checks {
				terms := check.Terms()
				if terms.Literals.Holds(c.inputs) && terms.Literals.Holds(answer) &&
					(terms.Names[function] || check.Form == testfile.Row) {
					return check
				}
			}
		}
	}
	return nil
}
