package syntax

import (
	"slices"
	"sort"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Reaching returns the bindings whose value a use of a name may read. A binding
// that is sure to be replaced before the use is left out.
func (n Node) Reaching() []*Binding {
	symbol := n.Symbol()
	if symbol == nil {
		return nil
	}
	bindings, _ := symbol.reaching(n, nil)
	return bindings
}

// IsSurelyBound reports whether a binding before a use of a name, in a block around it, is sure to have happened.
func (n Node) IsSurelyBound() bool {
	if n.Symbol() == nil {
		return false
	}
	sure := n.Symbol().lastSure(n)
	return sure != nil && sure.Kind != BindDelete
}

// reaching appends to found. The second result tells whether one of the
// bindings is sure to have happened.
func (s *Symbol) reaching(use Node, found []*Binding) ([]*Binding, bool) {
	frame := use.Scope().frame
	sure := s.lastSure(use)
	for i := range s.Bindings {
		b := &s.Bindings[i]
		var reaches bool
		switch {
		case b.Kind == BindDeclaration:
		case b == sure || b.frame(s) != frame && b.frame(s) != s.Scope.frame: // another function may run at any time
			reaches = true
		case b.from <= uint32(use.Start()):
			reaches = sure == nil || b.from >= sure.from && (b.from > sure.from || b.Kind == BindLoop)
		default:
			reaches = b.frame(s) != frame || loopsBack(b, use, sure)
		}
		if reaches {
			found = append(found, b)
		}
	}
	return found, sure != nil
}

// frame returns the function or module whose run makes the binding.
func (b *Binding) frame(s *Symbol) *Scope {
	if b.Kind == BindParameter || b.from == 0 {
		return s.Scope.frame
	}
	return b.Declaration.Scope().frame
}

// lastSure returns the latest binding that must have happened before use, if it is among the nearest.
func (s *Symbol) lastSure(use Node) *Binding {
	after := sort.Search(len(s.Bindings), func(i int) bool { return s.Bindings[i].from > uint32(use.Start()) })
	for i := after - 1; i >= max(0, after-manyBindings); i-- {
		if b := &s.Bindings[i]; b.region != 0 && b.Kind != BindDeclaration &&
			(Node{use.file, b.region - 1}).Contains(use) {
			return b
		}
	}
	return nil
}

// loopsBack reports whether a loop leads from a later binding to use without passing the sure one.
func loopsBack(later *Binding, use Node, sure *Binding) bool {
	up := later.Declaration
	for range maxSteps {
		if up = up.Parent(); !up.Exists() || up.IsFunction() || sure != nil && up.Contains(sure.Name) {
			return false
		}
		if up.Is(kind.ForStatement, kind.ForInStatement, kind.WhileStatement, kind.DoStatement) && up.Contains(use) {
			return true
		}
	}
	return true
}

// Lookup returns the values that a name has in a scope, at a node.
func (r *Resolver) Lookup(scope *Scope, name string, at Node) []Value {
	return r.variable(scope.lookupAt(name, uint32(at.Start())), name, at)
}

// variable returns the values of a name at one of its uses.
func (r *Resolver) variable(symbol *Symbol, name string, use Node) []Value {
	if symbol == nil {
		return r.global(name, use)
	}
	if len(symbol.Bindings) > manyBindings {
		if sure := symbol.lastSure(use); sure != nil {
			return r.Union(r.bound(sure), r.everything(symbol))
		}
		return r.everything(symbol)
	}
	var room [4]*Binding
	bindings, sure := symbol.reaching(use, room[:0])
	var found []Value
	if star := r.lastStar(name, use); star != nil && symbol.Scope == r.file.module &&
		!slices.ContainsFunc(bindings, func(b *Binding) bool { return b.mayFollow(symbol, star) }) {
		return r.global(name, use)
	}
	for _, binding := range bindings {
		if binding.Kind != BindDelete {
			found = r.Union(found, r.bound(binding))
		}
	}
	if symbol.Scope == r.file.module && leavesUnbound(bindings, sure) {
		found = r.Union(found, r.global(name, use))
	}
	return found
}

// leavesUnbound reports whether a module's name may still mean the built-in one.
func leavesUnbound(bindings []*Binding, sure bool) bool {
	if slices.ContainsFunc(bindings, func(b *Binding) bool { return b.Kind == BindDelete }) {
		return true
	}
	if len(bindings) != 1 || sure {
		return len(bindings) == 0
	}
	// Two conditional bindings are mostly the two arms of one choice.
	only := bindings[0]
	block := BlockOf(only.Declaration)
	return only.Kind == BindType || only.Kind == BindException ||
		only.Kind != BindImport && block.Parent().Kind() == kind.IfStatement
}

func (r *Resolver) global(name string, use Node) []Value {
	var found []Value
	last := r.lastStar(name, use)
	if last == nil {
		found = r.named(r.file.dialect.Global(name))
	}
	for scope := use.Scope(); scope != nil; scope = scope.Parent {
		for _, star := range scope.stars[:min(len(scope.stars), maxValues)] {
			if last == nil || star.Node.Start() >= last.Node.Start() {
				found = r.Union(found, r.named(r.file.dialect.Member(star.Module, name)))
			}
		}
	}
	return found
}

// lastStar returns the latest star import that is sure to have bound a name before
// its use, and so to have replaced whatever the name meant until then.
func (r *Resolver) lastStar(name string, use Node) *Import {
	stars := r.file.module.stars
	for _, star := range slices.Backward(stars[:min(len(stars), maxValues)]) {
		if star.Statement.Parent() == r.file.Root() && star.Statement.End() <= use.Start() &&
			r.file.dialect.Exports(star.Module, name) {
			return star
		}
	}
	return nil
}

// mayFollow reports whether the binding of a module's name can happen after an import.
func (b *Binding) mayFollow(s *Symbol, star *Import) bool {
	return int(b.from) > star.Statement.Start() || b.frame(s) != s.Scope.frame
}

// everything returns the values of all of a symbol's bindings.
func (r *Resolver) everything(symbol *Symbol) []Value {
	if symbol.everything == nil {
		symbol.everything = unknown // what a cycle sees
		found := unknown
		for i := range symbol.Bindings {
			found = r.Union(found, r.bound(&symbol.Bindings[i]))
		}
		symbol.everything = found
	}
	return symbol.everything
}

// bound returns the values that one binding gives its name.
func (r *Resolver) bound(b *Binding) []Value {
	switch b.Kind {
	case BindImport:
		return r.named(b.Import.Target)
	case BindFunction, BindClass:
		return []Value{nodeValue(b.Declaration)}
	case BindParameter:
		return r.parameter(b)
	case BindAugmented:
		return r.augmented(b)
	}
	if !b.Value.Exists() && b.path == nil {
		return r.annotated(b.Type)
	}
	return r.part(r.Values(b.Value), b.path)
}

func (r *Resolver) augmented(b *Binding) []Value {
	switch b.Declaration.Field(field.Operator).Text() {
	case "+=":
		return r.Concatenate(r.Values(b.Name), r.Values(b.Value))
	case "||=", "??=", "&&=":
		return r.Values(b.Value)
	}
	return unknown
}

func (r *Resolver) parameter(b *Binding) []Value {
	if class := receiverClass(b); class.Exists() {
		return []Value{nodeValue(class)}
	}
	given := r.annotated(b.Type)
	if fed := r.file.dialect.Feeds(b); fed.Exists() {
		given = r.Values(fed)
	}
	if b.Value.Exists() {
		given = r.Union(given, r.Values(b.Value))
	}
	return r.part(r.Union(given, r.stored(attribute{variable: b.Name.Symbol()})), b.path)
}

// annotated returns what a Value of the annotated type is.
func (r *Resolver) annotated(annotation Node) []Value {
	if annotation.Kind() == kind.TypeAnnotation {
		annotation = annotation.Child(0)
	}
	if name := annotation.Text(); name == "str" || name == "string" {
		return unknownText
	}
	return r.Instances(r.Values(annotation))
}

// part follows a pattern's steps into a Value.
func (r *Resolver) part(whole []Value, path *step) []Value {
	if path == nil {
		return whole
	}
	whole = r.part(whole, path.before)
	var found []Value
	switch {
	case path.key.Kind() == kind.ComputedPropertyName:
		found = r.ComputedMember(whole, path.key)
	case path.key.Exists():
		found = r.Member(whole, PropertyName(path.key))
	default:
		found = r.elements(whole, path.position)
	}
	if path.fallback.Exists() {
		found = r.Union(found, r.Values(path.fallback))
	}
	return found
}
