package diff

import (
	"slices"

	"github.com/auditgate/auditgate/internal/diff/patch"
)

// series is all that a diff does to one file. Several commits, as git
// format-patch prints them, can each change it.
type series struct {
	// File has the first path and the last, and every hunk.
	patch.File
	steps [][]patch.Hunk
}

func seriesOf(files []patch.File) []series {
	var all []series
	latest := map[string]int{}
	for _, f := range files {
		at, continues := latest[f.OldPath]
		if !continues { // a file that is written anew
			at, continues = latest[f.NewPath]
		}
		if !continues {
			at, all = len(all), append(all, series{File: f, steps: [][]patch.Hunk{f.Hunks}})
		} else {
			s := &all[at]
			delete(latest, s.NewPath)
			s.NewPath, s.Hunks, s.steps = f.NewPath, slices.Concat(s.Hunks, f.Hunks), append(s.steps, f.Hunks)
			s.Binary, s.CutShort = s.Binary || f.Binary, s.CutShort || f.CutShort
		}
		if f.NewPath != "" {
			latest[f.NewPath] = at
		}
	}
	return slices.DeleteFunc(all, func(s series) bool { return s.OldPath == "" && s.NewPath == "" })
}

// undoing returns the steps that lead back from the last version to the first.
func (s *series) undoing() (steps [][]patch.Hunk) {
	for _, hunks := range slices.Backward(s.steps) {
		steps = append(steps, patch.Reverse(hunks))
	}
	return steps
}

// applyAll fits as well as its worst step.
func applyAll(text string, steps [][]patch.Hunk) (string, patch.Fit) {
	worst := patch.Exact
	for _, hunks := range steps {
		var fit patch.Fit
		text, fit = patch.Apply(text, hunks)
		worst = min(worst, fit)
	}
	return text, worst
}
