package python

import (
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func (dialect) Bind(b *syntax.Binder, n syntax.Node) {
	switch n.Kind() {
	case kind.Identifier:
		if role := n.Role(); role != field.Attribute &&
			(role != field.Name || n.Parent().Kind() != kind.KeywordArgument) {
			b.Use(n)
		}
	case kind.Assignment, kind.AugmentedAssignment:
		bindAssignment(b, n)
	case kind.NamedExpression:
		bindWalrus(b, n)
	case kind.FunctionDefinition, kind.Lambda:
		bindFunction(b, n)
	case kind.ClassDefinition:
		bindClass(b, n)
	case kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression:
		bindComprehension(b, n)
	case kind.ForStatement:
		b.Declare(n.Scope(), n.Field(field.Left), syntax.LoopBinding(n).Holding(n, n.Field(field.Right).End()))
	case kind.AsPattern:
		bindAs(b, n)
	case kind.CaseClause:
		bindCase(b, n)
	case kind.ImportStatement, kind.ImportFromStatement, kind.FutureImportStatement:
		bindImport(b, n)
	case kind.GlobalStatement:
		bindExternal(b, n, syntax.ReachGlobal)
	case kind.NonlocalStatement:
		bindExternal(b, n, syntax.ReachNonlocal)
	case kind.DeleteStatement:
		binding := syntax.Binding{Kind: syntax.BindDelete, Declaration: n}
		b.Declare(n.Scope(), n.Child(0), binding.Holding(syntax.BlockOf(n), n.End()))
	case kind.TypeAliasStatement:
		bindTypeAlias(b, n)
	case kind.ReturnStatement:
		b.Returns(n.Scope(), n.Child(0))
	case kind.Yield:
		b.Returns(n.Scope(), syntax.Node{})
	case kind.MemberType:
		b.Claim(n.LastChild())
	case kind.Type:
		bindQuotedTypes(b, n)
	}
}

func bindAssignment(b *syntax.Binder, n syntax.Node) {
	if n.Field(field.Left).Is(kind.PatternList) && !n.Field(field.Right).Exists() {
		return // the grammar has misread `a, lambda: b`: several targets take no annotation
	}
	target := n.Field(field.Left)
	binding := syntax.Binding{Declaration: n, Value: n.Field(field.Right), Type: n.Field(field.Type)}
	if target.Text() == "__all__" {
		for item := range binding.Value.Children() {
			b.Mention(item.ChildOfKind(kind.StringContent).Text(), item)
		}
	}
	switch {
	case n.Kind() == kind.AugmentedAssignment:
		binding.Kind = syntax.BindAugmented
	case !binding.Value.Exists():
		binding.Kind = syntax.BindDeclaration
		b.Declare(n.Scope(), target, binding.Holding(syntax.Node{}, n.End()))
		return
	}
	b.Declare(n.Scope(), target, binding.Holding(syntax.BlockOf(n), n.End()))
}

func bindWalrus(b *syntax.Binder, n syntax.Node) {
	scope := n.Scope()
	for scope.Kind == syntax.ComprehensionScope {
		scope = scope.Parent
	}
	from := n.End()
	if scope != n.Scope() {
		from = n.Scope().Node.Start() // a comprehension's element is written first and runs last
	}
	binding := syntax.Binding{Declaration: n, Value: n.Field(field.Value)}
	b.Declare(scope, n.Field(field.Name), binding.Holding(syntax.Node{}, from))
}

// bindTypeParameters returns the scope for what sees the type parameters of n.
func bindTypeParameters(b *syntax.Binder, n, list syntax.Node) *syntax.Scope {
	if !list.Exists() {
		return n.Scope()
	}
	inner := b.Enclose(syntax.TypeParameterScope, n)
	for parameter := range list.Children() {
		name := parameter
		for name.Is(kind.Type, kind.ConstrainedType, kind.SplatType) {
			name = name.Child(0)
		}
		b.Declare(inner, name, syntax.Binding{Kind: syntax.BindType, Declaration: parameter}.Holding(n, 0))
	}
	return inner
}

func bindFunction(b *syntax.Binder, n syntax.Node) {
	binding := syntax.Binding{Kind: syntax.BindFunction, Declaration: n}
	b.Declare(n.Scope(), n.Field(field.Name), binding.Holding(syntax.BlockOf(n), n.End()))
	inner := b.Open(syntax.FunctionScope, n, bindTypeParameters(b, n, n.Field(field.TypeParameters)))
	b.Place(n.Field(field.Body), inner)
	b.DeclareParameters(inner, n)
	if n.Kind() == kind.Lambda {
		b.Returns(inner, n.Field(field.Body))
	}
}

func bindClass(b *syntax.Binder, n syntax.Node) {
	binding := syntax.Binding{Kind: syntax.BindClass, Declaration: n}
	b.Declare(n.Scope(), n.Field(field.Name), binding.Holding(syntax.BlockOf(n), n.End()))
	b.Place(n.Field(field.Body), b.Open(syntax.ClassScope, n, bindTypeParameters(b, n, n.Field(field.TypeParameters))))
}

func bindTypeAlias(b *syntax.Binder, n syntax.Node) {
	name, parameters := n.Child(0).Child(0), syntax.Node{}
	if name.Kind() == kind.GenericType {
		name, parameters = name.Child(0), name.Child(1)
	}
	b.Declare(n.Scope(), name, syntax.Binding{Kind: syntax.BindType, Declaration: n}.Holding(syntax.BlockOf(n), 0))
	bindTypeParameters(b, n, parameters)
}

func bindComprehension(b *syntax.Binder, n syntax.Node) {
	inner := b.Enclose(syntax.ComprehensionScope, n)
	b.Place(n.ChildOfKind(kind.ForInClause).Field(field.Right), n.Scope())
	for clause := range n.Children() {
		if clause.Kind() == kind.ForInClause {
			b.Declare(inner, clause.Field(field.Left), syntax.LoopBinding(clause).Holding(n, n.Start()))
		}
	}
}

func bindAs(b *syntax.Binder, n syntax.Node) {
	target := n.Field(field.Alias)
	if !target.Exists() {
		return // in a case, which bindCase has seen to
	}
	if clause := n.Parent(); clause.Is(kind.ExceptClause, kind.ExceptGroupClause) {
		binding := syntax.Binding{Kind: syntax.BindException, Declaration: clause}
		b.Declare(n.Scope(), target, binding.Holding(clause, n.End()))
		return
	}
	binding := syntax.Binding{Kind: syntax.BindContext, Declaration: n, Value: n.Child(0)}
	b.Declare(n.Scope(), target, binding.Holding(syntax.BlockOf(n), n.End()))
}

func bindCase(b *syntax.Binder, clause syntax.Node) {
	for pattern := range clause.Children() {
		if pattern.Kind() != kind.CasePattern {
			continue
		}
		for name := range pattern.Descendants() {
			if name.Kind() != kind.Identifier {
				continue
			}
			parent := name.Parent()
			dotted := parent.Kind() == kind.DottedName
			switch {
			case parent.Kind() == kind.KeywordPattern, dotted && name.Prev().Exists(), name.Text() == "_":
				b.Claim(name)
			case dotted && (name.Next().Exists() || parent.Parent().Kind() == kind.ClassPattern):
				// A value or a class to compare with: a use.
			default:
				binding := syntax.Binding{Kind: syntax.BindPattern, Declaration: clause}
				b.Declare(clause.Scope(), name, binding.Holding(clause, pattern.End()))
			}
		}
	}
}

func bindExternal(b *syntax.Binder, n syntax.Node, to syntax.Reach) {
	b.Claim(n)
	scope := n.Scope()
	if scope == b.Module() {
		return
	}
	for name := range n.Children() {
		b.Redirect(scope, name.Identifier(), to)
	}
}

func bindImport(b *syntax.Binder, n syntax.Node) {
	b.Claim(n)
	from := dottedName(n.Field(field.ModuleName))
	if n.Kind() == kind.FutureImportStatement {
		from = "__future__"
	}
	if star := n.ChildOfKind(kind.WildcardImport); star.Exists() {
		b.Import(syntax.Import{Node: star, Statement: n, Module: from, Member: "*"}, syntax.Node{})
	}
	for item := range n.Fields(field.Name) {
		path, local := item, item.Child(0)
		if item.Kind() == kind.AliasedImport {
			path, local = item.Field(field.Name), item.Field(field.Alias)
		}
		imported := syntax.Import{
			Node:      item,
			Statement: n,
			Module:    from,
			Member:    dottedName(path),
			Local:     local.Identifier(),
		}
		switch {
		case from != "":
			imported.Target = dialect{}.Member(from, imported.Member)
		case item.Kind() == kind.AliasedImport:
			imported.Module, imported.Member, imported.Target = imported.Member, "", imported.Member
		default:
			imported.Module, imported.Member, imported.Target = imported.Member, "", imported.Local
		}
		b.Import(imported, local)
	}
}

// dottedName returns a module's path without the spaces that it may hold.
func dottedName(n syntax.Node) string {
	var name strings.Builder
	for part := range n.Parts() {
		if part.Is(kind.Identifier, kind.Token) {
			name.WriteString(part.Identifier())
		} else {
			name.WriteString(dottedName(part))
		}
	}
	return name.String()
}

// bindQuotedTypes finds the names in forward references such as "list[Item]".
func bindQuotedTypes(b *syntax.Binder, annotation syntax.Node) {
	annotation.Walk(func(n syntax.Node) bool {
		if n.Kind() != kind.String {
			return n == annotation || n.Kind() != kind.Type // which is visited in its turn
		}
		separates := func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for path := range strings.FieldsFuncSeq(n.ChildOfKind(kind.StringContent).Text(), separates) {
			name, _, _ := strings.Cut(path, ".")
			b.Mention(name, n)
		}
		return false
	})
}
