package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var assertOnTuple = &Rule{
	Name: "assert-on-tuple", Category: audit.Logic, Severity: audit.Medium, Blocking: true, CWE: 571, Languages: python,
	Doc: audit.Doc{
		What:    "Finds an assert whose condition and message share one pair of parentheses.",
		Why:     "That makes a tuple, and a tuple with anything in it is true.",
		Example: `assert (size > 0, "size must be positive")`,
		Instead: `assert size > 0, "size must be positive"`,
	},
	On: []kind.Kind{kind.AssertStatement},
	Run: func(p *Pass, n Node) {
		test := n.Child(0).Unwrap()
		if test.Is(kind.Tuple) && test.Child(0).Exists() && !test.Child(0).Is(kind.ListSplat) {
			p.Report(n, Note{
				Message: "this asserts a tuple, so it never fails",
				Fix:     "remove the parentheses around the condition and the message",
			})
		}
	},
}
