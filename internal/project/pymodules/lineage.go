package pymodules

import (
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/words"
)

// lineage is a class with all that it inherits from.
type lineage struct {
	// order is where Python looks for a member, as far as that is known.
	order []ancestor
	// whole is set if every base is known.
	whole bool
	// steered is set if a metaclass of unknown habits takes part.
	steered bool
	// abstract is set if Python refuses to build it while a method is abstract.
	abstract       bool
	enum, protocol bool
	// bases are the direct ones whose source was read.
	bases []ownClass
}

// ancestor is a class whose source was read, or else a standard one.
type ancestor struct {
	ownClass
	standard stdlib.Object
}

func (v *View) lineageOf(c ownClass) *lineage {
	const mostAncestors = 64
	if known := v.lineages[c]; known != nil {
		return known
	}
	v.lineages[c] = &lineage{order: []ancestor{{ownClass: c}}} // what a cycle sees
	l := &lineage{whole: c.Form != wrappedClass && len(c.Bases) < mostAncestors}
	if c.HasMetaclass {
		l.abstract = v.evaluate(c.home, c.Metaclass).String() == "abc.ABCMeta"
		l.steered = !l.abstract
	}
	var lines [][]ancestor
	for i, base := range c.Bases[:min(len(c.Bases), mostAncestors)] {
		if line := v.inherit(l, c.home, base); len(line) > 0 && (l.whole || i == 0) {
			lines = append(lines, line)
		}
	}
	switch {
	case l.whole || len(c.Bases) == 1:
		l.order = merge(lines)
	case len(lines) > 0:
		l.order = lines[0][:1] // an unknown base may come before the first one's own bases
	}
	if len(l.order) > mostAncestors || len(l.order) == 0 && len(lines) > 0 {
		l.order, l.whole = nil, false
	}
	l.order = slices.Insert(slices.Clip(l.order), 0, ancestor{ownClass: c})
	v.lineages[c] = l
	return l
}

// inherit takes in one base, and returns the classes that it brings.
func (v *View) inherit(l *lineage, home *module, at ref) []ancestor {
	base := v.evaluate(home, at)
	switch name := standardName(home.outline, at); {
	case base.Kind == Class && !base.IsStandard():
		inherited := v.lineageOf(base.class)
		l.whole, l.steered = l.whole && inherited.whole && !base.Declared, l.steered || inherited.steered
		l.abstract, l.enum = l.abstract || inherited.abstract, l.enum || inherited.enum
		l.bases = append(l.bases, base.class)
		return inherited.order
	case name == "typing.Generic", base.String() == "object":
	case name == "typing.Protocol":
		l.abstract, l.protocol = true, true
	case base.String() == "abc.ABC":
		l.abstract = true
	case words.OneOf(base.String(), "enum.Enum", "enum.IntEnum", "enum.StrEnum", "enum.Flag", "enum.IntFlag"):
		l.enum = true
		if mixed, _ := stdlib.Builtin(strings.ToLower(base.String()[len("enum."):][:3])); mixed.Kind == Class {
			return []ancestor{{standard: mixed}}
		}
	case name == "typing.NamedTuple":
		tuple, _ := stdlib.Builtin("tuple")
		return []ancestor{{standard: tuple}}
	case base.Kind == Class && !strings.HasPrefix(name, "typing.") && base.Standard.Package() != "ctypes":
		return []ancestor{{standard: base.Standard}}
	default:
		l.whole = false
	}
	return nil
}

// standardName spells what is imported from typing, whose special forms the table does not describe.
func standardName(in *outline, at ref) string {
	e := in.Exprs[at]
	if e.Op == opStarred || e.Op == opNarrowed {
		return standardName(in, e.Of)
	} else if e.Op == opAttribute && in.Exprs[e.Of].Op == opModule {
		e.Module = in.Exprs[e.Of].Module
	}
	return strings.TrimSuffix(e.Module, "_extensions") + "." + e.Name
}

// merge is Python's C3 linearization. It returns nil if the bases have no consistent order.
func merge(lines [][]ancestor) (order []ancestor) {
	if len(lines) == 1 {
		return lines[0]
	}
	for len(lines) > 0 {
		next := slices.IndexFunc(lines, func(line []ancestor) bool {
			return !slices.ContainsFunc(lines,
				func(other []ancestor) bool { return slices.Contains(other[1:], line[0]) })
		})
		if next < 0 {
			return nil
		}
		head := lines[next][0]
		order = append(order, head)
		for i, line := range lines {
			if line[0] == head {
				lines[i] = line[1:]
			}
		}
		lines = slices.DeleteFunc(lines, func(line []ancestor) bool { return len(line) == 0 })
	}
	return order
}

// defines reports whether a class whose source was read has one of the names.
func (l *lineage) defines(names ...string) bool {
	return l.any(func(c ownClass) bool {
		return slices.ContainsFunc(names, func(name string) bool { return c.Members[name].Line > 0 })
	})
}

func (l *lineage) any(passes func(ownClass) bool) bool {
	return slices.ContainsFunc(l.order, func(each ancestor) bool { return each.class != nil && passes(each.ownClass) })
}

func (l *lineage) includes(c ownClass) bool { return l.any(c.is) }

// makesOwnInstances reports whether calling the class gives an instance of it.
func (l *lineage) makesOwnInstances() bool { return l.whole && !l.steered && !l.defines("__new__") }

func (l *lineage) names() (names []string) {
	for _, each := range l.order {
		if each.class != nil {
			names = slices.AppendSeq(names, maps.Keys(each.Members))
		}
	}
	return names
}
