package syntax

import "math"

// ScopeKind tells what opened a scope.
type ScopeKind uint8

// The kinds of scope.
const (
	ModuleScope ScopeKind = iota
	FunctionScope
	ClassScope
	ComprehensionScope
	BlockScope
	TypeParameterScope
)

// Scope is a region of code with names of its own.
type Scope struct {
	Kind   ScopeKind
	Node   Node // what opened it
	Parent *Scope
	// Symbols are the names that belong to this scope. One that is declared
	// global or nonlocal belongs to the scope that the declaration names.
	Symbols []*Symbol
	// StarImports are the modules that may supply any name at all here.
	StarImports []string

	stars    []*Import // those of StarImports
	number   uint32    // its place in File.scopes
	depth    int
	frame    *Scope             // the function or module whose run executes this scope
	index    map[string]*Symbol // only for long lists of symbols
	external map[string]Reach   // names declared global or nonlocal
	results  []Node             // what a function returns
}

// Reach is where a declaration sends a name.
type Reach uint8

// A name belongs to its own scope, to one around it, or to the module.
const (
	ReachLocal Reach = iota
	ReachNonlocal
	ReachGlobal
)

// Symbol is a name in one scope.
type Symbol struct {
	Name  string
	Scope *Scope
	// Bindings are in the order in which they take effect. There is at least one.
	Bindings []Binding
	// Uses are the nodes that read the name. After them come mere mentions: a
	// type's name, or a Python string that names it in an annotation or in __all__.
	Uses []Node

	number     uint32  // its place in File.symbols
	firstValue uint32  // the offset from which it first has a Value
	everything []Value // the values of all bindings, once computed
}

// BindingKind tells how a name is bound.
type BindingKind uint8

// The kinds of binding.
const (
	BindAssignment BindingKind = iota
	BindAugmented              // x += 1, which is a use too
	BindImport
	BindParameter
	BindFunction
	BindClass
	BindLoop        // the target of a for
	BindContext     // with ... as name
	BindException   // except ... as name, catch (name)
	BindPattern     // a capture in a match
	BindType        // a type, alias, interface or type parameter
	BindDeclaration // states a type and gives no value: x: int, declare const x
	BindDelete      // del name, which is a use too
)

// Binding is one place that gives a name its meaning.
type Binding struct {
	Kind BindingKind
	Name Node
	// Declaration is the assignment, definition, parameter or statement.
	Declaration Node
	// Value is the expression assigned, iterated over or given as the default.
	// The name receives only a part of it if Unpacked reports so.
	Value Node
	// Type is the annotation, if there is one.
	Type   Node
	Import *Import

	path   *step  // from Value down to the part that the name receives
	region uint32 // one more than the index of the node in which the binding is unconditional
	from   uint32 // the offset from which it holds
}

// Unpacked reports whether the name receives a part of Value, not all of it.
func (b *Binding) Unpacked() bool { return b.path != nil }

// step picks one part of a Value, after the steps before it.
type step struct {
	before   *step
	key      Node // a property, or absent to pick by position
	position int  // AnyPosition picks every element
	fallback Node // the default for a part that is not there
}

// AnyPosition stands for every element of a sequence.
const AnyPosition = -1

// Element returns the binding for a name that receives the element of Value at a position.
func (b Binding) Element(position int) Binding {
	b.path = &step{position: position}
	return b
}

// Frame returns the function or module whose run executes this scope.
func (s *Scope) Frame() *Scope { return s.frame }

// Own returns the symbol of that name which belongs to this scope, or nil.
func (s *Scope) Own(name string) *Symbol {
	if s.index != nil {
		return s.index[name]
	}
	for _, symbol := range s.Symbols {
		if symbol.Name == name {
			return symbol
		}
	}
	return nil
}

// Lookup returns the symbol that name means at the end of this scope, or nil.
func (s *Scope) Lookup(name string) *Symbol { return s.lookupAt(name, math.MaxUint32) }

func (s *Scope) lookupAt(name string, offset uint32) *Symbol {
	seesClass := true // a class body's names are hidden from the scopes inside it
	for at := s; at != nil; at = at.Parent {
		if at.Kind != ClassScope || seesClass {
			if at.external != nil && at.external[name] == ReachGlobal {
				return at.Node.file.Module().Own(name)
			}
			if symbol := at.Own(name); symbol != nil && symbol.visibleAt(offset) {
				return symbol
			}
		}
		seesClass = seesClass && at.Kind == TypeParameterScope
	}
	return nil
}

// visibleAt is false before the first binding in Go and in a Python class
// body, where the name still means what it does outside.
func (s *Symbol) visibleAt(offset uint32) bool {
	if s.Scope.Kind != ClassScope && !s.Scope.Node.file.traits.DeclaresInOrder {
		return true
	}
	return s.firstValue <= offset
}

func (s *Scope) add(symbol *Symbol) {
	const usual, longList = 4, 16
	if s.Symbols == nil {
		s.Symbols = make([]*Symbol, 0, usual)
	}
	s.Symbols = append(s.Symbols, symbol)
	if s.index != nil {
		s.index[symbol.Name] = symbol
	} else if len(s.Symbols) > longList {
		s.index = make(map[string]*Symbol, 2*longList)
		for _, each := range s.Symbols {
			s.index[each.Name] = each
		}
	}
}

// Module returns the file's outermost scope.
func (f *File) Module() *Scope { return f.module }

// Scopes returns every scope, outer ones first.
func (f *File) Scopes() []*Scope { return f.scopes }

// Unbound returns the uses of names that nothing in the file binds: built-in
// names, names from a star import or another file, and mistakes.
func (f *File) Unbound() []Node { return f.unbound }

// Scope returns the scope that the node is evaluated in. For a function or a
// class that is the scope around it; ask its body for the one inside.
func (n Node) Scope() *Scope {
	if n.file == nil {
		return nil
	}
	return n.file.scopes[n.file.marks[n.index].scope]
}

// Symbol returns the symbol that an identifier reads or binds, or nil.
func (n Node) Symbol() *Symbol {
	if n.file == nil {
		return nil
	}
	return n.file.symbols[n.file.marks[n.index].symbol]
}

// IsUse reports whether the node is an identifier that reads a name, as opposed
// to one that binds it or that names an attribute, a keyword or a module.
func (n Node) IsUse() bool { return n.has(used) }
