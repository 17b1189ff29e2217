package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var discardedResult = &Rule{
	Name:      "discarded-result",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       1164,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a statement that only computes a value: text.strip(), a == b, or an exception with no raise.",
		Why:     "Nothing changes, though the code reads as if it did.",
		Example: "def clean(name: str):\n    name.strip()\n    return name",
		Instead: "def clean(name: str):\n    return name.strip()",
	},
	On: []kind.Kind{kind.ExpressionStatement},
	Run: func(p *Pass, statement Node) {
		n := statement.Child(0)
		// A notebook shows the value of a line at the top level.
		if !n.Is(kind.Call, kind.ComparisonOperator) || statement.Parent().Is(kind.Module) {
			return
		}
		call := shape.CallAt(n)
		_, operator, _ := shape.Operation(n)
		switch {
		case call.Name == "Exception" || call.Name == "NotImplementedError" || exceptionBase(call.Name) != "":
			p.Report(n, Note{Message: "this exception is made and never raised", Fix: "put raise before it"})
		case operator == "==", words.OneOf(call.Name, "sorted", "reversed", "round", "abs"),
			flow.IsTextTransform(call.Method) && p.TypeOf(call.Receiver) == flow.TextType:
			// Under try or with, the point may be to see whether it raises. A formatted docstring does no harm.
			if (statement.Prev().Exists() || !strings.HasPrefix(call.Receiver.Text(), `"""`)) &&
				!statement.Parent().Parent().Is(kind.TryStatement, kind.WithStatement) {
				p.Report(
					n,
					Note{
						Message: "the result is discarded, and nothing is changed",
						Fix:     "assign or return the result",
					},
				)
			}
		}
	},
}
