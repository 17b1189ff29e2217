package syntax

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Member splits object.name. Both are absent if the node is no attribute access.
func (n Node) Member() (object, name Node) {
	switch n.Kind() {
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.QualifiedType, kind.NestedIdentifier,
		kind.NestedTypeIdentifier, kind.MemberType:
		return n.Child(0), n.LastChild()
	}
	return Node{}, Node{}
}

// attribute is an attribute of a class's instances, or else of one variable.
// With no name, it is what is passed to a parameter.
type attribute struct {
	class    Node
	variable *Symbol
	name     string
}

func attributeOf(object Node, name string) (attribute, bool) {
	if object.Kind() == kind.This {
		class := classOfThis(object)
		return attribute{class: class, name: name}, class.Exists()
	}
	symbol := object.Symbol()
	if symbol == nil {
		return attribute{}, false
	}
	first := &symbol.Bindings[0]
	if first.Kind == BindClass {
		return attribute{class: first.Declaration, name: name}, true
	}
	if class := receiverClass(first); class.Exists() {
		return attribute{class: class, name: name}, true
	}
	return attribute{variable: symbol, name: name}, true
}

func isClass(n Node) bool {
	return n.Is(kind.ClassDefinition, kind.ClassDeclaration, kind.AbstractClassDeclaration, kind.Class)
}

// receiverClass returns the class whose self or cls a Python parameter is.
func receiverClass(b *Binding) Node {
	if name := b.Name.Text(); b.Kind != BindParameter || name != "self" && name != "cls" {
		return Node{}
	}
	if scope := b.Declaration.Parent().Parent().Scope(); scope != nil && scope.Kind == ClassScope {
		return scope.Node
	}
	return Node{}
}

func classOfThis(n Node) Node {
	for range maxSteps {
		if n = n.Parent(); n.Kind() == kind.ClassBody {
			return n.Parent()
		}
		if n.IsFunction() && !n.Is(kind.ArrowFunction, kind.MethodDefinition) {
			break
		}
	}
	return Node{}
}

func (r *Resolver) this(n Node) []Value {
	if class := classOfThis(n); class.Exists() {
		return []Value{nodeValue(class)}
	}
	return nil
}

func (r *Resolver) attribute(n Node) []Value {
	object, name := n.Member()
	key := name.Identifier()
	found := r.Member(r.Values(object), key)
	if symbol := object.Symbol(); symbol != nil && r.file.attributes != nil {
		found = r.Union(found, r.stored(attribute{variable: symbol, name: key}))
	}
	return found
}

func (r *Resolver) stored(key attribute) []Value {
	var found []Value
	for _, assigned := range r.file.attributes[key] {
		found = r.Union(found, r.Values(assigned))
	}
	return found
}

// Member returns the attribute name of each of the owners.
func (r *Resolver) Member(owners []Value, name string) []Value {
	return r.each(owners, func(owner Value) []Value {
		var definition Node
		switch owner.kind {
		case aName:
			return r.named(r.file.dialect.Member(owner.text, name))
		case aNode:
			definition = Node{r.file, owner.node}
		}
		switch intrinsic := r.file.dialect.Intrinsic(definition, name); {
		case intrinsic != "":
			return r.named(intrinsic)
		case isClass(definition):
			return r.classMember(definition, name)
		case definition.Kind() == kind.Object:
			return r.entry(definition, name)
		}
		return unknown
	})
}

// ComputedMember is member for a name that an expression gives.
func (r *Resolver) ComputedMember(owners []Value, key Node) []Value {
	return r.each(r.Values(key), func(name Value) []Value {
		if name.kind != aText {
			return r.Member(owners, "*")
		}
		return r.Member(owners, name.text)
	})
}

// classMember is never certain: any code may set an attribute.
func (r *Resolver) classMember(class Node, name string) []Value {
	const generations = 8
	found := unknown
	for range generations {
		found = r.Union(found, r.stored(attribute{class: class, name: name}))
		if scope := class.Field(field.Body).Scope(); scope != nil && scope.Kind == ClassScope {
			if symbol := scope.Own(name); symbol != nil {
				return r.Union(r.Union(found, r.everything(symbol)), r.property(symbol.Bindings[0].Declaration))
			}
		}
		base := r.Values(class.Field(field.Superclasses).Child(0))[0]
		if class = (Node{r.file, base.node}); base.kind != aNode || !isClass(class) {
			break
		}
	}
	return found
}

// property returns what a Python method yields if it is read as an attribute.
func (r *Resolver) property(method Node) []Value {
	if decorator := method.Prev(); decorator.Kind() == kind.Decorator &&
		strings.HasSuffix(decorator.Text(), "property") {
		return r.returned(method)
	}
	return nil
}

// subscript is never certain for a container, which may have changed.
func (r *Resolver) subscript(n Node) []Value {
	owners, index := r.Values(n.Child(0)), n.LastChild()
	if index.Kind() == kind.Slice {
		return r.sliced(owners, index)
	}
	return r.Index(owners, index, n)
}

// Index returns owner[index] for each of the owners, read at a node.
func (r *Resolver) Index(owners []Value, index, at Node) []Value {
	return r.each(owners, func(owner Value) []Value {
		switch {
		case owner.kind == aNode:
			return r.Union(unknown, r.item(Node{r.file, owner.node}, index))
		case owner.kind != aName:
			return unknown
		}
		return r.each(r.Values(index), func(key Value) []Value {
			if key.kind != aText {
				key.text = "*"
			}
			if found := r.file.dialect.Indexed(r, owner.text, key.text, at); found != nil {
				return found
			}
			return unknown
		})
	})
}

func (r *Resolver) item(container, index Node) []Value {
	if key, ok := r.Constant(index); ok {
		return r.entry(container, key)
	}
	position, err := strconv.Atoi(index.Text())
	if err != nil || position < 0 {
		position = AnyPosition
	}
	return r.elements([]Value{nodeValue(container)}, position)
}

// entry returns the value of a key in a dictionary or object literal.
func (r *Resolver) entry(literal Node, name string) []Value {
	found, seen := unknown, 0
	for pair := range literal.Children() {
		if seen++; seen > maxSteps {
			break
		}
		if pair.Kind() == kind.SpreadElement {
			found = r.Union(found, r.Member(ofKind(r.Values(pair.Child(0)), aName), name))
		} else if PropertyName(cmp.Or(pair.Field(field.Key), pair)) == name {
			found = r.Union(found, r.Values(cmp.Or(pair.Field(field.Value), pair)))
		}
	}
	return found
}

// elements returns what each of the sequences holds at a position.
func (r *Resolver) elements(sequences []Value, position int) []Value {
	return r.each(sequences, func(sequence Value) []Value {
		literal := Node{r.file, sequence.node}
		if sequence.kind != aNode || !literal.Is(kind.List, kind.Tuple, kind.Set, kind.Array, kind.ExpressionList) {
			return unknown
		}
		var found []Value
		if literal.Is(kind.List, kind.Set, kind.Array) {
			found = unknown // it may have been changed
		}
		at, anywhere := 0, position == AnyPosition
		for element := range literal.Children() {
			if anywhere = anywhere || element.Is(kind.ListSplat, kind.SpreadElement); anywhere || at == position {
				found = r.Union(found, r.Values(element))
			}
			if at++; at > maxSteps {
				return r.Union(found, unknown)
			}
		}
		if found == nil {
			return unknown
		}
		return found
	})
}
