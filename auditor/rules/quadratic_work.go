package rules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var quadraticWork = &Rule{
	Name:      "quadratic-work",
	Category:  audit.Resources,
	Severity:  audit.Low,
	CWE:       407,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a loop that searches, shifts or copies a whole list or string each time round.",
		Why:     "Ten times the input takes a hundred times as long.",
		Example: "seen = []\nfor name in names:\n    if name not in seen:\n        seen.append(name)",
		Instead: "seen = list(dict.fromkeys(names))",
	},
	On: []kind.Kind{kind.ComparisonOperator, kind.Assignment, kind.AugmentedAssignment},
	Run: func(p *Pass, n Node) {
		if _, operator, list := shape.Operation(n); words.OneOf(operator, "in", "not in") && isLongList(p, list) {
			p.Report(n, Note{
				Message: "each round searches the whole list " + shape.Brief(list),
				Fix:     "keep a set of its items",
			})
		}
		if grown := grownByCopying(p, n); grown.Exists() {
			p.Report(n, Note{
				Message: "each round may copy the whole of " + grown.Text(),
				Fix:     "append the parts to a list, and join them once",
			})
		}
	},
	Callees: []string{"sum", "pop", "insert", "count", "index"},
	RunCall: func(p *Pass, call *shape.Call) {
		switch {
		case call.Name == "sum" && call.Arg(1).Is(kind.List):
			p.Report(call.Node, Note{
				Message: "sum copies the whole list for each one that it adds",
				Fix:     "use itertools.chain.from_iterable",
			})
		case words.OneOf(call.Method, "pop", "insert") && shape.IsNumber(call.Arg(0), 0) &&
			isLongList(p, call.Receiver):
			p.Report(call.Node, Note{
				Message: "each round shifts the whole list " + shape.Brief(call.Receiver),
				Fix:     "use a collections.deque",
			})
		case words.OneOf(call.Method, "count", "index") && isLongList(p, call.Receiver):
			p.Report(call.Node, Note{
				Message: "each round searches the whole list " + shape.Brief(call.Receiver),
				Fix:     "build a dict or a Counter once, before the loop",
			})
		}
	},
}

// isLongList reports whether a loop reuses a list whose size the input decides.
func isLongList(p *Pass, list Node) bool {
	if !list.Is(kind.Identifier) {
		return false
	}
	loop := flow.Repeater(list)
	if !loop.Exists() || p.TypeOf(list) != flow.ListType || flow.BoundIn(list, loop) ||
		words.IsConstantName(list.Text()) ||
		isShortLoop(loop) {
		return false
	}
	source := flow.Origin(list)
	return !source.Is(kind.List) || slices.ContainsFunc(p.OccurrencesAround(list), func(use Node) bool {
		return words.OneOf(shape.MethodCalledOn(use).Method, "append", "extend", "insert")
	})
}

func isShortLoop(loop Node) bool {
	source := flow.Iterated(loop)
	return source.Is(kind.Tuple, kind.List) || words.IsConstantName(shape.LastName(source)) ||
		shape.Calls(source, "range") && shape.IsScalar(shape.CallAt(source).Arg(0)) &&
			!shape.CallAt(source).Arg(1).Exists()
}

// grownByCopying returns x for x = x + y on a list or string, and x += y on a string, in a loop.
func grownByCopying(p *Pass, n Node) Node {
	target, value := n.Child(0), n.LastChild()
	if !target.Is(kind.Identifier) || !n.Is(kind.AugmentedAssignment) && !value.Is(kind.BinaryOperator) {
		return Node{}
	}
	left, operator, right := shape.Operation(value)
	if first, inner, _ := shape.Operation(left); inner == "+" { // x = x + y + z
		left = first
	}
	copies := n.Is(kind.Assignment) && operator == "+" &&
		(shape.SamePath(left, target) || shape.SamePath(right, target))
	if !copies && !n.HasToken("+=") {
		return Node{}
	}
	loop := flow.Repeater(n)
	if !loop.Exists() || isShortLoop(loop) {
		return Node{}
	}
	reset := slices.ContainsFunc(flow.BindingsOf(target), func(b syntax.Binding) bool {
		return b.Kind != syntax.BindAugmented && b.Declaration != n && loop.Contains(b.Name)
	})
	if known := p.TypeOf(target); !reset && (known == flow.TextType || known == flow.ListType && copies) &&
		!p.LeavesLoopAfter(n, loop) {
		return target
	}
	return Node{}
}
