package flow

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// StaysFixed reports whether a number, a local variable or its length is the same in every round of a loop.
func (f *Facts) StaysFixed(operand, loop Node) bool {
	if shape.IsScalar(operand) {
		return true
	}
	name := cmp.Or(shape.Measured(operand), operand)
	symbol := name.Symbol()
	if symbol == nil || len(symbol.Bindings) > shape.MostBindings || !shape.FrameOf(loop).IsFunction() ||
		!shape.FrameOf(loop).Contains(symbol.Scope.Node) {
		return false
	}
	rebound := slices.ContainsFunc(symbol.Bindings, func(b syntax.Binding) bool {
		return loop.Contains(b.Name) || b.Kind != syntax.BindParameter && shape.FrameOf(b.Name) != shape.FrameOf(loop)
	})
	// A container may be changed through any use but the reading of an item.
	return !rebound && !slices.ContainsFunc(f.Occurrences(name, loop.Field(field.Body)), func(use Node) bool {
		container, _ := shape.Indexing(use.Parent())
		return shape.MethodCalledOn(use).Exists() || IsMutation(use) || name != operand && container != use
	})
}

// ChangesOnlyIn reports whether nothing but the step can change a local variable while the loop runs.
func ChangesOnlyIn(name, loop, step Node) bool {
	symbol, frame := name.Symbol(), shape.FrameOf(loop)
	if symbol == nil || len(symbol.Uses)+len(symbol.Bindings) > shape.MostUses ||
		!loop.Contains(symbol.Bindings[0].Name) && (!frame.IsFunction() || !frame.Contains(symbol.Scope.Node)) {
		return false
	}
	first := cmp.Or(loop.ChildOfKind(kind.ForClause), loop).Field(field.Initializer)
	matters := func(n Node) bool {
		return !step.Contains(n) && !first.Contains(n) && (loop.Contains(n) || shape.FrameOf(n) != frame)
	}
	for _, b := range symbol.Bindings[1:] {
		if matters(b.Name) {
			return false
		}
	}
	return !slices.ContainsFunc(symbol.Uses, func(use Node) bool {
		use = shape.Wrapped(use)
		parent := use.Parent()
		return parent.Is(kind.UnaryExpression) && parent.HasToken("&") || shape.MethodCalledOn(use).Exists() ||
			matters(use) && (parent.Is(kind.UpdateExpression, kind.IncStatement, kind.DecStatement) ||
				shape.IsStoredTo(use) || parent.Is(kind.ExpressionList) && parent.Role() == field.Left)
	})
}

// StepOf splits a loop's update. The sign is "" if the update stores nothing new, and the amount is
// absent for ++ and --.
func StepOf(step Node) (target Node, sign string, amount Node) {
	if step.Is(kind.ExpressionStatement) {
		step = step.Child(0)
	}
	switch step = step.Unwrap(); step.Kind() {
	case kind.UpdateExpression, kind.IncStatement, kind.DecStatement:
		if step.HasToken("++") {
			return step.Child(0), "+", Node{}
		}
		return step.Child(0), "-", Node{}
	case kind.BinaryExpression:
		if left, _, right := shape.Operation(step); shape.IsScalar(right) || shape.PathRoot(right).Exists() {
			return left, "", Node{}
		}
	case kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.AssignmentStatement:
		target, amount = step.Child(0), step.LastChild()
		if amount.Is(kind.ExpressionList) && amount.ChildCount() == 1 {
			amount = amount.Child(0)
		}
		if operator := target.NextPart().Text(); len(operator) > 1 {
			return target, operator[:len(operator)-1], amount
		}
		if name := target.Text(); words.OneOf(amount.Text(), name, name+"++", name+"--") {
			return target, "", Node{}
		}
		if left, operator, right := shape.Operation(amount); left.Text() == target.Text() {
			return target, operator, right
		}
	}
	return Node{}, "", Node{}
}

// IdleContinue returns a continue that a round of the loop can reach with nothing changed, so that every round after
// it does the same.
func (f *Facts) IdleContinue(loop Node) (jump Node) {
	if !shape.Holds(loop, shape.OfKind(kind.ContinueStatement)) {
		return Node{}
	}
	g := f.graphAround(loop)
	g.Explore(g.After(loop, graph.Loop), func(s graph.Step, way *graph.State) bool {
		switch s.Kind {
		case graph.Loop:
			if s.At == loop {
				jump = cmp.Or(jump, way.Cause)
			}
			return false
		case graph.Jump:
			*way = graph.State{Mode: 1, Cause: s.At}
			return s.At.Is(kind.ContinueStatement)
		case graph.Write: // a variable of the round's own is given the same again
			return len(BindingsOf(s.At)) == 1 && !s.At.IsUse()
		case graph.Thrown: // what has raised may work the next time
			return loop.Contains(s.At) && !shape.Holds(s.At.Field(field.Body), func(n Node) bool {
				return len(g.At(n, graph.Operate)) > 0 && !isSteady(n, loop)
			})
		case graph.Operate:
			return isSteady(s.At, loop)
		}
		return loop.Contains(s.At) && s.Kind != graph.Remote && s.Kind != graph.Doubt
	})
	return jump
}

// isSteady reports whether an operation changes nothing, and gives the same in each round of the loop.
func isSteady(operation, loop Node) bool {
	call := shape.CallAt(operation)
	if object, _ := operation.Member(); object.Exists() && operation.Role() != field.Function &&
		!shape.Measured(operation).Exists() && !object.Is(shape.IndexKinds...) && !BoundIn(object, loop) {
		return false // another thread may change it
	} else if !call.Exists() {
		return !operation.Is(kind.Await, kind.AwaitExpression) && !IsYield(operation) && !shape.IsStoredTo(operation) &&
			!shape.IsDeleted(operation) && !operation.Parent().Is(kind.UpdateExpression)
	}
	return words.OneOf(call.Name, "len", "int", "float", "isinstance") || IsLogging(call) || call.Receiver.Exists() &&
		words.OneOf(call.Method, "strip", "lower", "isspace", "isdigit", "isalpha", "startswith", "endswith", "trim",
			"startsWith", "endsWith")
}
