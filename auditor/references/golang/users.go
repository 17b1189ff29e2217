package golang

import (
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// alterations are what a change does that could break a file that it does not touch.
type alterations struct {
	// names gives the place of each declaration or member that went, or whose type changed.
	names map[string]audit.Place
	// members are those of the names that follow a value and a dot, so their users need import nothing.
	members []string
	// folders are the packages that lost or altered a declaration. Those marked true altered a type or a method.
	folders map[string]bool
	// imports are the paths of packages and modules that may be gone.
	imports map[string]audit.Place
}

func (a *alterations) isEmpty() bool { return len(a.folders)+len(a.imports) == 0 }

func (a *alterations) declared(name string) bool {
	_, ok := a.names[name]
	return ok
}

// causeOf returns the altered declaration that an error names.
func (a *alterations) causeOf(f fault) (audit.Place, bool) {
	if place, ok := a.names[f.subject]; ok {
		return place, true
	}
	if f.code == brokenImport || f.code == unknownModule {
		for _, name := range slices.Sorted(maps.Keys(a.imports)) {
			if strings.HasPrefix(f.subject, name) {
				return a.imports[name], true
			}
		}
	}
	endsName := func(r rune) bool { return strings.ContainsRune(" .,:;()[]*&", r) }
	for _, word := range strings.FieldsFunc(f.message, endsName) {
		if place, ok := a.names[word]; ok && token.IsExported(word) {
			return place, true
		}
	}
	return audit.Place{}, false
}

func (c *check) alterationsOf(deltas []*project.Delta) *alterations {
	a := &alterations{names: map[string]audit.Place{}, folders: map[string]bool{}, imports: map[string]audit.Place{}}
	for _, delta := range deltas {
		old := delta.Old()
		if old == nil {
			continue
		}
		before, _ := old.Raw()
		after, _ := delta.New.Raw()
		whole := audit.Place{Path: old.Path, Line: 1, Message: "the change to this file takes the package away"}
		if path.Base(old.Path) == "go.mod" {
			c.compareModules(a, whole)
			continue
		}
		dir := path.Dir(old.Path)
		if dir != path.Dir(delta.Path) || delta.New == nil {
			after = ""
			m := world{c.change.Before, c.world.files}.moduleOf(dir)
			if m.unusable == "" && len(c.world.list(dir)) == 0 {
				a.imports[m.importPath(dir)] = whole
			}
		}
		if before != after || old.Path != delta.Path {
			a.compare(dir, delta.Path, surfaceOf(old.Path, before), surfaceOf(delta.Path, after))
		}
	}
	return a
}

// compareModules notes the modules that a go.mod no longer provides as it did.
func (c *check) compareModules(a *alterations, manifest audit.Place) {
	dir := path.Dir(manifest.Path)
	now := c.world.moduleOf(dir)
	for _, each := range (world{c.change.Before, c.world.files}).moduleOf(dir).providers {
		if !slices.Contains(now.providers, each) {
			a.imports[each.path] = manifest
		}
	}
}

// declaration is a name's type, spelled so that layout and bodies make no difference.
type declaration struct {
	text string
	line int
	// ofType is set for a type and for its members.
	ofType bool
}

// surfaceOf gives what a file declares. A member's key is "Type.member". The keys
// without a name stand for what decides where the file belongs.
func surfaceOf(name, text string) map[string]declaration {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, name, text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	surface := map[string]declaration{}
	home := file.Name.Name + " " + constraintOf(name, text)
	add := func(key string, node ast.Node, ofType bool) {
		var spelled strings.Builder
		_ = printer.Fprint(&spelled, token.NewFileSet(), node) // a builder does not fail
		surface[key] = declaration{home + spelled.String(), files.PositionFor(node.Pos(), false).Line, ofType}
	}
	for owner, node := range declarationsIn(file) {
		hollow(node, func(string) {})
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Recv != nil {
				owner += "." + node.Name.Name
			}
			add(owner, node, node.Recv != nil)
		case *ast.TypeSpec:
			add(owner, node, true)
			for n := range ast.Preorder(node.Type) {
				if field, ok := n.(*ast.Field); ok {
					for _, member := range field.Names {
						add(owner+"."+member.Name, field.Type, true)
					}
				}
			}
		case *ast.GenDecl:
			add(owner, constantNamed(node, owner), false)
		default:
			add(owner, node, false)
		}
	}
	return surface
}

// constantNamed returns the line of a group that gives a constant its value.
func constantNamed(group *ast.GenDecl, name string) (giver ast.Spec) {
	for _, spec := range group.Specs {
		if giver == nil || len(spec.(*ast.ValueSpec).Values) > 0 {
			giver = spec
		}
		if slices.ContainsFunc(namesOf(spec), func(each *ast.Ident) bool { return each.Name == name }) {
			break
		}
	}
	return giver
}

// constraintOf spells what decides which builds take a file in.
func constraintOf(name, text string) string {
	header, _, _ := strings.Cut(text, "\npackage ")
	_, constraint, _ := strings.Cut(header, "//go:build")
	constraint, _, _ = strings.Cut(constraint, "\n")
	_, ending, _ := strings.Cut(path.Base(name), "_")
	return strings.TrimSpace(constraint) + " " + ending
}

func (a *alterations) compare(dir, file string, old, now map[string]declaration) {
	for key, before := range old {
		after, kept := now[key]
		if kept && after.text == before.text || key == "_" || key == "init" {
			continue
		}
		_, member, isMember := strings.Cut(key, ".")
		if isMember {
			key, a.members = member, append(a.members, member)
		}
		place := audit.Place{Path: file, Line: after.line, Message: "the change alters " + key + " here"}
		if !kept {
			place.Line, place.Message = 1, "the change takes "+key+" away from this file"
		}
		if earlier, known := a.names[key]; !known || place.Path == earlier.Path && place.Line < earlier.Line {
			a.names[key] = place
		}
		a.folders[dir] = a.folders[dir] || before.ofType
	}
}

// users returns the files that the alterations may concern: those of the same
// package, those that import it, and those that name an altered member.
func (c *check) users() (files []string) {
	a := c.altered
	names, members := slices.Collect(maps.Keys(a.names)), slices.DeleteFunc(slices.Clone(a.members), isUnexported)
	var always, ifNamed []string
	for name := range a.imports {
		always = append(always, `"`+name)
	}
	for dir, ofType := range a.folders {
		for _, file := range c.world.list(dir) {
			if text := c.world.read(file); words.ContainsAny(text, names...) || host.builds(file, text, "") {
				files = append(files, file)
			}
		}
		if imported := `"` + c.world.moduleOf(dir).importPath(dir) + `"`; ofType {
			always = append(always, imported) // a value may be used as an interface, with no name in sight
		} else {
			ifNamed = append(ifNamed, imported)
		}
	}
	names = slices.DeleteFunc(names, isUnexported)
	if len(names)+len(a.imports) == 0 {
		return files
	}
	for _, member := range members {
		always = append(always, "."+member)
	}
	isSource := func(file string) bool { return path.Ext(file) == ".go" && isGoFile(file) }
	for _, file := range c.change.After.Mentioning(isSource, slices.Concat(always, ifNamed)...) {
		if text, _ := file.Raw(); words.ContainsAny(text, always...) || words.ContainsAny(text, names...) {
			files = append(files, file.Path)
		}
	}
	return files
}

func isUnexported(name string) bool { return !token.IsExported(name) }
