package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var exhaustedIterator = &Rule{
	Name:      "exhausted-iterator",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a generator, map, filter or zip that is read to its end twice.",
		Why:     "The second reading finds it empty.",
		Example: "numbers = map(int, words)\nspread = max(numbers) - min(numbers)",
		Instead: "numbers = list(map(int, words))\nspread = max(numbers) - min(numbers)",
	},
	On: []kind.Kind{kind.Assignment},
	Run: func(p *Pass, n Node) {
		_, value := shape.NamedValue(n)
		if !value.Is(kind.GeneratorExpression) && !shape.Calls(value, "map", "filter", "zip", "reversed") {
			return
		}
		var first Node
		for _, use := range flow.UsesOf(flow.AssignedName(value).Symbol()) {
			drains := words.OneOf(
				shape.CallTaking(use).Name,
				"list", "tuple", "set", "sorted", "sum", "min", "max", "dict",
			) ||
				shape.IsIterated(use) && !isLazy(use.Parent())
			switch {
			case !drains,
				shape.IsIterated(first) && first.Parent().Contains(use): // an inner loop takes up where the outer one is
			case first.Exists():
				p.Report(
					use,
					Note{
						Message: fmt.Sprintf("%s was used up at line %d", use.Text(), first.Line()),
						Fix:     "make it a list first",
					},
				)
				return
			case shape.StatementOf(use).Parent() == shape.StatementOf(n).Parent() && !isConditionalBelow(use, n):
				first = use
			}
		}
	},
}

// isLazy reports whether a for clause or loop may stop before the end.
func isLazy(loop Node) bool {
	if loop.Is(kind.ForStatement) {
		return shape.Holds(loop, shape.OfKind(kind.BreakStatement))
	}
	return loop.Parent().Is(kind.GeneratorExpression) &&
		!words.OneOf(shape.CallTaking(loop.Parent()).Name, "sum", "list", "max", "min")
}

// isConditionalBelow reports whether a choice that does not hold the assignment decides that the use runs.
func isConditionalBelow(use, assignment Node) bool {
	choice := shape.Nearest(use, shape.OfKind(kind.ConditionalExpression, kind.BooleanOperator))
	return choice.Exists() && !choice.Contains(assignment)
}
