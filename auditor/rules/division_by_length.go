package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var divisionByLength = &Rule{
	Name:      "division-by-length",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       369,
	Languages: everyLanguage,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a division by the length, or a running count, of something that may be empty.",
		Why:     "Empty input then raises, or gives NaN.",
		Example: "def mean(values):\n    return sum(values) / len(values)",
		Instead: "def mean(values):\n    return sum(values) / len(values) if values else 0.0",
	},
	On: append([]kind.Kind{kind.AugmentedAssignment}, shape.BinaryKinds...),
	Run: func(p *Pass, n Node) {
		if !words.OneOf(n.Field(field.Operator).Text(), "/", "//", "%", "/=", "//=") || shape.IsString(n.Child(0)) {
			return
		}
		divisor := withoutConversion(n.Field(field.Right).Unwrap())
		count, operator, one := shape.Operation(divisor)
		lessOne := operator == "-" && shape.IsNumber(one, 1)
		if !lessOne {
			count = divisor
		}
		sequence := cmp.Or(shape.Measured(withoutConversion(flow.Origin(count))), countedBy(count, n))
		// A ring held in an attribute was checked where it was set.
		if !shape.PathRoot(sequence).Exists() && shape.CallAt(sequence).Method != "split" ||
			n.HasToken("%") && !flow.IsParameter(sequence) {
			return
		}
		type reported struct {
			function Node
			sequence string
		}
		once := reported{shape.FrameOf(n), sequence.Text()}
		if p.noted[once] {
			return
		}
		guard := lengthGuard{p, n, lessOne}
		if !guard.covers(count) && !guard.coversSource(sequence) &&
			!flow.IsExpectedToRaise(n, "ZeroDivisionError", "ArithmeticError") &&
			firstTime(p, once) {
			p.Report(
				n,
				Note{
					Message: "this divides by zero when " + shape.Brief(sequence) + " is too short",
					Fix:     "handle that case before dividing",
				},
			)
		}
	},
}

func withoutConversion(n Node) Node {
	if call, _ := n.AsCall(); words.OneOf(call.Callee.Text(), "float", "float64", "float32", "int64", "Decimal") {
		return call.Arg(0)
	}
	return n
}

// countedBy returns what a finished loop ran over, if count started at 0 and grew only there.
func countedBy(count, division Node) Node {
	bindings := flow.BindingsOf(count)
	if len(bindings) != 2 || !shape.IsNumber(bindings[0].Value, 0) || bindings[1].Kind != syntax.BindAugmented {
		return Node{}
	}
	loop := flow.Repeater(bindings[1].Name)
	if !loop.Contains(division) &&
		shape.FrameOf(loop) == shape.FrameOf(division) {
		return flow.Iterated(loop)
	}
	return Node{}
}

// lengthGuard looks for what keeps a division's divisor from being zero.
type lengthGuard struct {
	*Pass
	division Node
	needsTwo bool
}

// coversSource also looks at what the sequence was made from, as long as that had the same length.
func (g lengthGuard) coversSource(sequence Node) bool {
	for range shape.LongestPath {
		if g.covers(sequence) || words.IsConstantName(shape.LastName(sequence)) || isOwnGroup(sequence) ||
			g.isCheckedAtConstruction(sequence) {
			return true
		}
		source := flow.Origin(sequence)
		switch call := shape.CallAt(source); {
		case source.Is(kind.List, kind.Tuple, kind.Array, kind.Dictionary) &&
			source.Child(0).Exists(), shape.IsString(source), source.Is(kind.BooleanOperator):
			return true
		case source.ChildOfKind(kind.Slice).Exists() && flow.Repeater(source).Exists(): // one of a run of windows
			return true
		case call.Method == "split":
			return call.Arg(0).Exists() || g.hasWords(call.Receiver)
		case words.OneOf(call.Name, "sorted", "list", "tuple", "set", "reversed", "zip"):
			sequence = call.Arg(0)
		case words.OneOf(call.Method, "map", "values", "keys", "items", "copy"):
			sequence = call.Receiver
		case shape.IsComprehension(source) && !source.ChildOfKind(kind.IfClause).Exists():
			sequence = flow.Iterated(source)
		case source != sequence && shape.PathRoot(source).Exists():
			sequence = source
		default:
			return false
		}
	}
	return false
}

// isOwnGroup reports whether a name runs over groups that the code made, each for a member that it met.
func isOwnGroup(name Node) bool {
	b := flow.SoleBinding(name)
	if b == nil || b.Kind != syntax.BindLoop {
		return false
	}
	groups := shape.CallAt(b.Value)
	return words.OneOf(groups.Name, "itertools.groupby", "itertools.batched") ||
		words.OneOf(groups.Method, "items", "values") && !flow.IsParameter(groups.Receiver)
}

// isCheckedAtConstruction reports whether __init__ tests a value of the same name as an attribute of self.
func (g lengthGuard) isCheckedAtConstruction(attribute Node) bool {
	method := shape.FunctionOf(attribute)
	if shape.PathRoot(attribute).Text() != "self" || method == nil || !method.ClassNode.Exists() {
		return false
	}
	type testedIn Node
	return memo(g.Pass, testedIn(method.ClassNode), func() map[string]bool {
		tested := map[string]bool{}
		for definition := range method.ClassNode.Field(field.Body).Children() {
			if !words.OneOf(definition.Field(field.Name).Text(), "__init__", "__post_init__") {
				continue
			}
			for n := range definition.Descendants() {
				if shape.PathRoot(n).Exists() && testsEmptiness(n) {
					tested[strings.TrimLeft(shape.LastName(n), "_")] = true
				}
			}
		}
		return tested
	})[strings.TrimLeft(shape.LastName(attribute), "_")]
}

// hasWords wants more than `if text`, which a string of spaces passes.
func (g lengthGuard) hasWords(text Node) bool {
	return slices.ContainsFunc(g.OccurrencesAround(text), func(use Node) bool {
		trimmed := shape.MethodCalledOn(use)
		return words.OneOf(trimmed.Method, "strip", "split", "isspace") && flow.IsTested(trimmed.Node)
	})
}

func (g lengthGuard) covers(value Node) bool {
	return slices.ContainsFunc(g.OccurrencesAround(value), func(use Node) bool {
		if twin := lengthTwin(use); twin.Exists() {
			return slices.ContainsFunc(g.OccurrencesAround(twin), g.isGuard)
		}
		return g.isGuard(use)
	})
}

// lengthTwin returns b where the use is the a of len(a) != len(b).
func lengthTwin(use Node) Node {
	left, operator, right := shape.Operation(shape.Consumer(shape.CallTaking(use).Node))
	if !shape.IsEquality(operator) || !shape.Measured(left).Exists() {
		return Node{}
	}
	if shape.Measured(left) == use {
		return shape.Measured(right)
	}
	return shape.Measured(left)
}

func testsEmptiness(use Node) bool {
	_, operator, _ := shape.Operation(shape.Consumer(use))
	return flow.IsTested(use) && !words.OneOf(operator, "is", "is not") && shape.CallTaking(use).Name != "isinstance" &&
		!lengthTwin(use).Exists()
}

func (g lengthGuard) isGuard(use Node) bool {
	if testsEmptiness(use) {
		return g.Guards(use, g.division) && (!g.needsTwo || !flow.IsCondition(shape.Wrapped(use)))
	}
	if flow.IsValidator(shape.CallTaking(use).Method) {
		return use.Start() < g.division.Start()
	}
	if words.OneOf(shape.MethodCalledOn(use).Method, "append", "add", "push") {
		return use.Start() < g.division.Start() && shape.StatementOf(use).Parent().Contains(g.division)
	}
	// A loop over it runs only if there is something in it.
	if !shape.IsIterated(use) && !shape.Nearest(use, shape.IsIterated).Exists() || g.needsTwo {
		return false
	}
	loop := shape.Nearest(use, func(n Node) bool { return shape.IsLoop(n) || shape.IsComprehension(n) })
	return loop.Contains(g.division) && !flow.Iterated(loop).Contains(g.division)
}
