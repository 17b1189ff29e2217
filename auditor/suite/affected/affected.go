// Package affected picks the test files that a change may break, likeliest first.
//
// It reads imports from the text without parsing it, since one import too many
// costs only a test that need not have run.
package affected

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// far is the distance of a test that may reach the change in a way that no import shows.
const far = 1000

// Selection is what a change calls for.
type Selection struct {
	// Tests are files, the likeliest to fail first.
	Tests []string
	// Hints are the names of what changed, and then of what calls that.
	Hints []string
	// Unreached are the changed source files that no test leads to.
	Unreached []string
	// Aside are the tests of sample projects, which the change reaches from outside.
	Aside []string
}

// Select follows the imports back from the changed files to the tests.
func Select(change *project.Change) Selection {
	var changed []string
	for _, delta := range change.Files {
		if matters(delta.Path) {
			changed = append(changed, delta.Path)
		}
		if old := delta.Old(); old != nil && old.Path != delta.Path && matters(old.Path) {
			changed = append(changed, old.Path)
		}
	}
	if changed == nil {
		return Selection{}
	}
	g := &graph{}
	if slices.ContainsFunc(change.After.Paths(), MayBeTest) {
		g = newGraph(change, changed)
	}
	var selection Selection
	aside := func(name string) bool { return isAside(change.After, name, changed) }
	tested := g.reachedByTests(aside)
	for _, delta := range change.Files {
		if !tested[delta.Path] && delta.New != nil && FamilyOf(delta.Path) != "" && delta.New.Role() == project.Source {
			selection.Unreached = append(selection.Unreached, delta.Path)
		}
	}
	distances := g.distances(changed)
	maps.DeleteFunc(distances, func(name string, _ int) bool { return !g.isTest(name) })
	for _, name := range slices.Sorted(maps.Keys(distances)) {
		if aside(name) {
			selection.Aside = append(selection.Aside, name)
			delete(distances, name)
		}
	}
	if len(distances) == 0 {
		return selection
	}
	selection.Hints = hints(change)
	scores := map[string]float64{}
	for name, distance := range distances {
		scores[name] = score(name, g.texts[name], distance, changed, selection.Hints)
	}
	selection.Tests = slices.SortedFunc(maps.Keys(scores), func(a, b string) int {
		return cmp.Or(
			cmp.Compare(scores[b], scores[a]),
			cmp.Compare(len(g.texts[a]), len(g.texts[b])),
			cmp.Compare(a, b),
		)
	})
	return selection
}

// matters leaves out what no test reads, so that such a change costs nothing here.
func matters(name string) bool {
	switch role := project.RoleOf(name); role {
	case project.Documentation:
		return path.Ext(name) == ".txt" && path.Dir(name) != "."
	case project.Automation:
		return false
	}
	return path.Base(name) != ".gitignore" && name != ".auditgate.toml"
}

// isAside holds for the tests of a sample with a manifest of its own, which count only when that sample changes.
func isAside(tree *project.Tree, name string, changed []string) bool {
	sample := ""
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		sample += folder + "/"
		holds := func(manifest string) bool { return tree.File(sample+manifest) != nil }
		if project.RoleOf(sample+"x") == project.Example &&
			slices.ContainsFunc([]string{"package.json", "go.mod", "pyproject.toml", "setup.py"}, holds) {
			return !slices.ContainsFunc(changed, func(file string) bool { return strings.HasPrefix(file, sample) })
		}
	}
	return false
}

// score is higher for a test that changed, that names what changed, or that imports it closely.
func score(name, text string, distance int, changed, hints []string) float64 {
	total := 4 / float64(1+distance)
	if slices.Contains(changed, name) {
		total += 20
	}
	subject := subjectOf(name)
	for _, file := range changed {
		if subjectOf(file) == subject && file != name {
			total += 4
			break
		}
	}
	for place, hint := range hints {
		uses := float64(countWord(text, hint))
		total += 10 * uses / (uses + 2) / float64(1+place)
		if len(hint) > 3 && strings.Contains(plain(name), plain(hint)) {
			total += 4 / float64(1+place)
		}
	}
	return total
}

// subjectOf gives "paging" for paging.py, test_paging.py and paging.spec.ts.
func subjectOf(name string) string {
	stem, _, _ := strings.Cut(path.Base(name), ".")
	return plain(strings.TrimSuffix(strings.TrimPrefix(stem, "test_"), "_test"))
}

func plain(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func countWord(text, word string) (count int) {
	for at := 0; word != ""; {
		found := strings.Index(text[at:], word)
		if found < 0 {
			break
		}
		start := at + found
		at = start + len(word)
		if (start == 0 || !words.IsWordByte(text[start-1])) && (at == len(text) || !words.IsWordByte(text[at])) {
			count++
		}
	}
	return count
}
