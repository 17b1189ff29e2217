package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
		_, value := namedValue(n)
		if !value.Is(kind.GeneratorExpression) && !calls(value, "map", "filter", "zip", "reversed") {
			return
		}
		var first Node
		for _, use := range usesOf(assignedName(value).Symbol()) {
			drains := oneOf(callTaking(use).Name, "list", "tuple", "set", "sorted", "sum", "min", "max", "dict") ||
				isIterated(use) && !isLazy(use.Parent())
			switch {
			case !drains,
				isIterated(first) && first.Parent().Contains(use): // an inner loop takes up where the outer one is
			case first.Exists():
				p.Report(
					use,
					Note{
						Message: fmt.Sprintf("%s was used up at line %d", use.Text(), first.Line()),
						Fix:     "make it a list first",
					},
				)
				return
			case statementOf(use).Parent() == statementOf(n).Parent() && !isConditionalBelow(use, n):
				first = use
			}
		}
	},
}

// isLazy reports whether a for clause or loop may stop before the end.
func isLazy(loop Node) bool {
	if loop.Is(kind.ForStatement) {
		return holds(loop, ofKind(kind.BreakStatement))
	}
	return loop.Parent().Is(kind.GeneratorExpression) &&
		!oneOf(callTaking(loop.Parent()).Name, "sum", "list", "max", "min")
}

// isConditionalBelow reports whether a choice that does not hold the assignment decides that the use runs.
func isConditionalBelow(use, assignment Node) bool {
	choice := nearest(use, ofKind(kind.ConditionalExpression, kind.BooleanOperator))
	return choice.Exists() && !choice.Contains(assignment)
}
