package rules

import (
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var inventedAttribute = &Rule{
	Name:      "invented-attribute",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       440,
	Languages: python | script,
	Doc: audit.Doc{
		What: "Finds attributes that a standard module, class or value lacks in every Python from 3.9 to 3.14, such " +
			"as " +
			"json.parse and list.push. It is advice where a subclass or other code could add one, and quiet if the " +
			"file assigns the attribute or tests for it. In JavaScript it gives advice on names from other " +
			"languages, " +
			"such as JSON.loads and array.append.",
		Why:     "The line raises AttributeError whenever it runs.",
		Example: "import json\n\nevent = json.parse('{}')",
		Instead: "import json\n\nevent = json.loads('{}')",
	},
	On:  []kind.Kind{kind.MemberExpression},
	Run: reportBorrowedMember,
	RunFile: func(p *Pass) {
		if p.family == python {
			p.reportStandardFaults(uses.MissingAttribute)
		}
	},
}
