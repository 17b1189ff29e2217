package flow

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Type is what literals and annotations show a value to be.
type Type uint8

const (
	UnknownType Type = iota
	TextType
	IntegerType
	FloatType
	ListType
	DictType
	SetType
	DatetimeType
	DurationType
)

func typeNamed(name string) Type {
	switch name {
	case "str", "string":
		return TextType
	case "int", "bool", "int64", "int32", "uint", "uint64", "uint32", "number":
		return IntegerType
	case "float", "float64", "float32":
		return FloatType
	case "list", "List":
		return ListType
	case "dict", "Dict", "Mapping", "MutableMapping", "defaultdict", "OrderedDict", "Counter":
		return DictType
	case "set", "Set":
		return SetType
	case "datetime":
		return DatetimeType
	case "timedelta":
		return DurationType
	}
	return UnknownType
}

// AnnotationParts splits typing.List[int] into "List" and "int".
func AnnotationParts(annotation Node) (head, arguments string) {
	text := strings.Trim(annotation.Text(), `:"' `)
	head, arguments, _ = strings.Cut(text, "[")
	if strings.Contains(text, "|") && (!strings.HasSuffix(text, "]") || strings.Contains(head, "|")) {
		return "Union", text
	}
	return head[strings.LastIndexByte(head, '.')+1:], strings.TrimSuffix(arguments, "]")
}

func (f *Facts) TypeOf(n Node) Type { return f.typeWithin(n, shape.LongestPath) }

func (f *Facts) typeWithin(n Node, depth int) Type {
	if depth == 0 {
		return UnknownType
	}
	switch n = n.Unwrap(); n.Kind() {
	case kind.Identifier:
		return f.symbolType(n)
	case kind.Attribute:
		if literals := n.Definitions(); len(literals) == 1 {
			return f.typeWithin(literals[0], 1)
		}
	case kind.Call:
		return f.resultType(shape.CallAt(n), depth)
	case kind.BinaryOperator:
		left, operator, right := shape.Operation(n)
		return combinedType(f.typeWithin(left, depth-1), operator, f.typeWithin(right, depth-1))
	case kind.UnaryOperator:
		return f.typeWithin(n.Child(0), depth-1)
	case kind.Integer, kind.IntLiteral:
		return IntegerType
	case kind.Float, kind.FloatLiteral:
		return FloatType
	case kind.List, kind.ListComprehension, kind.Array:
		return ListType
	case kind.Dictionary, kind.DictionaryComprehension:
		return DictType
	case kind.Set, kind.SetComprehension:
		return SetType
	}
	if shape.IsString(n) {
		return TextType
	}
	return UnknownType
}

func combinedType(left Type, operator string, right Type) Type {
	numbers := (left == IntegerType || left == FloatType) && (right == IntegerType || right == FloatType)
	switch {
	case operator == "-" && left == DatetimeType && right == DatetimeType:
		return DurationType
	case operator == "/" && numbers,
		words.OneOf(operator, "+", "-", "*", "/", "**") && (left == FloatType || right == FloatType):
		return FloatType
	case left == right && (numbers || operator == "+"), operator == "*" && right == IntegerType:
		return left
	}
	return UnknownType
}

func (f *Facts) resultType(call shape.Call, depth int) Type {
	switch call.Name {
	case "str", "int", "float", "list", "dict", "set":
		return typeNamed(call.Name)
	case "len":
		return IntegerType
	case "sorted":
		return ListType
	case "json.dumps", "input", "repr":
		return TextType
	case "math.sqrt", "math.sin", "math.cos", "math.tan", "math.log", "math.exp", "math.hypot":
		return FloatType
	case "datetime.datetime", "datetime.datetime.now", "datetime.datetime.utcnow", "datetime.datetime.fromisoformat",
		"datetime.datetime.strptime":
		return DatetimeType
	case "round":
		if call.Arg(1).Exists() {
			return f.typeWithin(call.Arg(0), depth-1)
		}
	case "sum":
		return f.ElementType(call.Arg(0))
	}
	if receiver := f.typeWithin(call.Receiver, depth-1); call.Method == "copy" {
		return receiver
	} else if receiver == TextType {
		switch {
		case words.OneOf(call.Method, "split", "splitlines"):
			return ListType
		case IsTextTransform(call.Method):
			return TextType
		}
	}
	return UnknownType
}

func IsTextTransform(method string) bool {
	return words.OneOf(method, "strip", "lstrip", "rstrip", "lower", "upper", "title", "capitalize", "casefold",
		"replace", "removeprefix", "removesuffix", "format", "join", "zfill")
}

// ElementType returns the type that a container's annotation gives its elements.
func (f *Facts) ElementType(container Node) Type {
	if bindings := BindingsOf(container); len(bindings) == 1 {
		head, element := AnnotationParts(bindings[0].Type)
		if words.OneOf(head, "list", "List", "Sequence", "Iterable", "set") {
			return typeNamed(element)
		}
	}
	return UnknownType
}

// symbolType is the type that all of a name's bindings agree on.
func (f *Facts) symbolType(name Node) Type {
	type typeOfSymbol *syntax.Symbol
	if symbol := name.Symbol(); symbol == nil || len(symbol.Bindings) > shape.MostBindings {
		return UnknownType
	}
	if b := &name.Symbol().Bindings[0]; b.Kind == syntax.BindParameter && b.Type.Exists() && IsParameter(name) {
		return f.bindingType(b) // whatever it is given later
	}
	return Follow(f, typeOfSymbol(name.Symbol()), func() Type {
		agreed := UnknownType
		for i, b := range BindingsOf(name) {
			switch given := f.bindingType(&b); {
			case b.Kind == syntax.BindAugmented:
				if agreed == IntegerType {
					agreed = combinedType(agreed, strings.TrimSuffix(b.Declaration.Field(field.Operator).Text(), "="),
						given)
				}
			case i == 0:
				agreed = given
			case given != agreed && !b.Value.Is(kind.NoneLiteral) && !changesItself(&b):
				return UnknownType
			}
		}
		return agreed
	})
}

// changesItself reports whether a binding is x = x + y, which keeps the type of x.
func changesItself(b *syntax.Binding) bool {
	left, operator, _ := shape.Operation(b.Value)
	return operator == "+" && left.Symbol() == b.Name.Symbol()
}

func (f *Facts) bindingType(b *syntax.Binding) Type {
	switch {
	case b.Type.Exists():
		head, _ := AnnotationParts(b.Type)
		return typeNamed(head)
	case b.Kind == syntax.BindLoop && b.Name.Parent() == b.Declaration:
		if shape.Calls(b.Value, "range") {
			return IntegerType
		}
		return f.ElementType(b.Value)
	case b.Unpacked() || b.Kind != syntax.BindAssignment && b.Kind != syntax.BindAugmented:
		return UnknownType
	}
	return f.TypeOf(b.Value)
}

// IsOptional reports whether an annotation allows None beside a value.
func IsOptional(annotation Node) bool {
	head, arguments := AnnotationParts(annotation)
	return head == "Optional" || head == "Union" && strings.HasSuffix(arguments, "None")
}

// PromisesValue reports whether the declared result rules None out. An alias or a type variable may not.
func PromisesValue(function *syntax.Function) bool {
	head, arguments := AnnotationParts(function.Result)
	switch head {
	case "", "None", "Optional", "Any", "object", "NoReturn", "Never", "Annotated":
		return false
	case "Union":
		return !words.Has(arguments, "None", "Any", "Optional")
	}
	bindings := BindingsOf(function.Result.Child(0))
	return len(bindings) == 0 || bindings[0].Kind == syntax.BindClass || bindings[0].Kind == syntax.BindImport
}
