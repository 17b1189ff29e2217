// Package audit holds the words that every other package shares, and the one
// function that turns findings into a verdict. It does no I/O and imports no
// other package of the project.
package audit

// The limits of one submission. Past them the verdict is INCOMPLETE.
const (
	MaxSubmissionBytes = 2 << 20
	MaxBracketDepth    = 200
)

// Mode says whether a submission is code or a specification.
type Mode string

// The modes. ModeAuto, the zero value, leaves the choice to the router.
const (
	ModeAuto Mode = ""
	ModeCode Mode = "code"
	ModeSpec Mode = "spec"
)

// Submission is what a caller hands to the gate.
type Submission struct {
	// Content is the text, or a file's bytes as they were saved.
	Content string
	// Path is slash-separated, and relative to the project's root when inside it.
	Path     string
	Language Language
	Mode     Mode
	Goal     string
	// Rules are the caller's own, in free text.
	Rules string
	// Examples are calls with their expected values, one a line, or doctest lines.
	Examples string
	// Pasted marks text that is not a file on disk, whatever its Path: it may be wrapped in Markdown fences.
	Pasted bool
	// Task is what attempts are counted under. With no name, none is counted.
	Task Task
}
