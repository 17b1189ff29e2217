package syntax

import (
	"cmp"
	"iter"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Function is a function, method or lambda in any language.
type Function struct {
	Node Node
	// Whole is Node with its decorators, its export, or the declaration that names it.
	Whole Node
	// Name is "" for a function that is neither named nor assigned to a name.
	Name       string
	Parameters []Parameter
	Result     Node // the declared type
	Body       Node
	Async      bool
	// Class is the name of the class or Go type that it is a method of.
	Class     string
	ClassNode Node
	// Parent is the function that it is nested in, or nil.
	Parent *Function
}

// Parameter is one parameter of a function.
type Parameter struct {
	Node Node
	// Target is the identifier or pattern that it binds. It is absent if Go leaves it unnamed.
	Target   Node
	Type     Node
	Default  Node
	Variadic bool // *args, **options, ...rest
}

// FirstLine returns the line that the function starts on, decorators included.
func (f *Function) FirstLine() int { return f.Whole.Line() }

// LastLine returns the line that the function ends on.
func (f *Function) LastLine() int { return f.Whole.EndLine() }

// Functions returns every function that has a body, in source order, outer ones first.
func (f *File) Functions() []*Function {
	f.functionsOnce.Do(func() {
		var open *Function
		for n := range f.NodesOf(functionKinds...) {
			if !n.Field(field.Body).Exists() {
				continue
			}
			for open != nil && !open.Node.Contains(n) {
				open = open.Parent
			}
			open = newFunction(n, open)
			f.functions = append(f.functions, open)
		}
	})
	return f.functions
}

var functionKinds = []kind.Kind{
	kind.FunctionDefinition, kind.Lambda, kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration,
	kind.FunctionExpression, kind.GeneratorFunction, kind.ArrowFunction, kind.MethodDefinition,
	kind.MethodDeclaration, kind.FuncLiteral,
}

// IsFunction reports whether the node is a function, method or lambda.
func (n Node) IsFunction() bool { return n.Is(functionKinds...) }

func newFunction(n Node, parent *Function) *Function {
	whole, name := declarationOf(n)
	room := slices.Grow([]Parameter(nil), n.Field(field.Parameters).ChildCount())
	function := &Function{
		Node: n, Whole: whole, Name: PropertyName(name), Parameters: slices.AppendSeq(room, ParametersOf(n)),
		Result: cmp.Or(n.Field(field.ReturnType), n.Field(field.Result)), Body: n.Field(field.Body),
		Async: n.HasToken("async"), Parent: parent,
	}
	if scope := n.Scope(); scope.Kind == ClassScope {
		function.ClassNode = scope.Node
	} else if whole.Parent().Kind() == kind.ClassBody {
		function.ClassNode = whole.Parent().Parent()
	}
	function.Class = function.ClassNode.Field(field.Name).Identifier()
	for part := range n.Field(field.Receiver).Descendants() {
		if part.Kind() == kind.TypeIdentifier {
			function.Class = part.Text()
			break
		}
	}
	return function
}

func declarationOf(function Node) (whole, name Node) {
	whole, name = function, function.Field(field.Name)
	if holder := function.Parent(); function.Role() == field.Value &&
		holder.Is(kind.VariableDeclarator, kind.Pair, kind.FieldDefinition, kind.PublicFieldDefinition) {
		whole = holder
		name = cmp.Or(name, holder.Field(field.Name), holder.Field(field.Key), holder.Field(field.Property))
	}
	if list := whole.Parent(); whole.Kind() == kind.VariableDeclarator && !whole.Prev().Exists() &&
		!whole.Next().Exists() {
		whole = list
	}
	if outer := whole.Parent(); outer.Is(kind.DecoratedDefinition, kind.ExportStatement) {
		whole = outer
	}
	return whole, name
}

// ParametersOf yields the parameters of a function or a signature.
func ParametersOf(function Node) iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) {
		if only := function.Field(field.Parameter); only.Exists() {
			yield(Parameter{Node: only, Target: only})
		} else {
			yieldParameters(function.Field(field.Parameters), yield)
		}
	}
}

// ParametersIn yields those of one list of parameters.
func ParametersIn(list Node) iter.Seq[Parameter] {
	return func(yield func(Parameter) bool) { yieldParameters(list, yield) }
}

func yieldParameters(list Node, yield func(Parameter) bool) {
	if !list.Is(kind.Parameters, kind.LambdaParameters, kind.FormalParameters, kind.ParameterList) {
		return
	}
	for n := range list.Children() {
		if n.Is(kind.KeywordSeparator, kind.PositionalSeparator) {
			continue
		}
		p := newParameter(n)
		if !yield(p) {
			return
		}
		for p.Target = p.Target.Next(); p.Target.Role() == field.Name; p.Target = p.Target.Next() { // Go's a, b int
			if !yield(p) {
				return
			}
		}
	}
}

func newParameter(n Node) Parameter {
	p := Parameter{Node: n, Target: n}
	switch n.Kind() {
	case kind.TypedParameter:
		p.Target, p.Type = n.Child(0), n.Field(field.Type)
	case kind.DefaultParameter, kind.TypedDefaultParameter, kind.ParameterDeclaration,
		kind.VariadicParameterDeclaration:
		p.Target, p.Type, p.Default = n.Field(field.Name), n.Field(field.Type), n.Field(field.Value)
	case kind.RequiredParameter, kind.OptionalParameter:
		p.Target, p.Type, p.Default = n.Field(field.Pattern), n.Field(field.Type), n.Field(field.Value)
	case kind.AssignmentPattern:
		p.Target, p.Default = n.Field(field.Left), n.Field(field.Right)
	}
	if p.Target.Is(kind.ListSplatPattern, kind.DictionarySplatPattern, kind.RestPattern) {
		p.Target, p.Variadic = p.Target.Child(0), true
	}
	p.Variadic = p.Variadic || n.Kind() == kind.VariadicParameterDeclaration
	return p
}

// IsParameterProperty holds for the parameter in TypeScript's constructor(private name), which sets this.name.
func (n Node) IsParameterProperty() bool {
	return n.Is(kind.RequiredParameter, kind.OptionalParameter) &&
		(n.ChildOfKind(kind.AccessibilityModifier).Exists() || n.HasToken("readonly"))
}
