package rules

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
)

var inventedImport = &Rule{
	Name:      "invented-import",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       440,
	Languages: python,
	Doc: audit.Doc{
		What: "Finds imports of standard-library modules and names that no Python from 3.9 to 3.14 has. " +
			"It is advice where the module could be the project's own, and quiet under a guard such as except ImportError.",
		Why:     "The import raises ImportError, so none of the file runs.",
		Example: "from collections import OrderedSet",
		Instead: "from collections import OrderedDict",
	},
	RunFile: func(p *Pass) {
		for _, imported := range p.File.Imports() {
			if note, found := importFault(p, imported); found && !imported.Statement.HasError() {
				p.reportFailure(imported.Node, "ImportError", note)
			}
		}
	},
}

func importFault(p *Pass, imported *syntax.Import) (Note, bool) {
	top, _, _ := strings.Cut(imported.Module, ".")
	if successor := python3ModuleFor(top); successor != "" {
		return Note{Message: top + " is a module of Python 2", Fix: "use " + successor, Advice: true}, true
	}
	module, presence := stdlib.Import(imported.Module)
	if presence == stdlib.Absent {
		return Note{
			Message: "the standard library has no module " + imported.Module,
			Fix:     "import a module that " + top + " has, or write the code yourself",
			Advice:  mayBeOwnModule(p, top),
		}, true
	}
	if imported.Member == "" || imported.Member == "*" {
		return Note{}, false
	}
	if _, presence = module.Member(imported.Member); presence < stdlib.Unlikely {
		return Note{}, false
	}
	// `from secrets import API_KEY` is nearly always the project's own secrets.py.
	if mayBeOwnModule(p, top) && imported.Member == strings.ToUpper(imported.Member) {
		return Note{}, false
	}
	note := missingMemberNote(p, module, imported.Member, presence)
	if home := standardHomeOf(imported.Member); home != "" {
		note.Fix = fmt.Sprintf("import %s from %s", imported.Member, home)
	}
	return note, true
}

// standardHomeOf returns the much-used module that a name is usually imported from, or "".
func standardHomeOf(name string) string {
	for _, path := range [...]string{
		"pathlib", "dataclasses", "collections", "collections.abc", "typing", "functools", "itertools", "contextlib", "enum",
		"datetime", "decimal", "abc", "math", "copy", "uuid", "io", "heapq", "concurrent.futures", "urllib.parse",
	} {
		module, _ := stdlib.Import(path)
		if member, presence := module.Member(
			name,
		); presence == stdlib.Present &&
			(member.Kind != stdlib.Unknown || path == "typing") {
			return path
		}
	}
	return ""
}

func python3ModuleFor(module string) string {
	switch module {
	case "urllib2":
		return "urllib.request"
	case "urlparse":
		return "urllib.parse"
	case "httplib":
		return "http.client"
	case "BaseHTTPServer", "SimpleHTTPServer":
		return "http.server"
	case "StringIO", "cStringIO":
		return "io"
	case "cPickle":
		return "pickle"
	case "ConfigParser", "SocketServer", "Tkinter", "Queue":
		return strings.ToLower(module)
	}
	return ""
}
