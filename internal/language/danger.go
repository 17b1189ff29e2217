package language

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Threat is what makes code dangerous.
type Threat int

// The threats.
const (
	Harmless Threat = iota
	RunsText
	StartsProcess
)

// Danger describes a callable that the sentinel rejects.
type Danger struct {
	Threat Threat
	// Instead is the safe alternative.
	Instead string
	// When, if set, tells the calls that are dangerous from those that are not.
	// A mere reference to such a callable is harmless.
	When func(syntax.Call) bool
	// Runs, if set, returns the argument that holds the command or the text. Else it is the first.
	Runs func(syntax.Call) syntax.Node
	// Direct, if set, tells the calls that are sure to start their command with no shell.
	Direct func(syntax.Call) bool
	// Shell is set if the command always goes to a shell.
	Shell bool
	// Exposure is set if it is the same for every call.
	Exposure audit.Exposure
}

// Sighting is a danger that a language finds by a search of its own.
type Sighting struct {
	Threat                Threat
	Start, End            int // offsets in the file's source
	Subject, Message, Fix string
	// Runs is the command or the text, written so that layout does not change it.
	Runs string
	// Foreign, if set, makes this no finding yet: Runs is code in that language, to be searched in turn.
	Foreign audit.Language
}

// Always holds for every call.
func Always(syntax.Call) bool { return true }

// Argument picks a call's argument by its position.
func Argument(position int) func(syntax.Call) syntax.Node {
	return func(call syntax.Call) syntax.Node { return call.Arg(position) }
}

// Payload returns the argument that holds what a call runs.
func (d Danger) Payload(call syntax.Call) syntax.Node {
	var chosen syntax.Node
	if d.Runs != nil {
		chosen = d.Runs(call)
	}
	for first := range call.Args() {
		return cmp.Or(chosen, first)
	}
	for _, first := range call.Keywords() {
		return cmp.Or(chosen, first)
	}
	return chosen
}

// AsksForNoShell holds unless a call's options may bring in a shell or another program.
func AsksForNoShell(call syntax.Call) bool {
	for name, value := range call.Keywords() {
		if ChangesProgram(name, value) {
			return false
		}
	}
	return !call.Spreads()
}

// ChangesProgram holds for an option that may start something other than the command's first word.
func ChangesProgram(option string, value syntax.Node) bool {
	return option == "executable" || option == "shell" && value.Kind() != kind.False
}

// SoleValue follows a variable that is assigned once to its value. Any other node comes back as it is.
func SoleValue(n syntax.Node) syntax.Node {
	symbol := n.Symbol()
	if symbol == nil || len(symbol.Bindings) != 1 {
		return n
	}
	if only := symbol.Bindings[0]; only.Kind == syntax.BindAssignment && !only.Unpacked() && only.Value.Exists() {
		return only.Value.Unwrap()
	}
	return n
}
