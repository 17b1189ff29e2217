package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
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
		if !shape.IsOrdering(operator) && operator != "!=" || !left.Is(kind.Identifier) {
			return
		}
		if !p.StaysFixed(left, loop) || !p.StaysFixed(right, loop) {
			if jump := p.IdleContinue(
				loop,
			); jump.Exists() && flow.BoundIn(left, loop) &&
				shape.FrameOf(loop).Contains(left.Symbol().Scope.Node) {
				p.Report(jump, Note{
					Message: "this goes round again with " + left.Text() + " as it was, so the loop never ends",
					Fix:     "advance " + left.Text() + " before the continue",
				})
			}
		} else if !p.HasWayOut(loop) {
			p.Report(loop, Note{
				Message: "nothing in this loop changes " + left.Text() + ", so it never ends",
				Fix:     "advance it each time round",
			})
		}
	},
}
