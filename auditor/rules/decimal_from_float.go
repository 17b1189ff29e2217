package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var decimalFromFloat = &Rule{
	Name:      "decimal-from-float",
	Category:  audit.Precision,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       681,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a Decimal made from a float.",
		Why:     "It keeps the float's error: Decimal(0.1) is 0.1000000000000000055...",
		Example: "rate = decimal.Decimal(0.1)",
		Instead: `rate = decimal.Decimal("0.1")`,
	},
	Callees: []string{"Decimal", "from_float"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name != "decimal.Decimal" && call.Name != "decimal.Decimal.from_float" {
			return
		}
		value := flow.Origin(call.Arg(0))
		note := Note{
			Message: "this Decimal keeps the float's binary error",
			Fix:     "make it from a string, never by way of a float",
		}
		switch inexact := isInexactFraction(value); {
		case inexact && call.Method != "from_float":
			p.Report(call.Node, note)
		case inexact, call.Method != "from_float" && !shape.IsScalar(value) && p.TypeOf(value) == flow.FloatType:
			p.Report(call.Node, note.doubted())
		}
	},
}
