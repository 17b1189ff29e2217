package pymodules

import (
	"slices"
	"strings"
)

// Signature is the parameter list of a function or class whose source was read.
type Signature struct {
	// Parameters has those that take a position first.
	Parameters            []Parameter
	AnyNumber, AnyKeyword bool
}

// Parameter is a named parameter.
type Parameter struct {
	Name                                  string
	Optional, PositionalOnly, KeywordOnly bool
}

// mostParameters keeps many calls of one huge function linear.
const mostParameters = 128

// Index returns the position of the parameter with a name, or -1.
func (s Signature) Index(name string) int {
	return slices.IndexFunc(s.Parameters, func(each Parameter) bool { return each.Name == name })
}

// Positional counts the parameters that can be given by position.
func (s Signature) Positional() int {
	if first := slices.IndexFunc(s.Parameters, func(each Parameter) bool { return each.KeywordOnly }); first >= 0 {
		return first
	}
	return len(s.Parameters)
}

// String writes the list as Python does. It leaves out the defaults, which may be secrets.
func (s Signature) String() string {
	var parts []string
	for i, each := range s.Parameters {
		if i == s.Positional() {
			parts = append(parts, s.star())
		}
		if each.Optional {
			each.Name += "=..."
		}
		parts = append(parts, each.Name)
		if each.PositionalOnly && (i+1 == len(s.Parameters) || !s.Parameters[i+1].PositionalOnly) {
			parts = append(parts, "/")
		}
	}
	if s.AnyNumber && s.Positional() == len(s.Parameters) {
		parts = append(parts, s.star())
	}
	if s.AnyKeyword {
		parts = append(parts, "**kwargs")
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func (s Signature) star() string {
	if s.AnyNumber {
		return "*args"
	}
	return "*"
}

// accepts reports whether every call that fits an earlier signature fits this one.
func (s Signature) accepts(earlier Signature) bool {
	if earlier.AnyNumber && !s.AnyNumber || earlier.AnyKeyword && !s.AnyKeyword {
		return false
	}
	for i, old := range earlier.Parameters {
		if at := s.Index(old.Name); at < 0 || s.Parameters[at] != old || at != i && !old.KeywordOnly {
			return false
		}
	}
	return !slices.ContainsFunc(s.Parameters, func(each Parameter) bool {
		return !each.Optional && earlier.Index(each.Name) < 0
	})
}
