package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Report is what one stage has to say of a change.
type Report struct {
	Findings []Finding
	Coverage
	// Suppressed counts the findings that the policy allows or that were already there.
	Suppressed int
	// Model names the model that a stage turned to, and Asked says that the cache did not hold all its answers.
	Model string
	Asked bool
	Plan  *Plan
}

// Coverage is an account of what was examined, and of what was left out.
type Coverage struct {
	// Examined names the stages that really looked at something.
	Examined []Stage
	Gaps     []Gap
}

// Gap is something that was not checked.
type Gap struct {
	// Stage is filled in by the gate.
	Stage Stage
	// Path and Line are empty where the gap has no one place.
	Path string
	Line int
	// Reason is a short sentence with no full stop: what was left out, and why.
	// Gaps with the same reason are shown as one.
	Reason string
	// Required marks what the owner or the caller asked for. Without it, nothing is approved.
	Required bool
	// Passing marks a hindrance that the same call, made again, gets past.
	Passing bool
	// Routine marks what surprises nobody, such as that prose is not parsed. It is listed, and never stressed.
	Routine bool
}

// Examine notes that a stage looked at something.
func (c *Coverage) Examine(stage Stage) {
	if !slices.Contains(c.Examined, stage) {
		c.Examined = append(c.Examined, stage)
	}
}

// Skip notes something that was not checked, and that does not withhold approval.
func (c *Coverage) Skip(path, reason string) {
	c.Gaps = append(c.Gaps, Gap{Path: path, Reason: reason})
}

// Miss notes something that had to be checked and could not be.
func (c *Coverage) Miss(path, reason string) {
	c.Gaps = append(c.Gaps, Gap{Path: path, Reason: reason, Required: true})
}

// Add takes in another report.
func (r *Report) Add(other Report) {
	if len(r.Findings) == 0 { // spares a copy: a list can hold half a million findings
		r.Findings = slices.Clip(other.Findings)
	} else {
		r.Findings = append(r.Findings, other.Findings...)
	}
	r.Gaps = append(r.Gaps, other.Gaps...)
	r.Suppressed += other.Suppressed
	r.Model, r.Asked, r.Plan = cmp.Or(r.Model, other.Model), r.Asked || other.Asked, cmp.Or(r.Plan, other.Plan)
	for _, stage := range other.Examined {
		r.Examine(stage)
	}
}

// CheckedBy lists the stages that examined something, in the pipeline's order.
func (c *Coverage) CheckedBy() []Stage {
	order := []Stage{
		StageSentinel, StageSecrets, StageRules, StageProject, StageRun, StageTests, StageReview, StageArchitect,
	}
	return slices.DeleteFunc(order, func(stage Stage) bool {
		implied := stage == StageSecrets && slices.Contains(c.Examined, StageSentinel)
		return implied || !slices.Contains(c.Examined, stage)
	})
}

// NotChecked says each reason once, after its places. The weightiest come first.
func (c *Coverage) NotChecked() []string { return sentences(c.Gaps) }

// Reason says why approval is withheld or, if it is not, what the reader would not expect to be left out.
func (c *Coverage) Reason() string {
	gaps := slices.DeleteFunc(slices.Clone(c.Gaps), func(gap Gap) bool { return !gap.Required })
	if len(gaps) == 0 {
		gaps = slices.DeleteFunc(slices.Clone(c.Gaps), func(gap Gap) bool { return gap.Routine })
	}
	const mostReasons = 5
	return SomeOf(sentences(gaps), mostReasons, "\n")
}

func sentences(gaps []Gap) []string {
	const mostPlaces = 50
	gaps = slices.Clone(gaps)
	slices.SortStableFunc(gaps, func(a, b Gap) int {
		return cmp.Or(cmp.Compare(b.weight(), a.weight()), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line))
	})
	reasons, places := []string{}, map[string][]string{}
	for _, gap := range gaps {
		if _, seen := places[gap.Reason]; !seen {
			reasons, places[gap.Reason] = append(reasons, gap.Reason), nil
		}
		if place := PlaceName(gap.Path, gap.Line); place != "" {
			places[gap.Reason] = append(places[gap.Reason], place)
		}
	}
	for i, reason := range reasons {
		if named := slices.Compact(places[reason]); len(named) > 0 {
			reasons[i] = SomeOf(named, mostPlaces, ", ") + ": " + reason
		}
	}
	return reasons
}

func (g Gap) weight() int {
	switch {
	case g.Required:
		return 2
	case g.Routine:
		return 0
	}
	return 1
}

// PlaceName is a place in the form that editors jump to, or "" if there is none.
func PlaceName(path string, line int) string {
	switch {
	case line == 0:
		return path
	case path == "":
		return "line " + strconv.Itoa(line)
	}
	return path + ":" + strconv.Itoa(line)
}

// SomeOf joins the first few items, and counts the rest.
func SomeOf(items []string, most int, separator string) string {
	items = Shorten(items, most, func(left int) string { return fmt.Sprintf("and %d more", left) })
	return strings.Join(items, separator)
}

// Shorten keeps the first few items. If there are more, it adds what rest says about them.
func Shorten(items []string, most int, rest func(left int) string) []string {
	if len(items) <= most {
		return items
	}
	return append(slices.Clone(items[:most]), rest(len(items)-most))
}
