package graph

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// expression lays out an expression, or a statement that has no control of its own.
func (b *builder) expression(n Node, next ID) ID {
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier, kind.ShorthandPropertyIdentifierPattern:
		return b.name(n, next)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression:
		return b.run(n.Child(0), b.operate(n, next))
	case kind.Call, kind.CallExpression, kind.NewExpression, kind.Subscript, kind.SubscriptExpression,
		kind.IndexExpression:
		return b.callOrItem(n, next)
	case kind.Await, kind.AwaitExpression, kind.Yield, kind.YieldExpression:
		return b.parts(n, b.operate(n, next))
	case kind.ImportStatement, kind.ImportFromStatement:
		return b.operate(n, b.parts(n, next))
	case kind.BooleanOperator, kind.BinaryExpression:
		return b.binary(n, next)
	case kind.ConditionalExpression:
		return b.test(n.Child(1), b.run(n.Child(0), next), b.run(n.Child(2), next))
	case kind.TernaryExpression:
		return b.test(n.Child(0), b.run(n.Child(1), next), b.run(n.Child(2), next))
	case kind.Assignment, kind.AssignmentExpression, kind.AssignmentStatement, kind.ShortVarDeclaration,
		kind.ReceiveStatement, kind.NamedExpression, kind.VariableDeclarator, kind.AugmentedAssignment,
		kind.AugmentedAssignmentExpression, kind.UpdateExpression, kind.IncStatement, kind.DecStatement:
		return b.assignment(n, next)
	case kind.DeleteStatement:
		return b.parts(n, b.changes(Unset, n.Child(0), next))
	case kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression:
		return b.clauses(n, n.Child(1), b.add(Done, n, next))
	case kind.ClassDefinition:
		return b.run(n.Field(field.Superclasses), b.run(n.Field(field.Body), b.run(n.Field(field.Name), next)))
	case kind.Class, kind.ClassDeclaration:
		return b.add(Define, n, next)
	case kind.Type, kind.TypeAnnotation, kind.TypeArguments, kind.TypeQuery, kind.TypeAliasStatement,
		kind.GlobalStatement, kind.NonlocalStatement:
		return next
	}
	if n.IsFunction() {
		next = b.add(Define, n, b.run(n.Field(field.Name), next))
		for parameter := range n.Field(field.Parameters).Children() {
			if parameter.Is(kind.DefaultParameter, kind.TypedDefaultParameter) { // which Python works out at once
				next = b.run(parameter.Field(field.Value), next)
			}
		}
		return next
	}
	return b.parts(n, next)
}

// parts lays out a node's children from left to right.
func (b *builder) parts(n Node, next ID) ID {
	for part := n.LastChild(); part.Exists(); part = part.Prev() {
		next = b.run(part, next)
	}
	return next
}

func (b *builder) name(n Node, next ID) ID {
	switch {
	case n.Symbol() == nil:
		return next
	case n.IsUse(), n.Parent().Is(kind.LiteralElement): // a Go key, which may be a field's name
		return b.add(Read, n, next)
	}
	return b.add(Write, n, next)
}

func (b *builder) callOrItem(n Node, next ID) ID {
	after := next
	if shape.IsCall(n) && isForEffect(n) {
		switch b.known.NeverReturns(n) {
		case Yes:
			after = b.add(Thrown, n, b.raised())
		case Maybe:
			after = b.add(Doubt, n, next)
		}
	}
	after = b.operate(n, after)
	first := n.Child(0)
	for part := n.LastChild(); part != first; part = part.Prev() {
		after = b.run(part, after)
	}
	if b.language != audit.Python && b.language != audit.Go && isOptionalChain(n) {
		after = b.fork(n, b.add(True, first, after), b.add(False, first, next))
	}
	return b.run(first, after)
}

func isForEffect(call Node) bool {
	if up := call.Parent(); up.Is(kind.Await, kind.AwaitExpression) ||
		up.Is(kind.BooleanOperator, kind.BinaryExpression) && call.Role() == field.Right {
		call = up
	}
	return call.Parent().Is(kind.ExpressionStatement)
}

// isOptionalChain reports whether a ?. near the end of a chain may skip its arguments.
func isOptionalChain(n Node) bool {
	for range shape.LongestPath {
		if !n.Is(kind.CallExpression, kind.MemberExpression, kind.SubscriptExpression) {
			break
		}
		if n = n.Child(0); n.NextPart().Text() == "?." {
			return true
		}
	}
	return false
}

func (b *builder) binary(n Node, next ID) ID {
	left := n.Child(0)
	return b.shortCircuit(left, left.NextPart().Text(), b.run(left.Next(), next), next)
}

// shortCircuit lays out an operator's left side, which may decide to skip the right one.
func (b *builder) shortCircuit(left Node, operator string, right, skip ID) ID {
	switch operator {
	case "and", "&&", "&&=":
		return b.test(left, right, skip)
	case "or", "||", "||=":
		return b.test(left, skip, right)
	case "??", "??=":
		return b.run(left, b.fork(left, b.add(True, left, skip), b.add(False, left, right)))
	}
	return b.run(left, right)
}

func (b *builder) assignment(n Node, next ID) ID {
	target, value := n.Child(0), cmp.Or(n.Field(field.Right), n.Field(field.Value))
	switch operator := n.Field(field.Operator).Text(); {
	case n.Is(kind.Assignment) && !value.Exists(): // x: int
		return next
	case target == value: // a Go case that receives and keeps nothing
		return b.run(value, next)
	case len(operator) > 1, n.Is(kind.AugmentedAssignmentExpression, kind.IncStatement, kind.DecStatement):
		return b.shortCircuit(target, target.NextPart().Text(), b.run(value, b.changes(Write, target, next)), next)
	case target.Is(kind.MemberExpression, kind.SubscriptExpression): // JavaScript finds the place before the value
		return b.run(target, b.run(value, next))
	}
	return b.run(value, b.run(target, next))
}

// changes adds a step for each variable of a target that is read as well.
func (b *builder) changes(k Kind, target Node, next ID) ID {
	if target.Is(kind.Identifier) {
		return b.add(k, target, next)
	}
	if target.Is(kind.ExpressionList, kind.Tuple, kind.List, kind.ParenthesizedExpression) {
		for part := range target.Children() {
			next = b.changes(k, part, next)
		}
	}
	return next
}

// clauses lays out a comprehension from one clause on. next is where to go once that clause has no more to give.
func (b *builder) clauses(comprehension, clause Node, next ID) ID {
	switch {
	case !clause.Exists():
		return b.run(comprehension.Child(0), next)
	case clause.Is(kind.IfClause):
		return b.test(clause.Child(0), b.clauses(comprehension, clause.Next(), next), next)
	}
	head := b.add(Loop, comprehension, 0)
	body := b.clauses(comprehension, clause.Next(), head)
	if comprehension.Is(kind.GeneratorExpression) { // which runs when it is read, if ever
		body = b.add(Doubt, comprehension, body)
	}
	return b.iterate(clause, head, body, next)
}

// test lays out a condition. A literal takes only its own way.
func (b *builder) test(n Node, ifTrue, ifFalse ID) ID {
	for n.Is(kind.ParenthesizedExpression) {
		n = n.Child(0)
	}
	switch left := n.Child(0); n.Kind() {
	case kind.NotOperator, kind.UnaryExpression:
		if n.Is(kind.NotOperator) || n.HasToken("!") {
			return b.test(left, ifFalse, ifTrue)
		}
	case kind.BooleanOperator, kind.BinaryExpression:
		switch left.NextPart().Text() {
		case "and", "&&":
			return b.test(left, b.test(left.Next(), ifTrue, ifFalse), ifFalse)
		case "or", "||":
			return b.test(left, ifTrue, b.test(left.Next(), ifTrue, ifFalse))
		}
	case kind.True:
		return ifTrue
	case kind.False, kind.NoneLiteral, kind.Null:
		return ifFalse
	}
	if number, isLiteral := shape.NumberLiteral(n); isLiteral && number == 0 {
		return ifFalse
	} else if isLiteral {
		return ifTrue
	}
	ifTrue, ifFalse = b.add(True, n, ifTrue), b.add(False, n, ifFalse)
	if truth, known := b.known.Truth(n); known && truth {
		ifFalse = b.add(Remote, n, ifFalse)
	} else if known {
		ifTrue = b.add(Remote, n, ifTrue)
	}
	return b.run(n, b.fork(n, ifTrue, ifFalse))
}
