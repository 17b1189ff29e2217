package rules

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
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
		What:    "Finds a while loop that compares local numbers, changes none of them and has no other way out.",
		Why:     "Once entered, it never ends.",
		Example: "def show(limit):\n    n = 0\n    while n < limit:\n        print(n)",
		Instead: "def show(limit):\n    for n in range(limit):\n        print(n)",
	},
	On: []kind.Kind{kind.WhileStatement},
	Run: func(p *Pass, loop Node) {
		condition := loop.Field(field.Condition).Unwrap()
		left, operator, right := shape.Operation(condition)
		if !shape.IsOrdering(operator) && operator != "!=" || !left.Is(kind.Identifier) || !staysFixed(p, left, loop) ||
			!staysFixed(p, right, loop) {
			return
		}
		if !shape.Holds(
			loop,
			func(n Node) bool { return flow.Leaves(n, loop) || flow.IsYield(n) || flow.EndsProcess(n) },
		) &&
			!flow.IsExpectedToRaise(loop) {
			p.Report(loop, Note{
				Message: "nothing in this loop changes " + left.Text() + ", so it never ends",
				Fix:     "advance it each time round",
			})
		}
	},
}

func staysFixed(p *Pass, operand, loop Node) bool {
	if shape.IsScalar(operand) {
		return true
	}
	name := cmp.Or(shape.Measured(operand), operand)
	symbol := name.Symbol()
	if symbol == nil || len(symbol.Bindings) > shape.MostBindings || !shape.FrameOf(loop).IsFunction() ||
		!shape.FrameOf(loop).Contains(symbol.Scope.Node) {
		return false
	}
	rebound := slices.ContainsFunc(symbol.Bindings, func(b syntax.Binding) bool {
		return loop.Contains(b.Name) || b.Kind != syntax.BindParameter && shape.FrameOf(b.Name) != shape.FrameOf(loop)
	})
	// A container may be changed through any use but the reading of an item.
	return !rebound && !slices.ContainsFunc(p.Occurrences(name, loop.Field(field.Body)), func(use Node) bool {
		container, _ := shape.Indexing(use.Parent())
		return shape.MethodCalledOn(use).Exists() || flow.IsMutation(use) || name != operand && container != use
	})
}
