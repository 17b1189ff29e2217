package testfile

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

// Set is a set of names or of literals.
type Set map[string]bool

// Holds reports whether every member of other is in the set.
func (s Set) Holds(other Set) bool { return s.Shared(other) == len(other) }

// Shared counts the members that both sets have.
func (s Set) Shared(other Set) (count int) {
	for member := range other {
		if s[member] {
			count++
		}
	}
	return count
}

// Terms are what a stretch of code is made of.
type Terms struct {
	// Names leave out local variables, which say nothing of what is tested.
	Names    Set
	Literals Set
}

// TermsOf gathers the terms of nodes. With follow, a variable brings those of its value.
func TermsOf(follow bool, nodes ...syntax.Node) Terms {
	terms, seen := Terms{Set{}, Set{}}, map[syntax.Node]bool{}
	for ; len(nodes) > 0; nodes = nodes[1:] {
		nodes[0].Walk(func(n syntax.Node) bool {
			if text, isLiteral := Literal(n); isLiteral {
				terms.Literals[text] = true
				return false
			}
			if !IsName(n) {
				return true
			}
			if !IsLocal(n) {
				terms.Names[n.Text()] = true
			}
			if follow {
				if value := ValueOf(n); value.Exists() && !seen[value] {
					seen[value], nodes = true, append(nodes, value)
				}
			}
			return false
		})
	}
	return terms
}

// IsName reports whether the node names a variable, a member or a type.
func IsName(n syntax.Node) bool {
	return n.Is(kind.Identifier, kind.PropertyIdentifier, kind.FieldIdentifier, kind.TypeIdentifier,
		kind.ShorthandPropertyIdentifier, kind.ShorthandPropertyIdentifierPattern)
}

// IsLocal reports whether the node is a variable or a parameter of a function.
func IsLocal(n syntax.Node) bool {
	symbol := n.Symbol()
	return symbol != nil && symbol.Scope.Kind != syntax.ModuleScope && symbol.Scope.Kind != syntax.ClassScope &&
		symbol.Bindings[0].Kind != syntax.BindImport
}

// Literal returns a number as it is written, or a string without its quotes.
func Literal(n syntax.Node) (string, bool) {
	switch {
	case n.Is(kind.Integer, kind.Float, kind.Number, kind.IntLiteral, kind.FloatLiteral, kind.RuneLiteral, kind.Regex):
		return n.Text(), true
	case isString(n) && !n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution).Exists():
		return unquote(n), true
	}
	return "", false
}

// IsConstant reports whether an expression is written out, with no variable or call in it.
func IsConstant(n syntax.Node) bool {
	for part := range n.Descendants() {
		isKey := part.Parent().Parent().Is(kind.KeyedElement) && !part.Parent().Prev().Exists()
		if part.Is(kind.Identifier, kind.ShorthandPropertyIdentifier, kind.This) && !isKey || part.IsFunction() {
			return false
		}
	}
	return n.Exists()
}

// ValueOf returns the one expression that a variable is given before this use of it, if there is one.
func ValueOf(n syntax.Node) syntax.Node {
	if !n.Is(kind.Identifier) || !n.IsUse() {
		return syntax.Node{}
	}
	bindings := n.Reaching()
	if len(bindings) != 1 || bindings[0].Kind != syntax.BindAssignment || bindings[0].Value.Contains(n) {
		return syntax.Node{}
	}
	return bindings[0].Value
}

// Spell writes code with no regard to layout, quotes or casts. Up to depth variables deep, one is written as its value.
func Spell(n syntax.Node, depth int) string {
	var text strings.Builder
	spell(&text, n, depth)
	return text.String()
}

func spell(text *strings.Builder, n syntax.Node, depth int) {
	const longest = 2000
	n = Bare(n)
	if literal, isLiteral := Literal(n); isLiteral {
		if isString(n) {
			literal = `"` + literal + `"`
		}
		text.WriteString(literal + " ")
		return
	}
	if depth > 0 && text.Len() < longest {
		if value := ValueOf(n); value.Exists() && !value.IsFunction() {
			spell(text, value, depth-1)
			if !n.Reaching()[0].Unpacked() {
				return
			}
		}
	}
	isLeaf := true
	for part := range n.Parts() {
		isLeaf = false
		spell(text, part, depth)
	}
	if isLeaf && !words.OneOf(n.Text(), "", ",", ";", "\n") {
		text.WriteString(n.Text() + " ")
	}
}

// Bare returns the expression inside parentheses, casts and await.
func Bare(n syntax.Node) syntax.Node {
	for n = n.Unwrap(); n.Is(kind.Await, kind.AwaitExpression, kind.LiteralElement, kind.ExpressionList) &&
		n.ChildCount() == 1; {
		n = n.Child(0).Unwrap()
	}
	return n
}

// LastName returns the name that a callee ends in.
func LastName(callee syntax.Node) string {
	if _, name := callee.Member(); name.Exists() {
		return name.Text()
	}
	if callee.Is(kind.Identifier) {
		return callee.Text()
	}
	return ""
}

// Operation splits a comparison or a logical operation of two sides. The operator is "" for anything else.
func Operation(n syntax.Node) (left syntax.Node, operator string, right syntax.Node) {
	if !n.Is(kind.ComparisonOperator, kind.BooleanOperator, kind.BinaryExpression) || n.ChildCount() != 2 {
		return left, "", right
	}
	left, right = n.Child(0), n.Child(1)
	operator = strings.Join(strings.Fields(strings.ReplaceAll(n.File().Source[left.End():right.Start()], `\`, "")), " ")
	switch operator {
	case "===", "is":
		operator = "=="
	case "!==", "is not":
		operator = "!="
	case "and":
		operator = "&&"
	case "or":
		operator = "||"
	}
	return Bare(left), operator, Bare(right)
}

// negated returns what a "not" applies to.
func negated(n syntax.Node) (syntax.Node, bool) {
	return Bare(n.Child(0)), n.Is(kind.NotOperator) || n.Is(kind.UnaryExpression) && n.HasToken("!")
}

// chain lists the names in a.b(x).c, first to last.
func chain(n syntax.Node) []string {
	var names []string
	for n = Bare(n); !n.Is(kind.Identifier, kind.This); n = Bare(n) {
		if call, isCall := n.AsCall(); isCall {
			n = call.Callee
		} else if object, name := n.Member(); name.Exists() {
			n, names = object, append(names, name.Text())
		} else {
			break
		}
	}
	if n.Is(kind.Identifier, kind.This) {
		names = append(names, n.Text())
	} else {
		names = append(names, "")
	}
	slices.Reverse(names)
	return names
}

// guardOf returns the condition of the nearest if around a node, within limit, and whether it holds at the node.
func guardOf(n, limit syntax.Node) (condition syntax.Node, holds bool) {
	for ; n.Exists() && n != limit && !n.IsFunction(); n = n.Parent() {
		if parent := n.Parent(); parent.Is(kind.IfStatement, kind.ElifClause) &&
			(n.Role() == field.Consequence || n.Role() == field.Alternative) {
			return Bare(parent.Field(field.Condition)), n.Role() == field.Consequence
		}
	}
	return syntax.Node{}, false
}

func isString(n syntax.Node) bool {
	return n.Is(kind.String, kind.TemplateString, kind.InterpretedStringLiteral, kind.RawStringLiteral)
}

func unquote(n syntax.Node) string {
	text := strings.TrimLeft(n.Text(), "rRbBuUfF")
	if text == "" {
		return ""
	}
	text = strings.Trim(text, text[:1])
	return strings.ReplaceAll(strings.ReplaceAll(text, `\'`, `'`), `\"`, `"`)
}
