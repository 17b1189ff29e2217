package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var endlessLoop = &Rule{
	Name:      "endless-loop",
	Category:  audit.Defensive,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       835,
	Languages: python | script,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds a while loop that compares local numbers, changes none of them and has no other way out, " +
			"or that continues before it has changed any.",
		Why:     "Once entered, it never ends.",
		Example: "def show(limit):\n    n = 0\n    while n < limit:\n        print(n)",
		Instead: "def show(limit):\n    for n in range(limit):\n        print(n)",
	},
	On: []kind.Kind{kind.WhileStatement},
	Run: func(p *Pass, loop Node) {
		condition := loop.Field(field.Condition).Unwrap()
		left, operator, right := shape.Operation(condition)
		if !shape.IsOrdering(operator) && operator != "!=" || !isCounter(left) {
			return
		}
		if !p.StaysFixed(left, loop) || !p.StaysFixed(right, loop) {
			jump := p.IdleContinue(loop)
			if jump.Exists() && flow.BoundIn(left, loop) && shape.FrameOf(loop).Contains(left.Symbol().Scope.Node) {
				// A round that has not looked at its counter is waiting for something else to change.
				uses := p.Occurrences(left, loop.Field(field.Body))
				p.Report(jump, Note{
					Message: "this goes round again with " + left.Text() + " as it was, so the loop never ends",
					Fix:     "advance " + left.Text() + " before the continue",
					Advice:  len(uses) == 0 || uses[0].Start() > jump.Start(),
				})
			}
		} else if !p.HasWayOut(loop) {
			p.Report(loop, Note{
				Message: "nothing in this loop changes " + left.Text() + ", so it never ends",
				Fix:     "advance it each time round",
				Advice:  mayWaitForLength(p, loop, left, right),
			})
		}
	},
}

// isCounter is false of a variable that holds an object, such as a Date, which any call may move on.
func isCounter(n Node) bool {
	bindings := flow.BindingsOf(n)
	return n.Is(kind.Identifier) && (len(bindings) == 0 || !bindings[0].Value.Is(kind.NewExpression))
}

// mayWaitForLength reports whether a loop may be there until other code has changed a length, as a channel's or a
// shared queue's. Its counter is then a mere threshold. A page's lists of elements also shrink by themselves.
func mayWaitForLength(p *Pass, loop, counter, limit Node) bool {
	body := loop.Field(field.Body)
	isThreshold := len(p.Occurrences(counter, body)) == 0
	return shape.Measured(limit).Exists() && shape.Holds(body, func(n Node) bool {
		call := shape.CallAt(n)
		return call.Exists() &&
			(isThreshold && !flow.IsLogging(call) || words.OneOf(call.Method, "removeChild", "appendChild"))
	})
}
