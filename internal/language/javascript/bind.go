package javascript

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func (*dialect) Bind(b *syntax.Binder, n syntax.Node) {
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier:
		bindIdentifier(b, n)
	case kind.TypeIdentifier:
		b.Mention(n.Identifier(), n)
	case kind.StatementBlock:
		if !n.Parent().IsFunction() {
			b.Enclose(syntax.BlockScope, n)
		}
	case kind.ForStatement, kind.SwitchBody:
		b.Enclose(syntax.BlockScope, n)
	case kind.ForInStatement:
		bindLoop(b, n)
	case kind.CatchClause:
		scope := b.Enclose(syntax.BlockScope, n)
		binding := syntax.Binding{Kind: syntax.BindException, Declaration: n}
		b.Declare(scope, n.Field(field.Parameter), binding.Holding(n, 0))
	case kind.VariableDeclarator:
		bindVariable(b, n)
	case kind.AssignmentExpression:
		binding := syntax.Binding{Declaration: n, Value: n.Field(field.Right)}
		b.Declare(nil, n.Field(field.Left), binding.Holding(syntax.BlockOf(n), n.End()))
	case kind.AugmentedAssignmentExpression, kind.UpdateExpression:
		binding := syntax.Binding{Kind: syntax.BindAugmented, Declaration: n, Value: n.Field(field.Right)}
		b.Declare(nil, n.Child(0), binding.Holding(syntax.Node{}, n.End()))
	case kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration, kind.FunctionExpression, kind.GeneratorFunction,
		kind.ArrowFunction, kind.MethodDefinition:
		bindFunction(b, n)
	case kind.FunctionSignature, kind.MethodSignature, kind.AbstractMethodSignature, kind.FunctionType,
		kind.ConstructorType, kind.CallSignature, kind.ConstructSignature, kind.IndexSignature:
		bindSignature(b, n)
	case kind.ClassDeclaration, kind.AbstractClassDeclaration:
		binding := syntax.Binding{Kind: syntax.BindClass, Declaration: n}
		b.Declare(n.Scope(), n.Field(field.Name), binding.Holding(syntax.BlockOf(n), 0))
	case kind.Class:
		binding := syntax.Binding{Kind: syntax.BindClass, Declaration: n}
		b.Declare(b.Enclose(syntax.BlockScope, n), n.Field(field.Name), binding.Holding(n, 0))
	case kind.EnumDeclaration, kind.InternalModule:
		b.Declare(n.Scope(), n.Field(field.Name), ambient(syntax.Binding{Declaration: n}))
	case kind.InterfaceDeclaration, kind.TypeAliasDeclaration:
		b.Declare(n.Scope(), n.Field(field.Name), syntax.Binding{Kind: syntax.BindType, Declaration: n})
	case kind.FieldDefinition, kind.PublicFieldDefinition:
		bindField(b, n)
	case kind.RequiredParameter, kind.OptionalParameter:
		if name := n.Field(field.Pattern); n.IsParameterProperty() {
			b.Field(n.Enclosing(kind.ClassBody).Parent(), name.Identifier(), name)
		}
	case kind.ImportAlias:
		binding := syntax.Binding{Declaration: n, Value: n.Child(1)}
		b.Declare(n.Scope(), n.Child(0), binding.Holding(syntax.BlockOf(n), 0))
	case kind.ImportStatement:
		bindImport(b, n)
	case kind.ExportStatement:
		bindExport(b, n)
	case kind.CallExpression:
		bindRequire(b, n)
	case kind.ReturnStatement:
		b.Returns(n.Scope(), n.Child(0))
	case kind.YieldExpression:
		b.Returns(n.Scope(), syntax.Node{})
	}
}

func bindIdentifier(b *syntax.Binder, n syntax.Node) {
	switch parent := n.Parent(); parent.Kind() {
	case kind.JsxOpeningElement, kind.JsxSelfClosingElement:
		if name := n.Text(); name != strings.ToLower(name) { // <div> names no variable
			b.Use(n)
		}
	case kind.JsxClosingElement, kind.JsxNamespaceName:
	case kind.ExportSpecifier:
		if n.Role() == field.Name {
			b.Use(n)
		}
	default:
		b.Use(n)
	}
}

// ambient marks what TypeScript's declare says is defined elsewhere.
func ambient(binding syntax.Binding) syntax.Binding {
	if parent := binding.Declaration.Parent(); parent.Kind() == kind.AmbientDeclaration ||
		parent.Parent().Kind() == kind.AmbientDeclaration {
		binding.Kind = syntax.BindDeclaration
	}
	return binding
}

func bindVariable(b *syntax.Binder, n syntax.Node) {
	scope, region := n.Scope(), syntax.BlockOf(n)
	binding := ambient(syntax.Binding{Declaration: n, Value: n.Field(field.Value), Type: n.Field(field.Type)})
	if n.Parent().Kind() == kind.VariableDeclaration {
		if scope = scope.Frame(); !binding.Value.Exists() {
			region = syntax.Node{} // a bare var keeps the value that the name has
		}
	}
	b.Declare(scope, n.Field(field.Name), binding.Holding(region, n.End()))
}

func bindLoop(b *syntax.Binder, n syntax.Node) {
	scope := b.Enclose(syntax.BlockScope, n)
	switch n.Field(field.Kind).Text() {
	case "":
		scope = nil
	case "var":
		scope = scope.Frame()
	}
	binding := syntax.LoopBinding(n)
	if n.Field(field.Operator).IsToken("in") {
		binding.Value = syntax.Node{}
	}
	b.Declare(scope, n.Field(field.Left), binding.Holding(n, n.Field(field.Right).End()))
}

func bindFunction(b *syntax.Binder, n syntax.Node) {
	inner := b.Enclose(syntax.FunctionScope, n)
	binding := syntax.Binding{Kind: syntax.BindFunction, Declaration: n}
	if n.Is(kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration) {
		b.Declare(n.Scope(), n.Field(field.Name), binding.Holding(syntax.BlockOf(n), 0))
	} else {
		b.Declare(inner, n.Field(field.Name), binding.Holding(n, 0))
	}
	b.DeclareParameters(inner, n)
	if body := n.Field(field.Body); body.Kind() != kind.StatementBlock {
		b.Returns(inner, body)
	}
}

func bindSignature(b *syntax.Binder, n syntax.Node) {
	if n.Kind() == kind.FunctionSignature {
		b.Declare(n.Scope(), n.Field(field.Name), syntax.Binding{Kind: syntax.BindDeclaration, Declaration: n})
		b.DeclareParameters(b.Enclose(syntax.BlockScope, n), n)
		return
	}
	b.Claim(n.Field(field.Name))
	for p := range syntax.ParametersOf(n) {
		b.Claim(p.Target)
	}
}

func bindField(b *syntax.Binder, n syntax.Node) {
	if value := n.Field(field.Value); value.Exists() {
		name := cmp.Or(n.Field(field.Property), n.Field(field.Name))
		b.Field(n.Parent().Parent(), name.Identifier(), value)
	}
}

func bindImport(b *syntax.Binder, n syntax.Node) {
	b.Claim(n)
	require := n.ChildOfKind(kind.ImportRequireClause)
	module := moduleName(syntax.LiteralText(cmp.Or(n.Field(field.Source), require.Field(field.Source))))
	whole := syntax.Import{Node: n, Statement: n, Module: module, Target: module, TypeOnly: n.HasToken("type")}
	clause := cmp.Or(n.ChildOfKind(kind.ImportClause), require)
	if !clause.Exists() {
		b.Import(whole, syntax.Node{})
	}
	clause.Walk(func(item syntax.Node) bool {
		imported, local := whole, item
		switch item.Kind() {
		case kind.Identifier:
			if item.Parent().Kind() == kind.ImportClause {
				imported.Member = "default"
			}
		case kind.ImportSpecifier:
			imported.Member = syntax.PropertyName(item.Field(field.Name))
			imported.Target = jsDialect.Member(module, imported.Member)
			imported.TypeOnly = whole.TypeOnly || item.HasToken("type")
			local = item.LastChild()
		default:
			return true
		}
		imported.Node, imported.Local = item, local.Identifier()
		b.Import(imported, local)
		return false
	})
}

// bindExport lists what a file takes from another module to export it again.
func bindExport(b *syntax.Binder, n syntax.Node) {
	source := n.Field(field.Source)
	if !source.Exists() {
		return
	}
	b.Claim(n)
	module := moduleName(syntax.LiteralText(source))
	clause := n.ChildOfKind(kind.ExportClause)
	if !clause.Exists() {
		b.Import(syntax.Import{Node: n, Statement: n, Module: module, Target: module}, syntax.Node{})
	}
	for item := range clause.Children() {
		member := syntax.PropertyName(item.Field(field.Name))
		b.Import(syntax.Import{
			Node: item, Statement: n, Module: module, Member: member, Target: jsDialect.Member(module, member),
			TypeOnly: n.HasToken("type") || item.HasToken("type"),
		}, syntax.Node{})
	}
}

func bindRequire(b *syntax.Binder, call syntax.Node) {
	if callee := call.Field(field.Function); callee.Kind() == kind.Import || callee.Text() == "require" {
		if path := call.Field(field.Arguments).Child(0); path.Kind() == kind.String {
			module := moduleName(syntax.LiteralText(path))
			b.Import(syntax.Import{Node: call, Statement: call, Module: module, Target: module}, syntax.Node{})
		}
	}
}

// moduleName gives Node's modules one name, with or without their prefix.
func moduleName(path string) string { return strings.TrimPrefix(path, "node:") }
