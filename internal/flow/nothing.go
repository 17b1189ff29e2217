package flow

import (
	"slices"
	"sort"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// IsNothing reports whether the node spells None, null, undefined or nil.
func IsNothing(n Node) bool { return n.Is(kind.NoneLiteral, kind.Null, kind.Undefined, kind.Nil) }

// NeedsValue reports whether the code around a Python or JavaScript expression fails on None.
func NeedsValue(n Node) bool {
	if shape.IsDereferenced(n) || shape.IsIterated(n) {
		return shape.LastName(n.Parent()) != "__class__"
	} else if n.File() == nil || n.File().Language != audit.Python {
		return false
	}
	_, operator, _ := shape.Operation(shape.Consumer(n))
	return words.OneOf(operator, "+", "-", "*", "/", "//") || shape.IsOrdering(operator) ||
		words.OneOf(shape.CallTaking(n).Name, "int", "float", "len", "pathlib.Path", "open", "json.loads")
}

// FailsOnNothing reports whether the code around a variable is sure to fail on None, whatever the other operands are.
func FailsOnNothing(n Node) bool {
	parent := n.Parent()
	_, member := parent.Member()
	isCalled := n.Role() == field.Function && !parent.HasToken("?.")
	if n.File().Language != audit.Go {
		return isCalled || shape.IsDereferenced(n) && !strings.HasPrefix(member.Text(), "__") ||
			shape.IsIterated(n) && (n.File().Language == audit.Python || parent.HasToken("of"))
	}
	// Go reads a nil map, runs over a nil slice, and calls the methods of a nil pointer.
	if container, _ := shape.Indexing(parent); container == n {
		mayFill := func(use Node) bool { return shape.MethodCalledOn(use).Exists() }
		uses := UsesOf(n.Symbol())
		return (shape.IsStoredTo(parent) || parent.Parent().Is(kind.IncStatement, kind.DecStatement)) &&
			!slices.ContainsFunc(uses[:min(len(uses), shape.MostUses)], mayFill)
	}
	if shape.MethodCalledOn(n).Exists() {
		return member.Text() == "Error" && n.Text() == "err" &&
			!slices.ContainsFunc(BindingsOf(n), func(b syntax.Binding) bool { return b.Type.Is(kind.PointerType) })
	}
	onlyMeasures := func(up Node) bool {
		return shape.IsIterated(up) && up.HasToken("*") ||
			shape.Calls(up, "unsafe.Sizeof", "unsafe.Offsetof", "unsafe.Alignof", "len", "cap")
	}
	return (isCalled || member.Exists() || parent.Is(kind.UnaryExpression) && parent.HasToken("*")) &&
		!shape.Nearest(n, onlyMeasures).Exists()
}

// ComparedWithNothing returns the variable that a condition compares with None, and the outcome that means it is None.
func ComparedWithNothing(condition Node) (name Node, outcome bool) {
	name, operator, nothing := shape.Operation(condition)
	if IsNothing(name) {
		name, nothing = nothing, name
	}
	if !IsNothing(nothing) || !words.OneOf(operator, "is", "is not", "==", "!=") || name.Symbol() == nil {
		return Node{}, false
	}
	return name, operator == "is" || operator == "=="
}

// isOwnVariable reports whether only the function that runs a name can change it.
func isOwnVariable(name Node) bool {
	symbol, frame := name.Symbol(), shape.FrameOf(name)
	if symbol == nil || len(symbol.Bindings) > shape.MostBindings || symbol.Scope.Kind == syntax.ClassScope ||
		symbol.Scope.Frame().Node != frame {
		return false
	}
	for i := range symbol.Bindings {
		if b := &symbol.Bindings[i]; b.Kind != syntax.BindParameter && b.Kind != syntax.BindFunction &&
			shape.FrameOf(b.Name) != frame {
			return false
		}
	}
	language := name.File().Language
	return language == audit.Python ||
		(language != audit.Go || frame.IsFunction()) && !slices.ContainsFunc(symbol.Uses, mayBeWritten)
}

// mayBeWritten is true of a use that can change its variable: Go's &x, and TypeScript's `(x as T) = value`.
func mayBeWritten(use Node) bool {
	wrapped := use
	for wrapped.Parent().Is(kind.ParenthesizedExpression, kind.AsExpression, kind.TypeAssertion) {
		wrapped = wrapped.Parent()
	}
	return wrapped.Parent().Is(kind.UnaryExpression) && wrapped.Parent().HasToken("&") ||
		wrapped != use && shape.IsStoredTo(wrapped)
}

func mentions(n Node, symbol *syntax.Symbol) bool {
	return shape.Glance(n, func(part Node) bool { return part.Symbol() == symbol }).Exists()
}

// mayAct reports whether a step is a call or a wait that is made for what it does, which may be to check or to raise.
func mayAct(n Node) bool {
	if n.Is(kind.Await, kind.AwaitExpression) {
		return shape.IsDiscarded(n) && !shape.IsCall(n.Child(0))
	} else if n.Parent().Is(kind.Await, kind.AwaitExpression) {
		return shape.IsCall(n) && shape.IsDiscarded(n.Parent())
	}
	return shape.IsCall(n) && shape.IsDiscarded(n) && !IsLogging(shape.CallAt(n))
}

// UncheckedUse returns the nearest use that needs a value, on a way from a binding on which no check rules None out.
func (f *Facts) UncheckedUse(binding Node) (use Node) {
	const knownNone = 1
	symbol := binding.Symbol()
	if !slices.ContainsFunc(nearestUses(binding), NeedsValue) {
		return Node{}
	}
	inside, isParameter := binding, symbol.Bindings[0].Name == binding &&
		symbol.Bindings[0].Kind == syntax.BindParameter
	if isParameter {
		inside = symbol.Scope.Node.Field(field.Body)
	}
	g := f.graphAround(inside)
	from := g.After(binding, graph.Write)
	if isParameter {
		from = g.Entry()
	}
	g.Explore(from, func(s graph.Step, way *graph.State) bool {
		own := s.At.Symbol() == symbol
		switch s.Kind {
		case graph.Write, graph.Unset:
			return !own
		case graph.Read:
			if own && !use.Exists() && NeedsValue(s.At) && isOwnVariable(s.At) {
				use = s.At
			}
			return !use.Exists() && (!own || !isCheckedAside(g, s.At))
		case graph.True, graph.False:
			if tested, outcome := ComparedWithNothing(s.At); own || tested.Symbol() == symbol {
				way.Mode = knownNone
				return outcome == (s.Kind == graph.True)
			}
			// Once None is known, any other test may be of something that was done about it.
			return way.Mode != knownNone && !mentions(s.At, symbol)
		case graph.Operate, graph.Loop:
			return way.Mode != knownNone || s.Kind == graph.Operate && !mayAct(s.At)
		}
		return !isGuess(s) || s.Kind == graph.Doubt && way.Mode != knownNone && !shape.IsCall(s.At)
	})
	return use
}

// nearestUses returns the first uses of a name from a place on.
func nearestUses(name Node) []Node {
	uses := UsesOf(name.Symbol())
	uses = uses[sort.Search(len(uses), func(i int) bool { return uses[i].Index() > name.Index() }):]
	return uses[:min(len(uses), shape.MostUses)]
}

// isCheckedAside reports whether a use may check a value in a way that the graph's conditions do not show.
func isCheckedAside(g *graph.Graph, use Node) bool {
	test := use
	if tested, _ := ComparedWithNothing(shape.Consumer(use)); tested == use {
		test = shape.Consumer(use)
	}
	if len(g.At(test, graph.True)) == 0 {
		return IsTested(use) || mayAct(shape.CallTaking(use).Node)
	}
	// The outcome may be kept, as in `usable = found and ready`.
	return shape.Consumer(test).Is(kind.BooleanOperator, kind.BinaryExpression) &&
		!shape.StatementOf(test).Is(kind.IfStatement, kind.WhileStatement, kind.ReturnStatement)
}
