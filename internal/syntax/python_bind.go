package syntax

import (
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func bindPython(b *binder, n Node) {
	switch n.Kind() {
	case kind.Identifier:
		if role := n.Role(); role != field.Attribute &&
			(role != field.Name || n.Parent().Kind() != kind.KeywordArgument) {
			b.use(n)
		}
	case kind.Assignment, kind.AugmentedAssignment:
		b.pythonAssignment(n)
	case kind.NamedExpression:
		b.pythonWalrus(n)
	case kind.FunctionDefinition, kind.Lambda:
		b.pythonFunction(n)
	case kind.ClassDefinition:
		b.pythonClass(n)
	case kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression:
		b.pythonComprehension(n)
	case kind.ForStatement:
		b.declare(n.Scope(), n.Field(field.Left), loopBinding(n).holding(n, n.Field(field.Right).End()))
	case kind.AsPattern:
		b.pythonAs(n)
	case kind.CaseClause:
		b.pythonCase(n)
	case kind.ImportStatement, kind.ImportFromStatement, kind.FutureImportStatement:
		b.pythonImport(n)
	case kind.GlobalStatement:
		b.pythonExternal(n, reachGlobal)
	case kind.NonlocalStatement:
		b.pythonExternal(n, reachNonlocal)
	case kind.DeleteStatement:
		b.declare(n.Scope(), n.Child(0), Binding{Kind: BindDelete, Declaration: n}.holding(blockOf(n), n.End()))
	case kind.TypeAliasStatement:
		b.pythonTypeAlias(n)
	case kind.ReturnStatement, kind.Yield:
		b.returns(n.Scope(), returnedBy(n))
	case kind.MemberType:
		b.claim(n.LastChild())
	case kind.Type:
		b.pythonQuotedTypes(n)
	}
}

// returnedBy returns what a call gets from a return. A generator's caller gets no value that is followed.
func returnedBy(n Node) Node {
	if n.Kind() == kind.ReturnStatement {
		return n.Child(0)
	}
	return Node{}
}

func loopBinding(loop Node) Binding {
	return Binding{
		Kind:        BindLoop,
		Declaration: loop,
		Value:       loop.Field(field.Right),
		path:        &step{position: anyPosition},
	}
}

func (b *binder) pythonAssignment(n Node) {
	target := n.Field(field.Left)
	binding := Binding{Declaration: n, Value: n.Field(field.Right), Type: n.Field(field.Type)}
	if target.Text() == "__all__" {
		for item := range binding.Value.Children() {
			b.mention(item.ChildOfKind(kind.StringContent).Text(), item)
		}
	}
	switch {
	case n.Kind() == kind.AugmentedAssignment:
		binding.Kind = BindAugmented
	case !binding.Value.Exists():
		b.declare(
			n.Scope(),
			target,
			Binding{Kind: BindDeclaration, Declaration: n, Type: binding.Type}.holding(Node{}, n.End()),
		)
		return
	}
	b.declare(n.Scope(), target, binding.holding(blockOf(n), n.End()))
}

func (b *binder) pythonWalrus(n Node) {
	scope := n.Scope()
	for scope.Kind == ComprehensionScope {
		scope = scope.Parent
	}
	from := n.End()
	if scope != n.Scope() {
		from = n.Scope().Node.Start() // a comprehension's element is written first and runs last
	}
	b.declare(scope, n.Field(field.Name), Binding{Declaration: n, Value: n.Field(field.Value)}.holding(Node{}, from))
}

// pythonTypeParameters returns the scope for what sees the type parameters of n.
func (b *binder) pythonTypeParameters(n, list Node) uint32 {
	if !list.Exists() {
		return b.scopeIndex(n)
	}
	inner := b.enclose(TypeParameterScope, n)
	for parameter := range list.Children() {
		name := parameter
		for name.Is(kind.Type, kind.ConstrainedType, kind.SplatType) {
			name = name.Child(0)
		}
		b.declare(b.scopes[inner], name, Binding{Kind: BindType, Declaration: parameter}.holding(n, 0))
	}
	return inner
}

func (b *binder) pythonFunction(n Node) {
	b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindFunction, Declaration: n}.holding(blockOf(n), n.End()))
	inner := b.open(FunctionScope, n, b.pythonTypeParameters(n, n.Field(field.TypeParameters)))
	b.place(n.Field(field.Body), inner)
	b.declareParameters(b.scopes[inner], n)
	if n.Kind() == kind.Lambda {
		b.returns(b.scopes[inner], n.Field(field.Body))
	}
}

func (b *binder) declareParameters(scope *Scope, function Node) {
	for p := range parametersOf(function) {
		binding := Binding{Kind: BindParameter, Declaration: p.Node, Value: p.Default}
		if !p.Variadic {
			binding.Type = p.Type
		}
		b.declare(scope, p.Target, binding.holding(function, 0))
	}
}

func (b *binder) pythonClass(n Node) {
	b.declare(n.Scope(), n.Field(field.Name), Binding{Kind: BindClass, Declaration: n}.holding(blockOf(n), n.End()))
	b.place(n.Field(field.Body), b.open(ClassScope, n, b.pythonTypeParameters(n, n.Field(field.TypeParameters))))
}

func (b *binder) pythonTypeAlias(n Node) {
	name, parameters := n.Child(0).Child(0), Node{}
	if name.Kind() == kind.GenericType {
		name, parameters = name.Child(0), name.Child(1)
	}
	b.declare(n.Scope(), name, Binding{Kind: BindType, Declaration: n}.holding(blockOf(n), 0))
	b.pythonTypeParameters(n, parameters)
}

func (b *binder) pythonComprehension(n Node) {
	inner := b.enclose(ComprehensionScope, n)
	b.place(n.ChildOfKind(kind.ForInClause).Field(field.Right), b.scopeIndex(n))
	for clause := range n.Children() {
		if clause.Kind() == kind.ForInClause {
			b.declare(b.scopes[inner], clause.Field(field.Left), loopBinding(clause).holding(n, n.Start()))
		}
	}
}

func (b *binder) pythonAs(n Node) {
	target := n.Field(field.Alias)
	if !target.Exists() {
		return // in a case, which pythonCase has seen to
	}
	if clause := n.Parent(); clause.Is(kind.ExceptClause, kind.ExceptGroupClause) {
		b.declare(n.Scope(), target, Binding{Kind: BindException, Declaration: clause}.holding(clause, n.End()))
		return
	}
	b.declare(
		n.Scope(),
		target,
		Binding{Kind: BindContext, Declaration: n, Value: n.Child(0)}.holding(blockOf(n), n.End()),
	)
}

func (b *binder) pythonCase(clause Node) {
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
				b.claim(name)
			case dotted && (name.Next().Exists() || parent.Parent().Kind() == kind.ClassPattern):
				// A value or a class to compare with: a use.
			default:
				b.declare(
					clause.Scope(),
					name,
					Binding{Kind: BindPattern, Declaration: clause}.holding(clause, pattern.End()),
				)
			}
		}
	}
}

func (b *binder) pythonExternal(n Node, to reach) {
	b.claim(n)
	scope := n.Scope()
	if scope == b.module {
		return
	}
	if scope.external == nil {
		scope.external = map[string]reach{}
	}
	for name := range n.Children() {
		scope.external[name.Identifier()] = to
	}
}

func (b *binder) pythonImport(n Node) {
	b.claim(n)
	from := dottedName(n.Field(field.ModuleName))
	if n.Kind() == kind.FutureImportStatement {
		from = "__future__"
	}
	if star := n.ChildOfKind(kind.WildcardImport); star.Exists() {
		b.addImport(Import{Node: star, Statement: n, Module: from, Member: "*"}, Node{})
	}
	for item := range n.Fields(field.Name) {
		path, local := item, item.Child(0)
		if item.Kind() == kind.AliasedImport {
			path, local = item.Field(field.Name), item.Field(field.Alias)
		}
		imported := Import{Node: item, Statement: n, Module: from, Member: dottedName(path), Local: local.Identifier()}
		switch {
		case from != "":
			imported.Target = b.dialect.member(from, imported.Member)
		case item.Kind() == kind.AliasedImport:
			imported.Module, imported.Member, imported.Target = imported.Member, "", imported.Member
		default:
			imported.Module, imported.Member, imported.Target = imported.Member, "", imported.Local
		}
		b.addImport(imported, local)
	}
}

// dottedName returns a module's path without the spaces that it may hold.
func dottedName(n Node) string {
	var name strings.Builder
	for i := n.index; i < n.raw().After; i++ {
		if part := (Node{n.file, i}); part.Is(kind.Identifier, kind.Token) {
			name.WriteString(part.Identifier())
		}
	}
	return name.String()
}

// pythonQuotedTypes finds the names in forward references such as "list[Item]".
func (b *binder) pythonQuotedTypes(annotation Node) {
	annotation.Walk(func(n Node) bool {
		if n.Kind() != kind.String {
			return n == annotation || n.Kind() != kind.Type // which is visited in its turn
		}
		separates := func(r rune) bool { return r != '_' && r != '.' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
		for path := range strings.FieldsFuncSeq(n.ChildOfKind(kind.StringContent).Text(), separates) {
			name, _, _ := strings.Cut(path, ".")
			b.mention(name, n)
		}
		return false
	})
}
