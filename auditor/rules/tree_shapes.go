package rules

import (
	"cmp"
	"strconv"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// This file reads the shapes that the three grammars spell differently.

var (
	binaryKinds     = []kind.Kind{kind.BinaryOperator, kind.BinaryExpression}
	comparisonKinds = []kind.Kind{kind.ComparisonOperator, kind.BinaryExpression}
	indexKinds      = []kind.Kind{kind.Subscript, kind.SubscriptExpression, kind.IndexExpression}
	// namingKinds are the kinds that namedValue reads.
	namingKinds = []kind.Kind{
		kind.Assignment, kind.AssignmentExpression, kind.VariableDeclarator, kind.AssignmentStatement,
		kind.ShortVarDeclaration, kind.VarSpec, kind.ConstSpec, kind.Pair, kind.KeywordArgument, kind.KeyedElement,
		kind.DefaultParameter, kind.TypedDefaultParameter, kind.FieldDefinition, kind.PublicFieldDefinition,
	}
)

func isBlock(n Node) bool { return n.Is(kind.Block, kind.StatementBlock) }

func isLoop(n Node) bool {
	return n.Is(kind.ForStatement, kind.ForInStatement, kind.WhileStatement, kind.DoStatement)
}

func isComprehension(n Node) bool {
	return n.Is(kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression)
}

func isString(n Node) bool {
	return n.Is(
		kind.String,
		kind.TemplateString,
		kind.ConcatenatedString,
		kind.InterpretedStringLiteral,
		kind.RawStringLiteral,
	)
}

// stringLiteral returns the content of a string that is written out in place.
func stringLiteral(n Node) (string, bool) {
	if !isString(n) || n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution).Exists() {
		return "", false
	}
	return n.Constant()
}

// numberLiteral returns the value of a number, with its sign.
func numberLiteral(n Node) (float64, bool) {
	sign := 1.0
	if n.Is(kind.UnaryOperator, kind.UnaryExpression) && n.HasToken("-") {
		n, sign = n.Child(0), -1
	}
	if !n.Is(kind.Integer, kind.Float, kind.Number, kind.IntLiteral, kind.FloatLiteral) {
		return 0, false
	}
	if whole, err := strconv.ParseInt(n.Text(), 0, 64); err == nil {
		return sign * float64(whole), true
	}
	value, err := strconv.ParseFloat(n.Text(), 64)
	return sign * value, err == nil
}

func isNumber(n Node, want float64) bool {
	value, ok := numberLiteral(n)
	return ok && value == want
}

// isScalar reports whether the node is a number or a string, written out.
func isScalar(n Node) bool {
	if _, ok := numberLiteral(n); ok {
		return true
	}
	_, ok := stringLiteral(n)
	return ok
}

// operation splits an expression with one operator, which it spells as Go does.
// A chain of comparisons has none.
func operation(n Node) (left Node, operator string, right Node) {
	if !n.Is(kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator, kind.ComparisonOperator) {
		return Node{}, "", Node{}
	}
	left = n.Child(0)
	if right = left.Next(); right.Next().Exists() {
		return Node{}, "", Node{}
	}
	switch operator = left.NextPart().Text(); operator {
	case "and":
		operator = "&&"
	case "or":
		operator = "||"
	case "===", "!==":
		operator = operator[:2]
	}
	return left.Unwrap(), operator, right.Unwrap()
}

func isEquality(operator string) bool { return operator == "==" || operator == "!=" }

func isOrdering(operator string) bool { return oneOf(operator, "<", "<=", ">", ">=") }

// indexing splits container[key].
func indexing(n Node) (container, key Node) {
	if !n.Is(indexKinds...) {
		return Node{}, Node{}
	}
	return n.Child(0), n.Child(1)
}

// measured returns x for len(x) and x.length.
func measured(n Node) Node {
	if object, name := n.Member(); name.Text() == "length" && n.Is(kind.MemberExpression) {
		return object
	}
	if call, ok := n.AsCall(); ok && call.Callee.Text() == "len" {
		return call.Arg(0)
	}
	return Node{}
}

// namedValue splits anything that gives a value a name: an assignment, a pair,
// a keyword argument or a default. Of Go's lists it takes the first of each.
func namedValue(n Node) (name, value Node) {
	if !n.Is(namingKinds...) {
		return Node{}, Node{}
	}
	name = cmp.Or(n.Field(field.Name), n.Child(0))
	value = cmp.Or(n.Field(field.Value), n.Field(field.Right))
	switch {
	case n.Is(kind.KeyedElement):
		return name.Child(0), n.LastChild().Child(0)
	case n.Is(kind.AssignmentStatement, kind.ShortVarDeclaration):
		return name.Child(0), value.Child(0)
	case n.Is(kind.VarSpec, kind.ConstSpec):
		return name, value.Child(0)
	}
	return name, value.Unwrap()
}

// lastName returns the word by which code calls a value: c for c, a.b.c, a["c"] and "c".
func lastName(n Node) string {
	if _, name := n.Member(); name.Exists() {
		return name.Text()
	}
	if n.Is(kind.Identifier, kind.PropertyIdentifier, kind.FieldIdentifier, kind.ShorthandPropertyIdentifier) {
		return n.Text()
	}
	if _, key := indexing(n); key.Exists() {
		n = key
	}
	text, _ := stringLiteral(n)
	return text
}

// pathRoot returns a for a and a.b.c. It is absent for any other expression,
// since only these read the same value each time that they are written.
func pathRoot(n Node) Node {
	for range longestPath {
		object, _ := n.Member()
		if !object.Exists() {
			break
		}
		n = object
	}
	if n.Is(kind.Identifier, kind.This) {
		return n
	}
	return Node{}
}

const longestPath = 5

func samePath(a, b Node) bool { return a.Text() == b.Text() && pathRoot(a).Exists() }

// wrapped returns the node with the parentheses around it.
func wrapped(n Node) Node {
	for n.Parent().Is(kind.ParenthesizedExpression) {
		n = n.Parent()
	}
	return n
}

// consumer returns the node that receives the expression's value.
func consumer(n Node) Node {
	parent := wrapped(n).Parent()
	if parent.Is(kind.ExpressionList) && n.File().Language == audit.Go {
		return parent.Parent()
	}
	return parent
}

// isDiscarded reports whether the expression is a whole statement.
func isDiscarded(n Node) bool { return consumer(n).Is(kind.ExpressionStatement) }

// isDereferenced reports whether the code takes an attribute or an item of the
// expression, with no ?. to guard it.
func isDereferenced(n Node) bool {
	n = wrapped(n)
	parent := n.Parent()
	return parent.Is(kind.Attribute, kind.MemberExpression, kind.Subscript, kind.SubscriptExpression) &&
		parent.Child(0) == n && !parent.ChildOfKind(kind.OptionalChain).Exists()
}

// isStoredTo reports whether an assignment writes to the expression.
func isStoredTo(n Node) bool {
	if n.Parent().Is(kind.ExpressionList, kind.PatternList) {
		n = n.Parent()
	}
	return n.Role() == field.Left && n.Parent().Is(kind.Assignment, kind.AugmentedAssignment,
		kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.AssignmentStatement)
}

func isDeleted(n Node) bool {
	parent := n.Parent()
	return parent.Is(kind.DeleteStatement) || parent.Is(kind.ExpressionList) && parent.Parent().Is(kind.DeleteStatement)
}

// isIterated reports whether a for loop or a comprehension runs over the expression.
func isIterated(n Node) bool {
	return n.Role() == field.Right &&
		n.Parent().Is(kind.ForStatement, kind.ForInStatement, kind.ForInClause, kind.RangeClause)
}

// brief quotes a node inside a message.
func brief(n Node) string {
	const longest = 48
	text := []rune(n.Quote())
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
