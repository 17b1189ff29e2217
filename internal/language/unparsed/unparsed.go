// Package unparsed describes the languages that have no parser. A row here makes
// a file count as source code: the model reviews it, and a result says that the
// sentinel and the rules could not.
package unparsed

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
)

type (
	names = language.Names
	signs = language.Signs
)

// row is one language.
type row struct {
	name   audit.Language
	names  names
	marks  language.Marks
	signs  signs
	debug  []string
	habits language.Habits
}

func (r row) Name() audit.Language    { return r.name }
func (r row) Names() language.Names   { return r.names }
func (r row) Marks() language.Marks   { return r.marks }
func (r row) Signs() language.Signs   { return r.signs }
func (r row) DebugCalls() []string    { return r.debug }
func (r row) Habits() language.Habits { return r.habits }

func plain(name audit.Language, known names, marks language.Marks) row {
	return row{name: name, names: known, marks: marks}
}

// toldBy adds the starts of lines that only this language has.
func (r row) toldBy(lines ...string) row {
	r.signs.Lines = lines
	return r
}

// sample marks a language that specifications show, and that other code quotes.
func (r row) sample() row {
	r.signs.Sample, r.signs.Quoted = true, true
	return r
}

func (r row) debuggedWith(calls ...string) row {
	r.debug = calls
	return r
}

// testedInSource marks a language with a manifest, whose tests stand in the files that they test.
func (r row) testedInSource(framework string, signs ...string) row {
	r.habits.Manifest = true
	r.habits.Frameworks = []language.Framework{{Name: framework, Signs: signs, InSource: true}}
	return r
}

// Unknown describes a language that is known by its name alone.
func Unknown(name audit.Language) language.Language { return plain(name, names{}, guessed()) }

// All returns every row.
func All() []language.Language {
	var all []language.Language
	for _, group := range [][]row{compiled(), scripted(), functional(), pages(), tools()} {
		for _, one := range group {
			all = append(all, one)
		}
	}
	return all
}
