package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	On: append([]kind.Kind{kind.AugmentedAssignment}, binaryKinds...),
	Run: func(p *Pass, n Node) {
		if !oneOf(n.Field(field.Operator).Text(), "/", "//", "%", "/=", "//=") || isString(n.Child(0)) {
			return
		}
		divisor := withoutConversion(n.Field(field.Right).Unwrap())
		count, operator, one := operation(divisor)
		lessOne := operator == "-" && isNumber(one, 1)
		if !lessOne {
			count = divisor
		}
		sequence := cmp.Or(measured(withoutConversion(origin(count))), countedBy(count, n))
		// A ring held in an attribute was checked where it was set.
		if !pathRoot(sequence).Exists() && callAt(sequence).Method != "split" ||
			n.HasToken("%") && !isParameter(sequence) {
			return
		}
		type reported struct {
			function Node
			sequence string
		}
		once := reported{frameOf(n), sequence.Text()}
		if isNoted(p, once) {
			return
		}
		guard := lengthGuard{p, n, lessOne}
		if !guard.covers(count) && !guard.coversSource(sequence) &&
			!isExpectedToRaise(n, "ZeroDivisionError", "ArithmeticError") &&
			firstTime(p, once) {
			p.Report(
				n,
				Note{
					Message: "this divides by zero when " + brief(sequence) + " is too short",
					Fix:     "handle that case before dividing",
				},
			)
		}
	},
}

func withoutConversion(n Node) Node {
	if call, _ := n.AsCall(); oneOf(call.Callee.Text(), "float", "float64", "float32", "int64", "Decimal") {
		return call.Arg(0)
	}
	return n
}

// countedBy returns what a finished loop ran over, if count started at 0 and grew only there.
func countedBy(count, division Node) Node {
	bindings := bindingsOf(count)
	if len(bindings) != 2 || !isNumber(bindings[0].Value, 0) || bindings[1].Kind != syntax.BindAugmented {
		return Node{}
	}
	if loop := repeater(bindings[1].Name); !loop.Contains(division) && frameOf(loop) == frameOf(division) {
		return iterated(loop)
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
	for range longestPath {
		if g.covers(sequence) || isConstantName(lastName(sequence)) || isOwnGroup(sequence) ||
			g.isCheckedAtConstruction(sequence) {
			return true
		}
		source := origin(sequence)
		switch call := callAt(source); {
		case source.Is(kind.List, kind.Tuple, kind.Array, kind.Dictionary) &&
			source.Child(0).Exists(), isString(source), source.Is(kind.BooleanOperator):
			return true
		case source.ChildOfKind(kind.Slice).Exists() && repeater(source).Exists(): // one of a run of windows
			return true
		case call.Method == "split":
			return call.Arg(0).Exists() || g.hasWords(call.Receiver)
		case oneOf(call.Name, "sorted", "list", "tuple", "set", "reversed", "zip"):
			sequence = call.Arg(0)
		case oneOf(call.Method, "map", "values", "keys", "items", "copy"):
			sequence = call.Receiver
		case isComprehension(source) && !source.ChildOfKind(kind.IfClause).Exists():
			sequence = iterated(source)
		case source != sequence && pathRoot(source).Exists():
			sequence = source
		default:
			return false
		}
	}
	return false
}

// isOwnGroup reports whether a name runs over groups that the code made, each for a member that it met.
func isOwnGroup(name Node) bool {
	b := soleBinding(name)
	if b == nil || b.Kind != syntax.BindLoop {
		return false
	}
	groups := callAt(b.Value)
	return oneOf(groups.Name, "itertools.groupby", "itertools.batched") ||
		oneOf(groups.Method, "items", "values") && !isParameter(groups.Receiver)
}

// isCheckedAtConstruction reports whether __init__ tests a value of the same name as an attribute of self.
func (g lengthGuard) isCheckedAtConstruction(attribute Node) bool {
	method := g.functionOf(attribute)
	if pathRoot(attribute).Text() != "self" || method == nil || !method.ClassNode.Exists() {
		return false
	}
	type testedIn Node
	return memo(g.Pass, testedIn(method.ClassNode), func() map[string]bool {
		tested := map[string]bool{}
		for definition := range method.ClassNode.Field(field.Body).Children() {
			if !oneOf(definition.Field(field.Name).Text(), "__init__", "__post_init__") {
				continue
			}
			for n := range definition.Descendants() {
				if pathRoot(n).Exists() && testsEmptiness(n) {
					tested[strings.TrimLeft(lastName(n), "_")] = true
				}
			}
		}
		return tested
	})[strings.TrimLeft(lastName(attribute), "_")]
}

// hasWords wants more than `if text`, which a string of spaces passes.
func (g lengthGuard) hasWords(text Node) bool {
	return slices.ContainsFunc(g.occurrencesAround(text), func(use Node) bool {
		trimmed := methodCalledOn(use)
		return oneOf(trimmed.Method, "strip", "split", "isspace") && isTested(trimmed.Node)
	})
}

func (g lengthGuard) covers(value Node) bool {
	return slices.ContainsFunc(g.occurrencesAround(value), func(use Node) bool {
		if twin := lengthTwin(use); twin.Exists() {
			return slices.ContainsFunc(g.occurrencesAround(twin), g.isGuard)
		}
		return g.isGuard(use)
	})
}

// lengthTwin returns b where the use is the a of len(a) != len(b).
func lengthTwin(use Node) Node {
	left, operator, right := operation(consumer(callTaking(use).Node))
	if !isEquality(operator) || !measured(left).Exists() {
		return Node{}
	}
	if measured(left) == use {
		return measured(right)
	}
	return measured(left)
}

func testsEmptiness(use Node) bool {
	_, operator, _ := operation(consumer(use))
	return isTested(use) && !oneOf(operator, "is", "is not") && callTaking(use).Name != "isinstance" &&
		!lengthTwin(use).Exists()
}

func (g lengthGuard) isGuard(use Node) bool {
	if testsEmptiness(use) {
		return g.guards(use, g.division) && (!g.needsTwo || !isCondition(wrapped(use)))
	}
	if isValidator(callTaking(use).Method) {
		return use.Start() < g.division.Start()
	}
	if oneOf(methodCalledOn(use).Method, "append", "add", "push") {
		return use.Start() < g.division.Start() && statementOf(use).Parent().Contains(g.division)
	}
	// A loop over it runs only if there is something in it.
	if !isIterated(use) && !nearest(use, isIterated).Exists() || g.needsTwo {
		return false
	}
	loop := nearest(use, func(n Node) bool { return isLoop(n) || isComprehension(n) })
	return loop.Contains(g.division) && !iterated(loop).Contains(g.division)
}
