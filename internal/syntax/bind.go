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

// binder finds a file's scopes and bindings in one pass, then ties each use to its symbol.
type binder struct {
	*File
	visiting Node
	uses     []Node
	mentions []mention
	outward  []Binding // assignments to a name that another scope may own
	stores   []store
}

// mention counts as a use if the name is bound, and is no mistake if it is not.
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
	b := &binder{File: f, uses: make([]Node, 0, len(f.nodes)/6)}
	for i := range f.nodes {
		if !f.marks[i].placed {
			f.marks[i].scope = f.marks[f.nodes[i].Parent].scope
		}
		if n := f.NodeAt(i); n.Kind() != kind.Token {
			b.visiting = n
			f.dialect.bind(b, n)
		}
	}
	b.settleOutward()
	b.settleUses()
	b.settleStores()
	b.settleArguments()
}

// open makes a scope inside parent, and returns its index.
func (b *binder) open(k ScopeKind, n Node, parent uint32) uint32 {
	outer := b.scopes[parent]
	if outer.depth >= maxScopeDepth {
		return parent
	}
	scope := &Scope{Kind: k, Node: n, Parent: outer, depth: outer.depth + 1, frame: outer.frame}
	if k == FunctionScope {
		scope.frame = scope
	}
	b.scopes = append(b.scopes, scope)
	return uint32(len(b.scopes) - 1)
}

// enclose opens a scope that holds all of n's children.
func (b *binder) enclose(k ScopeKind, n Node) uint32 {
	inner := b.open(k, n, b.scopeIndex(n))
	for part := range n.Parts() {
		b.place(part, inner)
	}
	return inner
}

func (b *binder) scopeIndex(n Node) uint32 { return b.marks[n.index].scope }

// place has n, which has not been visited yet, evaluated in another scope than its parent.
func (b *binder) place(n Node, scope uint32) {
	if n.Exists() {
		b.marks[n.index].scope, b.marks[n.index].placed = scope, true
	}
}

// claim notes that no identifier in n is a use.
func (b *binder) claim(n Node) {
	for i := n.index; i < n.raw().After; i++ {
		b.marks[i].claimed = true
	}
}

func (b *binder) use(n Node) {
	if !b.marks[n.index].claimed && !n.IsMissing() {
		b.uses = append(b.uses, n)
	}
}

func (b *binder) mention(name string, n Node) {
	if !b.marks[n.index].claimed {
		b.mentions = append(b.mentions, mention{name, n})
	}
}

// returns notes a result of the function that runs in scope.
func (b *binder) returns(scope *Scope, result Node) {
	scope.frame.results = append(scope.frame.results, result)
}

// holding sets where the binding is sure to have happened: inside region, from an offset on.
func (binding Binding) holding(region Node, from int) Binding {
	binding.from = uint32(from)
	if region.Exists() {
		binding.region = region.index + 1
	}
	return binding
}

// blockOf returns the block in which n runs unconditionally, if it is a
// statement there or all of one.
func blockOf(n Node) Node {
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

// declare binds every name in target, which may be a pattern. A nil scope means
// whichever one owns the name already.
func (b *binder) declare(scope *Scope, target Node, binding Binding) {
	switch target.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifierPattern, kind.TypeIdentifier, kind.PackageIdentifier:
		binding.Name = target
		b.add(scope, target.Identifier(), binding)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression:
		if binding.path == nil && binding.Kind == BindAssignment && binding.Value.Exists() {
			b.stores = append(b.stores, store{target, binding.Value})
		}
	case kind.ParenthesizedExpression, kind.AsPatternTarget:
		b.declare(scope, target.Child(0), binding)
	case kind.ListSplatPattern, kind.ListSplat, kind.DictionarySplatPattern:
		binding.Value, binding.Type = Node{}, Node{}
		b.declare(scope, target.Child(0), binding)
	case kind.RestPattern:
		if binding.Type = (Node{}); target.Parent().Kind() != kind.ObjectPattern {
			binding.Value = Node{}
		}
		b.declare(scope, target.Child(0), binding)
	case kind.AssignmentPattern, kind.ObjectAssignmentPattern:
		if binding.path == nil {
			binding.Value = target.Field(field.Right)
		} else {
			binding.path.fallback = target.Field(field.Right)
		}
		b.declare(scope, target.Field(field.Left), binding)
	case kind.ObjectPattern:
		b.declareProperties(scope, target, binding)
	case kind.TuplePattern,
		kind.PatternList,
		kind.ListPattern,
		kind.Tuple,
		kind.List,
		kind.ExpressionList,
		kind.ArrayPattern:
		b.declareElements(scope, target, binding)
	}
}

func (b *binder) declareElements(scope *Scope, pattern Node, binding Binding) {
	if pattern.Is(kind.TuplePattern, kind.ExpressionList) && !pattern.HasToken(",") {
		b.declare(scope, pattern.Child(0), binding)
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
			binding.path.position = anyPosition
		}
		b.declare(scope, part, binding)
		shifted = shifted || part.Is(kind.ListSplatPattern, kind.ListSplat)
	}
}

func (b *binder) declareProperties(scope *Scope, pattern Node, binding Binding) {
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
		b.declare(scope, target, binding)
	}
}

func (b *binder) add(scope *Scope, name string, binding Binding) {
	at := &b.marks[binding.Name.index]
	at.claimed = binding.Kind != BindAugmented && binding.Kind != BindDelete
	if scope == nil || scope.external[name] == reachNonlocal {
		b.outward = append(b.outward, binding)
		return
	}
	if scope.external[name] == reachGlobal {
		scope = b.module
	}
	at.symbol = scope.symbol(name)
	at.symbol.add(binding)
}

func (b *binder) settleOutward() {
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

func (b *binder) settleUses() {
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

func (b *binder) settleStores() {
	for _, s := range b.stores {
		object, name := s.target.Member()
		if key, ok := attributeOf(object, name.Identifier()); ok {
			b.addAttribute(key, s.value)
		}
	}
}

func (b *binder) addAttribute(key attribute, value Node) {
	if b.attributes == nil {
		b.attributes = map[attribute][]Node{}
	}
	if len(b.attributes[key]) < manyBindings {
		b.attributes[key] = append(b.attributes[key], value)
	}
}
