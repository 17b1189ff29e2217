package rules

import (
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
)

var inventedArgument = &Rule{
	Name:      "invented-argument",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       628,
	Languages: python,
	Doc: audit.Doc{
		What: "Finds calls into the standard library with a keyword, or a number of arguments, that no Python from " +
			"3.9 " +
			"to 3.14 accepts. It is advice where the function hands unknown keywords on.",
		Why:     "The call raises TypeError whenever it runs.",
		Example: "import os\n\nos.makedirs('build', exists_ok=True)",
		Instead: "import os\n\nos.makedirs('build', exist_ok=True)",
	},
	RunFile: func(p *Pass) { p.reportStandardFaults(uses.WrongCall) },
}
