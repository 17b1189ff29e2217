package syntax

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func bindJavaScript(b *binder, n Node) {
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier:
		b.scriptIdentifier(n)
	case kind.TypeIdentifier:
		b.mention(n.Identifier(), n)
	case kind.StatementBlock:
		if !n.Parent().IsFunction() {
			b.enclose(BlockScope, n)
		}
	case kind.ForStatement, kind.SwitchBody:
		b.enclose(BlockScope, n)
	case kind.ForInStatement:
		b.scriptLoop(n)
	case kind.CatchClause:
		scope := b.scopes[b.enclose(BlockScope, n)]
		b.declare(scope, n.Field(field.Parameter), Binding{Kind: BindException, Declaration: n}.holding(n, 0))
	case kind.VariableDeclarator:
		b.scriptVariable(n)
	case kind.AssignmentExpression:
		b.declare(
			nil,
			n.Field(field.Left),
			Binding{Declaration: n, Value: n.Field(field.Right)}.holding(blockOf(n), n.End()),
		)
	case kind.AugmentedAssignmentExpression, kind.UpdateExpression:
		b.declare(
			nil,
			n.Child(0),
			Binding{Kind: BindAugmented, Declaration: n, Value: n.Field(field.Right)}.holding(Node{}, n.End()),
		)
	case kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration, kind.FunctionExpression, kind.GeneratorFunction,
		kind.ArrowFunction, kind.MethodDefinition:
		b.scriptFunction(n)
	case kind.FunctionSignature, kind.MethodSignature, kind.AbstractMethodSignature, kind.FunctionType,
		kind.ConstructorType, kind.CallSignature, kind.ConstructSignature, kind.IndexSignature:
		b.scriptSignature(n)
	case kind.ClassDeclaration, kind.AbstractClassDeclaration:
		b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindClass, Declaration: n}.holding(blockOf(n), 0))
	case kind.Class:
		b.declare(
			b.scopes[b.enclose(BlockScope, n)],
			n.Field(field.Name),
			Binding{Kind: BindClass, Declaration: n}.holding(n, 0),
		)
	case kind.EnumDeclaration, kind.InternalModule:
		b.declare(n.Scope(), n.Field(field.Name), ambient(Binding{Declaration: n}))
	case kind.InterfaceDeclaration, kind.TypeAliasDeclaration:
		b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindType, Declaration: n})
	case kind.FieldDefinition, kind.PublicFieldDefinition:
		b.scriptField(n)
	case kind.RequiredParameter, kind.OptionalParameter:
		if name := n.Field(field.Pattern); isParameterProperty(n) {
			b.addAttribute(attribute{class: n.Enclosing(kind.ClassBody).Parent(), name: name.Identifier()}, name)
		}
	case kind.ImportAlias:
		b.declare(n.Scope(), n.Child(0), Binding{Declaration: n, Value: n.Child(1)}.holding(blockOf(n), 0))
	case kind.ImportStatement:
		b.scriptImport(n)
	case kind.ExportStatement:
		b.scriptExport(n)
	case kind.CallExpression:
		b.scriptRequire(n)
	case kind.ReturnStatement, kind.YieldExpression:
		b.returns(n.Scope(), returnedBy(n))
	}
}

func (b *binder) scriptIdentifier(n Node) {
	switch parent := n.Parent(); parent.Kind() {
	case kind.JsxOpeningElement, kind.JsxSelfClosingElement:
		if name := n.Text(); name != strings.ToLower(name) { // <div> names no variable
			b.use(n)
		}
	case kind.JsxClosingElement, kind.JsxNamespaceName:
	case kind.ExportSpecifier:
		if n.Role() == field.Name {
			b.use(n)
		}
	default:
		b.use(n)
	}
}

// ambient marks what TypeScript's declare says is defined elsewhere.
func ambient(binding Binding) Binding {
	if parent := binding.Declaration.Parent(); parent.Kind() == kind.AmbientDeclaration ||
		parent.Parent().Kind() == kind.AmbientDeclaration {
		binding.Kind = BindDeclaration
	}
	return binding
}

func (b *binder) scriptVariable(n Node) {
	scope, region := n.Scope(), blockOf(n)
	binding := ambient(Binding{Declaration: n, Value: n.Field(field.Value), Type: n.Field(field.Type)})
	if n.Parent().Kind() == kind.VariableDeclaration {
		if scope = scope.frame; !binding.Value.Exists() {
			region = Node{} // a bare var keeps the value that the name has
		}
	}
	b.declare(scope, n.Field(field.Name), binding.holding(region, n.End()))
}

func (b *binder) scriptLoop(n Node) {
	scope := b.scopes[b.enclose(BlockScope, n)]
	switch n.Field(field.Kind).Text() {
	case "":
		scope = nil
	case "var":
		scope = scope.frame
	}
	binding := loopBinding(n)
	if n.Field(field.Operator).IsToken("in") {
		binding.Value = Node{}
	}
	b.declare(scope, n.Field(field.Left), binding.holding(n, n.Field(field.Right).End()))
}

func (b *binder) scriptFunction(n Node) {
	inner := b.scopes[b.enclose(FunctionScope, n)]
	binding := Binding{Kind: BindFunction, Declaration: n}
	if n.Is(kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration) {
		b.declare(n.Scope(), n.Field(field.Name), binding.holding(blockOf(n), 0))
	} else {
		b.declare(inner, n.Field(field.Name), binding.holding(n, 0))
	}
	b.declareParameters(inner, n)
	if body := n.Field(field.Body); body.Kind() != kind.StatementBlock {
		b.returns(inner, body)
	}
}

func (b *binder) scriptSignature(n Node) {
	if n.Kind() == kind.FunctionSignature {
		b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindDeclaration, Declaration: n})
		b.declareParameters(b.scopes[b.enclose(BlockScope, n)], n)
		return
	}
	b.claim(n.Field(field.Name))
	for p := range parametersOf(n) {
		b.claim(p.Target)
	}
}

func (b *binder) scriptField(n Node) {
	if value := n.Field(field.Value); value.Exists() {
		name := cmp.Or(n.Field(field.Property), n.Field(field.Name))
		b.addAttribute(attribute{class: n.Parent().Parent(), name: name.Identifier()}, value)
	}
}

// isParameterProperty holds for TypeScript's constructor(private name), which sets this.name.
func isParameterProperty(n Node) bool {
	return n.Is(kind.RequiredParameter, kind.OptionalParameter) &&
		(n.ChildOfKind(kind.AccessibilityModifier).Exists() || n.HasToken("readonly"))
}

func (b *binder) scriptImport(n Node) {
	b.claim(n)
	require := n.ChildOfKind(kind.ImportRequireClause)
	module := scriptModule(literalText(cmp.Or(n.Field(field.Source), require.Field(field.Source))))
	whole := Import{Node: n, Statement: n, Module: module, Target: module, TypeOnly: n.HasToken("type")}
	clause := cmp.Or(n.ChildOfKind(kind.ImportClause), require)
	if !clause.Exists() {
		b.addImport(whole, Node{})
	}
	clause.Walk(func(item Node) bool {
		imported, local := whole, item
		switch item.Kind() {
		case kind.Identifier:
			if item.Parent().Kind() == kind.ImportClause {
				imported.Member = "default"
			}
		case kind.ImportSpecifier:
			imported.Member = propertyName(item.Field(field.Name))
			imported.Target = b.dialect.member(module, imported.Member)
			imported.TypeOnly = whole.TypeOnly || item.HasToken("type")
			local = item.LastChild()
		default:
			return true
		}
		imported.Node, imported.Local = item, local.Identifier()
		b.addImport(imported, local)
		return false
	})
}

// scriptExport lists what a file takes from another module to export it again.
func (b *binder) scriptExport(n Node) {
	source := n.Field(field.Source)
	if !source.Exists() {
		return
	}
	b.claim(n)
	module := scriptModule(literalText(source))
	clause := n.ChildOfKind(kind.ExportClause)
	if !clause.Exists() {
		b.addImport(Import{Node: n, Statement: n, Module: module, Target: module}, Node{})
	}
	for item := range clause.Children() {
		member := propertyName(item.Field(field.Name))
		b.addImport(Import{
			Node: item, Statement: n, Module: module, Member: member, Target: b.dialect.member(module, member),
			TypeOnly: n.HasToken("type") || item.HasToken("type"),
		}, Node{})
	}
}

func (b *binder) scriptRequire(call Node) {
	if callee := call.Field(field.Function); callee.Kind() == kind.Import || callee.Text() == "require" {
		if path := call.Field(field.Arguments).Child(0); path.Kind() == kind.String {
			module := scriptModule(literalText(path))
			b.addImport(Import{Node: call, Statement: call, Module: module, Target: module}, Node{})
		}
	}
}

// scriptModule gives Node's modules one name, with or without their prefix.
func scriptModule(path string) string { return strings.TrimPrefix(path, "node:") }
