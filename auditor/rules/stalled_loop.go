package rules

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var stalledLoop = &Rule{
	Name:      "stalled-loop",
	Category:  audit.Defensive,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       835,
	Languages: script | golang,
	Doc: audit.Doc{
		What:    "Finds a for loop whose counter never changes, or moves away from its limit.",
		Why:     "It repeats one round for ever, or runs off the wrong end.",
		Example: "for (let row = 0; row < 9; row + 1) draw(row);",
		Instead: "for (let row = 0; row < 9; row += 1) draw(row);",
	},
	On: []kind.Kind{kind.ForStatement},
	Run: func(p *Pass, loop Node) {
		header := cmp.Or(loop.ChildOfKind(kind.ForClause), loop)
		condition := cmp.Or(header.Field(field.Condition), loop.Child(0))
		if condition.Is(kind.ExpressionStatement) {
			condition = condition.Child(0)
		}
		counter, operator, limit := shape.Operation(condition.Unwrap())
		if !shape.IsOrdering(operator) && operator != "!=" || !counter.Is(kind.Identifier) {
			return
		}
		step := cmp.Or(header.Field(field.Increment), header.Field(field.Update))
		target, sign, amount := stepOf(step)
		stepped := target.Text() == counter.Text()
		if stepped && (sign == "+" && operator[0] != '>' || sign == "-" && operator[0] != '<') &&
			!shape.IsNumber(amount, 0) {
			return
		}
		var start Node
		if b := flow.BindingsOf(counter); len(b) > 0 && header.Field(field.Initializer).Contains(b[0].Name) {
			start = b[0].Value
		}
		message := ""
		switch {
		case stepped && isIdleStep(sign, amount, start) && changesOnlyIn(counter, loop, step):
			message = "this loop's update leaves " + counter.Text() + " as it was"
		case !isFixedLimit(p, limit, loop) || hasWayOut(loop):
		case !stepped && (start.Exists() || shape.IsOrdering(operator)) && changesOnlyIn(counter, loop, Node{}):
			message = "nothing in this loop changes " + counter.Text()
		case stepped && movesAway(sign, amount, start, limit) && changesOnlyIn(counter, loop, step):
			message = "this loop moves " + counter.Text() + " away from its limit"
		}
		if message != "" {
			p.Report(loop, Note{Message: message, Fix: "move " + counter.Text() + " toward the limit each time round"})
		}
	},
}

// stepOf splits a loop's update. The sign is "" if the update stores nothing new, and the amount is absent for ++ and --.
func stepOf(step Node) (target Node, sign string, amount Node) {
	if step.Is(kind.ExpressionStatement) {
		step = step.Child(0)
	}
	switch step = step.Unwrap(); step.Kind() {
	case kind.UpdateExpression, kind.IncStatement, kind.DecStatement:
		if step.HasToken("++") {
			return step.Child(0), "+", Node{}
		}
		return step.Child(0), "-", Node{}
	case kind.BinaryExpression:
		if left, _, right := shape.Operation(step); shape.IsScalar(right) || shape.PathRoot(right).Exists() {
			return left, "", Node{}
		}
	case kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.AssignmentStatement:
		target, amount = step.Child(0), step.LastChild()
		if amount.Is(kind.ExpressionList) && amount.ChildCount() == 1 {
			amount = amount.Child(0)
		}
		if operator := target.NextPart().Text(); len(operator) > 1 {
			return target, operator[:len(operator)-1], amount
		}
		if name := target.Text(); words.OneOf(amount.Text(), name, name+"++", name+"--") {
			return target, "", Node{}
		}
		if left, operator, right := shape.Operation(amount); left.Text() == target.Text() {
			return target, operator, right
		}
	}
	return Node{}, "", Node{}
}

func isIdleStep(sign string, amount, start Node) bool {
	return sign == "" || words.OneOf(sign, "+", "-", "<<", ">>") && shape.IsNumber(amount, 0) ||
		words.OneOf(sign, "*", "/") &&
			shape.IsNumber(amount, 1) || words.OneOf(sign, "*", "<<") && shape.IsNumber(start, 0)
}

// movesAway is for a step against the condition. A counter that may be unsigned or narrow can be meant to wrap.
func movesAway(sign string, amount, start, limit Node) bool {
	size, written := shape.NumberLiteral(amount)
	length, _, _ := shape.Operation(start)
	return (sign == "+" || sign == "-") && (!amount.Exists() || written && size > 0) &&
		(limit.File().Language != audit.Go || shape.IsScalar(start) || shape.Measured(cmp.Or(length, start)).Exists())
}

func isFixedLimit(p *Pass, limit, loop Node) bool {
	if shape.IsScalar(limit) {
		return true
	}
	name := cmp.Or(shape.Measured(limit), limit)
	return name.Is(kind.Identifier) && staysFixed(p, limit, loop) && changesOnlyIn(name, loop, Node{})
}

func hasWayOut(loop Node) bool {
	return flow.IsExpectedToRaise(loop) || shape.Holds(loop, func(n Node) bool {
		return flow.Leaves(n, loop) || flow.IsYield(n) || flow.EndsProcess(n) || n.Is(kind.GotoStatement) ||
			n.Is(kind.ContinueStatement) && n.Child(0).Exists()
	})
}

// changesOnlyIn reports whether nothing but the step can change a local variable while the loop runs.
func changesOnlyIn(name, loop, step Node) bool {
	symbol, frame := name.Symbol(), shape.FrameOf(loop)
	if symbol == nil || len(symbol.Uses)+len(symbol.Bindings) > shape.MostUses ||
		!loop.Contains(symbol.Bindings[0].Name) && (!frame.IsFunction() || !frame.Contains(symbol.Scope.Node)) {
		return false
	}
	first := cmp.Or(loop.ChildOfKind(kind.ForClause), loop).Field(field.Initializer)
	matters := func(n Node) bool {
		return !step.Contains(n) && !first.Contains(n) && (loop.Contains(n) || shape.FrameOf(n) != frame)
	}
	for _, b := range symbol.Bindings[1:] {
		if matters(b.Name) {
			return false
		}
	}
	return !slices.ContainsFunc(symbol.Uses, func(use Node) bool {
		use = shape.Wrapped(use)
		parent := use.Parent()
		return parent.Is(kind.UnaryExpression) && parent.HasToken("&") || shape.MethodCalledOn(use).Exists() ||
			matters(use) && (parent.Is(kind.UpdateExpression, kind.IncStatement, kind.DecStatement) ||
				shape.IsStoredTo(use) || parent.Is(kind.ExpressionList) && parent.Role() == field.Left)
	})
}
