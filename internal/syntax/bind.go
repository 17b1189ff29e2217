package syntax

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// maxScopeDepth bounds the cost of a lookup. Deeper scopes share their parent's.
const maxScopeDepth = 2 * MaxBrackets

// mark is what binding learns about one node.
type mark struct {
	symbol  *Symbol
	scope   uint32 // an index into File.scopes
	placed  bool   // scope is set, and not to be taken from the parent
	claimed bool   // the identifier is no use of a name
	use     bool
}

// Binder finds a file's scopes and bindings in one pass, then ties each use to its symbol.
type Binder struct {
	*File
	visiting Node
	uses     []Node
	mentions []mention
	outward  []Binding // assignments to a name that another scope may own
	stores   []store
}

type mention struct {
	name string
	node Node
}

// store is an assignment to an attribute.
type store struct{ target, value Node }

func (f *File) bind() {
	f.marks = make([]mark, len(f.nodes))
	f.module = &Scope{Node: f.Root()}
	f.module.frame = f.module
	f.scopes = []*Scope{f.module}
	b := &Binder{File: f, uses: make([]Node, 0, len(f.nodes)/6)}
	for i := range f.nodes {
		if !f.marks[i].placed {
			f.marks[i].scope = f.marks[f.nodes[i].Parent].scope
		}
		if n := f.NodeAt(i); n.Kind() != kind.Token {
			b.visiting = n
			f.dialect.Bind(b, n)
		}
	}
	b.settleOutward()
	b.settleUses()
	b.settleStores()
	b.settleArguments()
}

// Open makes a scope inside parent. It holds only what is placed in it.
func (b *Binder) Open(k ScopeKind, n Node, parent *Scope) *Scope {
	if parent.depth >= maxScopeDepth {
		return parent
	}
	scope := &Scope{Kind: k, Node: n, Parent: parent, depth: parent.depth + 1, frame: parent.frame}
	if k == FunctionScope {
		scope.frame = scope
	}
	scope.number, b.scopes = uint32(len(b.scopes)), append(b.scopes, scope)
	return scope
}

// Enclose opens a scope that holds all of n's children.
func (b *Binder) Enclose(k ScopeKind, n Node) *Scope {
	inner := b.Open(k, n, n.Scope())
	for part := range n.Parts() {
		b.Place(part, inner)
	}
	return inner
}

// Place has n, which has not been visited yet, evaluated in another scope than its parent.
func (b *Binder) Place(n Node, scope *Scope) {
	if n.Exists() {
		b.marks[n.index].scope, b.marks[n.index].placed = scope.number, true
	}
}

// Redirect has a scope's bindings of a name go to another scope.
func (b *Binder) Redirect(scope *Scope, name string, to Reach) {
	if scope.external == nil {
		scope.external = map[string]Reach{}
	}
	scope.external[name] = to
}

// Field notes a value that an attribute of a class's instances starts with.
func (b *Binder) Field(class Node, name string, value Node) {
	b.addAttribute(attribute{class: class, name: name}, value)
}

// Claim notes that no identifier in n is a use.
func (b *Binder) Claim(n Node) {
	for i := n.index; i < n.raw().After; i++ {
		b.marks[i].claimed = true
	}
}

// Use notes that an identifier reads a name, unless it was claimed or declared.
func (b *Binder) Use(n Node) {
	if !b.marks[n.index].claimed && !n.IsMissing() {
		b.uses = append(b.uses, n)
	}
}

// Mention counts as a use if the name is bound, and is no mistake if it is not.
func (b *Binder) Mention(name string, n Node) {
	if !b.marks[n.index].claimed {
		b.mentions = append(b.mentions, mention{name, n})
	}
}

// Returns notes a result of the function that runs in scope. An absent one is a value that is not followed.
func (b *Binder) Returns(scope *Scope, result Node) {
	scope.frame.results = append(scope.frame.results, result)
}

// Holding sets where the binding is sure to have happened: inside region, from an offset on.
// With no region it is never sure.
func (b Binding) Holding(region Node, from int) Binding {
	b.from = uint32(from)
	if region.Exists() {
		b.region = region.index + 1
	}
	return b
}

// BlockOf returns the block in which n runs unconditionally, if it is a
// statement there or all of one.
func BlockOf(n Node) Node {
	for range maxSteps {
		switch n = n.Parent(); n.Kind() {
		case kind.Module, kind.Program, kind.SourceFile, kind.Block, kind.StatementBlock,
			kind.SwitchCase, kind.SwitchDefault, kind.ExpressionCase, kind.DefaultCase:
			return n
		case kind.ExpressionStatement, kind.Assignment, kind.AssignmentExpression, kind.DecoratedDefinition,
			kind.LexicalDeclaration, kind.VariableDeclaration, kind.ExportStatement, kind.VarDeclaration,
			kind.VarSpecList, kind.ConstDeclaration, kind.WithClause, kind.WithItem, kind.WithStatement:
		default:
			return Node{}
		}
	}
	return Node{}
}

// Declare binds every name in target, which may be a pattern. A nil scope means
// whichever one owns the name already.
func (b *Binder) Declare(scope *Scope, target Node, binding Binding) {
	switch target.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifierPattern, kind.TypeIdentifier, kind.PackageIdentifier:
		binding.Name = target
		b.add(scope, target.Identifier(), binding)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression:
		if binding.path == nil && binding.Kind == BindAssignment && binding.Value.Exists() {
			b.stores = append(b.stores, store{target, binding.Value})
		}
	case kind.ParenthesizedExpression, kind.AsPatternTarget:
		b.Declare(scope, target.Child(0), binding)
	case kind.ListSplatPattern, kind.ListSplat, kind.DictionarySplatPattern:
		binding.Value, binding.Type = Node{}, Node{}
		b.Declare(scope, target.Child(0), binding)
	case kind.RestPattern:
		if binding.Type = (Node{}); target.Parent().Kind() != kind.ObjectPattern {
			binding.Value = Node{}
		}
		b.Declare(scope, target.Child(0), binding)
	case kind.AssignmentPattern, kind.ObjectAssignmentPattern:
		if binding.path == nil {
			binding.Value = target.Field(field.Right)
		} else {
			binding.path.fallback = target.Field(field.Right)
		}
		b.Declare(scope, target.Field(field.Left), binding)
	case kind.ObjectPattern:
		b.declareProperties(scope, target, binding)
	case kind.TuplePattern, kind.PatternList, kind.ListPattern, kind.Tuple, kind.List, kind.ExpressionList,
		kind.ArrayPattern:
		b.declareElements(scope, target, binding)
	}
}

func (b *Binder) declareElements(scope *Scope, pattern Node, binding Binding) {
	if pattern.Is(kind.TuplePattern, kind.ExpressionList) && !pattern.HasToken(",") {
		b.Declare(scope, pattern.Child(0), binding)
		return
	}
	before, position, shifted := binding.path, 0, false
	binding.Type = Node{}
	for part := range pattern.Parts() {
		if part.IsToken(",") {
			position++
		}
		if part.Kind() == kind.Token {
			continue
		}
		binding.path = &step{before: before, position: position}
		if shifted {
			binding.path.position = AnyPosition
		}
		b.Declare(scope, part, binding)
		shifted = shifted || part.Is(kind.ListSplatPattern, kind.ListSplat)
	}
}

func (b *Binder) declareProperties(scope *Scope, pattern Node, binding Binding) {
	before := binding.path
	binding.Type = Node{}
	for property := range pattern.Children() {
		target := property
		switch property.Kind() {
		case kind.PairPattern:
			binding.path, target = &step{before: before, key: property.Field(field.Key)}, property.Field(field.Value)
		case kind.ObjectAssignmentPattern:
			binding.path = &step{before: before, key: property.Field(field.Left)}
		case kind.RestPattern:
			binding.path = before
		default:
			binding.path = &step{before: before, key: property}
		}
		b.Declare(scope, target, binding)
	}
}

func (b *Binder) add(scope *Scope, name string, binding Binding) {
	at := &b.marks[binding.Name.index]
	at.claimed = binding.Kind != BindAugmented && binding.Kind != BindDelete
	if scope == nil || scope.external[name] == ReachNonlocal {
		b.outward = append(b.outward, binding)
		return
	}
	if scope.external[name] == ReachGlobal {
		scope = b.module
	}
	at.symbol = scope.symbol(name)
	at.symbol.add(binding)
}

func (b *Binder) settleOutward() {
	for _, binding := range b.outward {
		name := binding.Name.Identifier()
		symbol := binding.Name.Scope().lookupAt(name, uint32(binding.Name.Start()))
		if symbol == nil {
			symbol = b.module.symbol(name)
		}
		symbol.add(binding)
		b.marks[binding.Name.index].symbol = symbol
	}
	for _, scope := range b.scopes {
		for _, symbol := range scope.Symbols {
			if len(symbol.Bindings) > 1 {
				slices.SortStableFunc(symbol.Bindings, func(x, y Binding) int { return cmp.Compare(x.from, y.from) })
			}
		}
	}
}

func (b *Binder) settleUses() {
	b.unbound = b.uses[:0] // which is not read again
	for _, n := range b.uses {
		symbol := n.Scope().lookupAt(n.Identifier(), uint32(n.Start()))
		b.marks[n.index].symbol, b.marks[n.index].use = symbol, true
		if symbol == nil {
			b.unbound = append(b.unbound, n)
		} else {
			symbol.Uses = append(symbol.Uses, n)
		}
	}
	for _, m := range b.mentions {
		if symbol := m.node.Scope().Lookup(m.name); symbol != nil {
			symbol.Uses = append(symbol.Uses, m.node)
			b.marks[m.node.index].symbol = symbol
		}
	}
}

func (b *Binder) settleStores() {
	for _, s := range b.stores {
		object, name := s.target.Member()
		if key, ok := attributeOf(object, name.Identifier()); ok {
			b.addAttribute(key, s.value)
		}
	}
}

func (b *Binder) addAttribute(key attribute, value Node) {
	if b.attributes == nil {
		b.attributes = map[attribute][]Node{}
	}
	if len(b.attributes[key]) < manyBindings {
		b.attributes[key] = append(b.attributes[key], value)
	}
}

// DeclareParameters binds the parameters of a function in its scope.
func (b *Binder) DeclareParameters(scope *Scope, function Node) {
	for p := range ParametersOf(function) {
		binding := Binding{Kind: BindParameter, Declaration: p.Node, Value: p.Default}
		if !p.Variadic {
			binding.Type = p.Type
		}
		b.Declare(scope, p.Target, binding.Holding(function, 0))
	}
}

// LoopBinding is the binding of a loop's target to each element of the expression on its right.
func LoopBinding(loop Node) Binding {
	return Binding{Kind: BindLoop, Declaration: loop, Value: loop.Field(field.Right)}.Element(AnyPosition)
}
