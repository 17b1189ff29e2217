package rules

import (
	"math"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var floatEquality = &Rule{
	Name:      "float-equality",
	Category:  audit.Precision,
	Severity:  audit.Low,
	CWE:       1077,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds == or != on the result of float arithmetic, or with a fraction that a float cannot hold.",
		Why:     "0.1 + 0.2 is not 0.3.",
		Example: "arrived = steps * 0.1 == 0.3",
		Instead: "arrived = math.isclose(steps * 0.1, 0.3)",
	},
	On: comparisonKinds,
	Run: func(p *Pass, n Node) {
		left, operator, right := operation(n)
		if oneOf(operator, "in", "not in") && right.Is(kind.Tuple, kind.List, kind.Set) && isComputedFloat(p, left) ||
			isEquality(operator) && (dependsOnRounding(p, left, right) || dependsOnRounding(p, right, left)) {
			p.Report(
				n,
				Note{
					Message: "rounding can make equal amounts compare unequal",
					Fix:     "compare with a tolerance, as math.isclose does",
				},
			)
		}
	},
}

func dependsOnRounding(p *Pass, side, other Node) bool {
	switch {
	case isRounded(side) || isRounded(other): // these compare as written
		return false
	case isNumber(other, 0): // which is tested exactly before a division
		return side.Is(binaryKinds...) && glance(side, isInexactFraction).Exists()
	case other.Is(kind.Float) && calls(origin(side), "sum"):
		return true
	}
	return isInexactFraction(other) || isComputedFloat(p, side)
}

func isRounded(n Node) bool {
	return oneOf(callAt(origin(n)).Method, "round", "int", "floor", "ceil", "trunc", "approx", "float", "len") ||
		n.Refers("math.inf")
}

// isInexactFraction reports whether a literal has no short binary form, as 0.5 and 0.25 have.
func isInexactFraction(n Node) bool {
	const finestExactStep = 1 << 10
	value, ok := numberLiteral(n)
	return ok && value*finestExactStep != math.Trunc(value*finestExactStep)
}

func isComputedFloat(p *Pass, n Node) bool {
	isFloat := p.family == python && p.typeOf(n) == floatType
	if slices.ContainsFunc(bindingsOf(n), func(b syntax.Binding) bool {
		return b.Kind == syntax.BindAugmented && (isFloat || isInexactFraction(b.Declaration.LastChild()))
	}) {
		return true
	}
	if !isFloat {
		return false
	}
	n = origin(n)
	left, operator, right := operation(n)
	// A quotient of whole numbers is exact when it is whole.
	whole := operator == "/" && p.typeOf(left) == integerType && p.typeOf(right) == integerType
	return operator != "" && !whole || isCall(n) && !calls(n, "float")
}
