package rules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var partialSeconds = &Rule{
	Name: "partial-seconds", Category: audit.Precision, Severity: audit.Low, CWE: 682, Languages: python,
	Doc: audit.Doc{
		What:    "Finds .seconds taken as the whole length of a timedelta.",
		Why:     "It leaves out the days, so 25 hours count as one.",
		Example: "def age(start: datetime, end: datetime):\n    return (end - start).seconds",
		Instead: "def age(start: datetime, end: datetime):\n    return (end - start).total_seconds()",
	},
	On: []kind.Kind{kind.Attribute},
	Run: func(p *Pass, n Node) {
		span, name := n.Member()
		if name.Text() != "seconds" {
			return
		}
		_, operator, _ := shape.Operation(flow.Origin(span))
		withDays := slices.ContainsFunc(p.OccurrencesAround(span), func(use Node) bool {
			return shape.LastName(use.Parent()) == "days"
		})
		if (operator == "-" || p.TypeOf(span) == flow.DurationType) && !withDays {
			p.Report(n, Note{Message: "seconds leaves out the days", Fix: "use total_seconds()"})
		}
	},
}
