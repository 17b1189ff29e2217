package stdlib

import (
	"slices"
	"strconv"
	"strings"
)

// anyNumber is the table's count of positional arguments for *args.
const anyNumber = 99

// Signature describes the calls that at least one version of a function accepts.
type Signature struct {
	// Required is the fewest arguments, by position and by keyword together.
	Required int
	// Positional is the most arguments by position, or -1 for any number.
	Positional int
	// Declared is set if the counts come from a stub that no interpreter confirms.
	Declared bool
	keywords string
}

// Signature returns the signature of a function or class, if it is known.
func (o Object) Signature() (Signature, bool) {
	_, text, ok := strings.Cut(o.details, "(")
	if !ok {
		return Signature{}, false
	}
	text, _, _ = strings.Cut(text, ")")
	required, text, _ := strings.Cut(text, ",")
	positional, keywords, _ := strings.Cut(text, ",")
	s := Signature{keywords: keywords, Declared: strings.HasSuffix(keywords, "~")}
	s.Required, _ = strconv.Atoi(required) // the table's test has checked both
	s.Positional, _ = strconv.Atoi(positional)
	switch {
	case s.Positional == anyNumber:
		s.Positional = -1
	case o.unbound:
		s.Positional++
	}
	return s, true
}

// Keyword tells whether the function accepts a keyword argument.
func (s Signature) Keyword(name string) Presence {
	presence := Absent
	for keyword := range strings.SplitSeq(s.keywords, ",") {
		switch keyword {
		case name:
			return Present
		case "*":
			presence = Unlisted
		case "?":
			presence = Unlikely
		}
	}
	return presence
}

// Keywords returns the public keywords that the function names.
func (s Signature) Keywords() []string {
	return slices.DeleteFunc(strings.Split(s.keywords, ","), func(keyword string) bool {
		return keyword == "" || strings.ContainsAny(keyword[:1], "*?~_")
	})
}
