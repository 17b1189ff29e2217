package pymodules

import (
	"cmp"
	"path"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// View is the world as one file sees it. Unlike the rest of the package, it is for one goroutine.
type View struct {
	File *syntax.File
	Path string
	// Modules is nil for a file that is seen alone, with only the standard library.
	Modules *Modules
	// Fragment is set if the rest of the file is unseen, and may replace any built-in name.
	Fragment bool

	// Focus, if set, holds the only names whose uses matter, so that the file's other imports need not be read.
	Focus map[string]bool

	reader   *reader
	own      *module
	loaded   map[place]*module
	exports  map[export]answer
	lineages map[ownClass]*lineage
	// lacking are the attributes in the file that their objects were found not to have.
	lacking map[ref]bool
	family  family
	depth   int
}

// Alone returns the view of a file that belongs to no project.
func Alone(file *syntax.File) *View { return (*Modules)(nil).View("", file) }

// View returns the view from the file at a path, whose tree is given.
func (m *Modules) View(path string, file *syntax.File) *View {
	return m.viewThrough(path, takeReader(file))
}

// Among returns the view of the same file among other modules, or alone if they are nil.
// The two views are for one goroutine.
func (v *View) Among(other *Modules) *View {
	if other == nil {
		return other.viewThrough("", v.reader)
	}
	return other.viewThrough(v.Path, v.reader)
}

// Close leaves what the view has read of its file to the next one. The view must not be used again.
func (v *View) Close() { v.File.Leave(v.reader) }

func (m *Modules) viewThrough(path string, r *reader) *View {
	v := m.outside()
	v.File, v.Path, v.reader = r.file, path, r
	v.own = &module{place: place{file: path}, outline: v.reader.outline}
	return v
}

// outside returns a view from no file.
func (m *Modules) outside() *View {
	return &View{
		Modules: m, loaded: map[place]*module{}, exports: map[export]answer{},
		lineages: map[ownClass]*lineage{}, lacking: map[ref]bool{},
		family: family{map[*module]bool{}, map[audit.Place][]ownClass{}, map[ownClass][]ownClass{}},
	}
}

// Tricks tells what the file does behind its definitions' backs.
func (v *View) Tricks() *Tricks { return &v.reader.Tricks }

// Concerns reports whether one of the names is in focus.
func (v *View) Concerns(names ...string) bool {
	return v.Focus == nil || slices.ContainsFunc(names, func(name string) bool { return v.Focus[name] })
}

// Involves reports whether a name in focus has a part in what an expression of the file is.
func (v *View) Involves(n syntax.Node) bool {
	if v.Focus == nil {
		return true
	}
	value := v.reader.expression(n)
	v.reader.finishClasses()
	budget := 200
	var involves func(at ref) bool
	involves = func(at ref) bool {
		e := v.reader.Exprs[at]
		switch budget--; {
		case at == 0:
			return false
		case budget < 0, v.Focus[e.Name]:
			return true
		case e.Op == opFunction:
			return involves(v.reader.Functions[e.Index].Result)
		case e.Op == opClass, e.Op == opSelf, e.Op == opCls, e.Op == opSuper:
			return slices.ContainsFunc(v.reader.Classes[e.Index].Bases, involves)
		case e.Op == opAttribute && v.reader.Exprs[e.Of].Op == opSelf:
			return involves(e.Of) || involves(v.reader.Classes[v.reader.Exprs[e.Of].Index].Members[e.Name].Value)
		}
		return involves(e.Of) || slices.ContainsFunc(e.Among, involves)
	}
	return involves(value)
}

// Value returns what an expression of the file is sure to be.
func (v *View) Value(n syntax.Node) Object {
	value := v.reader.expression(n)
	v.reader.finishClasses()
	return v.evaluate(v.own, value)
}

// MayLack is false if an attribute's object is unknown or has it. Repeats of one attribute are looked up once.
func (v *View) MayLack(attribute syntax.Node) bool {
	at := v.reader.expression(attribute)
	if at == 0 {
		return false
	} else if e := &v.reader.Exprs[at]; e.Op == opNarrowed {
		at = e.Of
	}
	if v.own.valueAt(at) == nil {
		v.reader.finishClasses()
		v.evaluate(v.own, at)
	}
	return v.lacking[at]
}

func (v *View) moduleAt(at place) *module {
	found := v.loaded[at]
	if found == nil {
		found = &module{place: at, isForeign: true}
		v.loaded[at] = found
	}
	return found
}

// moduleIn returns the module that a file is.
func (v *View) moduleIn(file string) *module {
	at := place{file: file, compiled: path.Ext(file) == ".pyi"}
	if at.name() == "__init__" {
		at.folders = path.Dir(file)
	}
	return v.moduleAt(at)
}

// read returns a module's outline, which is not read until it is needed.
func (v *View) read(m *module) *outline {
	switch {
	case m.outline != nil:
	case m.file != "":
		m.outline = v.Modules.outlineAt(m.file)
	case m.compiled:
		m.outline = unreadable()
	default:
		m.outline = &outline{}
	}
	return m.outline
}

func (v *View) evaluate(in *module, at ref) Object {
	const deepestAcrossFiles = 200
	if at == 0 || v.depth > deepestAcrossFiles {
		return Object{}
	}
	if value := in.valueAt(at); value != nil {
		return *value
	}
	in.keep(at, &nothingKnown) // what a cycle sees
	v.depth++
	value := v.compute(in, at)
	v.depth--
	if value.Kind != Unknown || value != (Object{}) {
		in.keep(at, new(value))
	}
	return value
}

func (v *View) compute(in *module, at ref) Object {
	switch e := &in.outline.Exprs[at]; e.Op {
	case opAttribute:
		value, presence := v.Member(v.evaluate(in, e.Of), e.Name)
		if presence >= Unlikely && in == v.own {
			v.lacking[at] = true
		}
		return value
	case opModule:
		return v.importFrom(in, e.Module).Module
	case opFrom:
		return v.importName(in, e.Module, e.Name)
	case opGlobal:
		return v.global(in, e.Name)
	case opLiteral:
		class, _ := stdlib.Builtin(e.Name)
		return standard(class.Result())
	case opClass, opSelf, opCls, opSuper:
		return classValue(e.Op, ownClass{in, in.outline.Classes[e.Index]})
	case opFunction:
		return Object{Kind: Function, home: in, function: in.outline.Functions[e.Index]}
	case opAgreed:
		return v.agreed(in, e.Among)
	case opOperator:
		return operate(v.evaluate(in, e.Among[0]), e.Name, v.evaluate(in, e.Among[1]))
	case opFirst:
		return cmp.Or(v.evaluate(in, e.Among[0]), v.evaluate(in, e.Among[1]))
	case opContainer:
		container := v.evaluate(in, e.Of)
		if container.Kind == Unknown || container.IsStandard() {
			container.home, container.items = in, at
		}
		return container
	default:
		return v.apply(in, e, v.evaluate(in, e.Of))
	}
}

// apply takes one step from a value.
func (v *View) apply(in *module, e *expr, of Object) Object {
	switch e.Op {
	case opCall:
		return v.call(of)
	case opAwait:
		if of.Kind == Coroutine {
			return v.result(of)
		}
	case opEnter:
		method, _ := v.Member(of, e.Name)
		return v.call(method)
	case opDeclared:
		return v.declared(of)
	case opItem:
		if of.items != 0 {
			return inferred(v.evaluate(of.home, of.home.outline.Exprs[of.items].Among[e.Index]))
		}
	case opNarrowed:
		if of.Kind == Module || of.Kind != Instance && !of.Declared {
			return of
		}
	case opStarred:
		later := slices.DeleteFunc(slices.Clone(in.outline.Stars), func(s star) bool { return s.Line < e.Index })
		if of.IsStandard() || v.starred(in, later, e.Name).Presence == Absent {
			return of
		}
	}
	return Object{}
}

func classValue(operation op, class ownClass) Object {
	switch {
	case class.Form == wrappedClass:
		return Object{}
	case operation == opSelf:
		return Object{Kind: Instance, class: class, Declared: true}
	case operation == opSuper:
		return Object{Kind: Super, class: class}
	}
	return Object{Kind: Class, class: class, Declared: operation == opCls}
}

func (v *View) agreed(in *module, among []ref) Object {
	value := v.evaluate(in, among[0])
	for _, each := range among[1:] {
		other := v.evaluate(in, each)
		if value.Kind == Unknown || !value.same(other) {
			return Object{}
		}
		value.Declared = value.Declared || other.Declared
		if value.items != other.items {
			value.items = 0
		}
	}
	return value
}

func (v *View) global(in *module, name string) Object {
	if v.Modules == nil && (v.Fragment || len(in.outline.Stars) > 0) {
		return Object{}
	}
	if found := v.starred(in, in.outline.Stars, name); found.Presence != Absent {
		return found.Object
	}
	builtin, _ := stdlib.Builtin(name)
	return standard(builtin)
}

// call returns what calling an object gives.
func (v *View) call(callee Object) Object {
	switch {
	case callee.IsStandard():
		if callee.Kind == Class && words.OneOf(callee.String(), "super", "object") {
			return Object{} // which says nothing of its attributes
		}
		result := standard(callee.Standard.Result())
		result.Declared = callee.Declared && result.Kind != Unknown
		return result
	case callee.Kind == Class && v.lineageOf(callee.class).makesOwnInstances():
		return Object{Kind: Instance, class: callee.class, Declared: callee.Declared, slot: callee.slot}
	case callee.IsAsync():
		callee.Kind = Coroutine
		return callee
	case callee.Kind == Function:
		return v.result(callee)
	}
	return Object{}
}

func (v *View) result(function Object) Object {
	result := function.function.Result
	if function.home.outline.Exprs[result].Op != opReceiver {
		return inferred(v.evaluate(function.home, result))
	} else if function.bound {
		return function.Owner()
	}
	return Object{}
}

// inferred drops what is known of a standard value that came from elsewhere: subclasses and stand-ins are too common.
func inferred(o Object) Object {
	if o.IsStandard() && o.Kind == Instance {
		if o.items == 0 {
			return Object{}
		}
		return Object{home: o.home, items: o.items}
	}
	return o
}

// declared returns the instance that an annotation promises. Of the standard classes it trusts the concrete ones.
func (v *View) declared(class Object) Object {
	switch {
	case class.Kind != Class:
	case !class.IsStandard():
		return Object{Kind: Instance, class: class.class, Declared: true}
	case words.OneOf(class.String(), "str", "bytes", "int", "float", "list", "dict", "set", "frozenset", "tuple",
		"pathlib.Path", "decimal.Decimal", "datetime.datetime", "datetime.timedelta",
		"collections.deque", "collections.Counter", "collections.defaultdict"):
		return Object{Kind: Instance, Standard: class.Standard.Result(), Declared: true}
	}
	return Object{}
}

// Member looks up an attribute. Unlikely means that no definition gives it, though code that was not followed could.
func (v *View) Member(owner Object, name string) (Object, Presence) {
	switch {
	case owner.IsStandard():
		member, presence := owner.Standard.Member(name)
		found := standard(member)
		found.Declared = owner.Declared && found.Kind != Unknown
		return found, presence
	case owner.Kind == Module:
		found := v.export(owner.home, name)
		return found.Object, found.Presence
	case owner.Kind == Class, owner.Kind == Instance, owner.Kind == Super:
		return v.classMember(owner, name)
	}
	return Object{}, Unlisted
}

// Names lists the members of a module, class or instance.
func (v *View) Names(owner Object) (names []string) {
	switch {
	case owner.IsStandard():
		return slices.Collect(owner.Standard.Names())
	case owner.Kind == Module:
		names = v.moduleNames(owner.home, map[*module]bool{})
	case owner.class.class != nil:
		names = v.lineageOf(owner.class).names()
	}
	slices.Sort(names)
	return slices.Compact(names)
}
