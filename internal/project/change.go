package project

import (
	"cmp"
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Change is the one question that the gate answers. A pasted snippet, an edit,
// a work tree and each file of a scan are all changes.
type Change struct {
	*Project
	Before, After *Tree
	// Files are in order of path.
	Files []*Delta
	Terms
}

// Terms are what the caller asks of a change. The gate masks their texts before a stage sees them.
type Terms struct {
	Goal string
	// Rules are the caller's own, in free text.
	Rules string
	// Examples are calls with their expected values, one a line, or doctest lines.
	Examples string
	// Remembered is the Examples of the task's attempts so far. The gate fills it in.
	Remembered string
	// Task is what attempts are counted under. With no name, none is counted.
	Task audit.Task
	// Partial marks a file that is sent ahead of the rest of its change, so what it breaks elsewhere is advice.
	Partial bool
	// Standing marks files that are judged as they stand, as in a scan, and not as work just done.
	Standing bool
	// ShowOld keeps what the earlier version had too, as advice.
	ShowOld bool
	Run     Run
	// Progress, if set, follows slow work.
	Progress func(stage audit.Stage, done, total int)
}

// Run says how much of a change's code may be run, in the sandbox.
type Run int

// The levels. Each includes the one before.
const (
	RunNothing  Run = iota // the caller did not ask for it
	RunExamples            // the goal's and the caller's examples, and doctests
	RunTests               // the project's tests and the owner's checks too
)

// RunOff runs nothing, where the user or the door has turned off what would otherwise run.
const RunOff Run = -1

// Delta is one file of a change.
type Delta struct {
	// Path is the file's name after the change, or before it if it was deleted.
	Path string
	// New is nil for a deleted file.
	New *File
	// Old returns nil for a file that was not there. A renamed file has another Path.
	Old func() *File
	// CutShort says that more of the file changed than is shown.
	CutShort bool

	edits func() []workspace.Edit
}

// NewDelta pairs two versions of a file. old is called once at most, when it is first needed.
func NewDelta(old func() *File, file *File) *Delta {
	d := &Delta{New: file, Old: sync.OnceValue(old)}
	if file != nil {
		d.Path = file.Path
	} else {
		d.Path = d.Old().Path
	}
	d.edits = sync.OnceValue(func() []workspace.Edit {
		return workspace.Edits(audit.LineFeeds(d.Old().Content().Unmasked), audit.LineFeeds(file.Content().Unmasked))
	})
	return d
}

// Added is the delta of a file that has no earlier version.
func Added(file *File) *Delta { return NewDelta(func() *File { return nil }, file) }

// Edits compares the two versions line by line.
func (d *Delta) Edits() []workspace.Edit { return d.edits() }

// AddedLines returns the lines of New that the change put in.
func (d *Delta) AddedLines() audit.LineSet { return workspace.AddedLines(d.Edits()) }

// Lines counts the lines that the change put in and took out.
func (d *Delta) Lines() (added, removed int) {
	for _, edit := range d.Edits() {
		added, removed = added+edit.Added, removed+edit.Removed
	}
	return added, removed
}

// IsSame reports whether the file turns out to differ in nothing but how it is saved.
func (d *Delta) IsSame() bool {
	old := d.Old()
	if old == nil || d.New == nil || old.Path != d.Path || d.CutShort {
		return false
	}
	before, after := old.Content(), d.New.Content()
	if before.Err != nil || after.Err != nil {
		return before.Raw != "" && before.Raw == after.Raw
	}
	return before.Raw == after.Raw || len(d.Edits()) == 0
}

// isIn reports whether the delta adds a file that a tree has already.
func (d *Delta) isIn(tree *Tree) bool {
	return d.New != nil && !d.New.Submitted && d.New == tree.File(d.Path) && d.Old() == nil
}

// Submitted returns the one text that was handed in to be judged, or nil if the change is of another kind.
func (c *Change) Submitted() *File {
	if len(c.Files) == 1 && c.Files[0].New != nil && c.Files[0].New.Submitted {
		return c.Files[0].New
	}
	return nil
}

// Mode is ModeSpec for a submitted specification, and ModeCode for all else.
func (c *Change) Mode() audit.Mode {
	way, _ := c.Submitted().Content().Route()
	return cmp.Or(way.Mode, audit.ModeCode)
}

// Only returns the change with its trees as they are, and only these files to judge.
func (c *Change) Only(deltas ...*Delta) *Change {
	only := *c
	only.Files = deltas
	return &only
}

// NewChange returns the change that the deltas make to a tree, which stands for every file that they do not name.
func NewChange(rest *Tree, terms Terms, deltas ...*Delta) *Change {
	if terms.Standing {
		rest.Project.recent.sweeping.Store(true)
	}
	after := rest.With(func() map[string]func() *File {
		over := map[string]func() *File{}
		for _, delta := range deltas {
			// A submitted text renames nothing, and to ask for its earlier version would start git.
			if delta.New != nil && !delta.New.Submitted && delta.Old() != nil {
				over[delta.Old().Path] = func() *File { return nil }
			}
		}
		for _, delta := range deltas {
			over[delta.Path] = func() *File { return delta.New }
		}
		return over
	})
	// The changes of a sweep each lay a file over itself, and so can share all that is learnt of the tree.
	if terms.Standing && !slices.ContainsFunc(deltas, func(d *Delta) bool { return !d.isIn(rest) }) {
		after = rest
	}
	before := after.With(func() map[string]func() *File {
		over := map[string]func() *File{}
		for _, delta := range deltas {
			over[delta.Path] = func() *File { return nil }
		}
		for _, delta := range deltas {
			if old := delta.Old(); old != nil {
				over[old.Path] = delta.Old
			}
		}
		return over
	})
	return &Change{Project: rest.Project, Before: before, After: after, Files: deltas, Terms: terms}
}
