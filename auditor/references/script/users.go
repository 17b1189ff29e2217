package script

import (
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/words"
)

// alterations are what a change does that could break a file that it does not touch.
type alterations struct {
	change        *project.Change
	before, after jsmodules.Modules
	// changed holds the paths of the change, earlier ones included.
	changed map[string]bool
	// names are the exports and members that went, or that take other arguments.
	names map[string]bool
	// losses says, by file and name, where each one that went used to be.
	losses map[[2]string]loss
	// files are those whose importers must be looked at, under whatever name they import.
	files []string
	// settings are the manifests and tsconfig files that now lead imports elsewhere.
	settings []string
}

type loss struct {
	place audit.Place
	// successor is the one name that appeared as this one went.
	successor string
}

func alterationsOf(change *project.Change) *alterations {
	a := &alterations{
		change: change, before: jsmodules.Of(change.Before), after: jsmodules.Of(change.After),
		changed: map[string]bool{}, names: map[string]bool{}, losses: map[[2]string]loss{},
	}
	for _, delta := range change.Files {
		a.changed[delta.Path] = true
		extension := path.Ext(delta.Path)
		if change.Root == nil || delta.Path == "" || delta.New != nil && delta.New.Fragment ||
			!jsmodules.IsScript(delta.Path) && !isImportable(extension) {
			continue
		}
		switch old := delta.Old(); {
		case old == nil:
		case delta.New == nil || old.Path != delta.Path:
			a.changed[old.Path], a.files = true, append(a.files, old.Path)
			a.compareSettings(old.Path)
		case jsmodules.IsScript(delta.Path):
			if !sameBytes(old, delta.New) {
				a.compareExports(delta.Path)
			}
		default:
			a.compareSettings(delta.Path)
		}
	}
	return a
}

func isImportable(extension string) bool {
	return words.OneOf(extension, ".json", ".css", ".scss", ".sass", ".less", ".vue", ".svelte", ".svg", ".png", ".jpg",
		".jpeg", ".gif", ".webp", ".wasm", ".mdx", ".graphql")
}

func sameBytes(a, b *project.File) bool {
	first, _ := a.Raw()
	second, _ := b.Raw()
	return first == second
}

func (a *alterations) compareSettings(file string) {
	name, same := path.Base(file), true
	if name == "package.json" {
		old, now := a.before.Manifests(file), a.after.Manifests(file)
		same = len(old) == len(now) && (now[0].Broken || resolveAlike(old[0], now[0]))
	} else if words.HasAnyPrefix(name, "tsconfig", "jsconfig") {
		same = a.before.Config(file).SamePaths(a.after.Config(file))
	}
	if !same {
		a.settings = append(a.settings, file)
	}
}

func resolveAlike(old, now *jsmodules.Manifest) bool {
	declared := now.Declared()
	for name := range old.Declared() {
		if _, kept := declared[name]; !kept {
			return false
		}
	}
	return old.Name == now.Name && old.Main == now.Main && reflect.DeepEqual(old.Exports, now.Exports) &&
		reflect.DeepEqual(old.Imports, now.Imports)
}

func (a *alterations) compareExports(file string) {
	old, now := a.before.Outline(file), a.after.Outline(file)
	if now.Open && len(now.Exports) == 0 {
		return
	}
	a.compareTables(file, old.Exports, now.Exports)
	for name, class := range old.Locals {
		if class.Kind == jsmodules.Class && now.Locals[name] != nil {
			a.compareDefinitions(file, name, class, now.Locals[name])
		}
	}
	if slices.ContainsFunc(old.Stars, func(star string) bool { return !slices.Contains(now.Stars, star) }) {
		self := jsmodules.ModuleAt(file, "./"+path.Base(file))
		kept := a.after.Names(self, true)
		for _, name := range a.before.Names(self, true) {
			if _, ok := slices.BinarySearch(kept, name); !ok {
				a.lose(file, name, 1, "")
			}
		}
	}
	if old.Open && !now.Open || old.CommonJS && !now.CommonJS || old.Callable && !now.Callable ||
		len(old.Exports) == 0 && len(now.Exports) > 0 ||
		!old.Exports["default"].Same(now.Exports["default"]) {
		a.files = append(a.files, file)
	}
}

func (a *alterations) compareTables(file string, old, now map[string]*jsmodules.Definition) {
	var gone, come []string
	for name, definition := range old {
		if now[name] == nil {
			gone = append(gone, name)
		} else {
			a.compareDefinitions(file, name, definition, now[name])
		}
	}
	for name := range now {
		if old[name] == nil {
			come = append(come, name)
		}
	}
	for _, name := range gone {
		if len(gone) == 1 && len(come) == 1 && name != "default" && come[0] != "default" {
			a.lose(file, name, now[come[0]].Line, come[0])
		} else {
			a.lose(file, name, 1, "")
		}
	}
}

func (a *alterations) compareDefinitions(file, name string, old, now *jsmodules.Definition) {
	a.compareTables(file, old.Members, now.Members)
	a.compareTables(file, old.Statics, now.Statics)
	bare, bareNow := *old, *now
	bare.Members, bare.Statics, bareNow.Members, bareNow.Statics = nil, nil, nil, nil
	if !bare.Same(&bareNow) {
		a.names[name] = true
	}
}

func (a *alterations) lose(file, name string, line int, successor string) {
	a.names[name] = true
	place := audit.Place{Path: file, Line: line, Message: "the change takes " + name + " away here"}
	a.losses[[2]string{file, name}] = loss{place, successor}
}

func (a *alterations) lossOf(name string, files []string) (loss, bool) {
	for _, file := range slices.Backward(files) { // the definition, before the barrels in front of it
		if lost, ok := a.losses[[2]string{file, name}]; ok {
			return lost, true
		}
	}
	return loss{}, false
}

// concerns reports whether the change altered a name, or one of the files that were searched for it.
func (a *alterations) concerns(name string, files ...string) bool {
	return a.names[name] || slices.ContainsFunc(files, func(file string) bool { return a.changed[file] })
}

// moves reports whether an import no longer leads where it did.
func (a *alterations) moves(from, specifier string) bool {
	return len(a.causeOfMove(from, specifier)) > 0
}

// causeOfMove returns the file whose change leads an import elsewhere, if there is one.
func (a *alterations) causeOfMove(from, specifier string) []audit.Place {
	if len(a.files)+len(a.settings) == 0 || specifier == "" {
		return nil
	}
	old, now := a.before.Locate(from, specifier), a.after.Locate(from, specifier)
	if old.Outcome != jsmodules.Found && old.Outcome != jsmodules.NotInstalled ||
		old.Outcome == now.Outcome && slices.Equal(old.Files, now.Files) {
		return nil
	}
	for _, file := range old.Files {
		if slices.Contains(a.files, file) {
			return []audit.Place{{Path: file, Line: 1, Message: "the change moves or deletes this file"}}
		}
	}
	if len(a.settings) == 0 {
		return nil
	}
	return []audit.Place{{Path: a.settings[0], Line: 1, Message: "the change to this file leads the import elsewhere"}}
}

// users returns the untouched files that the alterations may concern, in order of path.
func (a *alterations) users() []*project.File {
	found := map[string]*project.File{}
	wanted := func(file string) bool { return jsmodules.IsScript(file) && !a.changed[file] && found[file] == nil }
	for _, file := range a.importers(wanted) {
		found[file.Path] = file
	}
	searched := map[string]bool{"": true, "default": true, "constructor": true}
	for {
		for file := range found {
			a.addAliases(file)
		}
		var names []string
		for name := range a.names {
			if !searched[name] {
				searched[name], names = true, append(names, name)
			}
		}
		if len(names) == 0 {
			break
		}
		for _, file := range a.change.After.Mentioning(wanted, names...) {
			raw, _ := file.Raw()
			if slices.ContainsFunc(names, func(name string) bool { return words.Mentions(raw, name) }) {
				found[file.Path] = file
			}
		}
	}
	return slices.SortedFunc(maps.Values(found),
		func(a, b *project.File) int { return strings.Compare(a.Path, b.Path) })
}

// addAliases adds the other names under which a file passes on what was altered: by renaming it, or by a subclass.
func (a *alterations) addAliases(file string) {
	if raw, _ := a.change.After.File(file).Raw(); !words.ContainsAny(raw, " as ", "extends") {
		return
	}
	for name, export := range a.after.Outline(file).Exports {
		if export.Kind == jsmodules.Link &&
			(a.names[export.Member] || export.Member == "default" && a.imports(file, export.From)) ||
			export.Kind == jsmodules.Class && a.names[export.Of] {
			a.names[name] = true
		}
	}
}

var specifierPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*\(?\s*["']([^"'\n]+)["']`)
})

// specifiersIn returns each string that follows a word which may start an import.
func specifiersIn(raw string) (specifiers []string) {
	for _, keyword := range []string{"from", "import", "require"} {
		for _, rest, found := strings.Cut(raw, keyword); found; _, rest, found = strings.Cut(rest, keyword) {
			if match := specifierPattern().FindStringSubmatch(rest); match != nil {
				specifiers = append(specifiers, match[1])
			}
		}
	}
	return specifiers
}

// importers finds, without parsing, the files that import an altered file, or whose imports now lead elsewhere.
func (a *alterations) importers(wanted func(string) bool) []*project.File {
	if len(a.files)+len(a.settings) == 0 {
		return nil
	}
	paths := slices.DeleteFunc(slices.Clone(a.change.After.Paths()), func(file string) bool { return !wanted(file) })
	files := make([]*project.File, len(paths))
	parallel.Each(paths, func(i int, name string) {
		file := a.change.After.File(name)
		raw, _ := file.Raw()
		if slices.ContainsFunc(specifiersIn(raw), func(specifier string) bool { return a.imports(name, specifier) }) {
			files[i] = file
		}
	})
	return slices.DeleteFunc(files, func(file *project.File) bool { return file == nil })
}

// imports reports whether a specifier named an altered file, or is led elsewhere.
func (a *alterations) imports(from, specifier string) bool {
	if jsmodules.IsRelative(specifier) {
		name, _, _ := strings.Cut(path.Join(path.Dir(from), specifier), "?")
		stem := strings.TrimSuffix(name, path.Ext(name))
		hasStem := func(file string) bool { return strings.HasPrefix(file, stem) }
		if !slices.ContainsFunc(a.files, hasStem) {
			return false
		}
	}
	return a.moves(from, specifier) ||
		slices.ContainsFunc(a.after.Locate(from, specifier).Files, func(file string) bool {
			return slices.Contains(a.files, file)
		})
}
