package testfile

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// findDeath looks around a check for what keeps it from failing the test.
func (f *File) findDeath(check *Check) {
	unit := check.Unit
	if check.Dead == alwaysTrue && words.ContainsAny(unit.Node.Text(), ".plan(", "expect.assertions(") {
		check.Dead, check.Strength = "", Nothing // it is counted, so it fails if it is not reached
	}
	check.Guard, _ = guardOf(check.Node, unit.Node)
	if check.Dead == "" && f.isOfMock(check) {
		check.Dead = "checks a mock of the code under test"
	}
	for n := check.Node; n.Exists() && n != unit.Node && check.Dead == ""; n = n.Parent() {
		switch {
		case isSwallowed(n, check):
			check.Dead = "has its failure caught and ignored"
		case isUnreached(n):
			check.Dead = "is never reached"
		}
	}
}

func isSwallowed(n syntax.Node, check *Check) bool {
	parent := n.Parent()
	switch {
	case parent.Is(kind.WithStatement) && n.Role() == field.Body:
		opener := parent.Child(0).Text()
		return words.ContainsAny(opener, "suppress(", "raises(AssertionError", "Raises(AssertionError") &&
			words.ContainsAny(opener, "AssertionError", "(Exception", "BaseException") && check.Helper == nil &&
			check.Form != Opaque
	case parent.Is(kind.TryStatement) && n.Role() == field.Body:
		for handler := range parent.Children() {
			if handler.Is(kind.CatchClause) || handler.Is(kind.ExceptClause) && catchesFailure(handler) {
				return !passesOn(handler, check.Unit)
			}
		}
	case n.Role() == field.Object && LastName(parent) == "catch":
		call, _ := parent.Parent().AsCall()
		return call.Arg(0).IsFunction() && !passesOn(call.Arg(0), check.Unit)
	}
	return false
}

func catchesFailure(handler syntax.Node) bool {
	caught := TermsOf(false, handler.Child(0)).Names
	return handler.ChildCount() == 1 || caught["AssertionError"] || caught["Exception"] || caught["BaseException"]
}

// passesOn reports whether a handler does more with a failure than to log it or to skip the test.
func passesOn(handler syntax.Node, unit *Unit) bool {
	if slices.ContainsFunc(unit.Checks, func(c *Check) bool { return handler.Contains(c.Node) && c.Dead == "" }) {
		return true
	}
	for n := range handler.Descendants() {
		call, isCall := n.AsCall()
		if n.Is(kind.RaiseStatement, kind.ThrowStatement, kind.Assignment, kind.AssignmentExpression,
			kind.ContinueStatement) || n.Is(kind.ReturnStatement) && n.ChildCount() > 0 ||
			isCall &&
				!words.ContainsAny(strings.ToLower(call.Callee.Text()),
					"print", "log", "console", "warn", "skip", "xfail", "str", "diagnostic") {
			return true
		}
	}
	return false
}

func isUnreached(n syntax.Node) bool {
	parent := n.Parent()
	switch {
	case parent.Is(kind.IfStatement, kind.WhileStatement) && n.Role() != field.Condition &&
		n.Role() != field.Initializer:
		value, known := truthOf(parent.Field(field.Condition))
		return known && value == (n.Role() == field.Alternative)
	case parent.Is(kind.ForStatement, kind.ForInStatement) && n.Role() == field.Body:
		return words.OneOf(parent.Field(field.Right).Text(), "[]", "()", "range(0)")
	case n.Is(kind.FunctionDefinition, kind.FunctionDeclaration) && parent.Is(kind.Block, kind.StatementBlock):
		symbol := n.Field(field.Name).Symbol()
		return symbol != nil && symbol.Scope.Kind == syntax.FunctionScope && len(symbol.Uses) == 0
	case parent.Is(kind.Block, kind.StatementBlock):
		return firstExit(parent, n).Exists()
	}
	return false
}

// firstExit returns the statement of a block, before limit, that always leaves it.
func firstExit(block, limit syntax.Node) syntax.Node {
	if !words.ContainsAny(block.File().Source[block.Start():limit.Start()], "return", "continue") {
		return syntax.Node{}
	}
	for statement := block.Child(0); statement.Exists() && statement != limit; statement = statement.Next() {
		exit := statement
		if statement.Is(kind.IfStatement) {
			if value, known := truthOf(statement.Field(field.Condition)); known && value {
				if exit = statement.Field(field.Consequence); exit.Is(kind.Block, kind.StatementBlock) {
					exit = exit.LastChild()
				}
			}
		}
		if exit.Is(kind.ReturnStatement, kind.ContinueStatement) {
			return exit
		}
	}
	return syntax.Node{}
}
