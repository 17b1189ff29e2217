package pymodules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// The questions here search other files, so they are asked only once a fault is suspected.

// searched lists the modules that may add to an object and whose text answers a question: the
// file itself, the project's, and those of the installed package that defines the object.
func (v *View) searched(o Object, q question) []*module {
	type key struct{ among, question, word string }
	var found []*module
	if v.own != nil {
		v.reader.readTheRest()
		found = append(found, v.own)
	}
	if v.Modules == nil {
		return found
	}
	groups := [][]string{v.Modules.ownFiles()}
	for _, home := range v.homesOf(o) {
		if isInstalled(home.file) {
			groups = append(groups, v.Modules.packageFiles(home.file))
		}
	}
	for _, files := range groups {
		if len(files) == 0 {
			continue
		}
		matches := project.Shared(v.Modules.tree, key{files[0], q.name, q.word}, func() []string {
			return v.Modules.matching(files, q)
		})
		for _, file := range matches {
			if each := v.moduleIn(file); file != v.Path && !slices.Contains(found, each) {
				found = append(found, each)
			}
		}
	}
	return found
}

// homesOf lists the modules that define an object, or its class and that one's bases.
func (v *View) homesOf(o Object) (homes []*module) {
	if o.class.class == nil {
		return []*module{o.home}
	}
	for _, each := range v.lineageOf(o.class).order {
		if each.class != nil && !slices.Contains(homes, each.home) {
			homes = append(homes, each.home)
		}
	}
	return homes
}

// IsPatched reports whether code outside its definition may set this attribute of a module, class or instance.
func (v *View) IsPatched(owner Object, name string) bool {
	return slices.ContainsFunc(v.searched(owner, asksFor(setUse, name)), func(in *module) bool {
		// What a test puts in place is gone when the program runs.
		if project.RoleOf(in.file) == project.Test && !isInstalled(in.file) && project.RoleOf(v.Path) != project.Test {
			return false
		}
		return slices.ContainsFunc(v.read(in).Stores[name], func(at ref) bool {
			target := v.evaluate(in, at)
			return v.related(target, owner) || target.Kind == Unknown && owner.Kind != Module
		})
	})
}

func (v *View) related(a, b Object) bool {
	switch {
	case a.Kind == Module && b.Kind == Module:
		return a.home != nil && a.home.file == b.home.file
	case a.class.class == nil || b.class.class == nil:
		return false
	}
	return v.descends(a.class, b.class, 0) || v.descends(b.class, a.class, 0)
}

// IsFilled reports whether code sets attributes with computed names on the object. Where it does
// so on something unknown, that counts if it is in a file at hand, or with far set, in any file.
func (v *View) IsFilled(owner Object, far bool) bool {
	if owner.Kind == Module && v.usesFiller(owner) {
		return true
	}
	homes := v.homesOf(owner)
	fills := func(text string) bool { return words.ContainsAny(text, "__dict__", "vars(", "setattr") }
	q := question{name: "fills", passes: fills}
	if !far {
		name := owner.String()
		q = question{name: "fills one", word: name, passes: func(text string) bool {
			return words.Mentions(text, name) && fills(text)
		}}
	}
	return slices.ContainsFunc(slices.Concat(homes, v.searched(owner, q)), func(in *module) bool {
		return slices.ContainsFunc(v.read(in).Stores[""], func(at ref) bool {
			target := v.evaluate(in, at)
			return v.related(target, owner) ||
				target.Kind == Unknown && owner.Kind != Module && (far || in == v.own || slices.Contains(homes, in))
		})
	})
}

// usesFiller reports whether a module imports one that adds names to the modules that call on it.
func (v *View) usesFiller(owner Object) bool {
	fills := func(text string) bool { return words.ContainsAny(text, "setattr(sys.modules[", "f_globals.update(") }
	text, _ := v.Modules.text(owner.home.file)
	fillers := v.searched(owner, question{name: "fills callers", passes: fills})
	return slices.ContainsFunc(fillers, func(in *module) bool {
		return in != v.own && in.file != owner.home.file && mayImport(owner.home.file, text, in.file)
	})
}

// MayBeReplaced reports whether the object was found in an attribute to which other code may give another value.
func (v *View) MayBeReplaced(o Object) bool {
	if o.slot.name == "" {
		return false
	}
	holder := Object{Kind: Instance, class: o.slot.class}
	if o.slot.home != nil {
		holder = Object{Kind: Module, home: o.slot.home}
	}
	return v.Tricks().Probed[o.slot.name] || v.IsPatched(holder, o.slot.name) ||
		slices.ContainsFunc(v.heirsOf(o.slot.class),
			func(heir ownClass) bool { return heir.Members[o.slot.name].Line > 0 })
}

// IsBuilt reports whether some file seems to call the object's class.
func (v *View) IsBuilt(o Object) bool {
	calls := func(text string) bool {
		return words.MentionsWhere(text, o.class.Name, func(before, after string) bool {
			return strings.HasPrefix(after, "(") && !strings.HasSuffix(before, "class ")
		})
	}
	return calls(v.File.Source) || len(v.searched(o, question{name: "calls", word: o.class.Name, passes: calls})) > 1
}

// Quotes reports whether a file that defines the object holds a name as a string, from which code could make it.
func (v *View) Quotes(owner Object, name string) bool {
	return slices.ContainsFunc(v.homesOf(owner), func(home *module) bool {
		text, _ := v.Modules.text(home.file)
		return words.ContainsAny(text, `"`+name+`"`, "'"+name+"'")
	})
}

// AddsToStandard reports whether the project's own code gives a name to a standard package, or to a class in it.
func (m *Modules) AddsToStandard(top, name string) bool {
	v := m.outside()
	if top == "builtins" && v.installsBuiltin(name) {
		return true
	}
	sets := func(text string) bool {
		return words.Mentions(text, top) && (words.Contains(text, "setattr") || setUse.isIn(text, name))
	}
	adders := v.searched(Object{home: &module{}}, question{name: "adds " + name, word: top, passes: sets})
	return slices.ContainsFunc(adders, func(in *module) bool {
		return project.RoleOf(in.file) != project.Test &&
			slices.ContainsFunc(slices.Concat(v.read(in).Stores[name], v.read(in).Stores[""]), func(at ref) bool {
				target := v.evaluate(in, at)
				return target.IsStandard() && target.Kind != Instance && target.Standard.Package() == top
			})
	})
}

// installsBuiltin reports whether the project makes a name a built-in by its spelling, as
// builtins.__dict__["T"] = ... and gettext.install(..., names=["ngettext"]) do.
func (v *View) installsBuiltin(name string) bool {
	spells := func(text string) bool { return words.ContainsAny(text, `"`+name+`"`, "'"+name+"'") }
	for word, ways := range map[string][]string{
		"builtins":     {"builtins.__dict__", "vars(builtins)"},
		"__builtins__": {"__builtins__[", "__builtins__.__dict__"},
		"gettext":      {".install("},
	} {
		q := question{name: "installs " + name, word: word, passes: func(text string) bool {
			return words.Mentions(text, word) && words.ContainsAny(text, ways...) && spells(text)
		}}
		if slices.ContainsFunc(v.searched(Object{home: &module{}}, q), func(in *module) bool {
			return project.RoleOf(in.file) != project.Test
		}) {
			return true
		}
	}
	return false
}
