package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// MayBeEmpty reports whether nothing shows that a sequence has an item, or with needsTwo two, where a division by
// its count is made.
func (f *Facts) MayBeEmpty(sequence, count, division Node, needsTwo bool) bool {
	guard := lengthGuard{f, division, needsTwo}
	return !guard.covers(count) && !guard.coversSource(sequence)
}

// lengthGuard looks for what keeps a division's divisor from being zero.
type lengthGuard struct {
	*Facts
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
		source := Origin(sequence)
		switch call := shape.CallAt(source); {
		case source.Is(kind.List, kind.Tuple, kind.Array, kind.Dictionary) &&
			source.Child(0).Exists(), shape.IsString(source), source.Is(kind.BooleanOperator):
			return true
		case source.ChildOfKind(kind.Slice).Exists() && Repeater(source).Exists(): // one of a run of windows
			return true
		case call.Method == "split":
			return call.Arg(0).Exists() || g.hasWords(call.Receiver)
		case words.OneOf(call.Name, "sorted", "list", "tuple", "set", "reversed", "zip"):
			sequence = call.Arg(0)
		case words.OneOf(call.Method, "map", "values", "keys", "items", "copy"):
			sequence = call.Receiver
		case shape.IsComprehension(source) && !source.ChildOfKind(kind.IfClause).Exists():
			sequence = Iterated(source)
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
	b := SoleBinding(name)
	if b == nil || b.Kind != syntax.BindLoop {
		return false
	}
	groups := shape.CallAt(b.Value)
	return words.OneOf(groups.Name, "itertools.groupby", "itertools.batched") ||
		words.OneOf(groups.Method, "items", "values") && !IsParameter(groups.Receiver)
}

// isCheckedAtConstruction reports whether __init__ tests a value of the same name as an attribute of self.
func (g lengthGuard) isCheckedAtConstruction(attribute Node) bool {
	method := shape.FunctionOf(attribute)
	if shape.PathRoot(attribute).Text() != "self" || method == nil || !method.ClassNode.Exists() {
		return false
	}
	type testedIn Node
	return Memo(g.Facts, testedIn(method.ClassNode), func() map[string]bool {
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
		return words.OneOf(trimmed.Method, "strip", "split", "isspace") && IsTested(trimmed.Node)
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
	return IsTested(use) && !words.OneOf(operator, "is", "is not") && shape.CallTaking(use).Name != "isinstance" &&
		!lengthTwin(use).Exists()
}

func (g lengthGuard) isGuard(use Node) bool {
	if testsEmptiness(use) {
		return g.Guards(use, g.division) && (!g.needsTwo || !IsCondition(shape.Wrapped(use)))
	}
	if IsValidator(shape.CallTaking(use).Method) {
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
	return loop.Contains(g.division) && !Iterated(loop).Contains(g.division)
}

// Counted returns the sequence whose items a number counts at a division: by its length, or in a loop over it.
func Counted(count, division Node) Node {
	return cmp.Or(shape.Measured(WithoutConversion(Origin(count))), countedBy(count, division))
}

// WithoutConversion returns x for float(x) and its like.
func WithoutConversion(n Node) Node {
	if call, _ := n.AsCall(); words.OneOf(call.Callee.Text(), "float", "float64", "float32", "int64", "Decimal") {
		return call.Arg(0)
	}
	return n
}

// countedBy returns what a finished loop ran over, if count started at 0 and grew only there.
func countedBy(count, division Node) Node {
	bindings := BindingsOf(count)
	if len(bindings) != 2 || !shape.IsNumber(bindings[0].Value, 0) || bindings[1].Kind != syntax.BindAugmented {
		return Node{}
	}
	loop := Repeater(bindings[1].Name)
	if !loop.Contains(division) &&
		shape.FrameOf(loop) == shape.FrameOf(division) {
		return Iterated(loop)
	}
	return Node{}
}
