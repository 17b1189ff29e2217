package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var loggedSecret = &Rule{
	Name:      "logged-secret",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       532,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a password or an API key that is written to a log.",
		Why:     "Logs are kept for long, and read by more people than may have the secret.",
		Example: `logger.info("login %s %s", user, password)`,
		Instead: `logger.info("login %s", user)`,
	},
	Callees: []string{"debug", "info", "warn", "warning", "error", "log", "Printf", "Println", "Info", "Debug"},
	RunCall: func(p *Pass, call *shape.Call) {
		// A command may print a password that it has just made, for its own user.
		if !words.ContainsAny(call.Field(field.Arguments).Text(), "assword", "api_key", "apiKey") ||
			!flow.IsLogging(*call) {
			return
		}
		secret := shape.Glance(call.Field(field.Arguments), func(n Node) bool {
			return words.OneOf(strings.ToLower(shape.LastName(n)), "password", "api_key", "apikey") &&
				!shape.IsString(n) &&
				(n.Parent() == call.Field(field.Arguments) ||
					n.Parent().Is(kind.Interpolation, kind.TemplateSubstitution))
		})
		if secret.Exists() {
			p.Report(secret, Note{Message: shape.Brief(secret) + " is written to the log", Fix: "leave it out"})
		}
	},
}
