package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// annotation returns the value that a type stands for. It reads `X | None` as X: what X lacks, None lacks too.
func (r *reader) annotation(n syntax.Node) ref {
	for n.Is(kind.Type, kind.ParenthesizedExpression) {
		n = n.Child(0)
	}
	switch n.Kind() {
	case kind.Identifier, kind.Attribute:
		if typingName(n) == "Self" {
			return r.add(expr{Op: opReceiver})
		}
		return r.step(opDeclared, r.typeName(n), "")
	case kind.String:
		return r.quotedAnnotation(n)
	case kind.UnionType, kind.BinaryOperator:
		if n.LastChild().Text() == "None" {
			return r.annotation(n.Child(0))
		}
	case kind.GenericType:
		return r.genericAnnotation(n.Child(0), slices.Collect(n.Child(1).Children()))
	case kind.Subscript:
		return r.genericAnnotation(n.Child(0), slices.Collect(n.Children())[1:])
	}
	return 0
}

// typeName reads a class's name, and typing's old names for the built-in ones.
func (r *reader) typeName(n syntax.Node) ref {
	switch name := typingName(n); name {
	case "List", "Dict", "Set", "Tuple":
		return r.add(expr{Op: opFrom, Module: "builtins", Name: strings.ToLower(name)})
	}
	return r.expression(n)
}

// typingName returns a qualified name less the module, if that is one that types come from.
func typingName(n syntax.Node) string {
	name := n.Name()
	for _, module := range [...]string{"typing.", "typing_extensions.", "collections.abc."} {
		name = strings.TrimPrefix(name, module)
	}
	return name
}

func (r *reader) genericAnnotation(head syntax.Node, arguments []syntax.Node) ref {
	if len(arguments) == 0 {
		return 0
	}
	var yields, holds ref
	switch typingName(head) {
	case "Optional", "Final", "ClassVar", "Annotated":
		return r.annotation(arguments[0])
	case "list", "List", "Sequence", "set", "Set", "frozenset", "Iterable", "Iterator", "Collection":
		yields = r.annotation(arguments[0])
		holds = yields
	case "dict", "Dict", "Mapping":
		holds = r.annotation(arguments[len(arguments)-1])
	default:
		return r.annotation(head)
	}
	return r.add(expr{Op: opContainer, Of: r.annotation(head), Among: []ref{byLoop: yields, byIndex: holds}})
}

// quotedAnnotation reads a forward reference to one class.
func (r *reader) quotedAnnotation(n syntax.Node) ref {
	text, _ := shape.StringLiteral(n)
	names := strings.Split(strings.TrimSuffix(text, " | None"), ".")
	value := r.whole(n.Scope().Lookup(names[0]))
	for _, name := range names[1:] {
		value = r.step(opAttribute, value, name)
	}
	return r.step(opDeclared, value, "")
}
