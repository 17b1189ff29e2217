package rules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var singleRound = &Rule{
	Name: "single-round", Category: audit.Logic, Severity: audit.Medium, CWE: 670, Languages: everyLanguage,
	Doc: audit.Doc{
		What: "Finds a loop that ends in its first round whatever its test finds.",
		Why:  "Only the first item is ever looked at.",
		Example: "def has(items, wanted):\n    for item in items:\n        if item == wanted:\n" +
			"            return True\n        else:\n            return False",
		Instead: "def has(items, wanted):\n    for item in items:\n        if item == wanted:\n" +
			"            return True\n    return False",
	},
	On: []kind.Kind{kind.ForStatement, kind.ForInStatement},
	Run: func(p *Pass, loop Node) {
		body := loop.Field(field.Body)
		if !alwaysReturns(body) || flow.IsEndless(loop) ||
			p.family == golang && !loop.ChildOfKind(kind.RangeClause, kind.ForClause).Exists() {
			return
		}
		// A loop that neither searches nor gathers is a way to take the first item.
		searches := alwaysReturns(body.Child(0).Field(field.Consequence)) && !body.Child(2).Exists() &&
			!endsWithItem(loop)
		if !searches && !gathers(body.LastChild().Prev()) ||
			shape.Holds(body, shape.OfKind(kind.ContinueStatement, kind.GotoStatement)) {
			return
		}
		p.Report(loop, Note{
			Message: "every path through this loop returns, so it never gets to a second item",
			Fix:     "move the last return after the loop",
		})
	},
}

func alwaysReturns(block Node) bool {
	last := block.LastChild()
	if !last.Is(kind.IfStatement) {
		return block.Is(kind.ReturnStatement) || last.Is(kind.ReturnStatement)
	}
	arms, complete := flow.Arms(last)
	return complete && !slices.ContainsFunc(arms, func(arm Node) bool { return !alwaysReturns(arm) })
}

// endsWithItem reports whether a loop's last return is made from the item, and so does not say "not found".
func endsWithItem(loop Node) bool {
	var last Node
	for n := range loop.Descendants() {
		if n.Is(kind.ReturnStatement) {
			last = n
		}
	}
	return shape.Holds(last, func(n Node) bool { return n.Is(kind.Identifier) && flow.BoundIn(n, loop) })
}

// gathers reports whether a statement adds to a total or a list.
func gathers(statement Node) bool {
	return statement.Child(0).Is(kind.AugmentedAssignment, kind.AugmentedAssignmentExpression) ||
		words.OneOf(shape.CallAt(statement.Child(0)).Method, "append", "push")
}
