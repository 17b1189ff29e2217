package syntax

import (
	"iter"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func bindGo(b *binder, n Node) {
	switch n.Kind() {
	case kind.Identifier, kind.PackageIdentifier:
		b.goIdentifier(n)
	case kind.TypeIdentifier:
		if n.Parent().Kind() != kind.QualifiedType {
			b.mention(n.Text(), n)
		}
	case kind.Block:
		if !n.Parent().IsFunction() {
			b.enclose(BlockScope, n)
		}
	case kind.IfStatement, kind.ForStatement, kind.ExpressionSwitchStatement, kind.ExpressionCase,
		kind.TypeCase, kind.DefaultCase, kind.CommunicationCase:
		b.enclose(BlockScope, n)
	case kind.TypeSwitchStatement:
		scope := b.scopes[b.enclose(BlockScope, n)]
		b.declare(scope, n.Field(field.Alias), Binding{Declaration: n}.holding(n, n.Field(field.Value).End()))
	case kind.FunctionDeclaration, kind.MethodDeclaration, kind.FuncLiteral:
		b.goFunction(n)
	case kind.ParameterDeclaration, kind.VariadicParameterDeclaration, kind.TypeParameterDeclaration:
		for name := range n.Fields(field.Name) {
			b.claim(name) // those of a function type bind nothing
		}
	case kind.ShortVarDeclaration, kind.AssignmentStatement, kind.ReceiveStatement, kind.RangeClause:
		b.goAssignment(n)
	case kind.IncStatement, kind.DecStatement:
		b.declare(nil, n.Child(0), Binding{Kind: BindAugmented, Declaration: n}.holding(Node{}, n.End()))
	case kind.VarSpec, kind.ConstSpec:
		b.goSpec(n)
	case kind.TypeSpec, kind.TypeAlias:
		b.declare(n.Scope(), n.Field(field.Name), goType(n).holding(n.Scope().Node, 0))
	case kind.ImportSpec:
		b.goImport(n)
	case kind.ReturnStatement:
		b.returns(n.Scope(), n.Child(0))
	}
}

func goType(n Node) Binding {
	if n.Kind() == kind.TypeAlias {
		return Binding{Kind: BindType, Declaration: n, Value: n.Field(field.Type)}
	}
	return Binding{Kind: BindType, Declaration: n}
}

func (b *binder) goIdentifier(n Node) {
	switch parent := n.Parent(); {
	case parent.Kind() == kind.PackageClause || n.Text() == "_":
	case parent.Kind() == kind.LiteralElement && parent.NextPart().IsToken(":"):
		b.mention(n.Text(), n) // a field's name or a map's key: only types can tell
	default:
		b.use(n)
	}
}

func (b *binder) goFunction(n Node) {
	b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindFunction, Declaration: n}.holding(blockOf(n), 0))
	inner := b.open(FunctionScope, n, b.scopeIndex(n))
	b.place(n.Field(field.Body), inner)
	for _, list := range [...]field.ID{field.Receiver, field.Parameters, field.Result} {
		for p := range parametersIn(n.Field(list)) {
			b.declare(
				b.scopes[inner],
				p.Target,
				Binding{Kind: BindParameter, Declaration: p.Node, Type: p.Type}.holding(n, 0),
			)
		}
	}
}

func (b *binder) goAssignment(n Node) {
	binding := Binding{Declaration: n, Value: n.Field(field.Right)}.holding(blockOf(n), n.End())
	var scope *Scope
	if n.HasToken(":=") {
		scope = n.Scope()
		binding = binding.holding(scope.Node, n.End())
	} else if !n.HasToken("=") {
		binding.Kind = BindAugmented
	}
	if n.Kind() == kind.RangeClause {
		binding.Kind, binding.Value = BindLoop, Node{}
	}
	b.goPairs(scope, n.Field(field.Left).Children(), binding)
}

func (b *binder) goSpec(n Node) {
	binding := Binding{
		Declaration: n,
		Value:       n.Field(field.Value),
		Type:        n.Field(field.Type),
	}.holding(
		blockOf(n),
		n.End(),
	)
	if n.Scope() == b.module {
		binding.from = 0
	}
	b.goPairs(n.Scope(), n.Fields(field.Name), binding)
}

// goPairs gives each target its own value. The first result of a call stands for the call.
func (b *binder) goPairs(scope *Scope, targets iter.Seq[Node], binding Binding) {
	if binding.Value.Kind() == kind.ExpressionList {
		binding.Value = binding.Value.Child(0)
	}
	position := 0
	for target := range targets {
		if target.Kind() == kind.Token {
			continue
		}
		if target.Text() != "_" {
			b.declare(scope, target, binding)
		}
		position++
		if next := binding.Value.Next(); next.Exists() {
			binding.Value = next
		} else {
			binding.path = &step{position: position}
		}
	}
}

func (b *binder) goImport(n Node) {
	module, name := literalText(n.Field(field.Path)), n.Field(field.Name)
	imported := Import{Node: n, Statement: n.Enclosing(kind.ImportDeclaration), Module: module, Target: module}
	switch name.Kind() {
	case kind.Dot:
		imported.Member, name = "*", Node{}
	case kind.BlankIdentifier:
		name = Node{}
	case kind.None:
		imported.Local, name = goPackageName(module), n.Field(field.Path)
	default:
		imported.Local = name.Text()
	}
	b.addImport(imported, name)
}

// goPackageName guesses a package's name from its path, by the conventions that goimports assumes.
func goPackageName(module string) string {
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
