package rules

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	On: indexKinds,
	Run: func(p *Pass, n Node) {
		sequence, index := indexing(n)
		if !samePath(sequence, measured(index)) && !reachesLength(p, n) {
			return
		}
		// A dict may have any key, and JavaScript grows an array that is written past its end.
		if known := p.typeOf(
			sequence,
		); known != dictType &&
			(!isStoredTo(n) || known == listType && p.family == python) {
			p.Report(n, Note{
				Message: "this index is past the end of " + brief(sequence), Fix: "stop at the length less one",
				// JavaScript reads undefined there, which some loops count on.
				Advice: p.family == script || p.family == golang && isMap(sequence),
			})
		}
	},
}

func isMap(name Node) bool {
	return slices.ContainsFunc(bindingsOf(name), func(b syntax.Binding) bool {
		return !b.Type.Is(kind.SliceType) && b.Type.Text() != "string"
	}) || !name.Is(kind.Identifier)
}

// reachesLength reports whether every round of a loop reads sequence[i], and i gets to the length.
func reachesLength(p *Pass, n Node) bool {
	sequence, counter := indexing(n)
	ahead := 0
	if left, operator, right := operation(counter); operator == "+" && isNumber(right, 1) {
		counter, ahead = left, 1
	}
	bindings := bindingsOf(counter)
	if len(bindings) == 0 {
		return false
	}
	loop := nearest(n, func(up Node) bool { return (isLoop(up) || isComprehension(up)) && boundIn(counter, up) })
	bound, inclusive := loopBound(loop, counter)
	if !samePath(sequence, bound) || ahead == 0 && !inclusive || isExpectedToRaise(n, "IndexError", "LookupError") {
		return false
	}
	body := loop.Field(field.Body)
	type stopsEarly Node
	if boundIn(counter, body) || boundIn(sequence, body) ||
		memo(p, stopsEarly(loop), func() bool { return holds(body, ofKind(kind.BreakStatement)) }) {
		return false
	}
	guarded := slices.ContainsFunc(p.occurrences(counter, loop), func(use Node) bool {
		return (body.Contains(use) || isComprehension(loop)) &&
			(isTested(use) || use.Parent().Is(binaryKinds...) && isTested(use.Parent()))
	})
	return !guarded && !slices.ContainsFunc(p.occurrences(sequence, body), func(use Node) bool {
		return oneOf(methodCalledOn(use).Method, "append", "push", "extend", "insert")
	})
}

// loopBound returns the sequence whose length ends a counting loop, and whether the counter gets to that length.
func loopBound(loop, counter Node) (sequence Node, inclusive bool) {
	if span := callAt(iterated(loop)); span.Name == "range" && !span.Arg(2).Exists() {
		stop := cmp.Or(span.Arg(1), span.Arg(0))
		if length, operator, one := operation(stop); operator == "+" && isNumber(one, 1) {
			return measured(origin(length)), true
		}
		return measured(origin(stop)), false
	}
	header := cmp.Or(loop.ChildOfKind(kind.ForClause), loop)
	condition, step := header.Field(field.Condition), cmp.Or(header.Field(field.Increment), header.Field(field.Update))
	if condition.Is(kind.ExpressionStatement) {
		condition = condition.Child(0)
	}
	if left, operator, right := operation(
		condition,
	); step.HasToken("++") && samePath(left, counter) &&
		oneOf(operator, "<", "<=") {
		return measured(right), operator == "<="
	}
	return Node{}, false
}
