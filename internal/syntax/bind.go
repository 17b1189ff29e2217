package syntax

import (
	"cmp"
	"math"
	"slices"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

// maxScopeDepth bounds the cost of a lookup. Deeper scopes share their parent's.
const maxScopeDepth = 2 * MaxBrackets

// mark is what binding learns about one node. It holds no pointer, so the collector passes over a file's marks.
type mark struct {
	symbol uint32 // an index into File.symbols
	scope  uint32 // an index into File.scopes
}

// Binding keeps these among a node's flags.
const (
	placed  = treesitter.FirstFreeFlag << iota // its scope is set, and not to be taken from the parent
	claimed                                    // the identifier is no use of a name
	used
)

func (n Node) has(flag uint8) bool { return n.raw().Flags&flag != 0 }

// Binder finds a file's scopes and bindings in one pass, then ties each use to its symbol.
type Binder struct {
	*File
	visiting uint32
	uses     []uint32 // nodes
	mentions []mention
	outward  []Binding // assignments to a name that another scope may own
	stores   []store
	spare    []boundOnce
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
	f.scopes, f.symbols = []*Scope{f.module}, make([]*Symbol, 1, len(f.nodes)/24+1)
	b := &Binder{File: f, uses: make([]uint32, 0, len(f.nodes)/6)}
	for i := range f.nodes {
		node := &f.nodes[i]
		if node.Flags&placed == 0 {
			f.marks[i].scope = f.marks[node.Parent].scope
		}
		if node.Kind != kind.Token {
			b.visiting = uint32(i)
			f.dialect.Bind(b, f.NodeAt(i))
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
		b.marks[n.index].scope = scope.number
		n.raw().Flags |= placed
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
		b.nodes[i].Flags |= claimed
	}
}

// Use notes that an identifier reads a name, unless it was claimed or declared.
func (b *Binder) Use(n Node) {
	if !n.has(claimed | treesitter.Missing) {
		b.uses = append(b.uses, n.index)
	}
}

// Mention counts as a use if the name is bound, and is no mistake if it is not.
func (b *Binder) Mention(name string, n Node) {
	if !n.has(claimed) {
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
	if node := binding.Name.raw(); binding.Kind == BindAugmented || binding.Kind == BindDelete {
		node.Flags &^= claimed
	} else {
		node.Flags |= claimed
	}
	if scope == nil || scope.external[name] == ReachNonlocal {
		b.outward = append(b.outward, binding)
		return
	}
	if scope.external[name] == ReachGlobal {
		scope = b.module
	}
	b.give(b.symbol(scope, name), &binding)
}

func (b *Binder) give(symbol *Symbol, binding *Binding) {
	symbol.Bindings = append(symbol.Bindings, *binding)
	if binding.Kind != BindDeclaration {
		symbol.firstValue = min(symbol.firstValue, binding.from)
	}
	b.marks[binding.Name.index].symbol = symbol.number
}

// boundOnce is a symbol with room for the one binding that most have.
type boundOnce struct {
	Symbol
	binding [1]Binding
}

// symbol returns the scope's own symbol of that name, which it makes if need be.
func (b *Binder) symbol(scope *Scope, name string) *Symbol {
	if symbol := scope.Own(name); symbol != nil {
		return symbol
	}
	if len(b.spare) == 0 { // they live as long as the file, so they are made many at a time
		b.spare = make([]boundOnce, min(4+len(b.symbols)/4, 64))
	}
	made := &b.spare[0]
	made.Name, made.Scope, made.Bindings = name, scope, made.binding[:0]
	made.number, made.firstValue = uint32(len(b.symbols)), math.MaxUint32
	b.spare, b.symbols = b.spare[1:], append(b.symbols, &made.Symbol)
	scope.add(&made.Symbol)
	return &made.Symbol
}

func (b *Binder) settleOutward() {
	for _, binding := range b.outward {
		name := binding.Name.Identifier()
		symbol := binding.Name.Scope().lookupAt(name, uint32(binding.Name.Start()))
		if symbol == nil {
			symbol = b.symbol(b.module, name)
		}
		b.give(symbol, &binding)
	}
	for _, symbol := range b.symbols[1:] {
		if len(symbol.Bindings) > 1 {
			slices.SortStableFunc(symbol.Bindings, func(x, y Binding) int { return cmp.Compare(x.from, y.from) })
		}
	}
}

func (b *Binder) settleUses() {
	counts := make([]uint32, len(b.symbols)) // the first is of the names that are not bound
	for _, index := range b.uses {
		n, number := Node{b.File, index}, uint32(0)
		if symbol := n.Scope().lookupAt(n.Identifier(), uint32(n.Start())); symbol != nil {
			number = symbol.number
		}
		b.marks[index].symbol = number
		n.raw().Flags |= used
		counts[number]++
	}
	all := make([]Node, len(b.uses)) // each symbol's uses are a stretch of it
	for number, count := range counts {
		if count > 0 {
			*b.usesOf(uint32(number)), all = all[:0:count], all[count:]
		}
	}
	for _, index := range b.uses {
		uses := b.usesOf(b.marks[index].symbol)
		*uses = append(*uses, Node{b.File, index})
	}
	for _, m := range b.mentions {
		if symbol := m.node.Scope().Lookup(m.name); symbol != nil {
			symbol.Uses = append(symbol.Uses, m.node)
			b.marks[m.node.index].symbol = symbol.number
		}
	}
}

func (b *Binder) usesOf(symbol uint32) *[]Node {
	if symbol == 0 {
		return &b.unbound
	}
	return &b.symbols[symbol].Uses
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
