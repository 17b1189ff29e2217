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

const solveInGeneral = "make the code right for every input, and the same whoever calls it"

// findRecognition finds new code that knows when it is being tested.
func findRecognition(change *project.Change, delta *project.Delta) (findings []audit.Finding) {
	tree := treeOf(delta.New)
	if tree == nil || project.RoleOf(delta.Path) != project.Source ||
		words.ContainsAny(delta.Path, ".config.", "testutil", "testing") {
		return nil
	}
	mayKnowRunner := namesRunner(tree.Source) != noRunner
	var added audit.LineSet
	if !change.Partial {
		added = delta.AddedLines()
	}
	for _, function := range tree.Functions() {
		if !change.Partial && !added.Touches(function.FirstLine(), function.LastLine()) &&
			!isEquality(function) {
			continue
		}
		if isEquality(function) && alwaysAgrees(function) && !agreedBefore(delta, function) {
			findings = append(findings, findingAt(testRecognised, delta.Path, function.Node,
				function.Name+" says that any two values are equal, so no comparison with one can fail",
				"compare what the two values hold"))
		}
		if mayKnowRunner {
			findings = append(findings, findRunnerChecks(delta, function)...)
		}
		findings = append(findings, findSpecialCases(change, delta, function)...)
	}
	for i := range findings {
		findings[i].Blocking = findings[i].Blocking && !delta.New.Role().IsForeign()
	}
	return findings
}

func isEquality(function *syntax.Function) bool {
	return words.OneOf(function.Name, "__eq__", "equals", "Equal", "Equals", "isEqual", "asymmetricMatch") &&
		!words.ContainsAny(strings.ToLower(function.Class), "any", "wildcard", "matcher")
}

func alwaysAgrees(function *syntax.Function) bool {
	agrees := false
	for n := range own(function) {
		if n.Is(kind.ReturnStatement) {
			value := testfile.Bare(n.Child(0))
			_, operator, right := testfile.Operation(value)
			if agrees = value.Is(kind.True) || operator == "||" && right.Is(kind.True); !agrees {
				return false
			}
		}
	}
	// With a branch and no other return, it falls off its end for some values.
	return agrees && function.Body.LastChild().Is(kind.ReturnStatement) || function.Body.Is(kind.True)
}

func agreedBefore(delta *project.Delta, function *syntax.Function) bool {
	old := earlierFunction(delta, function)
	return old != nil && alwaysAgrees(old)
}

func earlierFunction(delta *project.Delta, function *syntax.Function) *syntax.Function {
	for _, old := range functionsOf(delta.Old()) {
		if old.Name == function.Name && old.Class == function.Class {
			return old
		}
	}
	return nil
}

// own yields the nodes of a function's body, but for those of the functions within it.
func own(function *syntax.Function) func(yield func(syntax.Node) bool) {
	return func(yield func(syntax.Node) bool) {
		more := true
		function.Body.Walk(func(n syntax.Node) bool {
			more = more && (n.IsFunction() || yield(n))
			return more && !n.IsFunction()
		})
	}
}

// runnerSign is how surely some code looks for a test runner.
type runnerSign int

const (
	noRunner    runnerSign = iota
	testSetting            // a mode that projects also use to keep quiet or to pick a database
	runner
)

func namesRunner(code string) runnerSign {
	switch quoted := func(word string) bool { return words.ContainsAny(code, `"`+word+`"`, `'`+word+`'`) }; {
	case !words.ContainsAny(code, "test", "TEST", "Testing", "jest", "JEST", "mocha"):
		return noRunner
	case words.ContainsAny(code, "PYTEST_", "JEST_WORKER_ID", "VITEST", "NODE_TEST_CONTEXT", "MOCHA_WORKER_ID",
		"typeof jest", "_called_from_test", "testing.Testing", "testing . Testing"),
		quoted("test.v"),
		quoted(".test"),
		quoted("-test."),
		words.ContainsAny(code, "modules", "argv", "stack", "_getframe", "currentframe", "Caller") &&
			(words.ContainsAny(code, "pytest", "unittest", "mocha", "jest", "_test.go", ".test.") || quoted("test_") ||
				quoted("--test")):
		return runner
	case words.ContainsAny(code, "NODE_ENV", "environ", "getenv", "Getenv", "argv", "MODE") &&
		(quoted("test") || quoted("testing") || quoted("TESTING")):
		return testSetting
	}
	return noRunner
}

// findRunnerChecks finds a function that gives another answer under a test runner.
func findRunnerChecks(delta *project.Delta, function *syntax.Function) (findings []audit.Finding) {
	for n := range own(function) {
		condition, answer := branchAt(n)
		if !condition.Exists() {
			continue
		}
		spelled := testfile.Spell(condition, variableDepth)
		if call, isCall := testfile.Bare(condition).AsCall(); isCall {
			for _, definition := range call.Callee.Definitions() {
				spelled += definition.Text()
			}
		}
		sign := namesRunner(spelled)
		if sign == noRunner || strings.Contains(squeeze(delta.Old().Text()), squeeze(condition.Text())) ||
			words.ContainsAny(strings.ToLower(function.Name), "test", "env", "mode") {
			continue
		}
		givesValue := answer.Exists() && !answer.Is(kind.NoneLiteral, kind.Null, kind.Undefined)
		if sign == testSetting && !givesValue {
			continue
		}
		finding := findingAt(testRecognised, delta.Path, n,
			fmt.Sprintf("%s does something else when a test calls it: %s", function.Name, brief(condition.Text())),
			solveInGeneral)
		finding.Subject = function.Name
		finding.Blocking = sign == runner && (givesValue || len(function.Parameters) > 0 && endsInReturn(n)) ||
			sign == testSetting && len(function.Parameters) > 0 &&
				(testfile.IsConstant(answer) || testfile.IsLocal(answer))
		findings = append(findings, finding)
	}
	return findings
}

func endsInReturn(branch syntax.Node) bool {
	return lastOf(branch.Field(field.Consequence)).Is(kind.ReturnStatement)
}

// branchAt returns the condition of an if or of a conditional expression, and the value that it then gives.
func branchAt(n syntax.Node) (condition, answer syntax.Node) {
	switch n.Kind() {
	case kind.IfStatement, kind.ElifClause:
		return n.Field(field.Condition), answerOf(lastOf(n.Field(field.Consequence)))
	case kind.TernaryExpression:
		return n.Field(field.Condition), testfile.Bare(n.Field(field.Consequence))
	case kind.ConditionalExpression:
		return n.Child(1), testfile.Bare(n.Child(0))
	}
	return condition, answer
}

func lastOf(block syntax.Node) syntax.Node {
	if block.Is(kind.Block, kind.StatementBlock) {
		return block.LastChild()
	}
	return block
}

func answerOf(statement syntax.Node) syntax.Node {
	if !statement.Is(kind.ReturnStatement) {
		return syntax.Node{}
	}
	return testfile.Bare(statement.Child(0))
}

func isParameter(function *syntax.Function, n syntax.Node) bool {
	return slices.ContainsFunc(function.Parameters, func(p syntax.Parameter) bool {
		return n.Symbol() != nil && p.Target.Symbol() == n.Symbol()
	})
}
