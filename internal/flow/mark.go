package flow

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
)

// Provenance is where a part of a value came from.
type Provenance uint8

// The provenances, least telling first.
const (
	Unseen    Provenance = iota // a call or an attribute that could not be followed
	Parameter                   // a parameter of the function that the run began with
	Outside                     // a request, or the caller of a tool
)

// Mark is a part of a value that the program did not choose.
type Mark struct {
	From Provenance
	// ID spells the way to the part, as in request.args.name. What is proved of an ID holds for those that extend it.
	ID string
	// Before is the text that precedes the part in its string.
	Before string
	// Placed is the expression that first put it in a string.
	Placed Node
	// Restarts is set if it was joined to a path in such a way that a leading slash drops what comes before.
	Restarts bool
	// Trail is the last step of its way here. Only outside input has one.
	Trail *Step

	escaped, proved library.Safety
	// judged is the ID that it had when code which was not read was given it.
	judged string
	// whole is the ID of the text that it was cut from.
	whole string
	// born is the number of the latest call at the time that it was read.
	born int
}

// Step is a place that outside input passed through.
type Step struct {
	At   Node
	What string
	// Previous is nil where the input was read.
	Previous *Step
}

// Safety returns all that is known of the part.
func (m Mark) Safety() library.Safety { return m.escaped | m.proved }

// IsChecked reports whether some test on the way has shown anything of the part.
func (m Mark) IsChecked() bool { return m.proved != 0 }

// Input returns outside input that is read at a node.
func (m *Machine) Input(id string, at Node) *Value {
	if m.lazy > 0 { // a variable's value out of its order would miss the checks made of it
		return unknown
	}
	return &Value{marks: []Mark{{From: Outside, ID: id, Trail: &Step{At: at, What: "is read"}, born: m.calls}}}
}

// Argument returns what an unknown caller gives for a parameter.
func Argument(name string) *Value { return &Value{marks: []Mark{{From: Parameter, ID: name}}} }

// IsOutside reports whether outside input is part of the value itself.
func (v *Value) IsOutside() bool {
	return slices.ContainsFunc(v.Marks(), func(mark Mark) bool { return mark.From == Outside })
}

func (v *Value) eachMark(change func(*Mark)) *Value {
	if len(v.Marks()) == 0 {
		return v
	}
	return v.with(func(v *Value) {
		v.marks = slices.Clone(v.marks)
		for i := range v.marks {
			change(&v.marks[i])
		}
	})
}

// passing notes a step on the way of the value's outside input.
func (v *Value) passing(at Node, what string) *Value {
	if !v.IsOutside() {
		return v
	}
	return v.eachMark(func(mark *Mark) {
		if mark.From == Outside {
			mark.Trail = &Step{at, what, mark.Trail}
		}
	})
}

// These end the ID of a part whose key is not known: each element in a loop, and each key and value of a map.
const (
	eachItem  = "*"
	eachKey   = "key*"
	eachValue = "value*"
)

// part returns what is under a key of a value that is no known container.
func (v *Value) part(key string) *Value {
	return derived(v).eachMark(func(mark *Mark) {
		if mark.ID != "" && len(mark.ID) < longestName {
			mark.ID += "." + strings.ReplaceAll(key, ".", "_")
		}
		mark.Before = ""
	})
}

// item is part, for what a container has under a key. Once its contents are mixed, that is a guess.
func (v *Value) item(key string) *Value {
	found := v.part(key)
	for i := range found.marks {
		if mark := &found.marks[i]; mark.escaped.Has(library.Mixed) {
			mark.escaped |= library.Doubted
		}
	}
	return found
}

// indirect returns the value as one that is only computed from a parameter.
func (v *Value) indirect() *Value {
	if !slices.ContainsFunc(v.marks, func(mark Mark) bool { return mark.From == Parameter }) {
		return v
	}
	return v.eachMark(func(mark *Mark) {
		if mark.From == Parameter {
			mark.From = Unseen
		}
	})
}

// identified gives an ID to each part that has none, so that a test of it can be remembered.
func (v *Value) identified(id func() string) *Value {
	if !slices.ContainsFunc(v.marks, func(mark Mark) bool { return mark.ID == "" }) {
		return v
	}
	return v.eachMark(func(mark *Mark) {
		if mark.ID == "" {
			mark.ID = id()
		}
	})
}

func joinMarks(a, b []Mark) []Mark {
	if len(a) == 0 {
		return b
	}
	if len(b) == 0 || len(a) == len(b) && &a[0] == &b[0] {
		return a
	}
	all := slices.Clone(a)
	for _, mark := range b {
		same := func(other Mark) bool {
			return other.ID == mark.ID && other.From == mark.From && other.Placed == mark.Placed &&
				other.Safety() == mark.Safety() && (other.Before == "") == (mark.Before == "")
		}
		switch {
		case slices.ContainsFunc(all, same):
		case len(all) < mostMarks:
			all = append(all, mark)
		default:
			if i := slices.IndexFunc(all, func(other Mark) bool { return other.weight() < mark.weight() }); i >= 0 {
				all[i] = mark
			}
		}
	}
	return all
}

// weight says which marks to keep when there are too many.
func (m Mark) weight() int {
	if m.Safety()&library.Harmless == 0 {
		return 2*int(m.From) + 1
	}
	return 2 * int(m.From)
}
