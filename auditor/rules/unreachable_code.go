package rules

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unreachableCode = &Rule{
	Name:      "unreachable-code",
	Category:  audit.Logic,
	Severity:  audit.Low,
	Blocking:  true,
	CWE:       561,
	Languages: everyLanguage,
	Doc: audit.Doc{
		What:    "Finds a statement that no path leads to, as after a return, raise, break or continue.",
		Why:     "Whatever it was meant to do is not done.",
		Example: "def ordered(names):\n    return names\n    names.sort()",
		Instead: "def ordered(names):\n    names.sort()\n    return names",
	},
	On: []kind.Kind{kind.Block, kind.StatementBlock},
	Run: func(p *Pass, block Node) {
		var previous Node
		for statement := range block.Children() {
			if mayNotComplete(previous) && !isHarmlessWhenUnreached(statement, previous) &&
				(flow.IsJump(previous) || p.IsNeverReached(statement)) {
				p.Report(statement, Note{
					Message: fmt.Sprintf("this never runs: the statement at line %d does not end normally",
						previous.Line()),
					Fix: "move it up, or delete it",
					Advice: !flow.IsJump(previous) ||
						flow.IsJump(statement), // a spare return after a full if and else loses nothing
				})
				return
			}
			previous = statement
		}
	},
}

// mayNotComplete picks the few statements that are worth a graph: those whose arms seem to end in jumps.
func mayNotComplete(statement Node) bool {
	switch statement.Kind() {
	case kind.IfStatement:
		last := statement.LastChild()
		return last.Role() == field.Alternative && mayNotComplete(last) &&
			mayNotComplete(statement.Field(field.Consequence))
	case kind.TryStatement:
		handler := statement.ChildOfKind(kind.ExceptClause, kind.CatchClause)
		return (mayNotComplete(statement.Child(0)) || mayNotComplete(statement.ChildOfKind(kind.ElseClause))) &&
			(!handler.Exists() || mayNotComplete(handler.LastChild()))
	case kind.WhileStatement, kind.ForStatement:
		breaksOut := func(n Node) bool { return n.Is(kind.BreakStatement) && flow.Leaves(n, statement) }
		return (statement.Is(kind.WhileStatement) && flow.IsEndless(statement) ||
			mayNotComplete(statement.Field(field.Alternative))) && !shape.Holds(statement, breaksOut)
	case kind.Block, kind.StatementBlock, kind.ElseClause, kind.MatchStatement, kind.CaseClause:
		return mayNotComplete(statement.LastChild())
	case kind.ExpressionStatement:
		return statement.Child(0).Is(kind.Call) && shape.Calls(statement.Child(0), "sys.exit")
	}
	return flow.IsJump(statement)
}

func isHarmlessWhenUnreached(statement, previous Node) bool {
	// A spare exit satisfies a type checker, or marks the place as unreachable.
	if flow.IsExit(statement) &&
		(!flow.IsJump(previous) && !previous.Is(kind.IfStatement) || !statement.Is(kind.ReturnStatement) &&
			(!flow.IsJump(previous) ||
				words.ContainsAny(strings.ToLower(statement.Quote()), "assert", "unreachable", "notimplemented"))) {
		return true
	}
	switch statement.Kind() {
	case kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration, kind.VariableDeclaration, // hoisted
		kind.TypeAliasDeclaration, kind.InterfaceDeclaration, kind.LabeledStatement, kind.EmptyStatement,
		kind.AmbientDeclaration, kind.BreakStatement, kind.GotoStatement, kind.PassStatement, kind.AssertStatement:
		return true
	}
	// A yield makes the function a generator, a panic marks the place as unreachable, and an eval stops an optimiser.
	first := statement.Child(0)
	return flow.IsYield(first) || shape.IsString(first) || flow.EndsProcess(first) || shape.Calls(first, "eval")
}
