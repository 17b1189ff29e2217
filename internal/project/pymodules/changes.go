package pymodules

import (
	"maps"
	"slices"
)

// altered is a name whose users may no longer fit it.
type altered struct {
	name string
	// in is the module that offers it. With none, the name is a module's or a member's.
	in     string
	member bool
}

// comparison gathers what differs between two versions of a project.
type comparison struct {
	before, after *View
	altered       []altered
}

func (c *comparison) compareFile(file string) {
	if c.before.Modules.tree.File(file) == nil {
		return
	}
	was, now := c.before.moduleIn(file), c.after.moduleIn(file)
	if c.after.Modules.tree.File(file) == nil {
		now.outline = &outline{}
		c.altered = append(c.altered, altered{name: was.name()})
	}
	old, fresh := c.before.read(was), c.after.read(now)
	for name, d := range old.Names {
		if current, kept := fresh.Names[name]; !kept || differs(old, d.Value, fresh, current.Value) {
			c.altered = append(c.altered, altered{name: name, in: file})
		}
	}
	sameModule := func(a, b star) bool { return a.Module == b.Module }
	if !slices.EqualFunc(old.Stars, fresh.Stars, sameModule) || !slices.Equal(old.All, fresh.All) {
		exported := func(v *View, in *module, name string) bool {
			return v.starExport(Object{Kind: Module, home: in}, name).Presence != Absent
		}
		for _, name := range c.before.moduleNames(was, map[*module]bool{}) {
			if c.after.export(now, name).Presence == Absent ||
				exported(c.before, was, name) && !exported(c.after, now, name) {
				c.altered = append(c.altered, altered{name: name, in: file})
			}
		}
	}
	classes := map[string][]*class{}
	for _, each := range fresh.Classes {
		classes[each.Name] = append(classes[each.Name], each)
	}
	for _, each := range old.Classes {
		if namesakes := classes[each.Name]; len(namesakes) > 0 {
			c.compareClass(ownClass{was, each}, ownClass{now, namesakes[0]})
			classes[each.Name] = namesakes[1:]
		}
	}
}

func (c *comparison) compareClass(was, now ownClass) {
	old, fresh := was.home.outline, now.home.outline
	rebased := !slices.EqualFunc(was.Bases, now.Bases, func(a, b ref) bool { return !differs(old, a, fresh, b) })
	rebuilt := rebased || was.Form != now.Form || now.Form == dataclass && !slices.Equal(was.Fields, now.Fields) ||
		now.isNamedTuple() && !slices.Equal(was.Fields, now.Fields)
	var members []string
	for name, d := range was.Members {
		if current, kept := now.Members[name]; !kept || differs(old, d.Value, fresh, current.Value) {
			members = append(members, name)
			rebuilt = rebuilt || !kept && c.after.lineageOf(now).abstract
		}
	}
	for name, d := range now.Members {
		_, existed := was.Members[name]
		rebuilt = rebuilt || d.Abstract && !was.Members[name].Abstract
		if !existed && (name == "__init__" || len(was.Bases) > 0 && c.before.lineageOf(was).defines(name)) {
			members = append(members, name)
		}
	}
	if rebased {
		members = append(members, c.before.lineageOf(was).names()...)
	}
	for _, name := range members {
		if name == "__init__" || name == "__getattr__" {
			rebuilt = true
		} else {
			c.altered = append(c.altered, altered{name: name, member: true})
		}
	}
	if rebuilt {
		for _, each := range append(slices.Clip(c.after.heirsOf(now)), now) {
			c.altered = append(c.altered, altered{name: each.Name, in: each.home.file})
		}
	}
}

// differs reports whether a use that fits the old value may not fit the fresh one.
func differs(old *outline, was ref, fresh *outline, now ref) bool {
	budget := 200
	var differ func(was, now ref) bool
	differ = func(was, now ref) bool {
		if budget--; now == 0 || budget < 0 {
			return false
		}
		a, b := old.Exprs[was], fresh.Exprs[now]
		switch {
		case a.Op != b.Op, a.Module != b.Module, a.Name != b.Name:
			return true
		case a.Op == opFunction:
			f, g := old.Functions[a.Index], fresh.Functions[b.Index]
			return !g.Signature.accepts(f.Signature) || f.Async != g.Async || f.Binding != g.Binding ||
				differ(f.Result, g.Result)
		case a.Op == opClass:
			return old.Classes[a.Index].Name != fresh.Classes[b.Index].Name
		}
		return differ(a.Of, b.Of) || !slices.EqualFunc(a.Among, b.Among, func(x, y ref) bool { return !differ(x, y) })
	}
	return differ(was, now)
}

// MayStartCycle reports whether the file, as it is now, imports or defines things in another order than before.
func (m *Modules) MayStartCycle(before *Modules, file string) bool {
	if before.tree.File(file) == nil {
		return true
	}
	sameLoad := func(a, b load) bool { return a.module == b.module && slices.Equal(a.names, b.names) }
	if !slices.EqualFunc(before.loadsOf(file), m.loadsOf(file), sameLoad) {
		return true
	}
	old, fresh := before.outlineAt(file), m.outlineAt(file)
	importsAbove := func(o *outline, name string) int {
		count, _ := slices.BinarySearch(o.Loads, o.Names[name].Line)
		return count
	}
	return !slices.EqualFunc(old.Reads, fresh.Reads, func(a, b read) bool { return a.Name == b.Name }) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(old.Names)), func(name string) bool {
			return importsAbove(fresh, name) > importsAbove(old, name)
		})
}
