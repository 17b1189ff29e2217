package rules

import (
	"math"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var floatEquality = &Rule{
	Name:      "float-equality",
	Category:  audit.Precision,
	Severity:  audit.Low,
	CWE:       1077,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds == or != on the result of float arithmetic, or with a fraction that a float cannot hold.",
		Why:     "0.1 + 0.2 is not 0.3.",
		Example: "arrived = steps * 0.1 == 0.3",
		Instead: "arrived = math.isclose(steps * 0.1, 0.3)",
	},
	On: shape.ComparisonKinds,
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		if words.OneOf(operator, "in", "not in") && right.Is(kind.Tuple, kind.List, kind.Set) &&
			isComputedFloat(p, left) ||
			shape.IsEquality(operator) && (dependsOnRounding(p, left, right) || dependsOnRounding(p, right, left)) &&
				!isRounded(left) && !isRounded(right) { // these compare as written
			p.Report(n, Note{
				Message: "rounding can make equal amounts compare unequal",
				Fix:     "compare with a tolerance, as math.isclose does",
			})
		}
	},
}

func dependsOnRounding(p *Pass, side, other Node) bool {
	switch {
	case shape.IsNumber(other, 0): // which is tested exactly before a division
		return side.Is(shape.BinaryKinds...) && shape.Glance(side, isInexactFraction).Exists()
	case other.Is(kind.Float, kind.FloatLiteral) && shape.Calls(flow.Origin(side), "sum"):
		return true
	}
	return isInexactFraction(other) || isComputedFloat(p, side)
}

func isRounded(n Node) bool {
	return words.OneOf(shape.CallAt(flow.Origin(n)).Method, "round", "int", "floor", "ceil", "trunc", "approx", "float",
		"len") ||
		n.Refers("math.inf")
}

// isInexactFraction reports whether a literal has no short binary form, as 0.5 and 0.25 have.
func isInexactFraction(n Node) bool {
	const finestExactStep = 1 << 10
	value, ok := shape.NumberLiteral(n)
	return ok && !strings.HasPrefix(strings.TrimPrefix(n.Text(), "-"), "0x") &&
		value*finestExactStep != math.Trunc(value*finestExactStep)
}

func isComputedFloat(p *Pass, n Node) bool {
	isFloat := p.family == python && p.TypeOf(n) == flow.FloatType
	if slices.ContainsFunc(flow.BindingsOf(n), func(b syntax.Binding) bool {
		return b.Kind == syntax.BindAugmented && (isFloat || isInexactFraction(b.Declaration.LastChild()))
	}) {
		return true
	}
	if !isFloat {
		return false
	}
	n = flow.Origin(n)
	left, operator, right := shape.Operation(n)
	// A quotient of whole numbers is exact when it is whole.
	whole := operator == "/" && p.TypeOf(left) == flow.IntegerType && p.TypeOf(right) == flow.IntegerType
	return operator != "" && !whole || shape.IsCall(n) && !shape.Calls(n, "float")
}
