package pymodules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
)

// Cycle is a circle of imports that asks a module for a name before it is defined.
type Cycle struct {
	// Imports are the lines that are running, from the module that lacks the name to the one that asks for it.
	Imports    []audit.Place
	Name       string
	Definition audit.Place
	// Always is set if it fails whichever of its modules is imported first.
	Always bool
}

// CycleThrough returns a failing cycle that a file is part of, or nil.
func (m *Modules) CycleThrough(file string) *Cycle {
	const mostTried = 12
	start, view := m.nodeAt(file), m.outside()
	entries := []*node{start}
	for _, each := range start.edges {
		if each.to.knot == start.knot && len(entries) < mostTried && !slices.Contains(entries, each.to) {
			entries = append(entries, each.to)
		}
	}
	if len(entries) == 1 {
		return nil
	}
	for _, entry := range entries {
		found := view.tryImporting(entry)
		if found == nil || !slices.ContainsFunc(found.Imports, func(at audit.Place) bool { return at.Path == file }) {
			continue
		}
		cycle := new(*found)
		cycle.Always = !slices.ContainsFunc(cycle.Imports, func(at audit.Place) bool {
			return view.tryImporting(m.nodeAt(at.Path)) == nil
		})
		return cycle
	}
	return nil
}

// importRun follows Python as it imports one module in a fresh process.
type importRun struct {
	*View
	knot    *node
	started map[*node]bool
	running []audit.Place
	failure *Cycle
}

// tryImporting returns the cycle that fails if a module is imported first. Callers share it.
func (v *View) tryImporting(entry *node) *Cycle {
	return project.Shared(v.Modules.tree, entry, func() *Cycle {
		run := importRun{View: v, knot: entry.knot, started: map[*node]bool{}}
		run.enter(entry)
		return run.failure
	})
}

func (r *importRun) enter(n *node) {
	if n == nil || n.knot != r.knot || r.started[n] { // outside the knot, nothing leads back
		return
	}
	if r.enter(n.parent); r.started[n] || r.failure != nil {
		return
	}
	r.started[n], r.running = true, append(r.running, audit.Place{Path: n.file})
	top, circles := len(r.running)-1, false
	for _, each := range n.edges {
		r.running[top].Line = each.line
		if r.enter(each.to); r.failure != nil {
			return
		}
		if below := r.position(each.to.file); below >= 0 && below < top {
			circles = true
			for _, name := range each.names {
				r.ask(below, name, each.line)
			}
		}
	}
	if circles {
		r.checkReads(r.moduleIn(n.file), top)
	}
	r.running = r.running[:top]
}

func (r *importRun) position(file string) int {
	return slices.IndexFunc(r.running, func(at audit.Place) bool { return at.Path == file })
}

func (r *importRun) checkReads(in *module, top int) {
	for _, each := range r.read(in).Reads {
		if r.failure != nil {
			return
		}
		if op := in.outline.Exprs[each.Of].Op; op != opModule && op != opFrom && op != opAttribute {
			continue
		}
		if owner := r.evaluate(in, each.Of); owner.Kind == Module && owner.home != nil {
			if below := r.position(owner.home.file); below >= 0 && below < top {
				r.ask(below, each.Name, each.Line)
			}
		}
	}
}

// ask takes a name from a module that is still running, at a line of the topmost one.
func (r *importRun) ask(below int, name string, line int) {
	paused := r.running[below]
	from := r.moduleIn(paused.Path)
	outline := r.read(from)
	d := outline.Names[name]
	if r.failure != nil || d.Line < paused.Line || outline.Open || r.submodule(from, name).Kind == Module ||
		slices.ContainsFunc(outline.Stars, func(each star) bool { return each.Line < paused.Line }) {
		return
	}
	imports := slices.Clone(r.running[below:])
	if !slices.ContainsFunc(imports, func(at audit.Place) bool {
		return !slices.Contains(r.read(r.moduleIn(at.Path)).Loads, at.Line)
	}) {
		imports[len(imports)-1].Line = line
		r.failure = &Cycle{Imports: imports, Name: name, Definition: audit.Place{Path: paused.Path, Line: d.Line}}
	}
}
