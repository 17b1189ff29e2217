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
		var uncertain bool
		switch {
		case p.family == script && allowsForUndefined(n):
			return
		case shape.SamePath(sequence, shape.Measured(index)), holdsLength(p, sequence, index):
		case mayDrawLength(sequence, index):
			p.Report(n, Note{Message: "randint can give the length itself", Fix: "use random.choice", Advice: true})
			return
		case !reachesLength(p, n):
			return
		case isBehindTest(n): // the read may count on the data, as one of the value after a flag does
			if uncertain = true; isEnumerated(index.Child(0)) {
				return
			}
		}
		// A dict may have any key, and JavaScript grows an array that is written past its end.
		known := p.TypeOf(sequence)
		if known != flow.DictType && (!shape.IsStoredTo(n) || known == flow.ListType && p.family == python) {
			note := Note{
				Message: "this index is past the end of " + shape.Brief(sequence), Fix: "stop at the length less one",
				// JavaScript reads undefined there, which some loops count on.
				Advice: p.family == script || p.family == golang && isMap(sequence),
			}
			if uncertain {
				note = note.doubted()
			}
			p.Report(n, note)
		}
	},
}

// allowsForUndefined is true of next[i + 1]?.start and next[i + 1] ?? end.
func allowsForUndefined(read Node) bool {
	left, operator, _ := shape.Operation(read.Parent())
	return left == read && words.OneOf(operator, "??", "||") ||
		strings.HasPrefix(read.File().Source[read.End():], "?.")
}

func mayDrawLength(sequence, index Node) bool {
	draw, isCall := index.AsCall()
	return isCall && shape.SamePath(sequence, shape.Measured(draw.Arg(1))) && draw.Callee.Refers("random.randint")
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
	if flow.BoundIn(counter, body) && !onlyStepsLast(counter, loop) || flow.BoundIn(sequence, body) ||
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
	if clause := loop.ChildOfKind(kind.RangeClause); clause.Field(field.Left).Child(0).Text() == counter.Text() {
		return cmp.Or(shape.Measured(flow.Iterated(loop)), flow.Iterated(loop)), false
	}
	span := shape.CallAt(flow.Iterated(loop))
	if span.Name == "range" && shape.IsNumber(span.Arg(2), -1) {
		return shape.Measured(span.Arg(0)), true
	}
	if span.Name == "enumerate" && !span.Argument(1, "start").Exists() &&
		loop.Field(field.Left).Child(0).Text() == counter.Text() {
		return span.Arg(0), false
	}
	if span.Name == "range" && !span.Arg(2).Exists() {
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
	if !shape.SamePath(left, counter) {
		return Node{}, false
	}
	if (step.HasToken("++") || onlyStepsLast(counter, loop)) && words.OneOf(operator, "<", "<=") {
		return shape.Measured(right), operator == "<="
	}
	if step.HasToken("--") {
		start := header.Field(field.Initializer)
		_, first := shape.NamedValue(cmp.Or(start.ChildOfKind(kind.VariableDeclarator), start))
		return shape.Measured(first), true
	}
	return Node{}, false
}

// onlyStepsLast reports whether a while loop changes its counter in one way: by adding one as each round ends.
func onlyStepsLast(counter, loop Node) bool {
	last := loop.Field(field.Body).LastChild()
	return loop.Is(kind.WhileStatement) &&
		words.OneOf(strings.TrimSuffix(last.Text(), ";"), counter.Text()+" += 1", counter.Text()+"++") &&
		!slices.ContainsFunc(flow.BindingsOf(counter), func(b syntax.Binding) bool {
			return loop.Contains(b.Name) && !last.Contains(b.Name)
		})
}

// holdsLength reports whether an index is a variable that was given the sequence's length in the statement before.
func holdsLength(p *Pass, sequence, index Node) bool {
	bindings := flow.BindingsOf(index)
	return len(bindings) == 1 && bindings[0].Kind == syntax.BindAssignment &&
		shape.SamePath(sequence, shape.Measured(bindings[0].Value)) &&
		shape.StatementOf(bindings[0].Name).Next() == shape.StatementOf(index) &&
		p.TypeOf(sequence) == flow.ListType
}

// isBehindTest reports whether some rounds of the loop around a node may pass it by.
func isBehindTest(n Node) bool {
	for at := n; !shape.IsLoop(at) && !shape.IsComprehension(at) && at.Parent().Exists(); at = at.Parent() {
		_, operator, right := shape.Operation(at.Parent())
		if at.Role() == field.Consequence || at.Role() == field.Alternative || at.Is(kind.CaseClause) ||
			at.Parent().Is(kind.ConditionalExpression) || words.OneOf(operator, "&&", "||") && right.Contains(n) ||
			at.Parent().ChildOfKind(kind.IfClause).Exists() && !at.Is(kind.IfClause) {
			return true
		}
		if shape.IsBlock(at.Parent()) && followsJump(at) {
			return true
		}
	}
	return false
}

func isEnumerated(counter Node) bool {
	return slices.ContainsFunc(flow.BindingsOf(counter), func(b syntax.Binding) bool {
		return shape.Calls(b.Value, "enumerate") || b.Name.Parent().Parent().Is(kind.RangeClause)
	})
}

func followsJump(statement Node) bool {
	for range shape.MostBindings {
		if statement = statement.Prev(); !statement.Exists() {
			return false
		}
		if shape.Glance(statement, flow.IsJump).Exists() {
			return true
		}
	}
	return true
}
