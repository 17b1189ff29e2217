package rules

import (
	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
)

var wrongArguments = &Rule{
	Name:      "wrong-arguments",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       628,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds calls that do not fit a function, method, class or dataclass defined in the file: too many " +
			"arguments, too few, or a keyword that is unknown or given twice. It is quiet where a decorator, a " +
			"second definition or a subclass could change the signature.",
		Why:     "The call raises TypeError whenever it runs.",
		Example: "def area(width: int, height: int) -> int:\n    return width * height\n\n\nprint(area(3))",
		Instead: "def area(width: int, height: int) -> int:\n    return width * height\n\n\nprint(area(3, 4))",
	},
	RunFile: func(p *Pass) { p.reportOwnFaults(uses.WrongCall) },
}
