package pymodules

import (
	"maps"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
)

// Subclasses returns an instance of each class that inherits from the object's.
func (v *View) Subclasses(o Object) (instances []Object) {
	for _, heir := range v.heirsOf(o.class) {
		instances = append(instances, Object{Kind: Instance, class: heir})
	}
	return instances
}

// family is what a view has learnt of who inherits from whom.
type family struct {
	indexed map[*module]bool
	// direct goes by where a class is defined, which holds between two readings of one file.
	direct map[audit.Place][]ownClass
	heirs  map[ownClass][]ownClass
}

func (c ownClass) place() audit.Place { return audit.Place{Path: c.home.file, Line: c.Line} }

func (v *View) heirsOf(c ownClass) []ownClass {
	const mostHeirs = 300
	if heirs, known := v.family.heirs[c]; known || c.class == nil {
		return heirs
	}
	found := []ownClass{c}
	for i := 0; i < len(found) && len(found) <= mostHeirs; i++ {
		v.indexHeirsOf(found[i])
		for _, heir := range v.family.direct[found[i].place()] {
			if len(found) <= mostHeirs && !slices.ContainsFunc(found, heir.is) {
				found = append(found, heir)
			}
		}
	}
	if len(found) > mostHeirs { // the rest may have anything
		found = append(found, ownClass{c.home, &class{Form: wrappedClass}})
	}
	v.family.heirs[c] = found[1:]
	return found[1:]
}

// indexHeirsOf reads the bases of the classes in each module that may inherit from a class.
func (v *View) indexHeirsOf(c ownClass) {
	for names, i := []string{c.Name}, 0; i < len(names); i++ {
		name := names[i]
		for _, home := range v.searched(Object{class: c}, asksFor(baseUse, name)) {
			for _, alias := range v.read(home).aliasesOf(name) {
				if !slices.Contains(names, alias) {
					names = append(names, alias)
				}
			}
			if !v.family.indexed[home] {
				v.family.indexed[home] = true
				v.indexBasesIn(home)
			}
		}
	}
}

func (v *View) indexBasesIn(home *module) {
	for _, each := range home.outline.Classes {
		heir := ownClass{home, each}
		for _, base := range v.lineageOf(heir).bases {
			v.family.direct[base.place()] = append(v.family.direct[base.place()], heir)
		}
	}
}

// descends also sees through a class whose order is unknown, and through a decorated one.
func (v *View) descends(heir, from ownClass, depth int) bool {
	const mostGenerations = 12
	l := v.lineageOf(heir)
	return l.includes(from) || !l.whole && depth < mostGenerations &&
		slices.ContainsFunc(l.bases, func(base ownClass) bool { return v.descends(base, from, depth+1) })
}

// aliasesOf lists the other names under which the module offers something called name.
func (o *outline) aliasesOf(name string) (aliases []string) {
	for alias, d := range o.Names {
		if alias != name && o.spells(d.Value, name) {
			aliases = append(aliases, alias)
		}
	}
	slices.Sort(aliases)
	return aliases
}

func (o *outline) spells(at ref, name string) bool {
	switch e := o.Exprs[at]; e.Op {
	case opStarred, opNarrowed:
		return e.Name == name || o.spells(e.Of, name)
	case opClass:
		return o.Classes[e.Index].Name == name
	case opFunction:
		return o.Functions[e.Index].Name == name
	default:
		return e.Name == name
	}
}

// Traits are what a class says of how it is meant to be used.
type Traits struct {
	// Extensible is set if its name or text says that it is a base, and Protocol if it is one.
	Extensible, Protocol bool
	Enum                 bool
	// Abstract is set if it is only there to be a base.
	Abstract bool
	// Initialized is set if it has a constructor, written or generated.
	Initialized bool
	// Derived is set if it has a base, and Mixed if it has several.
	Derived, Mixed bool
}

// Traits describes the class of a class or instance whose source was read.
func (v *View) Traits(o Object) Traits {
	l := v.lineageOf(o.class)
	return Traits{
		Extensible: o.class.Extensible, Protocol: l.protocol, Enum: l.enum, Mixed: len(o.class.Bases) > 1,
		Derived: len(o.class.Bases) > 0, Abstract: isNamedAsBase(o.class.Name) || o.class.declaresAbstract(),
		Initialized: l.defines("__init__") || o.class.Form != plainClass,
	}
}

func (c *class) declaresAbstract() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(c.Members)), func(d definition) bool { return d.Abstract })
}
