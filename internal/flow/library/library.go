// Package library says what the functions of each language and web framework do
// with text: which give outside input, which pass it on or clean it, and which
// must never get it.
//
// The knowledge is in tables/LANGUAGE/*.txt, one file for each framework.
// docs/flow.md describes their lines.
package library

import (
	"embed"
	"fmt"
	"io/fs"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
)

// The names that the tables give to what every framework has.
const (
	Request = "<request>"
	// LikelyRequest is a value that is only called a request, so only its telling attributes count.
	LikelyRequest = "<likely>"
	Response      = "<response>"
	// Context holds a request and its response, as in Koa, Hono and Gin.
	Context = "<context>"
)

// Verb says what a function or an attribute does.
type Verb string

// The verbs. Those in the first group are followed by one word, which is Entry.Safety or Entry.Word.
const (
	Input  Verb = "input"  // is outside input, which is safe as far as the word says
	Escape Verb = "escape" // gives its argument, made safe
	Check  Verb = "check"  // is true if its argument is safe
	Reject Verb = "reject" // is false if its argument is safe
	Alias  Verb = "alias"  // is another name for the word
	Method Verb = "method" // is the method of that name, on its first argument
	Fill   Verb = "fill"   // decodes into the argument at that position

	Carry   Verb = "carry"   // gives something made of its arguments
	Text    Verb = "text"    // gives its argument as text
	Same    Verb = "same"    // gives its argument
	Collect Verb = "collect" // gives its argument's elements, in some order
	Decode  Verb = "decode"  // gives its argument, with any escaping undone
	Number  Verb = "number"  // gives a number
	Parse   Verb = "parse"   // gives a number, a date or the like, and fails on other text
	Own     Verb = "own"     // gives something that the program has built safely
	Opaque  Verb = "opaque"  // gives something that its arguments do not decide
	Failure Verb = "failure" // gives an error
	Ends    Verb = "ends"    // does not return
	Join    Verb = "join"    // joins a path, and resolves it
	Rejoin  Verb = "rejoin"  // joins a path, starting again at each part that is absolute
	Format  Verb = "format"  // fills a format's % marks
	Print   Verb = "print"   // writes the rest of its arguments to the first
	Pattern Verb = "pattern" // compiles a regular expression
	List    Verb = "list"    // makes a list or a buffer
	Map     Verb = "map"     // makes a map
)

// Entry is what the tables say of one name.
type Entry struct {
	Verb   Verb
	Safety Safety
	Word   string
	Sinks  []Sink
}

// Sink is an argument that outside input must not reach.
type Sink struct {
	Hazard Safety
	// Arguments are positions, keywords, or "self" for the receiver.
	Arguments []string
	// When names a further condition, or is "".
	When string
}

// Library is the tables of one language.
type Library struct {
	entries    map[string]Entry
	frameworks []string
	roots      map[string]Safety
	sinkNames  map[string]Safety
}

//go:embed tables
var tables embed.FS

var (
	python = sync.OnceValue(func() *Library { return load("python") })
	script = sync.OnceValue(func() *Library { return load("javascript") })
	golang = sync.OnceValue(func() *Library { return load("go") })
)

// Of returns the tables of a language, or nil if it has none: values cannot be followed there.
func Of(language audit.Language) *Library {
	switch language {
	case audit.Python:
		return python()
	case audit.Go:
		return golang()
	case audit.JavaScript, audit.TypeScript, audit.TSX:
		return script()
	}
	return nil
}

// Named returns the entry of a qualified name.
func (l *Library) Named(name string) Entry { return l.entries[name] }

// Method returns the entry of a method, whatever it is called on.
func (l *Library) Method(name string) Entry { return l.entries["*."+name] }

// Knows reports whether the tables speak of a top-level module.
func (l *Library) Knows(module string) bool {
	_, known := l.roots[rootOf(module)]
	return known
}

// HazardsIn returns those of the sinks of a top-level module.
func (l *Library) HazardsIn(module string) Safety { return l.roots[rootOf(module)] }

// Hazards returns those of the sinks whose last name this is.
func (l *Library) Hazards(lastName string) Safety { return l.sinkNames[lastName] }

// IsFramework reports whether a module, or one that it is part of, serves requests.
func (l *Library) IsFramework(module string) bool {
	for _, framework := range l.frameworks {
		if rest, ok := strings.CutPrefix(module, framework); ok && (rest == "" || rest[0] == '.' || rest[0] == '/') {
			return true
		}
	}
	return false
}

func rootOf(name string) string {
	root, _, _ := strings.Cut(name, ".")
	return root
}

func load(language string) *Library {
	l := &Library{entries: map[string]Entry{}, roots: map[string]Safety{}, sinkNames: map[string]Safety{}}
	paths, _ := fs.Glob(tables, "tables/"+language+"/*.txt")
	for _, path := range paths {
		text, _ := tables.ReadFile(path)
		// An indented line continues the one before it.
		for line := range strings.Lines(strings.ReplaceAll(string(text), "\n ", " ")) {
			if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
				if err := l.add(words[0], words[1:]); err != nil {
					panic(path + ": " + err.Error()) // a test loads every table
				}
			}
		}
	}
	return l
}

func (l *Library) add(verb string, words []string) (err error) {
	entry := Entry{Verb: Verb(verb)}
	switch entry.Verb {
	case "framework":
		l.frameworks = append(l.frameworks, words...)
		return nil
	case "sink":
		hazard, when, _ := strings.Cut(words[0], ":")
		sink := Sink{Arguments: strings.Split(words[1], ","), When: when}
		sink.Hazard, err = parseSafety(hazard)
		entry, words = Entry{Sinks: []Sink{sink}}, words[2:]
	case Input, Escape, Check, Reject:
		entry.Safety, err = parseSafety(words[0])
		words = words[1:]
	case Alias, Method, Fill:
		entry.Word, words = words[0], words[1:]
	case Carry, Text, Same, Collect, Decode, Number, Parse, Own, Opaque, Failure, Ends, Join, Rejoin, Format, Print,
		Pattern, List, Map:
	default:
		return fmt.Errorf("%q is no verb", verb)
	}
	for _, word := range words {
		expand(word, func(name string) { l.put(name, entry) })
	}
	return err
}

func (l *Library) put(name string, entry Entry) {
	known := l.entries[name]
	var hazard Safety
	if entry.Verb == "" {
		known.Sinks, hazard = append(known.Sinks, entry.Sinks...), entry.Sinks[0].Hazard
		l.sinkNames[name[strings.LastIndexByte(name, '.')+1:]] |= hazard
	} else {
		entry.Sinks = known.Sinks
		known = entry
	}
	l.entries[name] = known
	l.roots[rootOf(name)] |= hazard
}

// expand reads a.{b,c} as a.b and a.c.
func expand(word string, each func(string)) {
	before, rest, found := strings.Cut(word, "{")
	if !found {
		each(word)
		return
	}
	choices, after, _ := strings.Cut(rest, "}")
	for choice := range strings.SplitSeq(choices, ",") {
		expand(before+choice+after, each)
	}
}

func parseSafety(names string) (all Safety, err error) {
	for name := range strings.SplitSeq(names, ",") {
		one, ok := safetyNamed(name)
		if !ok {
			return 0, fmt.Errorf("%q is no kind of safety", name)
		}
		all |= one
	}
	return all, nil
}
