package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

func (v *View) classMember(owner Object, name string) (Object, Presence) {
	l := v.lineageOf(owner.class)
	order, missing := l.order, Absent
	if owner.Kind == Super {
		order = order[1:]
	}
	if strings.HasPrefix(name, "__") && !strings.HasSuffix(name, "__") { // each class respells it
		return Object{}, Unlisted
	}
	for i, each := range order {
		if each.class == nil {
			switch _, presence := each.standard.Result().Member(name); presence {
			case Present, Unlisted:
				return Object{}, presence
			case Unlikely:
				missing = Unlikely
			}
		} else if d, defined := each.Members[name]; defined {
			if missing != Absent || isSetOnInstance(order[i+1:], name) {
				return Object{}, Present
			}
			return v.memberValue(owner, each.ownClass, name, d), Present
		}
	}
	return Object{}, l.lacking(owner, name, missing)
}

// isSetOnInstance reports whether a base's methods set the name, and so hide what a subclass defines.
func isSetOnInstance(bases []ancestor, name string) bool {
	return slices.ContainsFunc(bases, func(each ancestor) bool {
		if each.class == nil {
			return false
		}
		d, defined := each.Members[name]
		return defined && !d.OnClass && !d.Annotated
	})
}

// lacking tells how sure it is that a name which no class defines does not exist.
func (l *lineage) lacking(owner Object, name string, missing Presence) Presence {
	switch {
	case !l.whole, strings.HasPrefix(name, "__"), l.defines("__getattr__", "__getattribute__"),
		words.OneOf(name, "mro", "register", "_abc_impl", "_is_protocol"),
		l.enum && (name == "name" || name == "value" || strings.HasPrefix(name, "_")),
		owner.Kind == Super && len(l.order) == 1:
		return Unlisted
	case l.steered, l.any(func(c ownClass) bool { return c.Open }):
		return Unlikely
	}
	return missing
}

func (v *View) memberValue(owner Object, home ownClass, name string, d definition) Object {
	l := v.lineageOf(owner.class)
	if l.defines("__getattribute__") {
		return Object{}
	}
	value := v.evaluate(home.home, d.Value)
	switch {
	case d.Method && value.Kind == Function:
		return v.method(owner, value)
	case l.enum && !d.Method && !d.Annotated && words.IsConstantName(name) && d.OnClass && l.whole && !l.steered:
		return Object{Kind: Instance, class: owner.class}
	case value.Kind == Function, l.enum, value.IsStandard() && value.items == 0:
		return Object{}
	case d.Annotated && owner.Kind == Class, !d.Annotated && d.OnClass && (l.steered || !l.whole):
		return Object{} // a model's fields are other things on its class
	case value.Kind == Instance && !value.IsStandard() && (d.OnClass || d.Annotated) && v.mayBeDescriptor(value):
		return Object{}
	}
	value = inferred(value)
	if value.Kind == Instance || value.Kind == Class {
		value.Declared = value.Declared || owner.Declared || value.Kind == Instance
		if !d.Annotated {
			value.slot = slot{class: owner.class, name: name}
		}
	}
	return value
}

func (v *View) mayBeDescriptor(instance Object) bool {
	l := v.lineageOf(instance.class)
	return !l.whole || l.defines("__get__")
}

// method binds a function that was found on a class.
func (v *View) method(owner, function Object) Object {
	name, binding := function.function.Name, function.function.Binding
	if words.OneOf(name, "__new__", "__init_subclass__", "__class_getitem__") { // they bind in their own way
		return Object{}
	}
	if name == "__init__" && v.lineageOf(owner.class).any(func(c ownClass) bool {
		return c.Form != plainClass && (owner.Kind != Super || !c.is(owner.class))
	}) {
		return Object{} // a generated one may come first
	}
	if l := v.lineageOf(owner.class); (!l.whole || l.steered) && function.function.Signature.Index("self") != 0 &&
		binding == bindsInstance {
		return Object{} // an interface, which lists what its implementations take
	}
	function.class, function.Declared, function.slot = owner.class, owner.Declared, owner.slot
	function.bound = binding == bindsClass || binding != bindsNothing && owner.Kind != Class
	switch {
	case binding != bindsProperty:
		return function
	case function.bound:
		return v.call(function)
	}
	return Object{}
}

// Callee is what a call must fit.
type Callee struct {
	Signature
	// Receivers is 1 if Python passes the first argument itself.
	Receivers int
	// Definition is the function or class that gives the signature.
	Definition Object
}

// Callee returns the signature of a function, method or class whose source was read.
func (v *View) Callee(o Object) (Callee, bool) {
	switch {
	case o.Kind == Function && o.function != nil && o.function.Binding != bindsProperty:
		callee := Callee{Signature: o.function.Signature, Definition: o}
		if o.bound {
			callee.Receivers = 1
		}
		return callee, true
	case o.Kind == Class && !o.IsStandard() && !o.Declared:
		return v.constructor(o)
	}
	return Callee{}, false
}

func (v *View) constructor(o Object) (Callee, bool) {
	l := v.lineageOf(o.class)
	if !l.makesOwnInstances() || l.enum || l.defines("__init_subclass__") {
		return Callee{}, false
	}
	for i, each := range l.order {
		if each.class == nil || each.Form > dataclass {
			return Callee{}, false
		}
		init, written := each.Members["__init__"]
		switch {
		case written && each.Form == plainClass:
			function := v.evaluate(each.home, init.Value)
			function.class, function.bound = o.class, true
			return v.Callee(function)
		case written:
			return Callee{}, false
		case each.Form == dataclass, each.isNamedTuple():
			signature, sure := recordSignature(l.order[i:])
			return Callee{Signature: signature, Definition: Object{Kind: Class, class: each.ownClass}}, sure
		}
	}
	return Callee{Definition: o}, !o.class.home.compiled
}

func (c ownClass) isNamedTuple() bool {
	return len(c.Bases) > 0 && standardName(c.home.outline, c.Bases[0]) == "typing.NamedTuple"
}

// recordSignature makes the constructor of a dataclass or named tuple, given the class and then its bases.
func recordSignature(order []ancestor) (s Signature, sure bool) {
	var fields []recordField
	for i, each := range slices.Backward(order) {
		if each.class == nil || each.Form == plainClass && i > 0 {
			continue
		} else if each.FieldsUnsure || each.Form > dataclass {
			return Signature{}, false
		}
		for _, field := range each.Fields {
			// A default may be inherited as an attribute of a base.
			field.Optional = field.Optional || slices.ContainsFunc(order[i+1:], func(base ancestor) bool {
				return base.class != nil && base.Members[field.Name].OnClass
			})
			if at := slices.IndexFunc(fields, func(old recordField) bool { return old.Name == field.Name }); at >= 0 {
				fields[at] = field
			} else {
				fields = append(fields, field)
			}
		}
	}
	for _, keywordOnly := range []bool{false, true} {
		for _, field := range fields {
			if !field.Omitted && field.KeywordOnly == keywordOnly {
				s.Parameters = append(s.Parameters, field.Parameter)
			}
		}
	}
	return s, len(fields) <= mostParameters
}

// Unimplemented returns the abstract methods that keep a class from being built.
func (v *View) Unimplemented(o Object) (methods []string, first Object) {
	if o.Kind != Class || o.IsStandard() || o.Declared {
		return nil, Object{}
	}
	l := v.lineageOf(o.class)
	if !l.abstract || !l.makesOwnInstances() || o.class.home.compiled ||
		slices.ContainsFunc(l.order, func(each ancestor) bool { return each.class == nil || each.Open }) {
		return nil, Object{}
	}
	names := l.names()
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		at := slices.IndexFunc(l.order, func(each ancestor) bool {
			return each.Members[name].OnClass || each.Form != plainClass && each.Members[name].Annotated
		})
		if at >= 0 && l.order[at].Members[name].Abstract && v.lineageOf(l.order[at].ownClass).abstract {
			if methods = append(methods, name); len(methods) == 1 {
				first = Object{Kind: Class, class: l.order[at].ownClass}
			}
		}
	}
	return methods, first
}
