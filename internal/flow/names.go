package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

func (m *Machine) cellOf(symbol *syntax.Symbol) (cell, bool) {
	for f := m.frame; f != nil; f = f.closure {
		if at, ok := f.cells[symbol]; ok {
			return at, true
		}
	}
	at, ok := m.entry.cells[symbol]
	return at, ok && m.lazy == 0
}

// frameOf returns the open call that a symbol is local to, or nil.
func (m *Machine) frameOf(symbol *syntax.Symbol) *frame {
	scope := symbol.Scope
	for scope.Kind != syntax.FunctionScope && scope.Parent != nil {
		scope = scope.Parent
	}
	for f := m.frame; f != nil; f = f.closure {
		if f.function != nil && f.function.Node == scope.Node {
			return f
		}
	}
	return nil
}

func (m *Machine) setVariable(name Node, v *Value) {
	symbol := name.Symbol()
	if symbol == nil {
		return
	}
	if symbol.Scope.Parent == nil {
		m.globalsSet++
	}
	at, ok := m.cellOf(symbol)
	if !ok {
		owner := m.entry // which also keeps the globals that the run sets
		if m.lazy > 0 {
			owner = m.frame
		}
		at = m.newCell()
		cmp.Or(m.frameOf(symbol), owner).cells[symbol] = at
	}
	if (v.exact || m.frame.loops > 0) && !v.IsOutside() { // a flag that is set under a check stands for that check
		v = m.outcome(v)
	}
	m.write(at, content{value: v.identified(m.freshID).passing(name, "is kept in "+symbol.Name)})
}

func (m *Machine) variable(name Node) *Value {
	symbol := name.Symbol()
	if symbol == nil {
		return m.unbound(name)
	}
	if at, ok := m.cellOf(symbol); ok {
		if v := m.read(at).value; v != nil {
			return v
		}
	}
	owner := m.frameOf(symbol)
	switch first := symbol.Bindings[0]; {
	case owner == nil, first.Kind == syntax.BindImport, first.Kind == syntax.BindClass, first.Kind == syntax.BindType:
		return m.settled(symbol)
	case first.Kind == syntax.BindFunction:
		return functionValue(first.Declaration, owner)
	}
	return unknown
}

func functionValue(n Node, closure *frame) *Value {
	if function := shape.FunctionAt(n); function != nil {
		return &Value{refs: []ref{{function: function, closure: closure}}}
	}
	return unknown
}

func classValue(n Node) *Value { return &Value{refs: []ref{{class: n}}} }

func (m *Machine) unbound(name Node) *Value {
	text := name.Identifier()
	switch {
	case m.isGo() && m.library.Named(text).Verb == "" && !isGoBuiltin(text):
		return cmp.Or(m.exported(m.UnitOf(name), "", text), unknown)
	case text == "request" || text == "req":
		return m.Library(library.LikelyRequest)
	case text == "res" && m.isScript():
		return m.Library(library.Response)
	case text == "undefined":
		return nothing
	}
	for _, module := range name.File().Module().StarImports {
		if v := m.exported(m.UnitOf(name), module, text); v != nil {
			return v
		}
		if entry := m.library.Named(module + "." + text); entry.Verb != "" || len(entry.Sinks) > 0 {
			return m.Library(module + "." + text)
		}
	}
	return m.Library(text)
}

func isGoBuiltin(name string) bool {
	return words.OneOf(name, "make", "new", "delete", "copy", "close", "recover", "error", "any", "byte", "rune",
		"bool")
}

// beforehand evaluates, once, something that was set before the run began.
func (m *Machine) beforehand(key any, evaluate func() *Value) *Value {
	const deepest = 12
	if v, known := m.outer[key]; known {
		return v
	}
	if m.lazy > deepest || m.fuel <= 0 {
		return unknown
	}
	m.outer[key] = unknown // what a cycle sees
	saved, caller := m.state, m.frame
	m.lazy++
	m.state, m.frame = state{live: true}, &frame{cells: map[*syntax.Symbol]cell{}}
	v := cmp.Or(evaluate(), unknown)
	m.lasting = m.lasting.overlaid(m.cells)
	m.lazy--
	m.state, m.frame = saved, caller
	m.outer[key] = v
	return v
}

// settled returns what a name that belongs to no open call can be.
func (m *Machine) settled(symbol *syntax.Symbol) *Value {
	return m.beforehand(symbol, func() (all *Value) {
		const mostBindings = 8
		for i := range min(len(symbol.Bindings), mostBindings) {
			m.live = true
			all = join(all, m.bound(&symbol.Bindings[i]))
		}
		// Any function may since have changed a container that starts empty, or a variable that is not a constant's.
		m.change(all, func(o *object) {
			if len(o.items) == 0 && o.rest == nil {
				o.rest, o.loose = unknown, true
			}
		})
		if len(symbol.Bindings) > mostBindings || all.sort == NothingSort {
			all = join(all, unknown)
		}
		return all.identified(m.freshID)
	})
}

func (m *Machine) bound(b *syntax.Binding) *Value {
	switch {
	case b.Kind == syntax.BindImport:
		return m.imported(m.UnitOf(b.Name), b.Import)
	case b.Kind == syntax.BindFunction:
		return functionValue(b.Declaration, nil)
	case b.Kind == syntax.BindClass, b.Kind == syntax.BindType:
		return classValue(b.Declaration)
	case b.Declaration.Is(kind.EnumDeclaration), b.Declaration.Is(kind.ConstSpec) && !b.Value.Exists():
		return own
	case b.Kind == syntax.BindParameter && !words.OneOf(b.Name.Text(), "self", "cls"):
		return m.Typed(b.Type, Argument(b.Name.Text()))
	case b.Kind != syntax.BindAssignment && b.Kind != syntax.BindContext || !b.Value.Exists():
		return m.Typed(b.Type, unknown)
	case !b.Unpacked():
		return m.declared(b.Type, m.eval(b.Value))
	}
	if target := cmp.Or(b.Declaration.Field(field.Name), b.Declaration.Field(field.Left)); !m.isGo() {
		m.assign(target, m.eval(b.Value))
		if at, ok := m.frame.cells[b.Name.Symbol()]; ok {
			return cmp.Or(m.read(at).value, unknown)
		}
	}
	return unknown
}

// assign gives a value to a name, an attribute, an item or a pattern of them.
func (m *Machine) assign(target Node, v *Value) {
	switch target = target.Unwrap(); target.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifierPattern:
		m.setVariable(target, v)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression:
		owner, name := target.Member()
		m.store(target, owner, textOf(name.Text()), v)
	case kind.Subscript, kind.SubscriptExpression, kind.IndexExpression:
		m.store(target, target.Child(0), m.eval(target.LastChild()), v)
	case kind.AsPatternTarget, kind.UnaryExpression, kind.ListSplatPattern, kind.RestPattern:
		m.assign(target.Child(0), v)
	case kind.AssignmentPattern, kind.ObjectAssignmentPattern:
		m.assign(target.Child(0), join(v, m.eval(target.LastChild())))
	case kind.PatternList, kind.TuplePattern, kind.ListPattern, kind.Tuple, kind.List, kind.ExpressionList,
		kind.ArrayPattern:
		position := 0.0
		for part := range target.Children() {
			if part.Is(kind.ListSplatPattern, kind.RestPattern, kind.ListSplat) {
				m.assign(part.Child(0), m.someOf(m.elements(v)))
				position = -float64(target.ChildCount()) + position
			} else {
				m.assign(part, m.index(v, numberOf(position)))
			}
			position++
		}
	case kind.ObjectPattern:
		for part := range target.Children() {
			switch part.Kind() {
			case kind.RestPattern:
				m.assign(part, v)
			case kind.PairPattern:
				m.assign(part.LastChild(), m.member(v, m.propertyKey(part.Child(0)).Text(), part))
			default:
				m.assign(part, m.member(v, cmp.Or(part.Field(field.Left), part).Text(), part))
			}
		}
	}
}

func (m *Machine) store(target, ownerNode Node, key, v *Value) {
	owner := m.eval(ownerNode)
	if m.watched() {
		m.Watcher.Store(target, owner, key, v)
	}
	v = v.passing(target, "is kept in "+shape.Brief(target))
	if isAddress(owner) && !namesHost(strings.ToLower(key.text)) && key.text != "href" {
		v = v.Escaped(library.Host | library.Redirect)
	}
	m.change(m.mutable(ownerNode, owner, false), func(o *object) { o.put(key, v) })
}

// mutable returns the value as an object that can be changed, which the expression stands for from now on.
func (m *Machine) mutable(at Node, v *Value, isList bool) *Value {
	if v.IsObject() || len(v.refs) > 0 {
		return v
	}
	made := m.allocate(&object{rest: derived(v), isList: isList, loose: true})
	made.name, made.made, made.home, made.isModule = v.name, v.made, v.home, v.isModule
	if at = at.Unwrap(); at.Is(kind.Identifier) || slices.Contains(shape.IndexKinds, at.Kind()) ||
		at.Child(0).Exists() &&
			shape.PathRoot(at).Exists() {
		watcher := m.Watcher
		m.Watcher = nil
		m.assign(at, made)
		m.Watcher = watcher
	}
	return made
}

// isAddress reports whether a value is a parsed URL, of whose parts only the host says where it leads.
func isAddress(v *Value) bool {
	return words.OneOf(v.name, "URL()", "net/url.Parse()", "net/url.URL()")
}
