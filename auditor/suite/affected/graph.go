package affected

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// graph is what each file of code depends on. A Go package is a node too, named by its folder and a slash.
type graph struct {
	files []string
	texts map[string]string
	// uses and usedBy are the same edges, each way.
	uses, usedBy map[string][]string
}

func newGraph(change *project.Change, changed []string) *graph {
	g := &graph{texts: map[string]string{}, uses: map[string][]string{}, usedBy: map[string][]string{}}
	families := map[Family]bool{}
	for _, name := range changed {
		families[FamilyOf(name)] = true
	}
	for _, name := range change.After.Paths() {
		if family := FamilyOf(name); family != "" && (families[family] || families[""]) {
			g.files = append(g.files, name)
		}
	}
	readers := []*importReader{newImportReader(change.After)}
	if slices.ContainsFunc(changed, func(name string) bool { return change.After.File(name) == nil }) {
		readers = append(readers, newImportReader(change.Before)) // an import of what is gone led somewhere then
	}
	texts, imported := make([]string, len(g.files)), make([][]string, len(g.files))
	parallel.Each(g.files, func(i int, name string) {
		texts[i], _ = change.After.File(name).Raw()
		for _, reader := range readers {
			imported[i] = append(imported[i], reader.imports(name, texts[i])...)
		}
	})
	for i, name := range g.files {
		g.texts[name] = texts[i]
		g.add(name, imported[i]...)
		g.addToPackage(name)
	}
	for _, name := range changed {
		g.addToPackage(name)
		g.addReaders(name)
	}
	return g
}

func (g *graph) add(user string, used ...string) {
	g.uses[user] = append(g.uses[user], used...)
	for _, name := range used {
		g.usedBy[name] = append(g.usedBy[name], user)
	}
}

func (g *graph) addToPackage(name string) {
	switch own := path.Dir(name) + "/"; {
	case strings.HasSuffix(name, "_test.go"):
		g.add(name, own, own+"_test")
		g.add(own+"_test", name)
	case FamilyOf(name) == Go:
		g.add(own, name)
	}
}

// addReaders ties a changed file to the code that names it, or that it steers.
func (g *graph) addReaders(name string) {
	folder, base := path.Split(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	readers := func(reads func(file, text string) bool) (found bool) {
		for _, file := range g.files {
			if file != name && reads(file, g.texts[file]) {
				g.add(file, name)
				found = true
			}
		}
		return found
	}
	switch family := FamilyOf(name); {
	case steers(name) != "":
		readers(func(file, _ string) bool {
			return strings.HasPrefix(file, folder) && FamilyOf(file) == steers(name) && MayBeTest(file)
		})
	case family == Go && !strings.Contains(name, "testdata/"):
	case family != "":
		if len(g.usedBy[name]) == 0 && !g.isTest(name) { // a script, a plugin or a set-up file
			readers(func(_, text string) bool { return words.ContainsAny(text, base, stem+`"`, stem+"'") })
		}
	case path.Ext(name) == ".snap":
		g.add(path.Join(folder, "..", stem), name)
	default:
		readers(func(_, text string) bool { return countWord(text, base) > 0 })
		// Data may also be found by listing a folder, and then belongs to the nearest code above it.
		for at := range project.FoldersAbove(name) {
			if at == "." || readers(func(file, text string) bool {
				return path.Dir(file) == at || path.Dir(file) == path.Dir(at) && strings.Contains(text, path.Base(at))
			}) {
				break
			}
		}
	}
}

// distances counts the imports between each file and the nearest change.
func (g *graph) distances(changed []string) map[string]int {
	distances := map[string]int{}
	spread(g.usedBy, changed, 0, distances)
	families := map[Family]bool{}
	for name := range distances {
		families[FamilyOf(name)] = families[FamilyOf(name)] || !MayBeTest(name)
	}
	var loaders []string
	for _, name := range g.files {
		if families[FamilyOf(name)] && loadsByName(name, g.texts[name]) {
			loaders = append(loaders, name)
		}
	}
	spread(g.usedBy, loaders, far, distances)
	return distances
}

func (g *graph) reachedByTests(aside func(string) bool) map[string]bool {
	distances, reached := map[string]int{}, map[string]bool{}
	spread(
		g.uses,
		slices.DeleteFunc(slices.Clone(g.files), func(name string) bool { return !g.isTest(name) || aside(name) }),
		0,
		distances,
	)
	for name := range distances {
		reached[name] = true
	}
	return reached
}

// spread walks the edges breadth first, and gives a distance to each node that has none.
func spread(edges map[string][]string, from []string, distance int, distances map[string]int) {
	for ; len(from) > 0; distance++ {
		var next []string
		for _, name := range from {
			if _, seen := distances[name]; !seen {
				distances[name], next = distance, append(next, edges[name]...)
			}
		}
		from = next
	}
}
