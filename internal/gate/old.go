package gate

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
)

// siftOld takes out of a stage's report what the stage also finds in the earlier
// code. This is the one place that decides what a change answers for.
func (g *Gate) siftOld(ctx context.Context, change *project.Change, s stage, found *audit.Report) error {
	h := history{change: change, deltas: map[string]*project.Delta{}, newPaths: map[string]string{}}
	for _, delta := range change.Files {
		h.deltas[delta.Path] = delta
	}
	files, err := h.earlierFiles(s, found.Findings)
	if err != nil || len(files) == 0 {
		return err
	}
	earlier := &project.Change{
		Project: change.Project, Before: change.Before, After: change.Before, Files: files,
		Terms: project.Terms{Standing: true},
	}
	old := g.gather(ctx, earlier, []stage{s})[0]
	identify(found.Findings, change.After)
	identify(old.Findings, change.Before)

	isOld := h.match(found.Findings, old.Findings)
	h.keepExceptionsInPlace(found.Findings, old.Findings, isOld)
	if s.depth == ToFile {
		h.trustUntouchedLines(found.Findings, old.Gaps, isOld)
	}
	kept := found.Findings[:0]
	for i, finding := range found.Findings {
		switch {
		case !isOld[i]:
			kept = append(kept, finding)
		case change.ShowOld:
			finding.Blocking, finding.Old = false, true
			kept = append(kept, finding)
		default:
			found.Suppressed++
		}
	}
	found.Findings = kept
	return nil
}

// history relates the files of a change to their earlier versions.
type history struct {
	change *project.Change
	// deltas goes by a file's present path, and newPaths gives that for an earlier one.
	deltas   map[string]*project.Delta
	newPaths map[string]string
}

// earlierFiles returns the earlier version of each file that could have held one of the findings.
func (h history) earlierFiles(s stage, findings []audit.Finding) ([]*project.Delta, error) {
	byPath := map[string][]audit.Finding{}
	note := func(path string, finding audit.Finding) {
		if h.earlier(path) != nil {
			byPath[path] = append(byPath[path], finding)
		}
	}
	var blocking []audit.Finding
	for _, finding := range findings {
		note(finding.Path, finding)
		for _, place := range slices.Concat(finding.Related, finding.Steps) {
			note(place.Path, finding)
		}
		if len(h.deltas) > 1 && (finding.Blocking || h.change.Policy.LevelOf(finding) == config.Block) {
			blocking = append(blocking, finding)
		}
	}
	// Code that blocks may have moved here from any file that lost lines.
	if len(blocking) > 0 {
		for path, delta := range h.deltas {
			if _, removed := delta.Lines(); removed > 0 && mayHaveHeld(delta.Old(), blocking) {
				byPath[path] = append(byPath[path], blocking[:min(len(blocking), worthSearching+1)]...)
			}
		}
	}
	var files []*project.Delta
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		old := h.earlier(path)
		if old == nil {
			continue
		}
		if failure, ok := errors.AsType[baselineError](old.Content().Err); ok {
			return nil, failure
		}
		if s.depth > ToFile || mayHaveHeld(old, byPath[path]) {
			files, h.newPaths[old.Path] = append(files, project.Added(old)), path
		}
	}
	return files, nil
}

func (h history) earlier(path string) *project.File {
	if delta, changed := h.deltas[path]; changed {
		return delta.Old()
	}
	return h.change.Before.File(path)
}

// match marks as many findings old as the earlier code had. They are known by
// their identity and not their line, so moved code stays old, and a call that a
// new import makes dangerous is new though its line is untouched.
func (h history) match(findings, earlier []audit.Finding) (isOld []bool) {
	type fault struct {
		rule, identity, program string
		blocking                bool
	}
	type spot struct {
		fault
		path string
	}
	faultOf := func(f *audit.Finding) fault { return fault{f.Rule, f.Identity, f.Program, f.Blocking} }
	inFile, anywhere := map[spot]int{}, map[fault]int{}
	for i := range earlier {
		if path, known := h.newPaths[earlier[i].Path]; known {
			inFile[spot{faultOf(&earlier[i]), path}]++
			anywhere[faultOf(&earlier[i])]++
		}
	}
	isOld = make([]bool, len(findings))
	touched := h.touched(findings)
	// Of two identical findings, the one on an untouched line is the old one.
	for _, onAddedLine := range []bool{false, true} {
		for i := range findings {
			if at := (spot{faultOf(&findings[i]), findings[i].Path}); touched[i] == onAddedLine && inFile[at] > 0 {
				isOld[i] = true
				inFile[at]--
				anywhere[at.fault]--
			}
		}
	}
	// What is left over has gone from its file, so the same fault on a new line has moved.
	for i := range findings {
		if moved := faultOf(&findings[i]); !isOld[i] && touched[i] && anywhere[moved] > 0 {
			isOld[i] = true
			anywhere[moved]--
		}
	}
	// A call that was made less dangerous takes the place of the one that it was.
	for i := range earlier {
		if was := (spot{faultOf(&earlier[i]), h.newPaths[earlier[i].Path]}); earlier[i].Milder != "" &&
			inFile[was] > 0 {
			inFile[was]--
			inFile[spot{fault{rule: was.rule, identity: earlier[i].Milder}, was.path}]++
		}
	}
	for i := range findings {
		milder := spot{fault{rule: findings[i].Rule, identity: findings[i].Identity}, findings[i].Path}
		if !isOld[i] && (findings[i].Program != "" || findings[i].Rule != audit.RuleProcess) && inFile[milder] > 0 {
			isOld[i] = true
			inFile[milder]--
		}
	}
	return isOld
}

// keepExceptionsInPlace makes a fault new when it moves out of a path where the owner had let it pass.
func (h history) keepExceptionsInPlace(findings, earlier []audit.Finding, isOld []bool) {
	policy := h.change.Policy
	isExcused := func(f audit.Finding) bool {
		return policy.Excludes(f.Path) || f.Blocking && policy.LevelOf(f) == config.Advise
	}
	if !slices.ContainsFunc(earlier, isExcused) {
		return
	}
	for i, wasThere := range h.match(findings, slices.DeleteFunc(slices.Clone(earlier), isExcused)) {
		if !isExcused(findings[i]) {
			isOld[i] = wasThere
		}
	}
}

// touched tells, for each finding, whether the change added its line.
func (h history) touched(findings []audit.Finding) []bool {
	touched, added := make([]bool, len(findings)), map[string]audit.LineSet{}
	for i, finding := range findings {
		if delta := h.deltas[finding.Path]; delta != nil && added[finding.Path] == nil {
			added[finding.Path] = delta.AddedLines()
		}
		touched[i] = added[finding.Path].Touches(finding.Line, finding.Line)
	}
	return touched
}

// trustUntouchedLines lets the lines tell where the stage could not read the earlier version.
func (h history) trustUntouchedLines(findings []audit.Finding, gaps []audit.Gap, isOld []bool) {
	unread := map[string]bool{}
	for _, gap := range gaps {
		// What was harmless as prose, or in another language, has not been checked as what it is now.
		if delta := h.deltas[h.newPaths[gap.Path]]; delta != nil && isSameLanguage(delta) {
			unread[delta.Path] = true
		}
	}
	for i, touched := range h.touched(findings) {
		isOld[i] = isOld[i] || unread[findings[i].Path] && !touched
	}
}

func isSameLanguage(delta *project.Delta) bool { return delta.Old().Language() == delta.New.Language() }
