package jsmodules

import (
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/words"
)

// Presence is the answer to whether something has a name.
type Presence uint8

// The answers.
const (
	Unsure Presence = iota
	Present
	Absent
)

// Value is what an expression is sure to be: a definition, a whole module, or, as the zero Value, nothing known.
type Value struct {
	Definition
	// Path is the file that defines it, or that imports it if it is a Link.
	Path string
}

// IsModule reports whether the value is a whole module, the one that From names.
func (v Value) IsModule() bool { return v.Kind == Link && v.Member == "" }

// Answer is what a search for a member found.
type Answer struct {
	Presence Presence
	// Value may be a Link: see Follow.
	Value Value
	// Searched are the files that do not have it.
	Searched []string
}

// Want says how a name is used.
type Want struct {
	Name string
	// Typed is set in TypeScript, and AsValue where the name must exist when the code runs.
	Typed, AsValue bool
}

var (
	objectMembers = []string{
		"constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString",
		"valueOf", "__proto__", "__esModule",
		"should", // which chai gives to every object
	}
	functionMembers = []string{"apply", "arguments", "bind", "call", "caller", "length", "name", "prototype"}
)

// mostSteps bounds a chain of links or of base classes, which may be a ring.
const mostSteps = 32

// Follow returns what a link finally stands for. typed is set for a user in TypeScript.
func (m Modules) Follow(v Value, typed bool) Value {
	for range mostSteps {
		if v.Kind != Link || v.IsModule() {
			return v
		}
		module := v
		module.Member = ""
		v = m.Member(module, Want{Name: v.Member, Typed: typed, AsValue: true}).Value
	}
	return Value{}
}

// Member looks a name up in a module, an object, a class or an instance.
func (m Modules) Member(v Value, want Want) Answer {
	var answer Answer
	switch {
	case v.IsModule():
		answer = m.export(v, want, map[string]Answer{})
	case v.Kind == Object || v.Kind == Class || v.Kind == Instance:
		answer = m.inherited(v, want)
	}
	if answer.Presence == Absent && (slices.Contains(objectMembers, want.Name) ||
		v.Kind == Class && slices.Contains(functionMembers, want.Name)) {
		return Answer{}
	}
	return answer
}

// Lineage returns an object, or else a class and its bases, and whether they are all that can give it members.
func (m Modules) Lineage(v Value, typed bool) (lineage []Value, complete bool) {
	if v.Kind == Object {
		return []Value{v}, !v.Open
	}
	if v.Kind == Class {
		lineage = []Value{v}
	}
	for !v.Open && v.Of != "" {
		local := m.Outline(v.Path).Locals[v.Of]
		if local == nil || len(lineage) > mostSteps {
			return lineage, false
		}
		if v = m.Follow(Value{*local, v.Path}, typed); v.Kind != Class || typed != IsTypeScript(v.Path) {
			return lineage, false
		}
		lineage = append(lineage, v)
	}
	return lineage, !v.Open
}

func (v Value) tableFor(user Value) map[string]*Definition {
	if user.Kind == Class {
		return v.Statics
	}
	return v.Members
}

func (m Modules) inherited(v Value, want Want) (answer Answer) {
	lineage, complete := m.Lineage(v, want.Typed)
	for _, each := range lineage {
		if member := each.tableFor(v)[want.Name]; member != nil {
			return Answer{Presence: Present, Value: Value{*member, each.Path}}
		}
		answer.Searched = append(answer.Searched, each.Path)
	}
	if complete {
		answer.Presence = Absent
	}
	return answer
}

// export asks each file that a module may be. seen holds the answers so far, and stops a ring of stars.
func (m Modules) export(module Value, want Want, seen map[string]Answer) Answer {
	target := m.Locate(module.Path, module.From)
	if target.Outcome == Builtin {
		return nodeExport(module.From, want)
	}
	if target.Outcome != Found || target.Incomplete {
		return Answer{}
	}
	code, types := splitByUse(target.Files)
	first, second := code, types
	if want.Typed && len(types) > 0 {
		first, second = types, code
	}
	answer := m.exportOfAll(module, first, want, seen)
	if answer.Presence == Present || len(second) == 0 {
		if answer.Presence == Absent && !want.AsValue && len(types) == 0 { // JSDoc may declare it as a type
			answer.Presence = Unsure
		}
		return answer
	}
	switch other := m.exportOfAll(module, second, want, seen); {
	case other.Presence == Present || len(first) == 0 && !slices.ContainsFunc(second, IsDeclaration):
		return other
	case answer.Presence == Unsure && other.Presence == Absent && want.Typed && want.AsValue:
		return other // the types cannot tell, but the code that runs lacks it
	}
	return answer
}

func splitByUse(files []string) (code, types []string) {
	for _, file := range files {
		if IsTypeScript(file) {
			types = append(types, file)
		} else {
			code = append(code, file)
		}
	}
	return code, types
}

// exportOfAll gives Absent if every file does, and a value only if the files that have one agree on it.
func (m Modules) exportOfAll(module Value, files []string, want Want, seen map[string]Answer) (all Answer) {
	for i, file := range files {
		switch answer := m.exportOf(module, file, want, seen); {
		case answer.Presence == Present:
			if all.Presence != Present {
				all = answer
			} else if !agree(all.Value, answer.Value) {
				all.Value = Value{}
			}
			if !IsTypeScript(file) && len(files) > 1 {
				return Answer{Presence: Present}
			}
		case all.Presence == Present:
		case answer.Presence == Absent && (i == 0 || all.Presence == Absent):
			all = Answer{Presence: Absent, Searched: append(all.Searched, answer.Searched...)}
		default:
			all = Answer{}
		}
	}
	return all
}

// agree allows for twin declarations, index.d.mts and index.d.cts, whose links differ in their extension alone.
func agree(a, b Value) bool {
	stem := func(from string) string { return strings.TrimSuffix(strings.TrimRight(from, "cmjst"), ".") }
	a.From, b.From = stem(a.From), stem(b.From)
	return a.Same(&b.Definition)
}

func (m Modules) exportOf(module Value, file string, want Want, seen map[string]Answer) (answer Answer) {
	if earlier, ok := seen[file]; ok {
		return Answer{Presence: earlier.Presence, Value: earlier.Value}
	}
	answer = Answer{Presence: Absent, Searched: []string{file}}
	seen[file] = answer
	defer func() { seen[file] = answer }()
	if IsScript(file) && !m.source(file).mayOffer(want.Name) {
		return answer
	}
	outline := m.Outline(file)
	if definition := outline.Exports[want.Name]; definition != nil {
		if outline.CommonJS && want.Name == "default" && !IsTypeScript(file) {
			return Answer{Presence: Present} // tools differ on whether it is that property or the whole
		}
		return Answer{Presence: Present, Value: Value{*definition, file}}
	}
	if outline.Open || outline.unread[want.Name] {
		answer = Answer{}
	}
	if want.Name == "default" {
		if outline.CommonJS {
			return Answer{Presence: Present, Value: module}
		}
		return answer
	}
	want.Typed = want.Typed && IsTypeScript(file)
	for _, star := range outline.Stars {
		switch behind := m.export(ModuleAt(file, star), want, seen); {
		case behind.Presence == Present:
			return behind
		case behind.Presence == Unsure:
			answer = Answer{}
		case answer.Presence == Absent:
			answer.Searched = append(answer.Searched, behind.Searched...)
		}
	}
	return answer
}

// ModuleAt returns the module that a specifier in a file names.
func ModuleAt(file, specifier string) Value {
	return Value{Definition{Kind: Link, From: specifier}, file}
}

func nodeExport(specifier string, want Want) Answer {
	name, offered := strings.TrimPrefix(specifier, "node:"), NodeModule(specifier)
	switch {
	case want.Name == "default":
		return Answer{Presence: Present, Value: ModuleAt("", "node:"+name)}
	case slices.Contains(offered, want.Name):
		if part := "node:" + name + "/" + want.Name; NodeModule(part) != nil {
			return Answer{Presence: Present, Value: ModuleAt("", part)}
		}
		return Answer{Presence: Present}
	case len(offered) == 0 || !want.AsValue || slices.Contains(functionMembers, want.Name),
		// What these offer depends on the platform, or on how the process was started.
		words.OneOf(name, "process", "cluster", "constants", "console", "module", "domain", "repl"):
		return Answer{}
	}
	return Answer{Presence: Absent}
}

// Names lists the members that a value is known to have, sorted.
func (m Modules) Names(v Value, typed bool) []string {
	names := map[string]bool{}
	if v.IsModule() {
		m.addExportNames(v, names, map[string]bool{})
	}
	lineage, _ := m.Lineage(v, typed)
	for _, each := range lineage {
		for name := range each.tableFor(v) {
			names[name] = name != "constructor"
		}
	}
	maps.DeleteFunc(names, func(name string, shown bool) bool { return !shown || strings.HasPrefix(name, "__") })
	return slices.Sorted(maps.Keys(names))
}

func (m Modules) addExportNames(module Value, names, seen map[string]bool) {
	target := m.Locate(module.Path, module.From)
	if target.Outcome == Builtin {
		for _, name := range NodeModule(module.From) {
			names[name] = !strings.HasPrefix(name, "_")
		}
	}
	for _, file := range target.Files {
		if seen[file] {
			continue
		}
		seen[file] = true
		outline := m.Outline(file)
		for name := range outline.Exports {
			names[name] = name != "default"
		}
		for _, star := range outline.Stars {
			m.addExportNames(ModuleAt(file, star), names, seen)
		}
	}
}
