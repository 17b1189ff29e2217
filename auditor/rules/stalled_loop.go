package rules

import (
	"cmp"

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
		if !shape.IsOrdering(operator) && operator != "!=" || !isCounter(counter) {
			return
		}
		step := cmp.Or(header.Field(field.Increment), header.Field(field.Update))
		target, sign, amount := flow.StepOf(step)
		stepped := target.Text() == counter.Text()
		if stepped && (sign == "+" && operator[0] != '>' || sign == "-" && operator[0] != '<') &&
			!shape.IsNumber(amount, 0) {
			return
		}
		var start Node
		if b := flow.BindingsOf(counter); len(b) > 0 && header.Field(field.Initializer).Contains(b[0].Name) {
			start = b[0].Value
		}
		message, meant := "", false
		switch {
		case stepped && isIdleStep(sign, amount, start) && flow.ChangesOnlyIn(counter, loop, step):
			message = "this loop's update leaves " + counter.Text() + " as it was"
		case !isFixedLimit(p, limit, loop) || p.HasWayOut(loop):
		case !stepped && (start.Exists() || shape.IsOrdering(operator)) && flow.ChangesOnlyIn(counter, loop, Node{}):
			message = "nothing in this loop changes " + counter.Text()
			meant = !step.Exists() && mayWaitForLength(p, loop, counter, limit)
		case stepped && movesAway(sign, amount, start, limit) && flow.ChangesOnlyIn(counter, loop, step):
			message = "this loop moves " + counter.Text() + " away from its limit"
			// These count up for ever, or until the number wraps.
			meant = shape.IsNumber(limit, 0) &&
				(operator == ">=" && shape.IsNumber(start, 0) || operator == ">" && shape.IsNumber(start, 1))
		}
		if message != "" {
			p.Report(loop, Note{
				Message: message,
				Fix:     "move " + counter.Text() + " toward the limit each time round",
				Advice:  meant,
			})
		}
	},
}

func isIdleStep(sign string, amount, start Node) bool {
	return sign == "" || words.OneOf(sign, "+", "-", "<<", ">>") && shape.IsNumber(amount, 0) ||
		words.OneOf(sign, "*", "/") && shape.IsNumber(amount, 1) ||
		words.OneOf(sign, "*", "<<") && shape.IsNumber(start, 0)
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
	return name.Is(kind.Identifier) && p.StaysFixed(limit, loop) && flow.ChangesOnlyIn(name, loop, Node{})
}
