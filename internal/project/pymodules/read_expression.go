package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// deepest bounds how far one expression is followed, which keeps a long chain linear.
const deepest = 48

// reader fills an outline from a tree, as far as it is asked to.
type reader struct {
	*outline
	file *syntax.File
	*survey
	// outlivesFile is set if the outline must not hold on to the source.
	outlivesFile bool

	depth int
	// byNode has one more than the ref of an expression, or of the binding that a name makes. 0 is for one not read.
	byNode     []ref
	byStep     map[stepKey]ref
	receivers  map[receiverKey]ref
	classes    map[syntax.Node]int
	unfinished []syntax.Node

	suspects    []syntax.Node
	hasSuspects bool
}

// takeReader returns the reader that was left with a file, or else a new one.
func takeReader(file *syntax.File) *reader {
	const nodesPerExpression = 32
	room := file.NodeCount() / nodesPerExpression
	switch left := file.Take().(type) {
	case *reader:
		return left
	case *survey:
		return newReader(file, left, room)
	}
	return newReader(file, surveyOf(file), room)
}

// sharedSurvey returns the survey that was left with a file, or else leaves a new one.
func sharedSurvey(file *syntax.File) *survey {
	left := file.Take()
	if left == nil {
		left = surveyOf(file)
	}
	file.Leave(left)
	if r, isReader := left.(*reader); isReader {
		return r.survey
	}
	return left.(*survey)
}

func newReader(file *syntax.File, s *survey, room int) *reader {
	r := &reader{
		outline: &outline{Exprs: make([]expr, 1, room+1)}, file: file, survey: s,
		byNode: make([]ref, file.NodeCount()), byStep: make(map[stepKey]ref, room/2),
		receivers: map[receiverKey]ref{}, classes: map[syntax.Node]int{},
	}
	for _, imported := range file.Imports() {
		if imported.Member == "*" {
			r.Stars = append(r.Stars, star{strings.Clone(imported.Module), imported.Node.Line()})
		}
	}
	return r
}

// keep returns a part of the source for the outline to hold.
func (r *reader) keep(text string) string {
	if r.outlivesFile {
		return strings.Clone(text)
	}
	return text
}

func (r *reader) add(e expr) ref {
	e.Module, e.Name = r.keep(e.Module), r.keep(e.Name)
	r.Exprs = append(r.Exprs, e)
	return ref(len(r.Exprs) - 1) //nolint:gosec // a file has far fewer nodes
}

// step applies an operation to an expression that says something.
func (r *reader) step(operation op, of ref, name string) ref {
	if of == 0 {
		return 0
	}
	return r.addOnce(stepKey{name, of, operation})
}

// stepKey is an expression with no other parts.
type stepKey struct {
	name string
	of   ref
	op   op
}

// addOnce gives an expression that comes again the same ref, so that it is evaluated once.
func (r *reader) addOnce(key stepKey) ref {
	found, known := r.byStep[key]
	if !known {
		found = r.add(expr{Op: key.op, Of: key.of, Name: key.name})
		r.byStep[key] = found
	}
	return found
}

// ofClass gives all the methods of a class one self, so that each of its attributes is evaluated once.
func (r *reader) ofClass(operation op, class syntax.Node) ref {
	key := receiverKey{operation, r.class(class)}
	if r.receivers[key] == 0 {
		r.receivers[key] = r.add(expr{Op: operation, Index: key.class})
	}
	return r.receivers[key]
}

type receiverKey struct {
	op    op
	class int
}

func (r *reader) agreed(refs []ref) ref {
	switch refs = slices.Compact(refs); {
	case len(refs) == 0 || slices.Contains(refs, 0):
		return 0
	case len(refs) == 1:
		return refs[0]
	}
	return r.add(expr{Op: opAgreed, Among: slices.Clone(refs)})
}

func (r *reader) expression(n syntax.Node) ref {
	switch n = n.Unwrap(); n.Kind() {
	case kind.Identifier:
		return r.name(n)
	case kind.Attribute, kind.Call, kind.Await, kind.Subscript, kind.Lambda, kind.BinaryOperator:
		found := max(r.byNode[n.Index()]-1, 0)
		if r.byNode[n.Index()] == 0 && r.depth < deepest {
			r.depth++
			found = r.compound(n)
			r.depth--
		}
		r.byNode[n.Index()] = found + 1
		return found
	}
	if class := literalClass(n); class != "" {
		return r.addOnce(stepKey{op: opLiteral, name: class})
	}
	return 0
}

func (r *reader) compound(n syntax.Node) (found ref) {
	switch n.Kind() {
	case kind.Lambda:
		return r.function(n)
	case kind.BinaryOperator:
		return r.operation(n)
	case kind.Await:
		return r.step(opAwait, r.expression(n.Child(0)), "")
	case kind.Call:
		if n.Text() == "super()" {
			return r.super(n)
		}
		return r.step(opCall, r.expression(n.Child(0)), "")
	case kind.Attribute:
		found = r.step(opAttribute, r.expression(n.Child(0)), n.LastChild().Identifier())
	default:
		if !n.LastChild().Is(kind.Slice) {
			found = r.item(r.expression(n.Child(0)), byIndex)
		}
	}
	if found != 0 && r.testedPaths[n.Text()] {
		return r.step(opNarrowed, found, "")
	}
	return found
}

// The parts of a container.
const (
	byLoop = iota
	byIndex
)

func (r *reader) item(container ref, part int) ref {
	if container == 0 {
		return 0
	}
	return r.add(expr{Op: opItem, Of: container, Index: part})
}

func (r *reader) super(call syntax.Node) ref {
	scope := call.Scope()
	if scope.Kind != syntax.FunctionScope || scope.Own("self") == nil {
		return 0
	}
	if class, instance := receiverOf(&scope.Own("self").Bindings[0]); instance {
		return r.ofClass(opSuper, class)
	}
	return 0
}

func literalClass(n syntax.Node) string {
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
		return literalClass(n.Child(0))
	case kind.String:
		if prefix := n.Child(0).Text(); strings.ContainsAny(prefix, "bB") {
			return "bytes"
		} else if !strings.ContainsAny(prefix, "tT") {
			return "str"
		}
	}
	return ""
}

// mostBindings is how many bindings a name may have and still be followed.
const mostBindings = 16

// name gives a value only if every binding that may reach the use agrees on it.
func (r *reader) name(n syntax.Node) ref {
	symbol := n.Symbol()
	switch {
	case symbol == nil:
		return r.addOnce(stepKey{op: opGlobal, name: n.Identifier()})
	case len(symbol.Bindings) > mostBindings:
		return 0
	}
	var value ref
	if len(symbol.Bindings) == 1 {
		value = r.whole(symbol)
	} else {
		value = r.bound(symbol, n.Reaching())
	}
	if value != 0 && r.tested[symbol] {
		return r.step(opNarrowed, value, "")
	}
	return value
}

// whole gives the value that a name has after all its bindings.
func (r *reader) whole(symbol *syntax.Symbol) ref {
	if symbol == nil {
		return 0
	} else if only := &symbol.Bindings[0]; len(symbol.Bindings) == 1 {
		return r.starred(only, symbol, r.binding(only))
	}
	var bindings []*syntax.Binding
	for i := range symbol.Bindings {
		if b := &symbol.Bindings[i]; b.Kind != syntax.BindDeclaration {
			bindings = append(bindings, b)
		}
	}
	return r.bound(symbol, bindings)
}

func (r *reader) bound(symbol *syntax.Symbol, bindings []*syntax.Binding) ref {
	if len(bindings) > 1 {
		bindings = slices.DeleteFunc(bindings, isSideDefinition)
	}
	if len(bindings) == 0 || len(bindings) > mostBindings {
		return 0
	}
	values := make([]ref, 0, mostBindings)
	for _, b := range bindings {
		values = append(values, r.binding(b))
	}
	return r.starred(bindings[0], symbol, r.agreed(values))
}

// starred allows for a star import that comes after a binding, and may replace its value.
func (r *reader) starred(first *syntax.Binding, symbol *syntax.Symbol, value ref) ref {
	if value != 0 && len(r.Stars) > 0 && symbol.Scope.Kind == syntax.ModuleScope {
		return r.add(expr{Op: opStarred, Of: value, Name: symbol.Name, Index: first.Name.Line()})
	}
	return value
}

func (r *reader) binding(b *syntax.Binding) ref {
	kept := &r.byNode[b.Name.Index()]
	if *kept == 0 && r.depth < deepest {
		*kept = 1 // what a cycle sees
		r.depth++
		*kept = r.boundBy(b) + 1
		r.depth--
	}
	return max(*kept-1, 0)
}

func (r *reader) boundBy(b *syntax.Binding) ref {
	switch {
	case b.Kind == syntax.BindImport && b.Import.Member == "":
		return r.add(expr{Op: opModule, Module: b.Import.Target})
	case b.Kind == syntax.BindImport:
		return r.add(expr{Op: opFrom, Module: b.Import.Module, Name: b.Import.Member})
	case b.Declaration.HasError() || isForTypeCheckers(b.Declaration):
	case b.Kind == syntax.BindClass:
		return r.add(expr{Op: opClass, Index: r.class(b.Declaration)})
	case b.Kind == syntax.BindFunction:
		return r.function(b.Declaration)
	case b.Kind == syntax.BindParameter, b.Kind == syntax.BindDeclaration:
		return r.parameter(b)
	case b.Kind == syntax.BindLoop && b.Name.Parent() == b.Declaration:
		return r.item(r.expression(b.Value), byLoop)
	case b.Unpacked():
	case b.Kind == syntax.BindAssignment:
		return r.assigned(b.Value, b.Type)
	case b.Kind == syntax.BindContext:
		if b.Declaration.Enclosing(kind.WithStatement).HasToken("async") {
			return r.step(opAwait, r.step(opEnter, r.expression(b.Value), "__aenter__"), "")
		}
		return r.step(opEnter, r.expression(b.Value), "__enter__")
	}
	return 0
}

func (r *reader) assigned(value, annotation syntax.Node) ref {
	if !annotation.Exists() {
		return r.expression(value)
	} else if annotation.Child(0).Refers("typing.Any") {
		return 0
	}
	declared := r.annotation(annotation)
	if r.Exprs[declared].Op == opContainer {
		return r.add(expr{Op: opContainer, Of: r.expression(value), Among: r.Exprs[declared].Among})
	}
	return r.add(expr{Op: opFirst, Among: []ref{r.expression(value), declared}})
}

func (r *reader) parameter(b *syntax.Binding) ref {
	switch class, instance := receiverOf(b); {
	case b.Type.Exists() || !class.Exists():
		return r.annotation(b.Type)
	case instance:
		return r.ofClass(opSelf, class)
	default:
		return r.ofClass(opCls, class)
	}
}

// receiverOf returns the class of a method's self or cls parameter.
func receiverOf(b *syntax.Binding) (class syntax.Node, instance bool) {
	name := b.Name.Text()
	if b.Kind != syntax.BindParameter || name != "self" && name != "cls" || b.Declaration.Prev().Exists() {
		return syntax.Node{}, false
	}
	method := b.Declaration.Parent().Parent()
	if method.Scope().Kind != syntax.ClassScope || hasDecorator(method, "staticmethod") {
		return syntax.Node{}, false
	}
	takesClass := hasDecorator(method, "classmethod") || method.Field(field.Name).Text() == "__new__"
	if name == "self" && takesClass || name == "cls" && !takesClass {
		return syntax.Node{}, false
	}
	return method.Scope().Node, name == "self"
}

// isForTypeCheckers is true of a definition that depends on TYPE_CHECKING, and so may not be the one that runs.
func isForTypeCheckers(definition syntax.Node) bool {
	if definition.Parent().Is(kind.DecoratedDefinition, kind.ExpressionStatement) {
		definition = definition.Parent()
	}
	above := definition.Parent().Parent()
	return above.Is(kind.IfStatement) && strings.HasSuffix(above.Field(field.Condition).Text(), "TYPE_CHECKING")
}
