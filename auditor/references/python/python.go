// Package python checks a change's Python files against the project and its
// installed packages, and the project's other files against the change.
//
// It leaves out what the rules find in a file by itself.
package python

import (
	"context"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// review is the check of one change.
type review struct {
	change *project.Change
	after  *pymodules.Modules
	// before costs a call of git, so it is asked for only when needed.
	before func() *pymodules.Modules

	mu     sync.Mutex
	report audit.Report
}

// Check does nothing for code that belongs to no folder.
func Check(ctx context.Context, change *project.Change) audit.Report {
	deltas := slices.DeleteFunc(slices.Clone(change.Files), func(delta *project.Delta) bool { return !isModule(delta) })
	if change.Root == nil || len(deltas) == 0 {
		return audit.Report{}
	}
	r := &review{
		change: change, after: pymodules.Of(change.After),
		before: sync.OnceValue(func() *pymodules.Modules {
			// Files that only stand there took nothing away, and a sweep must not index the project anew for each.
			if change.Standing && !slices.ContainsFunc(deltas, func(d *project.Delta) bool { return d.Old() != nil }) {
				return pymodules.Of(change.After)
			}
			return pymodules.Of(change.Before)
		}),
	}
	r.report.Examine(audit.StageProject)
	var group parallel.Group
	if !change.Standing || change.Policy.Baseline != "" { // else nothing has an earlier version
		group.Go(func() error {
			r.checkUsers(ctx, deltas)
			return nil
		})
	}
	parallel.Each(deltas, func(_ int, delta *project.Delta) {
		if ctx.Err() == nil && delta.New != nil && !isSettled(change, delta.Path) {
			r.checkChanged(ctx, delta.New)
		}
	})
	_ = group.Wait() // it returns no error
	return r.report
}

func isModule(delta *project.Delta) bool {
	return delta.Path != "" && !project.IsOutside(delta.Path) &&
		(pymodules.IsModulePath(delta.Path) || path.Ext(delta.Path) == "" && delta.New.Language() == audit.Python)
}

// isSettled holds when the gate asks what was wrong before in a file that did not change. checkUsers has seen to that.
func isSettled(change *project.Change, file string) bool {
	if change.Before != change.After {
		return false
	}
	type key struct{}
	_, changed := slices.BinarySearch(project.Shared(change.After, key{}, change.After.Overlaid), file)
	return !changed
}

// isChecked leaves out stubs, which never run, and files that nobody here writes or that are only a test's input.
func isChecked(file string) bool {
	return path.Ext(file) != ".pyi" && !project.RoleOf(file).IsForeign() &&
		!slices.ContainsFunc(strings.Split(path.Dir(file), "/"), func(folder string) bool {
			return words.OneOf(folder, "testdata", "test_data", "test-data")
		})
}

func (r *review) checkChanged(ctx context.Context, file *project.File) {
	defer runtime.KeepAlive(file.Content())
	tree := file.Syntax()
	if tree == nil || tree.Language != audit.Python || !isChecked(file.Path) || file.Role().IsForeign() {
		return
	}
	found := r.inspect(ctx, r.after.View(file.Path, tree))
	found.checkCycles()
	found.Close()
	r.after.Remember(file.Path)
	r.add(found.Report)
}

// checkUsers keeps, of the faults in files that did not change, those that the change brought about.
func (r *review) checkUsers(ctx context.Context, deltas []*project.Delta) {
	var earlier []string
	changed := map[string]bool{}
	for _, delta := range deltas {
		changed[delta.Path] = true
		if old := delta.Old(); old != nil && old != delta.New {
			earlier = append(earlier, old.Path)
		}
	}
	if len(earlier) == 0 {
		return
	}
	var byPath sync.Map
	r.after.EachUser(ctx, r.before(), earlier, func(user *pymodules.User, tree *syntax.File) {
		if !changed[user.Path] && isChecked(user.Path) && !r.change.After.File(user.Path).Role().IsForeign() {
			byPath.Store(user.Path, r.newFaults(ctx, user, tree))
		}
	})
	for _, findings := range byPath.Range {
		r.add(audit.Report{Findings: findings.([]audit.Finding)})
	}
}

func (r *review) newFaults(ctx context.Context, user *pymodules.User, tree *syntax.File) []audit.Finding {
	among := func(modules *pymodules.Modules) []audit.Finding {
		view := modules.View(user.Path, tree)
		view.Focus = user.Names
		return r.inspect(ctx, view).Findings
	}
	found := among(r.after)
	if len(found) == 0 {
		return nil
	}
	old := map[string]bool{}
	for _, finding := range among(r.before()) {
		old[finding.Identity] = true
	}
	return slices.DeleteFunc(found, func(finding audit.Finding) bool { return old[finding.Identity] })
}

func (r *review) add(report audit.Report) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.report.Add(report)
}
