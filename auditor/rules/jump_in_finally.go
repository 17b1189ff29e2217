package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var jumpInFinally = &Rule{
	Name:      "jump-in-finally",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       584,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds a return, break or continue that leaves a finally block.",
		Why:     "It discards the exception or the result that was on its way out.",
		Example: "def load():\n    try:\n        return read()\n    finally:\n        return None",
		Instead: "def load():\n    try:\n        return read()\n    finally:\n        close()",
	},
	On: []kind.Kind{kind.ReturnStatement, kind.BreakStatement, kind.ContinueStatement},
	Run: func(p *Pass, jump Node) {
		finally := shape.Nearest(jump, shape.OfKind(kind.FinallyClause))
		if finally.Exists() &&
			(jump.Is(kind.ReturnStatement) || !jump.Child(0).Exists() && !finally.Contains(flow.BreakTarget(jump))) {
			p.Report(jump, Note{
				Message: "leaving finally this way discards any exception in flight",
				Fix:     "move it after the try statement",
			})
		}
	},
}
