package rules

import (
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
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
			"It is advice where the module could be the project's own, and quiet under a guard such as except " +
			"ImportError.",
		Why:     "The import raises ImportError, so none of the file runs.",
		Example: "from collections import OrderedSet",
		Instead: "from collections import OrderedDict",
	},
	RunFile: func(p *Pass) { p.reportStandardFaults(uses.MissingImport) },
}
