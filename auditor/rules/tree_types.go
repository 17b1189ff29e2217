package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// valueType is what literals and annotations show a value to be.
type valueType uint8

const (
	unknownType valueType = iota
	textType
	integerType
	floatType
	listType
	dictType
	setType
	datetimeType
	durationType
)

func typeNamed(name string) valueType {
	switch name {
	case "str", "string":
		return textType
	case "int", "bool", "int64", "int32", "uint", "uint64", "uint32", "number":
		return integerType
	case "float", "float64", "float32":
		return floatType
	case "list", "List":
		return listType
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict", "Counter":
		return dictType
	case "set", "Set":
		return setType
	case "datetime":
		return datetimeType
	case "timedelta":
		return durationType
	}
	return unknownType
}

// annotationParts splits typing.List[int] into "List" and "int".
func annotationParts(annotation Node) (head, arguments string) {
	text := strings.Trim(annotation.Text(), `:"' `)
	head, arguments, _ = strings.Cut(text, "[")
	if strings.Contains(text, "|") && (!strings.HasSuffix(text, "]") || strings.Contains(head, "|")) {
		return "Union", text
	}
	return head[strings.LastIndexByte(head, '.')+1:], strings.TrimSuffix(arguments, "]")
}

func (p *Pass) typeOf(n Node) valueType { return p.typeWithin(n, longestPath) }

func (p *Pass) typeWithin(n Node, depth int) valueType {
	if depth == 0 {
		return unknownType
	}
	switch n = n.Unwrap(); n.Kind() {
	case kind.Identifier:
		return p.symbolType(n)
	case kind.Attribute:
		if literals := n.Definitions(); len(literals) == 1 {
			return p.typeWithin(literals[0], 1)
		}
	case kind.Call:
		return p.resultType(callAt(n), depth)
	case kind.BinaryOperator:
		left, operator, right := operation(n)
		return combinedType(p.typeWithin(left, depth-1), operator, p.typeWithin(right, depth-1))
	case kind.UnaryOperator:
		return p.typeWithin(n.Child(0), depth-1)
	case kind.Integer, kind.IntLiteral:
		return integerType
	case kind.Float, kind.FloatLiteral:
		return floatType
	case kind.List, kind.ListComprehension, kind.Array:
		return listType
	case kind.Dictionary, kind.DictionaryComprehension:
		return dictType
	case kind.Set, kind.SetComprehension:
		return setType
	}
	if isString(n) {
		return textType
	}
	return unknownType
}

func combinedType(left valueType, operator string, right valueType) valueType {
	numbers := (left == integerType || left == floatType) && (right == integerType || right == floatType)
	switch {
	case operator == "-" && left == datetimeType && right == datetimeType:
		return durationType
	case operator == "/" && numbers,
		oneOf(operator, "+", "-", "*", "/", "**") && (left == floatType || right == floatType):
		return floatType
	case left == right && (numbers || operator == "+"), operator == "*" && right == integerType:
		return left
	}
	return unknownType
}

func (p *Pass) resultType(call Call, depth int) valueType {
	switch call.Name {
	case "str", "int", "float", "list", "dict", "set":
		return typeNamed(call.Name)
	case "len":
		return integerType
	case "sorted":
		return listType
	case "json.dumps", "input", "repr":
		return textType
	case "math.sqrt", "math.sin", "math.cos", "math.tan", "math.log", "math.exp", "math.hypot":
		return floatType
	case "datetime.datetime", "datetime.datetime.now", "datetime.datetime.utcnow", "datetime.datetime.fromisoformat",
		"datetime.datetime.strptime":
		return datetimeType
	case "round":
		if call.Arg(1).Exists() {
			return p.typeWithin(call.Arg(0), depth-1)
		}
	case "sum":
		return p.elementType(call.Arg(0))
	}
	if p.typeWithin(call.Receiver, depth-1) == textType {
		switch {
		case oneOf(call.Method, "split", "splitlines"):
			return listType
		case isTextTransform(call.Method):
			return textType
		}
	}
	return unknownType
}

func isTextTransform(method string) bool {
	return oneOf(method, "strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold", "replace",
		"removeprefix", "removesuffix", "format", "join", "zfill")
}

// elementType returns the type that a container's annotation gives its elements.
func (p *Pass) elementType(container Node) valueType {
	if bindings := bindingsOf(container); len(bindings) == 1 {
		if head, element := annotationParts(
			bindings[0].Type,
		); oneOf(
			head,
			"list",
			"List",
			"Sequence",
			"Iterable",
			"set",
		) {
			return typeNamed(element)
		}
	}
	return unknownType
}

// symbolType is the type that all of a name's bindings agree on.
func (p *Pass) symbolType(name Node) valueType {
	type typeOfSymbol *syntax.Symbol
	if symbol := name.Symbol(); symbol == nil || len(symbol.Bindings) > mostBindings {
		return unknownType
	}
	return follow(p, typeOfSymbol(name.Symbol()), func() valueType {
		agreed := unknownType
		for i, b := range bindingsOf(name) {
			switch given := p.bindingType(&b); {
			case b.Kind == syntax.BindAugmented:
				if agreed == integerType {
					agreed = combinedType(
						agreed,
						strings.TrimSuffix(b.Declaration.Field(field.Operator).Text(), "="),
						given,
					)
				}
			case i == 0:
				agreed = given
			case given != agreed && !b.Value.Is(kind.NoneLiteral) && !changesItself(&b):
				return unknownType
			}
		}
		return agreed
	})
}

// changesItself reports whether a binding is x = x + y, which keeps the type of x.
func changesItself(b *syntax.Binding) bool {
	left, operator, _ := operation(b.Value)
	return operator == "+" && left.Symbol() == b.Name.Symbol()
}

func (p *Pass) bindingType(b *syntax.Binding) valueType {
	switch {
	case b.Type.Exists():
		head, _ := annotationParts(b.Type)
		return typeNamed(head)
	case b.Kind == syntax.BindLoop && b.Name.Parent() == b.Declaration:
		if calls(b.Value, "range") {
			return integerType
		}
		return p.elementType(b.Value)
	case b.Unpacked() || b.Kind != syntax.BindAssignment && b.Kind != syntax.BindAugmented:
		return unknownType
	}
	return p.typeOf(b.Value)
}
