package audit

import "slices"

// Report is what one stage has to say of a change.
type Report struct {
	Findings []Finding
	Coverage
}

// Coverage is an account of what was examined, and of what was left out.
type Coverage struct {
	// Examined names the stages that really looked at something.
	Examined []Stage
	Gaps     []Gap
}

// Gap is something that was not checked.
type Gap struct {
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
	for _, stage := range other.Examined {
		r.Examine(stage)
	}
}
