package shape

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Identity spells a node so that it reads the same when it is moved, reformatted or improved. It leaves out layout,
// the style of quotes, annotations, the blocks below the node, and all of a call's arguments but the first.
func Identity(top Node) string {
	const mostParts, longestPart = 48, 80
	parts := make([]string, 0, mostParts)
	var add func(n Node)
	add = func(n Node) {
		text, isLeaf := identityPart(n, top)
		if text != "" {
			parts = append(parts, text[:min(len(text), longestPart)])
		}
		for part := range n.Parts() {
			if isLeaf || len(parts) >= mostParts {
				return
			}
			add(part)
		}
	}
	add(top)
	return strings.Join(parts, " ")
}

func identityPart(n, top Node) (text string, isLeaf bool) {
	if n != top && isIncidental(n) {
		return "", true
	}
	if literal, ok := StringLiteral(n); ok {
		return `"` + literal, true
	}
	for range n.Parts() {
		return "", false
	}
	return n.Text(), true
}

func isIncidental(n Node) bool {
	switch parent := n.Parent(); {
	case n.Kind() == kind.Token:
		return strings.Trim(n.Text(), "(),;:`'\"") == "" || n.Text() == "->"
	case parent.Is(kind.ArgumentList, kind.Arguments):
		return n != parent.Child(0) || n.Is(kind.KeywordArgument, kind.Object)
	case parent.IsFunction():
		return n.Role() != field.Name
	}
	return IsBlock(n) || n.Is(kind.StringStart, kind.StringEnd, kind.ClassBody, kind.TypeAnnotation, kind.Type)
}

// Subject returns the callee, function or name that a node is about, or "".
func Subject(n Node) string {
	if call := CallAt(n); call.Exists() {
		if call.Name != "" {
			return call.Name
		}
		n = call.Callee
	}
	if function := FunctionAt(n); function != nil {
		return function.Name
	}
	if name, _ := NamedValue(n); name.Exists() {
		n = name
	}
	if PathRoot(n).Exists() || n.Is(kind.PropertyIdentifier, kind.FieldIdentifier) {
		return strings.Join(strings.Fields(n.Text()), "")
	}
	return ""
}
