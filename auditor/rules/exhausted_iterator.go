package rules

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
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
		value := n.Field(field.Right).Unwrap()
		if !value.Is(kind.GeneratorExpression) &&
			!shape.Calls(value, "map", "filter", "zip", "reversed", "csv.reader", "csv.DictReader") {
			return
		}
		if !value.Is(kind.GeneratorExpression) && mayGetMore(p, shape.FrameOf(n)) {
			return
		}
		var earlier []Node
		for _, use := range flow.UsesOf(flow.AssignedName(value).Symbol()) {
			if !drains(use) || shape.FrameOf(use) != shape.FrameOf(n) || len(earlier) > shape.MostBindings {
				continue
			}
			if line := usedUpAt(p, use, earlier, n); line != 0 {
				p.Report(use, Note{
					Message: fmt.Sprintf("%s was used up at line %d", use.Text(), line),
					Fix:     "make it a list first",
				})
				return
			}
			earlier = append(earlier, use)
		}
	},
}

// mayGetMore reports whether a function winds a file back or waits for it to grow, after which its reader goes on.
func mayGetMore(p *Pass, frame Node) bool {
	type rereads Node
	return memo(p, rereads(frame), func() bool {
		text := frame.Text()
		return words.Contains(text, ".seek(") || words.Contains(text, "sleep(") && words.Contains(text, "csv.")
	})
}

func drains(use Node) bool {
	if call := shape.CallTaking(use); call.Arg(0) == use {
		return words.OneOf(call.Name, "list", "tuple", "set", "sorted", "sum", "min", "max", "dict")
	}
	return shape.IsIterated(use) && !isLazy(use.Parent())
}

// usedUpAt returns the line of a reading that is sure to come before a use, which in a loop may be its own, or 0.
func usedUpAt(p *Pass, use Node, earlier []Node, assignment Node) int {
	// An exception may cut a reading short.
	isWhole := func(reading Node) bool {
		try := shape.Nearest(reading, shape.OfKind(kind.TryStatement))
		return !try.Exists() || try.Contains(assignment)
	}
	for _, first := range earlier {
		if shape.IsIterated(first) && first.Parent().Contains(use) { // an inner loop takes up where the outer one is
			return 0
		} else if isWhole(first) && p.AlwaysAfter(use, first) {
			return first.Line()
		}
	}
	loop := flow.Repeater(use)
	choice := shape.Nearest(use, shape.OfKind(kind.IfStatement, kind.ConditionalExpression, kind.BooleanOperator))
	if loop.Exists() && !loop.Is(kind.WhileStatement) && !loop.Contains(assignment) && !loop.Contains(choice) &&
		isWhole(use) && !p.LeavesLoopAfter(use, loop) {
		return use.Line()
	}
	return 0
}

// isLazy reports whether a for clause or loop may stop before the end.
func isLazy(loop Node) bool {
	if loop.Is(kind.ForStatement) {
		return shape.Holds(loop, shape.OfKind(kind.BreakStatement))
	}
	return loop.Parent().Is(kind.GeneratorExpression) &&
		!words.OneOf(shape.CallTaking(loop.Parent()).Name, "sum", "list", "max", "min")
}
