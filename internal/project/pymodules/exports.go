package pymodules

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
)

// Import is the outcome of importing a module.
type Import struct {
	Module   Object
	Presence Presence
	// Missing is the first part of the name that was not found, and Parent the
	// package that lacks it. Parent is unknown if Missing is the first part of all.
	Missing string
	Parent  Object
}

// Import looks for a module as the file names it.
func (v *View) Import(name string) Import { return v.importFrom(v.own, name) }

func (v *View) importFrom(in *module, name string) Import {
	found := search{standard: true}
	if v.Modules != nil {
		found = v.find(in, name)
	}
	switch {
	case found.ambiguous, found.place.file == in.file && found.place.folders == "" && !found.standard:
		return Import{}
	case found.standard:
		module, presence := stdlib.Import(name)
		return Import{Module: standard(module), Presence: presence}
	case found.missing == "":
		return Import{Module: v.moduleObject(found.place), Presence: Present}
	case !found.place.exists():
		return Import{Presence: Absent, Missing: found.missing}
	}
	redirects := func(each place) bool { return each.compiled || v.read(v.moduleAt(each)).Redirects }
	if redirects(found.place) || slices.ContainsFunc(found.packages, redirects) && found.place.folders == "" {
		return Import{}
	}
	return Import{Presence: Absent, Missing: found.missing, Parent: v.moduleObject(found.place)}
}

// find spares the many imports from one module a look in the table that all views share.
func (v *View) find(in *module, name string) search {
	found, known := in.imports[name]
	if !known {
		if in.imports == nil {
			in.imports = map[string]search{}
		}
		found = v.Modules.find(in.file, name)
		in.imports[name] = found
	}
	return found
}

func (v *View) moduleObject(at place) Object { return Object{Kind: Module, home: v.moduleAt(at)} }

func (v *View) importName(in *module, from, name string) Object {
	source := v.importFrom(in, from).Module
	if source.home != nil && source.home.file == in.file { // a package imports its own submodule
		return v.submodule(source.home, name)
	}
	value, _ := v.Member(source, name)
	return value
}

func (v *View) submodule(of *module, name string) Object {
	if at := v.Modules.placeAmong(of.eachFolder(), name); at.exists() {
		return v.moduleObject(at)
	}
	return Object{}
}

// Submodules lists the modules of a package.
func (v *View) Submodules(of Object) (names []string) {
	for _, folder := range of.home.eachFolder() {
		names = append(names, v.Modules.namesIn(folder)...)
	}
	return names
}

type export struct {
	from *module
	name string
}

type answer struct {
	Object
	Presence
}

func (v *View) export(from *module, name string) answer {
	found, known := v.exports[export{from, name}]
	if !known {
		v.exports[export{from, name}] = answer{} // what a cycle sees
		found = v.findExport(from, name)
		v.exports[export{from, name}] = found
	}
	return found
}

func (v *View) findExport(from *module, name string) answer {
	outline, submodule := v.read(from), v.submodule(from, name)
	if d, defined := outline.Names[name]; defined {
		value := inferred(v.evaluate(from, d.Value))
		// Importing a submodule rebinds its name, unless the value came from that very import.
		if submodule.Kind == Module && !value.same(submodule) && value.Definition().Path != submodule.home.file {
			value = Object{}
		}
		if value.Kind == Instance && !d.Annotated && value.slot.name == "" {
			value.slot = slot{home: from, name: name}
		}
		return answer{value, Present}
	}
	found := v.starred(from, outline.Stars, name)
	switch {
	case submodule.Kind == Module && found.Presence == Absent && !outline.Open:
		return answer{submodule, Present}
	case submodule.Kind == Module:
		return answer{Presence: Present}
	case found.Presence != Absent:
		return found
	case outline.Open,
		strings.HasPrefix(name, "__"),
		from.compiled && (strings.HasPrefix(name, "_") || len(outline.Names) == 0),
		outline.Redirects && from.folders != "":
		return answer{}
	}
	return answer{Presence: Absent}
}

// starred looks for a name among star imports. A later one replaces an earlier one, if it runs at all.
func (v *View) starred(in *module, stars []star, name string) answer {
	const mostStars = 200
	if len(stars) > mostStars {
		return answer{}
	}
	found := answer{Presence: Absent}
	for _, each := range stars {
		switch other := v.starExport(v.importFrom(in, each.Module).Module, name); {
		case other.Presence == Absent:
		case found.Presence == Absent:
			found = other
		case found.Presence != Present && other.Presence != Present:
			found = answer{}
		case !found.same(other.Object):
			found = answer{Presence: Present}
		}
	}
	return found
}

func (v *View) starExport(from Object, name string) answer {
	if from.home != nil {
		switch outline := v.read(from.home); {
		case outline.HasAll && !outline.AllUnsure && !outline.Open && !slices.Contains(outline.All, name),
			!outline.HasAll && !outline.Open && strings.HasPrefix(name, "_") && name != "__all__":
			return answer{Presence: Absent}
		}
	}
	value, presence := v.Member(from, name)
	if presence == Unlikely {
		presence = Unlisted
	}
	return answer{value, presence}
}

// Starred tells whether the file's star imports supply a name.
func (v *View) Starred(name string) Presence {
	return v.starred(v.own, v.own.outline.Stars, name).Presence
}

func (v *View) moduleNames(of *module, seen map[*module]bool) []string {
	seen[of] = true
	outline := v.read(of)
	names := slices.AppendSeq(v.Submodules(Object{home: of}), maps.Keys(outline.Names))
	for _, each := range outline.Stars {
		if from := v.importFrom(of, each.Module).Module.home; from != nil && !seen[from] {
			names = append(names, v.moduleNames(from, seen)...)
		}
	}
	return names
}

// Counterpart returns the module or class of this view that stands where one of another view does.
func (v *View) Counterpart(o Object) Object {
	if o.Kind == Module && o.home.isNamespace() {
		return v.moduleObject(o.home.place)
	}
	file := o.Owner().Definition().Path
	if !isInstalled(file) && v.Modules.tree.File(file) == nil || path.Ext(file) == "" {
		return Object{}
	}
	home := v.moduleIn(file)
	if o.Kind == Module {
		return Object{Kind: Module, home: home}
	}
	for _, each := range v.read(home).Classes {
		if o.class.class != nil && each.Name == o.class.Name {
			return Object{Kind: o.Kind, class: ownClass{home, each}, Declared: o.Declared}
		}
	}
	return Object{}
}
