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

func (r *resolver) this(n Node) []value {
	if class := classOfThis(n); class.Exists() {
		return []value{nodeValue(class)}
	}
	return nil
}

func (r *resolver) attribute(n Node) []value {
	object, name := n.Member()
	key := name.Identifier()
	if _, before := object.Member(); key == "constructor" &&
		(before.Text() == key || object.Child(0).Kind() == kind.Array) {
		return r.named("Function") // every object's constructor is a function, as is [].map
	}
	found := r.member(r.values(object), key)
	if symbol := object.Symbol(); symbol != nil && r.file.attributes != nil {
		found = r.union(found, r.stored(attribute{variable: symbol, name: key}))
	}
	return found
}

func (r *resolver) stored(key attribute) []value {
	var found []value
	for _, assigned := range r.file.attributes[key] {
		found = r.union(found, r.values(assigned))
	}
	return found
}

// member returns the attribute name of each of the owners.
func (r *resolver) member(owners []value, name string) []value {
	return r.each(owners, func(owner value) []value {
		switch definition := (Node{r.file, owner.node}); {
		case owner.kind == aName:
			return r.named(r.file.dialect.member(owner.text, name))
		case name == "__builtins__":
			return r.named("builtins")
		case owner.kind != aNode:
		case name == "constructor" && definition.IsFunction():
			return r.named("Function")
		case name == "__globals__":
			return r.named("globals()")
		case isClass(definition):
			return r.classMember(definition, name)
		case definition.Kind() == kind.Object:
			return r.entry(definition, name)
		}
		return unknown
	})
}

// computedMember is member for a name that an expression gives.
func (r *resolver) computedMember(owners []value, key Node) []value {
	return r.each(r.values(key), func(name value) []value {
		if name.kind != aText {
			return r.member(owners, "*")
		}
		return r.member(owners, name.text)
	})
}

// classMember is never certain: any code may set an attribute.
func (r *resolver) classMember(class Node, name string) []value {
	const generations = 8
	found := unknown
	for range generations {
		found = r.union(found, r.stored(attribute{class: class, name: name}))
		if scope := class.Field(field.Body).Scope(); scope != nil && scope.Kind == ClassScope {
			if symbol := scope.Own(name); symbol != nil {
				return r.union(r.union(found, r.everything(symbol)), r.property(symbol.Bindings[0].Declaration))
			}
		}
		base := r.values(class.Field(field.Superclasses).Child(0))[0]
		if class = (Node{r.file, base.node}); base.kind != aNode || !isClass(class) {
			break
		}
	}
	return found
}

// property returns what a Python method yields if it is read as an attribute.
func (r *resolver) property(method Node) []value {
	if decorator := method.Prev(); decorator.Kind() == kind.Decorator &&
		strings.HasSuffix(decorator.Text(), "property") {
		return r.returned(method)
	}
	return nil
}

// subscript is never certain for a container, which may have changed.
func (r *resolver) subscript(n Node) []value {
	owners, index := r.values(n.Child(0)), n.LastChild()
	if index.Kind() == kind.Slice {
		return r.sliced(owners, index)
	}
	return r.index(owners, index, n)
}

func (r *resolver) index(owners []value, index, at Node) []value {
	return r.each(owners, func(owner value) []value {
		switch {
		case owner.kind == aNode:
			return r.union(unknown, r.item(Node{r.file, owner.node}, index))
		case owner.kind != aName:
			return unknown
		case owner.text == "subprocess.Popen": // Popen[bytes] is Popen
			return []value{owner}
		}
		return r.each(r.values(index), func(key value) []value {
			if key.kind != aText {
				key.text = "*"
			}
			if found := r.file.dialect.indexed(r, owner.text, key.text, at); found != nil {
				return found
			}
			return unknown
		})
	})
}

func (r *resolver) item(container, index Node) []value {
	if key, ok := r.constant(index); ok {
		return r.entry(container, key)
	}
	position, err := strconv.Atoi(index.Text())
	if err != nil || position < 0 {
		position = anyPosition
	}
	return r.elements([]value{nodeValue(container)}, position)
}

// entry returns the value of a key in a dictionary or object literal.
func (r *resolver) entry(literal Node, name string) []value {
	found, seen := unknown, 0
	for pair := range literal.Children() {
		if seen++; seen > maxSteps {
			break
		}
		if pair.Kind() == kind.SpreadElement {
			found = r.union(found, r.member(ofKind(r.values(pair.Child(0)), aName), name))
		} else if propertyName(cmp.Or(pair.Field(field.Key), pair)) == name {
			found = r.union(found, r.values(cmp.Or(pair.Field(field.Value), pair)))
		}
	}
	return found
}

// elements returns what each of the sequences holds at a position.
func (r *resolver) elements(sequences []value, position int) []value {
	return r.each(sequences, func(sequence value) []value {
		literal := Node{r.file, sequence.node}
		if sequence.kind != aNode || !literal.Is(kind.List, kind.Tuple, kind.Set, kind.Array, kind.ExpressionList) {
			return unknown
		}
		var found []value
		if literal.Is(kind.List, kind.Set, kind.Array) {
			found = unknown // it may have been changed
		}
		at, anywhere := 0, position == anyPosition
		for element := range literal.Children() {
			if anywhere = anywhere || element.Is(kind.ListSplat, kind.SpreadElement); anywhere || at == position {
				found = r.union(found, r.values(element))
			}
			if at++; at > maxSteps {
				return r.union(found, unknown)
			}
		}
		if found == nil {
			return unknown
		}
		return found
	})
}
