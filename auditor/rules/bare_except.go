package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var bareExcept = &Rule{
	Name: "bare-except", Category: audit.Defensive, Severity: audit.Low, CWE: 396, Languages: python,
	Doc: audit.Doc{
		What:    "Finds a bare except, or except BaseException, that neither raises again nor passes the error on.",
		Why:     "It also catches Ctrl-C, sys.exit and a task's cancellation.",
		Example: "try:\n    run()\nexcept:\n    log(\"failed\")",
		Instead: "try:\n    run()\nexcept OSError:\n    log(\"failed\")",
	},
	On: []kind.Kind{kind.ExceptClause},
	Run: func(p *Pass, clause Node) {
		if !flow.Catches(clause, "BaseException") || clause.Prev().Is(kind.ExceptClause) &&
			flow.Catches(clause.Prev(), "KeyboardInterrupt", "SystemExit") {
			return
		}
		if !shape.Holds(clause.LastChild(), func(n Node) bool {
			return n.Is(kind.RaiseStatement) || n.IsUse() && flow.BoundIn(n, clause.Child(0)) ||
				shape.Calls(n, "sys.exc_info", "sys.exception")
		}) {
			p.Report(clause, Note{
				Message: "this also catches KeyboardInterrupt and SystemExit",
				Fix:     "name the errors that are expected",
			})
		}
	},
}
