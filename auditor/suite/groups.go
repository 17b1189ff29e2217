package suite

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/suite/affected"
	"github.com/auditgate/auditgate/internal/project"
)

// A unit is what a runner loads at once: a test file, or the folder of a Go package.

// group is how the tests in one part of the project are run.
type group struct {
	// runner is the tool's name, and dir the root-relative folder that it runs in.
	runner, dir string
	// run is nil for a runner that is not supported.
	run func(context.Context, *job) error
	// flags and env come from the project's own test command.
	flags, env []string
	// picksTests is set if the runner can leave out tests by name.
	picksTests bool
	// loadsInProcess is set if a process that dies unheard has died of its unit, and not of the runner's settings.
	loadsInProcess bool
}

// plan gives each unit its group.
type plan struct {
	units  []string
	groups map[string]*group
}

func newPlan(tree *project.Tree, files []string) plan {
	p := plan{groups: map[string]*group{}}
	shared := map[string]*group{}
	for _, file := range files {
		unit := unitOf(file)
		if p.groups[unit] != nil {
			continue
		}
		var found *group
		switch affected.FamilyOf(file) {
		case affected.Python:
			found = pythonGroup(tree, file)
		case affected.Script:
			found = scriptGroup(tree, file)
		default:
			found = &group{runner: "go test", dir: nearest(tree, file, "go.mod"), run: runGo, picksTests: true}
			found.loadsInProcess = true
		}
		key := fmt.Sprintf("%q %q %q %q", found.runner, found.dir, found.flags, found.env)
		if shared[key] == nil {
			shared[key] = found
		}
		p.units, p.groups[unit] = append(p.units, unit), shared[key]
	}
	return p
}

func unitOf(file string) string {
	if affected.FamilyOf(file) == affected.Go {
		return path.Dir(file)
	}
	return file
}

// filesOf lists a unit's test files in a tree.
func filesOf(tree *project.Tree, unit string) (files []string) {
	if tree.File(unit) != nil {
		return []string{unit}
	}
	for _, name := range tree.Paths() {
		if strings.HasSuffix(name, "_test.go") && path.Dir(name) == unit {
			files = append(files, name)
		}
	}
	return files
}

// nearest returns the closest folder above a file that holds one of the markers, or else the root.
func nearest(tree *project.Tree, file string, markers ...string) string {
	for folder := range project.FoldersAbove(file) {
		if slices.ContainsFunc(
			markers,
			func(marker string) bool { return tree.File(path.Join(folder, marker)) != nil },
		) {
			return path.Clean(folder)
		}
	}
	return "."
}

func textOf(tree *project.Tree, name ...string) string {
	text, _ := tree.File(path.Join(name...)).Raw()
	return text
}
