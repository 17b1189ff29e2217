package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func isExit(n Node) bool {
	return n.Is(kind.ReturnStatement, kind.RaiseStatement, kind.ThrowStatement)
}

func isJump(n Node) bool { return isExit(n) || n.Is(kind.BreakStatement, kind.ContinueStatement) }

func isYield(n Node) bool { return n.Is(kind.Yield, kind.YieldExpression) }

// endsProcess reports whether the node is a call that does not return.
func endsProcess(n Node) bool {
	return calls(
		n,
		"sys.exit",
		"exit",
		"quit",
		"os._exit",
		"os.abort",
		"process.exit",
		"panic",
		"os.Exit",
		"log.Fatal",
		"log.Fatalf",
	)
}

// arms returns the blocks of an if statement, and whether one of them is an else.
func arms(statement Node) (blocks []Node, complete bool) {
	for statement.Is(kind.IfStatement) {
		blocks = append(blocks, statement.Field(field.Consequence))
		var rest Node
		for alternative := range statement.Fields(field.Alternative) {
			switch alternative.Kind() {
			case kind.ElifClause:
				blocks = append(blocks, alternative.Field(field.Consequence))
			case kind.ElseClause:
				rest = alternative.Child(0)
			default:
				rest = alternative
			}
		}
		statement = rest
	}
	if statement.Exists() {
		return append(blocks, statement), true
	}
	return blocks, false
}

// alwaysJumps reports whether control is sure not to reach the end of a statement or block.
func alwaysJumps(n Node) bool {
	switch {
	case isBlock(n):
		return alwaysJumps(n.LastChild())
	case n.Is(kind.IfStatement) && n.Field(field.Alternative).Exists():
		blocks, complete := arms(n)
		return complete && !slices.ContainsFunc(blocks, func(block Node) bool { return !alwaysJumps(block) })
	}
	return isJump(n)
}

// breakTarget returns the loop or switch that a break or continue belongs to.
func breakTarget(jump Node) Node {
	from := jump
	for up := range above(jump) {
		// A loop's else runs after the loop.
		if isLoop(up) && !from.Is(kind.ElseClause) || jump.Is(kind.BreakStatement) && up.Is(kind.SwitchStatement) {
			return up
		}
		from = up
	}
	return Node{}
}

// leaves reports whether the node is a statement that ends the loop.
func leaves(n, loop Node) bool {
	return isExit(n) || n.Is(kind.BreakStatement) && (n.Child(0).Exists() || breakTarget(n) == loop)
}

// leavesLoopAfter reports whether the loop ends once the node has run.
func (p *Pass) leavesLoopAfter(n, loop Node) bool {
	type lastOf Node
	for up := range above(n) {
		if up == loop {
			break
		}
		if isExit(up) {
			return true
		}
		if isBlock(up) {
			if last := memo(p, lastOf(up), up.LastChild); isJump(last) {
				return leaves(last, loop)
			}
		}
	}
	return false
}

// isEndless reports whether a loop's header lets it run without end.
func isEndless(loop Node) bool {
	condition := loop.Field(field.Condition).Unwrap()
	return condition.Is(kind.True, kind.EmptyStatement) || isNumber(condition, 1) ||
		calls(iterated(loop), "itertools.count", "itertools.cycle")
}

// isBrokenOutOf reports whether a break ends the loop.
func isBrokenOutOf(loop Node) bool {
	return holds(loop, func(n Node) bool { return n.Is(kind.BreakStatement) && leaves(n, loop) })
}

// repeater returns the innermost loop or comprehension that evaluates the node each time round.
func repeater(n Node) Node {
	once := isIterated(n)
	for up := range above(n) {
		if isLoop(up) || isComprehension(up) {
			if !once {
				return up
			}
			once = false
		}
		once = once || isIterated(up) || up.Is(kind.ElseClause) && isLoop(up.Parent())
	}
	return Node{}
}

// iterated returns what a for loop, or a comprehension's first clause, runs over.
func iterated(loop Node) Node {
	return cmp.Or(loop.ChildOfKind(kind.ForInClause, kind.RangeClause), loop).Field(field.Right).Unwrap()
}

// isTested reports whether the value, or its length, decides a condition.
func isTested(n Node) bool {
	for range longestPath {
		n = wrapped(n)
		parent := n.Parent()
		if isCondition(n) || parent.Is(kind.ComparisonOperator, kind.MatchStatement) {
			return true
		}
		if _, operator, _ := operation(
			parent,
		); isEquality(operator) || isOrdering(operator) ||
			oneOf(operator, "&&", "||", "??") {
			return true
		}
		switch call := callTaking(n); {
		case oneOf(call.Name, "len", "bool", "any", "all", "isinstance", "hasattr", "callable", "type"):
			n = call.Node
		case measured(parent) == n, parent.Is(kind.NamedExpression, kind.Tuple, kind.List):
			n = parent
		default:
			return false
		}
	}
	return false
}

// isCondition reports whether only the truth of the expression is used.
func isCondition(n Node) bool {
	parent := n.Parent()
	switch parent.Kind() {
	case kind.NotOperator, kind.IfClause:
		return true
	case kind.UnaryExpression:
		return parent.HasToken("!")
	case kind.AssertStatement:
		return parent.Child(0) == n
	case kind.ConditionalExpression:
		return parent.Child(1) == n
	}
	return n.Role() == field.Condition
}

// handledTypes returns the exception classes that an except clause names.
func handledTypes(clause Node) []Node {
	var types []Node
	for part := range clause.Children() {
		if part.Is(kind.AsPattern) {
			part = part.Child(0)
		}
		if part = part.Unwrap(); part.Is(kind.Tuple) {
			types = slices.AppendSeq(types, part.Children())
		} else if !isBlock(part) {
			types = append(types, part)
		}
	}
	return types
}

// catches reports whether an except clause is bare or names one of the classes.
func catches(clause Node, classes ...string) bool {
	types := handledTypes(clause)
	return len(types) == 0 ||
		slices.ContainsFunc(types, func(t Node) bool { return slices.Contains(classes, t.Text()) })
}

// isExpectedToRaise reports whether a try around the node handles one of the classes, or everything.
func isExpectedToRaise(n Node, classes ...string) bool {
	for up := range above(n) {
		if up.Role() != field.Body || !up.Parent().Is(kind.TryStatement) {
			continue
		}
		for clause, seen := up.Next(), 0; clause.Exists() && seen < mostBindings; clause, seen = clause.Next(), seen+1 {
			if clause.Is(kind.CatchClause) ||
				clause.Is(kind.ExceptClause) && (catches(clause, classes...) || catches(clause, "Exception")) {
				return true
			}
		}
	}
	return false
}

// isConditional reports whether an if in the same function decides that the node runs.
func isConditional(n Node) bool {
	choice := nearest(
		n,
		ofKind(kind.IfStatement, kind.ConditionalExpression, kind.TernaryExpression, kind.MatchStatement,
			kind.SwitchStatement, kind.ExpressionSwitchStatement),
	)
	return choice.Exists() && !choice.Field(field.Condition).Contains(n) &&
		!strings.Contains(choice.Quote(), "__main__")
}

// isGenerator reports whether a function yields.
func (p *Pass) isGenerator(function *syntax.Function) bool {
	type yields *syntax.Function
	return memo(p, yields(function), func() bool { return holds(function.Body, isYield) })
}

// returnsValue reports whether a function gives its caller anything.
func (p *Pass) returnsValue(function *syntax.Function) bool {
	type gives *syntax.Function
	return memo(p, gives(function), func() bool {
		return !isBlock(function.Body) || holds(function.Body, func(n Node) bool {
			return isYield(n) || n.Is(kind.ReturnStatement) && n.Child(0).Exists()
		})
	})
}

// guards reports whether a test can keep control from reaching a place. An if that only logs cannot.
func (p *Pass) guards(test, place Node) bool {
	statement := statementOf(test)
	if statement.Contains(place) || test.Start() > place.Start() || !statement.Is(kind.IfStatement) {
		return statement.Start() <= place.Start()
	}
	type acts Node
	return memo(p, acts(statement), func() bool {
		return holds(statement, func(n Node) bool {
			return isJump(n) || n.Is(namingKinds...) || isDiscarded(n) && isCall(n) && !isLogging(callAt(n))
		})
	})
}
