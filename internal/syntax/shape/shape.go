// Package shape reads the shapes that the grammars of Python, JavaScript and Go spell differently, and searches
// a tree within fixed bounds. It knows nothing of what the code does when it runs.
package shape

import (
	"cmp"
	"strconv"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

func IsTruthyLiteral(n Node) bool {
	text, isText := StringLiteral(n)
	number, _ := NumberLiteral(n)
	return isText && text != "" || number != 0
}

func HasDecorator(function *syntax.Function, name string) bool {
	return AnyChild(function.Whole, func(n Node) bool { return n.Is(kind.Decorator) && LastName(n.Child(0)) == name })
}

// Node is a place in the tree.
type Node = syntax.Node

// The kinds that several grammars have for one thing.
var (
	BinaryKinds     = []kind.Kind{kind.BinaryOperator, kind.BinaryExpression}
	ComparisonKinds = []kind.Kind{kind.ComparisonOperator, kind.BinaryExpression}
	IndexKinds      = []kind.Kind{kind.Subscript, kind.SubscriptExpression, kind.IndexExpression}
	// NamingKinds are the kinds that namedValue reads.
	NamingKinds = []kind.Kind{
		kind.Assignment, kind.AssignmentExpression, kind.VariableDeclarator, kind.AssignmentStatement,
		kind.ShortVarDeclaration, kind.VarSpec, kind.ConstSpec, kind.Pair, kind.KeywordArgument, kind.KeyedElement,
		kind.DefaultParameter, kind.TypedDefaultParameter, kind.FieldDefinition, kind.PublicFieldDefinition,
	}
)

func IsBlock(n Node) bool { return n.Is(kind.Block, kind.StatementBlock) }

func IsLoop(n Node) bool {
	return n.Is(kind.ForStatement, kind.ForInStatement, kind.WhileStatement, kind.DoStatement)
}

func IsComprehension(n Node) bool {
	return n.Is(kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression)
}

func IsString(n Node) bool {
	return n.Is(
		kind.String, kind.TemplateString, kind.ConcatenatedString, kind.InterpretedStringLiteral,
		kind.RawStringLiteral,
	)
}

// StringLiteral returns the content of a string that is written out in place.
func StringLiteral(n Node) (string, bool) {
	if !IsString(n) || n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution).Exists() {
		return "", false
	}
	return n.Constant()
}

// NumberLiteral returns the value of a number, with its sign.
func NumberLiteral(n Node) (float64, bool) {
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

func IsNumber(n Node, want float64) bool {
	value, ok := NumberLiteral(n)
	return ok && value == want
}

// IsScalar reports whether the node is a number or a string, written out.
func IsScalar(n Node) bool {
	if _, ok := NumberLiteral(n); ok {
		return true
	}
	_, ok := StringLiteral(n)
	return ok
}

// Operation splits an expression with one operator, which it spells as Go does.
// A chain of comparisons has none.
func Operation(n Node) (left Node, operator string, right Node) {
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

func IsEquality(operator string) bool { return operator == "==" || operator == "!=" }

func IsOrdering(operator string) bool { return words.OneOf(operator, "<", "<=", ">", ">=") }

// Indexing splits container[key].
func Indexing(n Node) (container, key Node) {
	if !n.Is(IndexKinds...) {
		return Node{}, Node{}
	}
	return n.Child(0), n.Child(1)
}

// Measured returns x for len(x) and x.length.
func Measured(n Node) Node {
	if object, name := n.Member(); name.Text() == "length" && n.Is(kind.MemberExpression) {
		return object
	}
	if call, ok := n.AsCall(); ok && call.Callee.Text() == "len" {
		return call.Arg(0)
	}
	return Node{}
}

// NamedValue splits anything that gives a value a name: an assignment, a pair,
// a keyword argument or a default. Of Go's lists it takes the first of each.
func NamedValue(n Node) (name, value Node) {
	if !n.Is(NamingKinds...) {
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

// LastName returns the word by which code calls a value: c for c, a.b.c, a["c"] and "c".
func LastName(n Node) string {
	if _, name := n.Member(); name.Exists() {
		return name.Text()
	}
	if n.Is(kind.Identifier, kind.PropertyIdentifier, kind.FieldIdentifier, kind.ShorthandPropertyIdentifier) {
		return n.Text()
	}
	if _, key := Indexing(n); key.Exists() {
		n = key
	}
	text, _ := StringLiteral(n)
	return text
}

// PathRoot returns a for a and a.b.c. It is absent for any other expression,
// since only these read the same value each time that they are written.
func PathRoot(n Node) Node {
	for range LongestPath {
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

const LongestPath = 5

func SamePath(a, b Node) bool { return a.Text() == b.Text() && PathRoot(a).Exists() }

// Wrapped returns the node with the parentheses around it.
func Wrapped(n Node) Node {
	for n.Parent().Is(kind.ParenthesizedExpression) {
		n = n.Parent()
	}
	return n
}

// Consumer returns the node that receives the expression's value.
func Consumer(n Node) Node {
	parent := Wrapped(n).Parent()
	if parent.Is(kind.ExpressionList) && n.File().Language == audit.Go {
		return parent.Parent()
	}
	return parent
}

// IsDiscarded reports whether the expression is a whole statement.
func IsDiscarded(n Node) bool { return Consumer(n).Is(kind.ExpressionStatement) }

// IsDereferenced reports whether the code takes an attribute or an item of the
// expression, with no ?. to guard it.
func IsDereferenced(n Node) bool {
	n = Wrapped(n)
	parent := n.Parent()
	return parent.Is(kind.Attribute, kind.MemberExpression, kind.Subscript, kind.SubscriptExpression) &&
		parent.Child(0) == n && !parent.ChildOfKind(kind.OptionalChain).Exists()
}

// IsStoredTo reports whether an assignment writes to the expression.
func IsStoredTo(n Node) bool {
	if n.Parent().Is(kind.ExpressionList, kind.PatternList) {
		n = n.Parent()
	}
	return n.Role() == field.Left && n.Parent().Is(kind.Assignment, kind.AugmentedAssignment,
		kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.AssignmentStatement)
}

func IsDeleted(n Node) bool {
	parent := n.Parent()
	return parent.Is(kind.DeleteStatement) || parent.Is(kind.ExpressionList) && parent.Parent().Is(kind.DeleteStatement)
}

// IsIterated reports whether a for loop or a comprehension runs over the expression.
func IsIterated(n Node) bool {
	return n.Role() == field.Right &&
		n.Parent().Is(kind.ForStatement, kind.ForInStatement, kind.ForInClause, kind.RangeClause)
}

// Brief quotes a node inside a message.
func Brief(n Node) string {
	const longest = 48
	text := []rune(n.Quote())
	if len(text) > longest {
		return string(text[:longest]) + "..."
	}
	return string(text)
}
