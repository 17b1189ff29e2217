package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var openCORS = &Rule{
	Name:      "open-cors",
	Category:  audit.Security,
	Severity:  audit.Medium,
	CWE:       942,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a CORS setting that lets every site send requests with the user's cookies.",
		Why:     "Any page that the user visits can read what the server tells them.",
		Example: `app.add_middleware(CORSMiddleware, allow_origins=["*"], allow_credentials=True)`,
		Instead: `app.add_middleware(CORSMiddleware, allow_origins=["https://app.example"], allow_credentials=True)`,
	},
	Callees: []string{"add_middleware", "Middleware", "CORS", "cors", "enableCors"},
	RunCall: func(p *Pass, call *shape.Call) {
		var open bool
		switch call.Method {
		case "add_middleware", "Middleware":
			open = call.Keyword("allow_credentials").Is(kind.True) && isAnyOrigin(call.Keyword("allow_origins"))
		case "CORS":
			origins := call.Keyword("origins")
			open = call.Keyword("supports_credentials").Is(kind.True) &&
				(isAnyOrigin(origins) || !origins.Exists() && !call.Argument(1, "resources").Exists() &&
					!strings.Contains(p.File.Source, "CORS_"))
		case "cors", "enableCors":
			open = call.Keyword("credentials").Is(kind.True) && call.Keyword("origin").Is(kind.True)
		}
		if open {
			p.Report(call.Node, Note{
				Message: "every site may call this server with the user's cookies",
				Fix:     "list the origins that may",
			})
		}
	},
}

func isAnyOrigin(origins Node) bool { return strings.Trim(flow.Origin(origins).Text(), `[]"' `) == "*" }
