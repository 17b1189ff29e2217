// Package taint follows outside input to dangerous calls, across functions and files.
//
// Outside input is what a web request or the caller of an MCP tool chose. A whole path from it to a dangerous call
// blocks, and its finding lists the steps. A path through code that could not be read is advice. The package also
// finds SQL, paths and deserialization that are unsafe with no request in sight.
//
// It never runs its input. No findings means that no path was found, not that there is none.
package taint

import (
	"context"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Node is a place in the tree.
type Node = syntax.Node

// Check follows the input of each handler in the changed files, and of each other handler that leads into them.
func Check(ctx context.Context, change *project.Change) (report audit.Report) {
	if change.Mode() == audit.ModeSpec {
		return report
	}
	var files []*project.File
	for _, delta := range change.Files {
		if delta.New != nil && isFollowed(delta.New) {
			files = append(files, delta.New)
		}
	}
	changed, reaches := len(files), make([]*reach, len(files))
	if !change.Standing {
		for _, each := range callersOf(change, &report) {
			files, reaches = append(files, each.File), append(reaches, each.reach)
		}
	}
	results := make([]result, len(files))
	parallel.Each(files, func(i int, file *project.File) {
		for _, piece := range file.Pieces() {
			if ctx.Err() == nil && piece.File != nil && library.Of(piece.Language) != nil {
				results[i].add(examine(change, file, piece, reaches[i]))
			}
		}
	})
	var all result
	for _, each := range results {
		all.add(each)
	}
	report.Add(all.Report)
	report.Findings = distinct(all.faults)
	for i := range report.Findings {
		found := &report.Findings[i]
		found.Blocking = found.Blocking || change.Policy.Strict()
		if change.Partial &&
			!slices.ContainsFunc(files[:changed], func(f *project.File) bool { return f.Path == found.Path }) {
			found.Blocking = false
		}
	}
	return report
}

// isFollowed leaves out tests, which make up their input.
func isFollowed(file *project.File) bool {
	return project.RoleOf(file.Path) != project.Test && len(file.Pieces()) > 0
}

type result struct {
	audit.Report
	faults []fault
}

func (r *result) add(other result) {
	r.Add(other.Report)
	r.faults = append(r.faults, other.faults...)
}

// examine runs each function of a piece that may read outside input or be unsafe without it. Of a caller, which
// has not changed, it runs only the former, and only those within reach of the change.
func examine(change *project.Change, file *project.File, piece route.Piece, within *reach) (found result) {
	unit := &flow.Unit{Path: file.Path, File: piece.File}
	files := newLoader(change.After, unit)
	entries := entriesOf(unit, files, within == nil)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return within != nil && !within.holds(e.function) })
	if len(entries) == 0 {
		return found
	}
	// Only input and statements are worth following into other files.
	var others flow.Loader
	if slices.ContainsFunc(entries, func(e entry) bool { return e.readsInput || e.hasSQL }) {
		others = files
	}
	w := &watcher{
		Machine:         flow.NewMachine(unit, others),
		tree:            change.After,
		piece:           piece,
		expandsEntities: map[Node]bool{},
	}
	w.Watcher = w
	for _, w.entry = range entries {
		if w.Reach = 1; w.entry.readsInput {
			w.Reach = 2
		}
		if !w.Run(unit.File, w.entry.function, w.arguments) {
			found.Gaps = append(found.Gaps, audit.Gap{
				Path: file.Path, Line: piece.SubmittedLine(w.entry.line()), Routine: true,
				Reason: "a function is too large or its calls too deep to follow its input everywhere",
			})
		}
		if w.entry.readsInput {
			found.Examine(audit.StageProject)
		}
	}
	found.faults = w.faults
	return found
}
