// Package language says what auditgate must know of a programming language, and
// holds the tools that the descriptions share.
//
// Each language with a parser is a folder below this one, which implements
// Parsed. Those without are rows in the folder unparsed. The package languages
// lists them all, and is where other code looks one up.
package language

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Language is enough for the secret scan, the advice on a change and the review.
type Language interface {
	Name() audit.Language
	Names() Names
	// Marks are those of its comments and strings.
	Marks() Marks
	// Signs tell its code from prose and from other code, where nothing names it.
	Signs() Signs
	// DebugCalls are statements that debugging leaves behind. One that ends in "(" is a prefix.
	DebugCalls() []string
	// Habits are what a scan may expect of a project in it.
	Habits() Habits
}

// Parsed is a language that the sentinel and the rules can read.
type Parsed interface {
	Language
	// Dialect parses it, and resolves its names.
	Dialect() syntax.Dialect
	// Faults returns the errors that its compiler raises in code that parses.
	// cells says that the code is a notebook's.
	Faults(file *syntax.File, cells bool) []syntax.Error
	// Threats are the kinds of danger that Danger and Sightings can find.
	Threats() []Threat
	// Danger returns what the callable of a qualified name does, or the zero Danger.
	Danger(name string) Danger
	// Sightings returns the dangers in a file that are no call of a name.
	Sightings(file *syntax.File) []Sighting
	// OwnProgram returns the qualified name by which code starts its own
	// interpreter, and the programs which that stands for.
	OwnProgram() (name string, programs []string)
	// Scaffold completes a hunk with the blocks and brackets that it stands in.
	Scaffold(hunk Hunk) (above, below []string)
}

// Salvager is a language whose interpreter runs a file that is not text throughout.
type Salvager interface {
	// Salvage returns the text that would run, if the file starts as text.
	Salvage(raw string) (string, bool)
}

// Names are what a language is known by. Each field is lower-case words with spaces between them.
type Names struct {
	// Labels are what people, editors and highlighters call it, beside its name and its extensions.
	Labels string
	// Extensions have no dot. Files are whole names.
	Extensions, Files string
	// Interpreters are the programs of a "#!" line, with no version.
	Interpreters string
	// Loose lists again those of the words above that mean a variant of the language:
	// one whose syntax differs a little, or whose host supplies some of its names.
	Loose string
}

// Signs are how a text with no name shows its language.
type Signs struct {
	// Lines are patterns for the start of a trimmed line that prose and other languages lack.
	Lines []string
	// Openers start a string or a comment of several lines, and are never found in prose.
	Openers []string
	// Wider names the languages in which such lines are valid too.
	Wider []audit.Language
	// Quoted is set if its lines often stand in the strings of other languages.
	Quoted bool
	// Sample is set if a block of it among prose is mostly part of a specification.
	Sample bool
	// Likely is set if code with no sign of any language is to be tried as this one.
	Likely bool
	// Prompts start the typed lines of a session in its console. The first starts the session.
	Prompts []string
	// Placeholders is set if its examples write <file name> for what the reader is to fill in.
	Placeholders bool
}

// Habits are how projects in a language are kept.
type Habits struct {
	// Manifest is set if they declare their dependencies in a file.
	Manifest bool
	// Frameworks are those that a test's text shows, in the order in which they are tried.
	// Some come with the language, so no manifest names them.
	Frameworks []Framework
}

// Framework is a test framework.
type Framework struct {
	Name string
	// Signs are texts that show its use. A line end at the start of one matches the start of the file too.
	Signs []string
	// InSource is set if its tests stand in the files that they test.
	InSource bool
}

// The languages whose files are markup with scripts inside.
const (
	HTML     audit.Language = "html"
	Vue      audit.Language = "vue"
	Svelte   audit.Language = "svelte"
	Astro    audit.Language = "astro"
	Template audit.Language = "template" // of a page that a server fills in
)
