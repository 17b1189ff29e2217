// Package python describes Python.
package python

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/python/pyvalid"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Language returns Python's description.
func Language() language.Parsed { return python{} }

type python struct{}

func (python) Name() audit.Language { return audit.Python }

func (python) Names() language.Names {
	return language.Names{
		Labels:     "pycon python-repl pythonrepl ipython pypy cpython micropython numpy pyspark doctest",
		Extensions: "py py3 pyi pyw wsgi asgi tac pyde pyp scons",
		Files:      "sconstruct sconscript sconsub wscript .pythonrc .pythonstartup",
		Interpreters: "python pythonw py pypy ipython micropython jython graalpy pyston " +
			"uv pipx pip-run hatch pdm poetry pipenv",
		Loose: "pyde pyp scons sconstruct sconscript sconsub",
	}
}

func (python) Marks() language.Marks {
	return language.Marks{
		{Open: `"""`, Close: `"""`, Multiline: true, Doc: true},
		{Open: `'''`, Close: `'''`, Multiline: true, Doc: true},
		language.Quote(`"`),
		language.Quote(`'`),
		language.LineComment("#", language.Anywhere),
	}
}

func (python) Signs() language.Signs {
	prompts := []string{">>> ", "... "}
	return language.Signs{Likely: true, Prompts: prompts, Openers: []string{`"""`, `'''`}, Lines: []string{
		`(?:async )?def \w+`,
		`class \w+(?:\(.*\):?|: ?\S*(?: *#.*)?)$`,
		`class [A-Z]\w*$`,
		`print ?[("']`,
		`import [\w.]+(?: as \w+)?(?:, ?[\w.]+)* *(?:#.*|; *\S.*)?$`,
		`from [\w.]+ import\b`,
		`if __name__\b`,
		`(?:elif .*|except\b.*|try|with .* as \w+):$`,
		`for \w+ in range\(`,
		`self\.\w+`,
	}}
}

func (python) DebugCalls() []string {
	return []string{"print(", "pprint(", "pprint.pprint(", "breakpoint(", "pdb.set_trace(", "ipdb.set_trace("}
}

func (python) Habits() language.Habits {
	return language.Habits{Manifest: true, Frameworks: []language.Framework{
		{Name: "unittest", Signs: []string{"TestCase"}},
		{Name: "pytest", Signs: []string{"import pytest", "\ndef test_"}},
	}}
}

func (python) Dialect() syntax.Dialect { return dialect{} }

func (python) Faults(file *syntax.File, cells bool) []syntax.Error {
	if cells {
		return pyvalid.CheckCells(file)
	}
	return pyvalid.Check(file)
}

func (python) Threats() []language.Threat {
	return []language.Threat{language.RunsText, language.StartsProcess}
}

func (python) Sightings(*syntax.File) []language.Sighting { return nil }

func (python) OwnProgram() (string, []string) { return "sys.executable", []string{"python", "python3"} }
