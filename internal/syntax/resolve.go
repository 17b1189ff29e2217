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

func namesOf(values []value) []string {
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
	return slices.ContainsFunc(
		n.values(),
		func(v value) bool { return v.kind == aName && slices.Contains(names, v.text) },
	)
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

func (n Node) values() []value {
	if n.file == nil {
		return nil
	}
	r := &n.file.resolver
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.values(n)
}

// resolver works out, on demand, what expressions may evaluate to.
type resolver struct {
	mu    sync.Mutex
	file  *File
	memo  []uint32  // by node: an index into sets, or 0 if not yet known
	sets  [][]value // never changed once stored
	depth int
	spent int // bytes of values made so far
}

// values returns at least one value, which may be the unknown one.
func (r *resolver) values(n Node) []value {
	const unknownSet = 1
	if !n.Exists() || r.depth > 2*maxTreeDepth {
		return unknown
	}
	if r.memo == nil {
		r.memo = make([]uint32, len(r.file.nodes))
		r.sets = append(make([][]value, 0, len(r.file.nodes)/12), nil, unknown)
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

func (r *resolver) evaluate(n Node) []value {
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier, kind.PackageIdentifier:
		if !n.IsUse() && !isParameterProperty(n.Parent()) {
			return nil
		}
		return r.variable(n.Symbol(), n.Identifier(), n)
	case kind.TypeIdentifier:
		return r.lookup(n.Scope(), n.Identifier(), n)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.QualifiedType, kind.NestedIdentifier,
		kind.NestedTypeIdentifier, kind.MemberType:
		return r.attribute(n)
	case kind.Subscript, kind.SubscriptExpression, kind.IndexExpression:
		return r.subscript(n)
	case kind.Call, kind.CallExpression, kind.NewExpression:
		call, _ := n.AsCall()
		return r.result(call)
	case kind.String,
		kind.TemplateString,
		kind.ConcatenatedString,
		kind.InterpretedStringLiteral,
		kind.RawStringLiteral:
		return r.literal(n)
	case kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator:
		return r.binary(n)
	case kind.ConditionalExpression:
		return r.union(r.values(n.Child(0)), r.values(n.Child(2)))
	case kind.TernaryExpression:
		return r.union(r.values(n.Field(field.Consequence)), r.values(n.Field(field.Alternative)))
	case kind.Import, kind.MetaProperty:
		return []value{nameValue(n.Text())}
	case kind.This:
		return r.this(n)
	case kind.CompositeLiteral:
		return r.instances(r.values(n.Field(field.Type)))
	case kind.List, kind.Tuple, kind.Set, kind.Dictionary, kind.Array, kind.Object, kind.ExpressionList, kind.Class:
		return []value{nodeValue(n)}
	}
	if n.IsFunction() {
		return []value{nodeValue(n)}
	}
	return r.values(passedThrough(n))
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

func (r *resolver) binary(n Node) []value {
	left, right := n.Field(field.Left), n.Field(field.Right)
	switch n.Field(field.Operator).Text() {
	case "or", "||", "??":
		return r.union(r.values(left), r.values(right))
	case "and", "&&":
		return r.union(unknown, r.values(right))
	case "+":
		return r.concatenate(r.values(left), r.values(right))
	case "%":
		if right.Kind() == kind.Tuple {
			return r.formatted(left, "%s", right.Children())
		}
		return r.formatted(left, "%s", slices.Values([]Node{right}))
	}
	return nil
}

// result returns what a call evaluates to.
func (r *resolver) result(call Call) []value {
	if folded := r.textMethod(call); folded != nil {
		return folded
	}
	var found []value
	if container, method := call.Callee.Member(); method.Text() == "get" {
		found = r.each(
			ofKind(r.values(container), aNode),
			func(v value) []value { return r.item(Node{r.file, v.node}, call.Arg(0)) },
		)
	}
	for _, callee := range r.values(call.Callee) {
		found = r.union(found, r.resultOf(callee, call))
	}
	return found
}

func (r *resolver) resultOf(callee value, call Call) []value {
	switch definition := (Node{r.file, callee.node}); {
	case callee.kind == aName:
		if found := r.file.dialect.called(r, callee.text, call); found != nil {
			return found
		}
		return r.instances([]value{callee})
	case callee.kind != aNode:
		return unknown
	case isClass(definition):
		return []value{callee}
	case definition.IsFunction():
		return r.returned(definition)
	}
	return unknown
}

// returned is never certain: a subclass or a decorator may replace the function.
func (r *resolver) returned(function Node) []value {
	found := unknown
	if scope := function.Field(field.Body).Scope(); scope != nil {
		for _, result := range scope.results[:min(len(scope.results), manyBindings)] {
			if result.Kind() == kind.ExpressionList && r.file.traits.declaresInOrder {
				result = result.Child(0)
			}
			found = r.union(found, r.values(result))
		}
	}
	return found
}

// instances returns what calling each of the types makes.
func (r *resolver) instances(types []value) []value {
	return r.each(types, func(v value) []value {
		switch {
		case v.kind == aName:
			return r.named(v.text + "()")
		case v.kind == aNode && isClass(Node{r.file, v.node}):
			return []value{v}
		}
		return unknown
	})
}

// wrapped returns the callables that function stands for, with some arguments filled in.
func (r *resolver) wrapped(function Node) []value {
	return r.each(r.values(function), func(v value) []value {
		if v.kind != aName {
			return unknown
		}
		return r.named(strings.TrimSuffix(v.text, ".bind()") + ".bind()")
	})
}

// modules returns the modules that a string argument may name.
func (r *resolver) modules(argument Node, qualify func(string) string) []value {
	return r.each(r.values(argument), func(v value) []value {
		if v.kind != aText {
			return unknown
		}
		return r.named(qualify(v.text))
	})
}
