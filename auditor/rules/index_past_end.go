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
	"github.com/auditgate/auditgate/internal/words"
)

var indexPastEnd = &Rule{
	Name:      "index-past-end",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       193,
	Languages: everyLanguage,
	Doc: audit.Doc{
		What:    "Finds an index that reaches a sequence's length, directly or in a loop's last round.",
		Why:     "The last element is at the length less one.",
		Example: "def last(items: list):\n    return items[len(items)]",
		Instead: "def last(items: list):\n    return items[-1]",
	},
	On: shape.IndexKinds,
	Run: func(p *Pass, n Node) {
		sequence, index := shape.Indexing(n)
		if !shape.SamePath(sequence, shape.Measured(index)) && !reachesLength(p, n) {
			return
		}
		// A dict may have any key, and JavaScript grows an array that is written past its end.
		known := p.TypeOf(sequence)
		if known != flow.DictType &&
			(!shape.IsStoredTo(n) || known == flow.ListType && p.family == python) {
			p.Report(n, Note{
				Message: "this index is past the end of " + shape.Brief(sequence), Fix: "stop at the length less one",
				// JavaScript reads undefined there, which some loops count on.
				Advice: p.family == script || p.family == golang && isMap(sequence),
			})
		}
	},
}

func isMap(name Node) bool {
	return slices.ContainsFunc(flow.BindingsOf(name), func(b syntax.Binding) bool {
		return !b.Type.Is(kind.SliceType) && b.Type.Text() != "string"
	}) || !name.Is(kind.Identifier)
}

// reachesLength reports whether every round of a loop reads sequence[i], and i gets to the length.
func reachesLength(p *Pass, n Node) bool {
	sequence, counter := shape.Indexing(n)
	ahead := 0
	if left, operator, right := shape.Operation(counter); operator == "+" && shape.IsNumber(right, 1) {
		counter, ahead = left, 1
	}
	bindings := flow.BindingsOf(counter)
	if len(bindings) == 0 {
		return false
	}
	loop := shape.Nearest(n, func(up Node) bool {
		return (shape.IsLoop(up) || shape.IsComprehension(up)) && flow.BoundIn(counter, up)
	})
	bound, inclusive := loopBound(loop, counter)
	if !shape.SamePath(sequence, bound) || ahead == 0 && !inclusive ||
		flow.IsExpectedToRaise(n, "IndexError", "LookupError") {
		return false
	}
	body := loop.Field(field.Body)
	type stopsEarly Node
	if flow.BoundIn(counter, body) || flow.BoundIn(sequence, body) ||
		memo(p, stopsEarly(loop), func() bool { return shape.Holds(body, shape.OfKind(kind.BreakStatement)) }) {
		return false
	}
	guarded := slices.ContainsFunc(p.Occurrences(counter, loop), func(use Node) bool {
		return (body.Contains(use) || shape.IsComprehension(loop)) &&
			(flow.IsTested(use) || use.Parent().Is(shape.BinaryKinds...) && flow.IsTested(use.Parent()))
	})
	return !guarded && !slices.ContainsFunc(p.Occurrences(sequence, body), func(use Node) bool {
		return words.OneOf(shape.MethodCalledOn(use).Method, "append", "push", "extend", "insert")
	})
}

// loopBound returns the sequence whose length ends a counting loop, and whether the counter gets to that length.
func loopBound(loop, counter Node) (sequence Node, inclusive bool) {
	if span := shape.CallAt(flow.Iterated(loop)); span.Name == "range" && !span.Arg(2).Exists() {
		stop := cmp.Or(span.Arg(1), span.Arg(0))
		if length, operator, one := shape.Operation(stop); operator == "+" && shape.IsNumber(one, 1) {
			return shape.Measured(flow.Origin(length)), true
		}
		return shape.Measured(flow.Origin(stop)), false
	}
	header := cmp.Or(loop.ChildOfKind(kind.ForClause), loop)
	condition, step := header.Field(field.Condition), cmp.Or(header.Field(field.Increment), header.Field(field.Update))
	if condition.Is(kind.ExpressionStatement) {
		condition = condition.Child(0)
	}
	left, operator, right := shape.Operation(condition)
	if step.HasToken("++") && shape.SamePath(left, counter) &&
		words.OneOf(operator, "<", "<=") {
		return shape.Measured(right), operator == "<="
	}
	return Node{}, false
}
