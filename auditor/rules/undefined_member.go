package rules

import (
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
)

var undefinedMember = &Rule{
	Name:      "undefined-member",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       440,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds a method or attribute that a class of the file neither defines, inherits nor is ever given. " +
			"Only a call on a class that the file itself builds blocks. It is quiet on mixins and base classes, " +
			"and on classes with a base from elsewhere or attributes set by name.",
		Why:     "The line raises AttributeError whenever it runs.",
		Example: "class Cart:\n    def total(self) -> int:\n        return 0\n\n\nprint(Cart().get_total())",
		Instead: "class Cart:\n    def total(self) -> int:\n        return 0\n\n\nprint(Cart().total())",
	},
	RunFile: func(p *Pass) { p.reportOwnFaults(uses.MissingAttribute) },
}
