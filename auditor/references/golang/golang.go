// Package golang runs Go's own type checker on the packages that a change
// touches, and on those that use what it altered.
//
// It reads source alone: the project's from its tree, and the rest from GOROOT,
// vendor and the module cache. It never starts the go command, so no GOFLAGS,
// cgo directive or toolchain line can run or download anything, and a cold build
// cache costs nothing. Where a package cannot be read, it reports only the
// errors that the gap cannot have caused.
package golang

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
)

var doesNotCompile = audit.RuleInfo{
	Name: "does-not-compile", Stage: audit.StageProject, Category: audit.Logic, Severity: audit.High,
	Blocking: true, CWE: 704, Languages: []audit.Language{audit.Go},
	Doc: audit.Doc{
		What: "Finds what Go's type checker refuses, such as a value of the wrong type, a type that no longer " +
			"implements an interface, an unused import or an import cycle.",
		Why:     "The package does not build, and nor does any that imports it.",
		Example: "var count int = len(names) > 0",
		Instead: "var count int = len(names)",
	},
}

// Rules describes the rules that other languages do not share.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{doesNotCompile} }

// Check examines the change's own packages, and those that use what it altered.
func Check(ctx context.Context, change *project.Change) (report audit.Report) {
	deltas := slices.DeleteFunc(slices.Clone(change.Files), func(delta *project.Delta) bool {
		return !isGoFile(delta.Path) || delta.New != nil && delta.New.Fragment
	})
	if change.Root == nil || len(deltas) == 0 {
		return report
	}
	c := &check{ctx: ctx, change: change, world: worldOf(change.After), changed: map[string]bool{}}
	for _, delta := range deltas {
		c.changed[delta.Path] = true
	}
	c.altered = c.alterationsOf(deltas)
	units := c.units(deltas, &report)
	outcomes := make([]*outcome, len(units))
	parallel.Each(units, func(i int, u unit) {
		if ctx.Err() == nil {
			outcomes[i] = c.world.outcomeOf(u)
		}
	})
	for i, o := range outcomes {
		if o != nil && o.checked {
			c.collect(units[i], o, &report)
		} else if o != nil && o.malformed {
			report.Skip(units[i].dir, "Go's types were not checked: a file of the package does not parse")
		}
	}
	return report
}

// check is one call of Check.
type check struct {
	ctx     context.Context
	change  *project.Change
	world   world
	changed map[string]bool
	altered *alterations
	// reported holds the errors that one platform has shown already.
	reported map[errorPlace]bool
}

// isGoFile is true of a module's manifest, and of source that the go command would look at.
func isGoFile(file string) bool {
	if path.Ext(file) != ".go" && path.Base(file) != "go.mod" || project.IsOutside(file) {
		return false
	}
	return !slices.ContainsFunc(strings.Split(file, "/"), func(name string) bool {
		return name == "testdata" || name == "vendor" || name[0] == '_' || name[0] == '.'
	})
}

// units lists what must be checked: each folder, for as few platforms as take in all the files of interest.
func (c *check) units(deltas []*project.Delta, report *audit.Report) []unit {
	files := map[string]bool{}
	for _, delta := range deltas {
		if path.Ext(delta.Path) == ".go" && delta.New != nil {
			files[delta.Path] = true
		}
	}
	for _, file := range c.users() {
		files[file] = true
	}
	units := map[unit]bool{}
	for _, file := range slices.Sorted(maps.Keys(files)) {
		dir := path.Dir(file)
		m := c.world.moduleOf(dir)
		if m.unusable != "" {
			if c.changed[file] {
				report.Gaps = append(report.Gaps,
					audit.Gap{Reason: "Go's types were not checked: " + m.unusable, Routine: true})
			}
		} else if on, built := c.world.platformFor(file); built {
			units[unit{dir, on}] = true
		}
	}
	return slices.SortedFunc(maps.Keys(units), func(a, b unit) int {
		return cmp.Or(strings.Compare(a.dir, b.dir), a.on.compare(b.on))
	})
}
