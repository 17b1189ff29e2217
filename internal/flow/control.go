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

func IsExit(n Node) bool {
	return n.Is(kind.ReturnStatement, kind.RaiseStatement, kind.ThrowStatement)
}

func IsJump(n Node) bool { return IsExit(n) || n.Is(kind.BreakStatement, kind.ContinueStatement) }

func IsYield(n Node) bool { return n.Is(kind.Yield, kind.YieldExpression) }

// EndsProcess reports whether the node is a call that does not return.
func EndsProcess(n Node) bool {
	return shape.Calls(n, "sys.exit", "exit", "quit", "os._exit", "os.abort", "process.exit", "panic", "os.Exit",
		"log.Fatal", "log.Fatalf", "log.Fatalln", "log.Panic", "log.Panicf")
}

// Arms returns the blocks of an if statement, and whether one of them is an else.
func Arms(statement Node) (blocks []Node, complete bool) {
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

// BreakTarget returns the loop or switch that a break or continue belongs to.
func BreakTarget(jump Node) Node {
	from := jump
	for up := range shape.Above(jump) {
		// A loop's else runs after the loop.
		if shape.IsLoop(up) && !from.Is(kind.ElseClause) ||
			jump.Is(kind.BreakStatement) && up.Is(kind.SwitchStatement) {
			return up
		}
		from = up
	}
	return Node{}
}

// Leaves reports whether the node is a statement that ends the loop.
func Leaves(n, loop Node) bool {
	return IsExit(n) || n.Is(kind.BreakStatement) && (n.Child(0).Exists() || BreakTarget(n) == loop)
}

// IsEndless reports whether a loop's header lets it run without end.
func IsEndless(loop Node) bool {
	condition := loop.Field(field.Condition).Unwrap()
	return condition.Is(kind.True, kind.EmptyStatement) || loop.Is(kind.ForStatement) && shape.IsBlock(loop.Child(0)) ||
		shape.IsNumber(condition, 1) ||
		neverRunsOut(Iterated(loop))
}

func neverRunsOut(iterated Node) bool {
	return shape.Calls(iterated, "itertools.count", "itertools.cycle")
}

// Repeater returns the innermost loop or comprehension that evaluates the node each time round.
func Repeater(n Node) Node {
	once := shape.IsIterated(n)
	for up := range shape.Above(n) {
		if shape.IsLoop(up) || shape.IsComprehension(up) {
			if !once {
				return up
			}
			once = false
		}
		once = once || shape.IsIterated(up) || up.Is(kind.ElseClause) && shape.IsLoop(up.Parent())
	}
	return Node{}
}

// Iterated returns what a for loop, or a comprehension's first clause, runs over.
func Iterated(loop Node) Node {
	return cmp.Or(loop.ChildOfKind(kind.ForInClause, kind.RangeClause), loop).Field(field.Right).Unwrap()
}

// IsTested reports whether the value, or its length, decides a condition.
func IsTested(n Node) bool {
	for range shape.LongestPath {
		n = shape.Wrapped(n)
		parent := n.Parent()
		if IsCondition(n) || parent.Is(kind.ComparisonOperator, kind.MatchStatement) {
			return true
		}
		_, operator, _ := shape.Operation(parent)
		if shape.IsEquality(operator) || shape.IsOrdering(operator) ||
			words.OneOf(operator, "&&", "||", "??") {
			return true
		}
		switch call := shape.CallTaking(n); {
		case words.OneOf(call.Name, "len", "bool", "any", "all", "isinstance", "hasattr", "callable", "type"):
			n = call.Node
		case shape.Measured(parent) == n, parent.Is(kind.NamedExpression, kind.Tuple, kind.List):
			n = parent
		default:
			return false
		}
	}
	return false
}

// IsCondition reports whether only the truth of the expression is used.
func IsCondition(n Node) bool {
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

// HandledTypes returns the exception classes that an except clause names.
func HandledTypes(clause Node) []Node {
	var types []Node
	for part := range clause.Children() {
		if part.Is(kind.AsPattern) {
			part = part.Child(0)
		}
		if part = part.Unwrap(); part.Is(kind.Tuple) {
			types = slices.AppendSeq(types, part.Children())
		} else if !shape.IsBlock(part) {
			types = append(types, part)
		}
	}
	return types
}

// Catches reports whether an except clause is bare or names one of the classes.
func Catches(clause Node, classes ...string) bool {
	types := HandledTypes(clause)
	return len(types) == 0 ||
		slices.ContainsFunc(types, func(t Node) bool { return slices.Contains(classes, t.Text()) })
}

// IsExpectedToRaise reports whether a try around the node handles one of the classes, or everything.
func IsExpectedToRaise(n Node, classes ...string) bool {
	for up := range shape.Above(n) {
		if up.Role() != field.Body || !up.Parent().Is(kind.TryStatement) {
			continue
		}
		clause := up
		for range shape.MostBindings {
			if clause = clause.Next(); !clause.Exists() {
				break
			}
			if clause.Is(kind.CatchClause) ||
				clause.Is(kind.ExceptClause) && (Catches(clause, classes...) || Catches(clause, "Exception")) {
				return true
			}
		}
	}
	return false
}

// IsConditional reports whether an if in the same function decides that the node runs.
func IsConditional(n Node) bool {
	choice := shape.Nearest(n,
		shape.OfKind(kind.IfStatement, kind.ConditionalExpression, kind.TernaryExpression, kind.MatchStatement,
			kind.SwitchStatement, kind.ExpressionSwitchStatement))
	return choice.Exists() && !choice.Field(field.Condition).Contains(n) &&
		!strings.Contains(choice.Quote(), "__main__")
}

// IsGenerator reports whether a function yields.
func (f *Facts) IsGenerator(function *syntax.Function) bool {
	type yields *syntax.Function
	return Memo(f, yields(function), func() bool { return shape.Holds(function.Body, IsYield) })
}

// ReturnsValue reports whether a function gives its caller anything.
func (f *Facts) ReturnsValue(function *syntax.Function) bool {
	type gives *syntax.Function
	return Memo(f, gives(function), func() bool {
		return !shape.IsBlock(function.Body) || shape.Holds(function.Body, func(n Node) bool {
			return IsYield(n) || n.Is(kind.ReturnStatement) && n.Child(0).Exists()
		})
	})
}

// Guards reports whether a test can keep control from reaching a place. An if that only logs cannot.
func (f *Facts) Guards(test, place Node) bool {
	statement := shape.StatementOf(test)
	if statement.Contains(place) || test.Start() > place.Start() || !statement.Is(kind.IfStatement) {
		return statement.Start() <= place.Start()
	}
	type acts Node
	return Memo(f, acts(statement), func() bool {
		return shape.Holds(statement, func(n Node) bool {
			return IsJump(n) || n.Is(shape.NamingKinds...) ||
				shape.IsDiscarded(n) && shape.IsCall(n) && !IsLogging(shape.CallAt(n))
		})
	})
}
