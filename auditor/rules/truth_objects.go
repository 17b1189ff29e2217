package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// standardValue is the standard-library object that an expression is sure to be.
type standardValue struct {
	stdlib.Object
	// declared is set if only an annotation says so: the value may be of a subclass.
	declared bool
}

// standardValues evaluates the expressions of one file.
type standardValues struct {
	bindings map[*syntax.Binding]standardValue
	// builtinsUnsure is set if a star import, or the rest of a fragment's file, may replace any built-in name.
	builtinsUnsure bool
}

func standardValueOf(p *Pass, n syntax.Node) standardValue {
	const deepest = 12 // keeps a long chain of attributes linear
	return p.standard.of(n, deepest)
}

func (s *standardValues) of(n syntax.Node, depth int) standardValue {
	if depth == 0 {
		return standardValue{}
	}
	switch n = n.Unwrap(); n.Kind() {
	case kind.Identifier:
		return s.ofName(n, depth)
	case kind.Attribute:
		owner := s.of(n.Child(0), depth-1)
		if owner.Kind != stdlib.Unknown {
			owner.Object, _ = owner.Member(n.LastChild().Identifier())
		}
		return owner
	case kind.Call:
		return s.of(n.Child(0), depth-1).result()
	}
	return standardValue{Object: builtinObject(literalTypeOf(n)).Result()}
}

// result is what a call gives. What super and object give says nothing of its attributes.
func (v standardValue) result() standardValue {
	if v.Kind == stdlib.Class && (v.String() == "super" || v.String() == "object") {
		return standardValue{}
	}
	return standardValue{v.Result(), v.declared}
}

func builtinObject(name string) stdlib.Object {
	if name == "" {
		return stdlib.Object{}
	}
	object, _ := stdlib.Builtin(name)
	return object
}

func literalTypeOf(n syntax.Node) string {
	switch n.Kind() {
	case kind.List, kind.ListComprehension:
		return "list"
	case kind.Dictionary, kind.DictionaryComprehension:
		return "dict"
	case kind.Set, kind.SetComprehension:
		return "set"
	case kind.Tuple:
		return "tuple"
	case kind.ConcatenatedString:
		return literalTypeOf(n.Child(0))
	case kind.String:
		if prefix := n.Child(0).Text(); strings.ContainsAny(prefix, "bB") {
			return "bytes"
		} else if !strings.ContainsAny(prefix, "tT") {
			return "str"
		}
	}
	return ""
}

// ofName gives a value only if every binding that may reach the name agrees on it.
func (s *standardValues) ofName(n syntax.Node, depth int) standardValue {
	const mostBindings = 16
	switch symbol := n.Symbol(); {
	case symbol == nil && !s.builtinsUnsure:
		return standardValue{Object: builtinObject(n.Identifier())}
	case symbol == nil, len(symbol.Bindings) > mostBindings:
		return standardValue{}
	case len(symbol.Bindings) == 1:
		return s.ofBinding(&symbol.Bindings[0], depth)
	}
	var agreed standardValue
	for _, binding := range n.Reaching() {
		value := s.ofBinding(binding, depth)
		if value.Kind == stdlib.Unknown || agreed.Kind != stdlib.Unknown && value.Object != agreed.Object {
			return standardValue{}
		}
		agreed = standardValue{value.Object, value.declared || agreed.declared}
	}
	return agreed
}

func (s *standardValues) ofBinding(b *syntax.Binding, depth int) standardValue {
	if b.Kind != syntax.BindImport && !b.Type.Exists() && (b.Kind != syntax.BindAssignment || b.Unpacked()) {
		return standardValue{}
	}
	value, known := s.bindings[b]
	if !known {
		s.bindings[b] = standardValue{} // what a cycle sees
		value = s.evaluate(b, depth-1)
		s.bindings[b] = value
	}
	return value
}

func (s *standardValues) evaluate(b *syntax.Binding, depth int) standardValue {
	switch b.Kind {
	case syntax.BindImport:
		return standardValue{Object: importedObject(b.Import)}
	case syntax.BindAssignment:
		if value := s.of(b.Value, depth); value.Kind != stdlib.Unknown {
			return value
		}
	}
	return s.ofAnnotation(b.Type, depth)
}

func importedObject(imported *syntax.Import) stdlib.Object {
	if imported.Member == "" {
		module, _ := stdlib.Import(imported.Target)
		return module
	}
	module, _ := stdlib.Import(imported.Module)
	member, _ := module.Member(imported.Member)
	return member
}

// ofAnnotation knows concrete classes, with or without arguments.
func (s *standardValues) ofAnnotation(annotation syntax.Node, depth int) standardValue {
	name := annotation.Child(0)
	if name.Is(kind.GenericType, kind.Subscript) {
		name = name.Child(0)
	}
	class := s.of(name, depth).Object
	switch qualified := name.Name(); qualified {
	case "typing.List", "typing.Dict", "typing.Set", "typing.Tuple":
		class = builtinObject(strings.ToLower(strings.TrimPrefix(qualified, "typing.")))
	}
	switch class.String() {
	case "str", "bytes", "int", "float", "list", "dict", "set", "frozenset", "tuple", "pathlib.Path", "decimal.Decimal",
		"datetime.datetime", "datetime.timedelta", "collections.deque", "collections.Counter", "collections.defaultdict":
		if class.Kind == stdlib.Class {
			return standardValue{class.Result(), true}
		}
	}
	return standardValue{}
}
