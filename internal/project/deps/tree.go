package deps

import (
	"path"
	"strings"
)

// Tree draws each manifest's dependencies with what they need beneath them, one
// a line. A package is expanded once; later it is marked "(*)".
func Tree(dependencies []Dependency) []string {
	drawing := treeDrawing{byName: map[treeKey]*Dependency{}, expanded: map[*Dependency]bool{}}
	for i := len(dependencies) - 1; i >= 0; i-- {
		dependency := &dependencies[i]
		drawing.byName[keyOf(dependency, path.Dir(dependency.Path), dependency.Name)] = dependency
	}
	file := ""
	for i := range dependencies {
		dependency := &dependencies[i]
		if dependency.Scope == Indirect && drawing.expanded[dependency] {
			continue
		}
		if dependency.Path != file {
			file = dependency.Path
			drawing.lines = append(drawing.lines, file)
		}
		drawing.draw(dependency, 1)
	}
	return drawing.lines
}

type treeKey struct {
	place
	name string
}

func keyOf(dependency *Dependency, folder, name string) treeKey {
	return treeKey{place{folder, dependency.Ecosystem}, dependency.Ecosystem.Normal(name)}
}

type treeDrawing struct {
	byName   map[treeKey]*Dependency
	expanded map[*Dependency]bool
	lines    []string
}

func (t *treeDrawing) draw(dependency *Dependency, depth int) {
	line := strings.Repeat("  ", min(depth, maxNesting)) + dependency.Label()
	if depth == 1 && dependency.Scope != Runtime {
		line += " [" + string(dependency.Scope) + "]"
	}
	if t.expanded[dependency] && len(dependency.Requires) > 0 {
		t.lines = append(t.lines, line+" (*)")
		return
	}
	t.lines, t.expanded[dependency] = append(t.lines, line), true
	for _, name := range dependency.Requires {
		if needed := t.find(dependency, name); needed != nil {
			t.draw(needed, depth+1)
		}
	}
}

func (t *treeDrawing) find(from *Dependency, name string) *Dependency {
	for folder := path.Dir(from.Path); ; folder = path.Dir(folder) {
		if needed := t.byName[keyOf(from, folder, name)]; needed != nil || folder == "." {
			return needed
		}
	}
}

// Label returns the name with the version or, failing that, the constraint.
func (d *Dependency) Label() string {
	if d.Version != "" {
		return d.Name + " " + d.Version
	}
	return strings.TrimSpace(d.Name + " " + d.Constraint)
}
