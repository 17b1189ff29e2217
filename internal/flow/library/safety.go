package library

import "strings"

// Safety is a set of things that are known of a piece of text.
type Safety uint64

// The hazards. Text that has one in its Safety can do no harm of that kind.
const (
	SQL Safety = 1 << iota
	XPath
	LDAP
	Path
	Host
	Redirect
	HTML
	Template
	Deserialization
	XML
	Command
	Code
	Trust

	// Resolved text is a path with no ".." left in it, so its start says where it leads.
	Resolved
	// Serialized text is JSON.
	Serialized
	// Doubted text has been through code that could not be read.
	Doubted
	// Mixed text is one of several things that a container held, and it is no longer known which.
	Mixed
	// Segment text is one part of a route, so a slash gets into it only where a backslash counts as one.
	Segment
	// Routed text is a variable of a route, which holds a slash only if a pattern elsewhere lets it.
	Routed
	// NoParent text has no ".." in it.
	NoParent
	// NotRooted text does not start with a slash, and NotHosted text does not start with two.
	NotRooted
	NotHosted
	// Rooted text starts with a slash, and Quoted text with a quote.
	Rooted
	Quoted

	firstCharacter

	// Harmless holds every hazard.
	Harmless = Resolved - 1
)

// Characters are those that give text a meaning in one language or another.
const Characters = "'\"<>/\\.(*;|&$`{ "

// Without returns what is known of text that has none of the characters.
func Without(characters string) (known Safety) {
	for _, character := range characters {
		if i := strings.IndexRune(Characters, character); i >= 0 {
			known |= firstCharacter << i
		}
	}
	return known
}

// Has reports whether all of wanted is known.
func (s Safety) Has(wanted Safety) bool { return s&wanted == wanted }

// FixesHost reports whether an address that starts with this text has its host, whatever follows.
func FixesHost(start string) bool {
	if scheme, rest, found := strings.Cut(start, "//"); found && !strings.ContainsAny(scheme, "/?#") {
		return strings.IndexAny(rest, "/?#") > 0
	}
	return strings.ContainsAny(start, "/?#") && strings.Trim(start, `/\`) != ""
}

func safetyNamed(name string) (Safety, bool) {
	named, ok := map[string]Safety{
		"sql": SQL, "xpath": XPath, "ldap": LDAP, "path": Path, "host": Host, "redirect": Redirect, "html": HTML,
		"template": Template, "deserialization": Deserialization, "xml": XML, "command": Command, "code": Code,
		"trust": Trust, "all": Harmless, "resolved": Resolved, "serialized": Serialized, "doubted": Doubted,
		"relative": NotRooted, "routed": Routed, "segment": Segment, "none": 0,
	}[name]
	return named, ok
}
