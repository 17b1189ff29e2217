package syntax

import (
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Names returns the qualified names that an expression may stand for.
//
// A name is a module's path and the attributes taken from it: "os.system",
// "child_process.exec", "os/exec.Command". A built-in, a global and any other
// name that the file does not bind stands for itself: "eval", "JSON.parse".
// "()" marks a call's result ("requests.Session().get"), ".bind()" a callable
// with arguments filled in, and ".*" an attribute whose name is computed.
// What the file defines itself has no qualified name.
func (n Node) Names() []string { return namesOf(n.values()) }

func namesOf(values []Value) []string {
	var names []string
	for _, v := range values {
		if v.kind == aName {
			names = append(names, v.text)
		}
	}
	return names
}

// Refers reports whether the expression may stand for one of the qualified names.
func (n Node) Refers(names ...string) bool {
	named := func(v Value) bool { return v.kind == aName && slices.Contains(names, v.text) }
	return slices.ContainsFunc(n.values(), named)
}

// Name returns the qualified name that the expression is sure to stand for, or "".
func (n Node) Name() string {
	if values := n.values(); len(values) == 1 && values[0].kind == aName {
		return values[0].text
	}
	return ""
}

// Constant returns the string that the expression is sure to be, following
// names and folding concatenation and interpolation.
func (n Node) Constant() (string, bool) { return onlyText(n.values()) }

// IsText reports whether the expression is sure to be a string, known or not.
func (n Node) IsText() bool { return allText(n.values()) }

// Definitions returns the functions, classes and container literals in this
// file that the expression may stand for. An instance stands for its class.
func (n Node) Definitions() []Node {
	var nodes []Node
	for _, v := range n.values() {
		if v.kind == aNode {
			nodes = append(nodes, Node{n.file, v.node})
		}
	}
	return nodes
}

func (n Node) values() []Value {
	if n.file == nil {
		return nil
	}
	r := &n.file.resolver
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.Values(n)
}

// Resolver works out, on demand, what expressions may evaluate to. A dialect that
// is handed one must ask it, and not Node.Names or its like, which would wait for it.
type Resolver struct {
	mu    sync.Mutex
	file  *File
	memo  []uint32  // by node: an index into sets, or 0 if not yet known
	sets  [][]Value // never changed once stored
	depth int
	spent int // bytes of values made so far
}

// Values returns at least one value, which may be the unknown one.
func (r *Resolver) Values(n Node) []Value {
	const unknownSet = 1
	if !n.Exists() || r.depth > 2*MaxTreeDepth {
		return unknown
	}
	if r.memo == nil {
		r.memo = make([]uint32, len(r.file.nodes))
		r.sets = append(make([][]Value, 0, len(r.file.nodes)/10+2), nil, unknown)
	}
	if set := r.memo[n.index]; set != 0 {
		return r.sets[set]
	}
	r.memo[n.index] = unknownSet // what a cycle sees
	r.depth++
	found := r.evaluate(n)
	r.depth--
	if len(found) == 0 || len(found) == 1 && found[0].kind == anUnknown {
		return unknown
	}
	r.memo[n.index] = uint32(len(r.sets))
	r.sets = append(r.sets, found)
	return found
}

func (r *Resolver) evaluate(n Node) []Value {
	if found := r.file.dialect.Evaluate(r, n); found != nil {
		return found
	}
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier, kind.PackageIdentifier:
		if !n.IsUse() && !n.Parent().IsParameterProperty() {
			return nil
		}
		return r.variable(n.Symbol(), n.Identifier(), n)
	case kind.TypeIdentifier:
		return r.Lookup(n.Scope(), n.Identifier(), n)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.QualifiedType, kind.NestedIdentifier,
		kind.NestedTypeIdentifier, kind.MemberType:
		return r.attribute(n)
	case kind.Subscript, kind.SubscriptExpression, kind.IndexExpression:
		return r.subscript(n)
	case kind.Call, kind.CallExpression, kind.NewExpression:
		call, _ := n.AsCall()
		return r.result(call)
	case kind.String, kind.TemplateString, kind.ConcatenatedString, kind.InterpretedStringLiteral,
		kind.RawStringLiteral:
		return r.literal(n)
	case kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator:
		return r.binary(n)
	case kind.ConditionalExpression:
		return r.Union(r.Values(n.Child(0)), r.Values(n.Child(2)))
	case kind.TernaryExpression:
		return r.Union(r.Values(n.Field(field.Consequence)), r.Values(n.Field(field.Alternative)))
	case kind.This:
		return r.this(n)
	case kind.CompositeLiteral:
		return r.Instances(r.Values(n.Field(field.Type)))
	case kind.List, kind.Tuple, kind.Set, kind.Dictionary, kind.Array, kind.Object, kind.ExpressionList, kind.Class:
		return []Value{nodeValue(n)}
	}
	if n.IsFunction() {
		return []Value{nodeValue(n)}
	}
	return r.Values(passedThrough(n))
}

// passedThrough returns the part of n whose value is that of n, if there is one.
func passedThrough(n Node) Node {
	switch n.Kind() {
	case kind.Await, kind.AwaitExpression, kind.Type, kind.TypeAnnotation, kind.PointerType, kind.GenericType,
		kind.InstantiationExpression, kind.ComputedPropertyName:
		return n.Child(0)
	case kind.SequenceExpression, kind.NamedExpression, kind.Assignment, kind.AssignmentExpression:
		return n.LastChild()
	case kind.UnaryExpression:
		if n.HasToken("&") {
			return n.Child(0)
		}
	}
	if inner := n.Unwrap(); inner != n {
		return inner
	}
	return Node{}
}

func (r *Resolver) binary(n Node) []Value {
	left, right := n.Field(field.Left), n.Field(field.Right)
	switch n.Field(field.Operator).Text() {
	case "or", "||", "??":
		return r.Union(r.Values(left), r.Values(right))
	case "and", "&&":
		return r.Union(unknown, r.Values(right))
	case "+":
		return r.Concatenate(r.Values(left), r.Values(right))
	case "%":
		if right.Kind() == kind.Tuple {
			return r.formatted(left, "%s", right.Children())
		}
		return r.formatted(left, "%s", slices.Values([]Node{right}))
	}
	return nil
}

// result returns what a call evaluates to.
func (r *Resolver) result(call Call) []Value {
	if folded := r.textMethod(call); folded != nil {
		return folded
	}
	var found []Value
	if container, method := call.Callee.Member(); method.Text() == "get" {
		found = r.each(ofKind(r.Values(container), aNode), func(v Value) []Value {
			return r.item(Node{r.file, v.node}, call.Arg(0))
		})
	}
	for _, callee := range r.Values(call.Callee) {
		found = r.Union(found, r.resultOf(callee, call))
	}
	return found
}

func (r *Resolver) resultOf(callee Value, call Call) []Value {
	switch definition := (Node{r.file, callee.node}); {
	case callee.kind == aName:
		if found := r.file.dialect.Called(r, callee.text, call); found != nil {
			return found
		}
		return r.Instances([]Value{callee})
	case callee.kind != aNode:
		return unknown
	case isClass(definition):
		return []Value{callee}
	case definition.IsFunction():
		return r.returned(definition)
	}
	return unknown
}

// returned is never certain: a subclass or a decorator may replace the function.
func (r *Resolver) returned(function Node) []Value {
	found := unknown
	if scope := function.Field(field.Body).Scope(); scope != nil {
		for _, result := range scope.results[:min(len(scope.results), manyBindings)] {
			if result.Kind() == kind.ExpressionList && r.file.traits.DeclaresInOrder {
				result = result.Child(0)
			}
			found = r.Union(found, r.Values(result))
		}
	}
	return found
}

// Instances returns what calling each of the types makes.
func (r *Resolver) Instances(types []Value) []Value {
	return r.each(types, func(v Value) []Value {
		switch {
		case v.kind == aName:
			return r.named(v.text + "()")
		case v.kind == aNode && isClass(Node{r.file, v.node}):
			return []Value{v}
		}
		return unknown
	})
}

// Wrapped returns the callables that function stands for, with some arguments filled in.
func (r *Resolver) Wrapped(function Node) []Value {
	return r.each(r.Values(function), func(v Value) []Value {
		if v.kind != aName {
			return unknown
		}
		return r.named(strings.TrimSuffix(v.text, ".bind()") + ".bind()")
	})
}

// Modules returns the modules that a string argument may name.
func (r *Resolver) Modules(argument Node, qualify func(string) string) []Value {
	return r.each(r.Values(argument), func(v Value) []Value {
		if v.kind != aText {
			return unknown
		}
		return r.named(qualify(v.text))
	})
}
