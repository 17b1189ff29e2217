package taint

import (
	"maps"
	"path"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// These keep a change to a much used function within the time of a hook.
const (
	farthestCaller = 3
	mostCallers    = 40
	mostGoBetweens = 100
)

// caller is a file that has not changed, with the part of it that leads into the change.
type caller struct {
	*project.File
	*reach
}

// lead is what the files of one round of the search for callers offer, and what of that is altered.
type lead struct {
	files, packages map[string]bool
	// stems has, for each file, a word that any import of it must hold.
	stems, names map[string]bool
}

func newLead(names map[string]bool) lead {
	return lead{map[string]bool{}, map[string]bool{}, map[string]bool{}, names}
}

func (l lead) add(file string, r *reach) {
	l.files[file], l.stems[importedName(file)] = true, true
	if familyOf(file) == ".go" {
		l.packages[path.Dir(file)] = true
	}
	r.addTo(l.names, file)
}

// callersOf returns the unchanged files whose handlers may lead into a definition that the change edits.
func callersOf(change *project.Change, report *audit.Report) (callers []caller) {
	if change.Root == nil {
		return nil
	}
	changed := map[string]bool{}
	var edited []*project.Delta
	for _, delta := range change.Files {
		changed[delta.Path] = true
		if tree := delta.New.Syntax(); tree != nil && library.Of(tree.Language) != nil && isFollowed(delta.New) &&
			delta.Old() != nil {
			edited = append(edited, delta)
		}
	}
	from := leadOf(edited)
	sources := sourcesBeside(change.After, from.files)
	for left := farthestCaller - 1; left >= 0 && len(from.files) > 0; left-- {
		users := from.usersAmong(change.After, sources, left)
		if len(users) > mostCallers+mostGoBetweens {
			users = users[:mostCallers+mostGoBetweens]
			report.Skip("", tooManyCallers)
		}
		reaches := make([]*reach, len(users))
		parallel.Each(users, func(i int, s source) {
			if tree := s.Syntax(); tree != nil {
				reaches[i] = reachOf(tree, nil, from.names)
			}
		})
		from = newLead(from.names)
		for i, s := range users {
			if reaches[i] == nil {
				continue
			}
			if from.add(s.Path, reaches[i]); s.mayServe && !changed[s.Path] {
				// A file that comes again is reached by all the names so far.
				callers = slices.DeleteFunc(callers, func(c caller) bool { return c.File == s.File })
				callers = append(callers, caller{s.File, reaches[i]})
			}
		}
		if len(callers) > mostCallers {
			report.Skip("", tooManyCallers)
			return callers[:mostCallers]
		}
	}
	return callers
}

const tooManyCallers = "so many handlers use the changed code that only the nearest were followed into it"

func leadOf(edited []*project.Delta) lead {
	reaches := make([]*reach, len(edited))
	parallel.Each(edited, func(i int, delta *project.Delta) { reaches[i] = reachOfEdits(delta) })
	l := newLead(map[string]bool{})
	for i, r := range reaches {
		if len(r.names) > 0 || r.isWhole {
			l.add(edited[i].Path, r)
		}
	}
	return l
}

// reachOfEdits also reads the earlier version, which alone shows what the lines that are gone belonged to.
func reachOfEdits(delta *project.Delta) *reach {
	var removed audit.LineSet
	for _, edit := range delta.Edits() {
		if edit.Removed > 0 {
			removed = append(removed, audit.LineRange{First: edit.OldLine, Last: edit.OldLine + edit.Removed - 1})
		}
	}
	if removed == nil || delta.Old().Syntax() == nil {
		return reachOf(delta.New.Syntax(), delta.AddedLines(), nil)
	}
	was := reachOf(delta.Old().Syntax(), removed, nil)
	now := reachOf(delta.New.Syntax(), delta.AddedLines(), was.names)
	maps.Copy(now.names, was.names)
	now.isWhole = now.isWhole || was.isWhole
	return now
}

// usersAmong picks the files that may use what is altered, those with handlers first.
// Another is of use only if a handler can still be reached through it in the rounds that are left.
func (l lead) usersAmong(tree *project.Tree, sources []source, left int) []source {
	mayBeImported := func(s source) bool {
		stem := importedName(s.Path)
		return familyOf(s.Path) == ".go" || stem == "" || slices.ContainsFunc(sources, func(other source) bool {
			return other.mayServe && words.Mentions(other.raw, stem)
		})
	}
	uses := make([]bool, len(sources))
	parallel.Each(sources, func(i int, s source) {
		isFirstRound := left == farthestCaller-1
		switch {
		case s.mayServe || left > 1:
			uses[i] = s.uses(tree, l, isFirstRound)
		case left == 1:
			uses[i] = s.uses(tree, l, isFirstRound) && mayBeImported(s)
		}
	})
	var serving, others []source
	for i, s := range sources {
		if uses[i] && s.mayServe {
			serving = append(serving, s)
		} else if uses[i] {
			others = append(others, s)
		}
	}
	return append(serving, others...)
}
