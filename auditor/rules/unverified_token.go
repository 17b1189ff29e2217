package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unverifiedToken = &Rule{
	Name:      "unverified-token",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       347,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a JWT decoded with its signature check off, or with the algorithm none.",
		Why:     "Anyone can then write the claims.",
		Example: `claims = jwt.decode(token, options={"verify_signature": False})`,
		Instead: `claims = jwt.decode(token, key, algorithms=["HS256"])`,
	},
	Callees: []string{"jsonwebtoken.", "jwt.", "jose.", "ParseUnverified"},
	RunCall: func(p *Pass, call *shape.Call) {
		note := Note{
			Message: "the token's signature is not checked",
			Fix:     "verify it with the key and a fixed list of algorithms",
		}
		if words.OneOf(call.Name, "jsonwebtoken.decode", "jose.jwt.get_unverified_claims") ||
			call.Method == "ParseUnverified" {
			// A token's header or issuer is read first to choose the key that then verifies it.
			type verifies Node
			frame := shape.FrameOf(call.Node)
			speaksOfKeys := func() bool { return words.Has(frame.Field(field.Body).Text(), "verify", "kid", "jwks") }
			if !memo(p, verifies(frame), speaksOfKeys) {
				p.Report(call.Node, note)
			}
			return
		}
		if !words.OneOf(call.Name, "jwt.decode", "jose.jwt.decode", "jsonwebtoken.verify") {
			return
		}
		turnsOff := func(n Node) bool {
			name, value := shape.NamedValue(n)
			return words.OneOf(shape.LastName(name), "verify_signature", "verify") && value.Is(kind.False) ||
				shape.LastName(name) == "algorithms" && words.Has(value.Text(), "none")
		}
		if shape.Glance(call.Node, turnsOff).Exists() ||
			shape.Glance(flow.Origin(call.Keyword("options")), turnsOff).Exists() {
			p.Report(call.Node, note)
		}
	},
}
