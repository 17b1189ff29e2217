package golang

import (
	"iter"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func (dialect) Bind(b *syntax.Binder, n syntax.Node) {
	switch n.Kind() {
	case kind.Identifier, kind.PackageIdentifier:
		bindIdentifier(b, n)
	case kind.TypeIdentifier:
		if n.Parent().Kind() != kind.QualifiedType {
			b.Mention(n.Text(), n)
		}
	case kind.Block:
		if !n.Parent().IsFunction() {
			b.Enclose(syntax.BlockScope, n)
		}
	case kind.IfStatement, kind.ForStatement, kind.ExpressionSwitchStatement, kind.ExpressionCase,
		kind.TypeCase, kind.DefaultCase, kind.CommunicationCase:
		b.Enclose(syntax.BlockScope, n)
	case kind.TypeSwitchStatement:
		scope := b.Enclose(syntax.BlockScope, n)
		b.Declare(scope, n.Field(field.Alias), syntax.Binding{Declaration: n}.Holding(n, n.Field(field.Value).End()))
	case kind.FunctionDeclaration, kind.MethodDeclaration, kind.FuncLiteral:
		bindFunction(b, n)
	case kind.ParameterDeclaration, kind.VariadicParameterDeclaration, kind.TypeParameterDeclaration:
		for name := range n.Fields(field.Name) {
			b.Claim(name) // those of a function type bind nothing
		}
	case kind.ShortVarDeclaration, kind.AssignmentStatement, kind.ReceiveStatement, kind.RangeClause:
		bindAssignment(b, n)
	case kind.IncStatement, kind.DecStatement:
		binding := syntax.Binding{Kind: syntax.BindAugmented, Declaration: n}
		b.Declare(nil, n.Child(0), binding.Holding(syntax.Node{}, n.End()))
	case kind.VarSpec, kind.ConstSpec:
		bindSpec(b, n)
	case kind.TypeSpec, kind.TypeAlias:
		b.Declare(n.Scope(), n.Field(field.Name), typeBinding(n).Holding(n.Scope().Node, 0))
	case kind.ImportSpec:
		bindImport(b, n)
	case kind.ReturnStatement:
		b.Returns(n.Scope(), n.Child(0))
	}
}

func typeBinding(n syntax.Node) syntax.Binding {
	if n.Kind() == kind.TypeAlias {
		return syntax.Binding{Kind: syntax.BindType, Declaration: n, Value: n.Field(field.Type)}
	}
	return syntax.Binding{Kind: syntax.BindType, Declaration: n}
}

func bindIdentifier(b *syntax.Binder, n syntax.Node) {
	switch parent := n.Parent(); {
	case parent.Kind() == kind.PackageClause || n.Text() == "_":
	case parent.Kind() == kind.LiteralElement && parent.NextPart().IsToken(":"):
		b.Mention(n.Text(), n) // a field's name or a map's key: only types can tell
	default:
		b.Use(n)
	}
}

func bindFunction(b *syntax.Binder, n syntax.Node) {
	binding := syntax.Binding{Kind: syntax.BindFunction, Declaration: n}
	b.Declare(n.Scope(), n.Field(field.Name), binding.Holding(syntax.BlockOf(n), 0))
	inner := b.Open(syntax.FunctionScope, n, n.Scope())
	b.Place(n.Field(field.Body), inner)
	for _, list := range [...]field.ID{field.Receiver, field.Parameters, field.Result} {
		for p := range syntax.ParametersIn(n.Field(list)) {
			binding := syntax.Binding{Kind: syntax.BindParameter, Declaration: p.Node, Type: p.Type}
			b.Declare(inner, p.Target, binding.Holding(n, 0))
		}
	}
}

func bindAssignment(b *syntax.Binder, n syntax.Node) {
	binding := syntax.Binding{Declaration: n, Value: n.Field(field.Right)}.Holding(syntax.BlockOf(n), n.End())
	var scope *syntax.Scope
	if n.HasToken(":=") {
		scope = n.Scope()
		binding = binding.Holding(scope.Node, n.End())
	} else if !n.HasToken("=") {
		binding.Kind = syntax.BindAugmented
	}
	if n.Kind() == kind.RangeClause {
		binding.Kind, binding.Value = syntax.BindLoop, syntax.Node{}
	}
	bindPairs(b, scope, n.Field(field.Left).Children(), binding)
}

func bindSpec(b *syntax.Binder, n syntax.Node) {
	from := n.End()
	if n.Scope() == b.Module() {
		from = 0
	}
	binding := syntax.Binding{Declaration: n, Value: n.Field(field.Value), Type: n.Field(field.Type)}
	bindPairs(b, n.Scope(), n.Fields(field.Name), binding.Holding(syntax.BlockOf(n), from))
}

// bindPairs gives each target its own value. The first result of a call stands for the call.
func bindPairs(b *syntax.Binder, scope *syntax.Scope, targets iter.Seq[syntax.Node], binding syntax.Binding) {
	if binding.Value.Kind() == kind.ExpressionList {
		binding.Value = binding.Value.Child(0)
	}
	position := 0
	for target := range targets {
		if target.Kind() == kind.Token {
			continue
		}
		if target.Text() != "_" {
			b.Declare(scope, target, binding)
		}
		position++
		if next := binding.Value.Next(); next.Exists() {
			binding.Value = next
		} else {
			binding = binding.Element(position)
		}
	}
}

func bindImport(b *syntax.Binder, n syntax.Node) {
	module, name := syntax.LiteralText(n.Field(field.Path)), n.Field(field.Name)
	imported := syntax.Import{Node: n, Statement: n.Enclosing(kind.ImportDeclaration), Module: module, Target: module}
	switch name.Kind() {
	case kind.Dot:
		imported.Member, name = "*", syntax.Node{}
	case kind.BlankIdentifier:
		name = syntax.Node{}
	case kind.None:
		imported.Local, name = packageName(module), n.Field(field.Path)
	default:
		imported.Local = name.Text()
	}
	b.Import(imported, name)
}

// packageName guesses a package's name from its path, by the conventions that goimports assumes.
func packageName(module string) string {
	name := path.Base(module)
	if version, ok := strings.CutPrefix(name, "v"); ok && strings.Trim(version, "0123456789") == "" {
		name = path.Base(path.Dir(module))
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexAny(name, ".-"); end >= 0 {
		name = name[:end]
	}
	return name
}
