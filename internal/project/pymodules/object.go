package pymodules

import (
	"cmp"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
)

// Kind is what sort of thing an Object is.
type Kind = stdlib.Kind

// The kinds of object.
const (
	Unknown  = stdlib.Unknown
	Module   = stdlib.Module
	Class    = stdlib.Class
	Instance = stdlib.Instance
	Function = stdlib.Function
	// Super is what super() gives, and Coroutine what calling an async function does.
	Super     = Function + 1
	Coroutine = Function + 2
)

// Presence is the answer to whether a name exists.
type Presence = stdlib.Presence

// The answers.
const (
	Unlisted = stdlib.Unlisted
	Present  = stdlib.Present
	Unlikely = stdlib.Unlikely
	Absent   = stdlib.Absent
)

// Object is what an expression is sure to be. The zero Object is unknown, and so is all that is reached from it.
type Object struct {
	Kind Kind
	// Standard is the object, if it belongs to the standard library.
	Standard stdlib.Object
	// Declared is set if its class, or that of a method's receiver, may be a subclass of the one that is known.
	Declared bool

	// home is the module itself, or the one that defines the function.
	home     *module
	function *function
	// class is the class itself, that of an instance, or that on which a method was found.
	class ownClass
	// bound is set if Python passes a method its first argument.
	bound bool
	// items is the container expression in home, if it is one.
	items ref
	// slot is the last attribute whose value was inferred on the way here, which other code might replace.
	slot slot
}

// slot is an attribute of a class, or else of a module.
type slot struct {
	class ownClass
	home  *module
	name  string
}

// ownClass is a class whose source was read.
type ownClass struct {
	home *module
	*class
}

// is also holds between two readings of one file.
func (c ownClass) is(other ownClass) bool {
	return c.class != nil && other.class != nil && c.Line == other.Line && c.home.file == other.home.file
}

// module is a module as one View sees it.
type module struct {
	place
	outline *outline
	// A view asks for nearly every value of its own file, and for few of another's.
	isForeign bool
	all       []*Object
	few       map[ref]*Object
	imports   map[string]search
}

// nothingKnown is the value of most expressions.
var nothingKnown Object

// valueAt returns nil for an expression that has not been evaluated.
func (m *module) valueAt(at ref) *Object {
	if int(at) < len(m.all) {
		return m.all[at]
	}
	return m.few[at]
}

func (m *module) keep(at ref, value *Object) {
	switch {
	case !m.isForeign:
		if int(at) >= len(m.all) {
			m.all = append(m.all, make([]*Object, cap(m.outline.Exprs)-len(m.all))...)
		}
		m.all[at] = value
	case m.few == nil:
		m.few = map[ref]*Object{at: value}
	default:
		m.few[at] = value
	}
}

// name is the last part of the module's name.
func (p place) name() string {
	if folders := p.eachFolder(); len(folders) > 0 {
		return path.Base(folders[0])
	}
	return strings.TrimSuffix(path.Base(p.file), path.Ext(p.file))
}

func standard(object stdlib.Object) Object {
	if object.Kind == Unknown {
		return Object{}
	}
	return Object{Kind: object.Kind, Standard: object}
}

// IsStandard reports whether the object belongs to the standard library.
func (o Object) IsStandard() bool { return o.Standard.Kind != Unknown }

// String returns the object's name, or its class's.
func (o Object) String() string {
	switch {
	case o.IsStandard():
		return o.Standard.String()
	case o.function != nil:
		return o.function.Name
	case o.class.class != nil:
		return o.class.Name
	case o.home != nil:
		return o.home.name()
	}
	return ""
}

// Definition returns where the object, or its class, is defined. An installed file's path is absolute.
func (o Object) Definition() audit.Place {
	switch {
	case o.function != nil:
		return audit.Place{Path: o.home.file, Line: o.function.Line}
	case o.class.class != nil:
		return audit.Place{Path: o.class.home.file, Line: o.class.Line}
	case o.Kind == Module && o.home != nil:
		return audit.Place{Path: cmp.Or(o.home.file, strings.SplitN(o.home.folders, "\n", 2)[0]), Line: 1}
	}
	return audit.Place{}
}

// IsInstalled reports whether an installed package defines the object.
func (o Object) IsInstalled() bool { return isInstalled(o.Definition().Path) }

// IsNamespace is true of a package that is only folders, to which any distribution may add.
func (o Object) IsNamespace() bool { return o.Kind == Module && o.home != nil && o.home.isNamespace() }

// IsAsync is true of a function whose call must be awaited.
func (o Object) IsAsync() bool { return o.Kind == Function && o.function != nil && o.function.Async }

// IsImmediate is true of a function whose call cannot be awaited.
func (o Object) IsImmediate() bool {
	return o.Kind == Function && o.function != nil && o.function.Immediate
}

// IsPlaceholder is true of a method that is there to be overridden.
func (o Object) IsPlaceholder() bool { return o.function != nil && o.function.Placeholder }

// Owner returns the class on which a method was found, or the module of a function.
func (o Object) Owner() Object {
	if o.class.class != nil {
		return Object{Kind: Instance, class: o.class, Declared: o.Declared, slot: o.slot}
	}
	return Object{Kind: Module, home: o.home}
}

// same reports whether two objects are one thing, however they were reached.
func (o Object) same(other Object) bool {
	o.Declared, o.slot, o.items = other.Declared, other.slot, other.items
	return o == other
}
