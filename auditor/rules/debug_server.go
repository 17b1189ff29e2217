package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var debugServer = &Rule{
	Name:      "debug-server",
	Category:  audit.Security,
	Severity:  audit.Medium,
	CWE:       489,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a Flask application started with debug=True.",
		Why:     "Its debugger shows the source and offers a console to whoever causes an error.",
		Example: "app = flask.Flask(__name__)\napp.run(debug=True)",
		Instead: "app = flask.Flask(__name__)\napp.run()",
	},
	Callees: []string{"run"},
	RunCall: func(p *Pass, call *shape.Call) {
		// An application is as often made by a factory, or imported.
		if call.Method == "run" && flow.Origin(call.Keyword("debug")).Is(kind.True) &&
			(call.Name == "flask.Flask().run" || call.Keyword("host").Exists() || call.Receiver.Text() == "app") {
			p.Report(call.Node, Note{
				Message: "the debugger is on, and shows the source to whoever can reach the server",
				Fix:     "take the setting from the environment, off by default",
			})
		}
	},
}
