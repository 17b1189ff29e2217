// Package languages lists the languages, and finds one by a name, a path or a "#!" line.
// Importing it lets syntax.Parse find each by its name.
package languages

import (
	"slices"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/golang"
	"github.com/auditgate/auditgate/internal/language/javascript"
	"github.com/auditgate/auditgate/internal/language/python"
	"github.com/auditgate/auditgate/internal/language/shell"
	"github.com/auditgate/auditgate/internal/language/unparsed"
	"github.com/auditgate/auditgate/internal/syntax"
)

// WithParser returns the languages that have a parser. Where a text could be in
// several, the earlier one is tried first.
var WithParser = sync.OnceValue(func() []language.Parsed {
	return []language.Parsed{
		python.Language(),
		golang.Language(),
		javascript.TypeScript(),
		javascript.TSX(),
		javascript.Language(),
		shell.Language(),
	}
})

func init() {
	for _, parsed := range WithParser() {
		syntax.Register(parsed.Dialect())
	}
}

// WithoutParser returns the other languages.
var WithoutParser = sync.OnceValue(unparsed.All)

// Parser returns the description of a language, if it has a parser.
func Parser(name audit.Language) (language.Parsed, bool) {
	for _, parsed := range WithParser() {
		if parsed.Name() == name {
			return parsed, true
		}
	}
	return nil, false
}

// Parsed reports whether the sentinel and the rules can read a language.
func Parsed(name audit.Language) bool {
	_, ok := Parser(name)
	return ok
}

// Of returns the description of a language. One that is not listed gets a
// cautious one, which borrows nothing from any other.
func Of(name audit.Language) language.Language {
	if parsed, ok := Parser(name); ok {
		return parsed
	}
	for _, other := range WithoutParser() {
		if other.Name() == name {
			return other
		}
	}
	return unparsed.Unknown(name)
}

// SameProgram reports whether a program that the owner names is the one that code
// starts, which may be its own interpreter under a name such as sys.executable.
func SameProgram(named, started string) bool {
	return named == started || slices.ContainsFunc(WithParser(), func(parsed language.Parsed) bool {
		own, programs := parsed.OwnProgram()
		return own == started && slices.Contains(programs, named)
	})
}

// Those returns the languages with a parser of which something holds, in their order.
func Those(holds func(language.Parsed) bool) (names []audit.Language) {
	for _, parsed := range WithParser() {
		if holds(parsed) {
			names = append(names, parsed.Name())
		}
	}
	return names
}
