package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unverifiedToken = &Rule{
	Name:      "unverified-token",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       347,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a JWT decoded with its signature check off, or with the algorithm none.",
		Why:     "Anyone can then write the claims.",
		Example: `claims = jwt.decode(token, options={"verify_signature": False})`,
		Instead: `claims = jwt.decode(token, key, algorithms=["HS256"])`,
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !words.OneOf(call.Name, "jwt.decode", "jose.jwt.decode") {
			return
		}
		off := shape.Glance(call.Node, func(n Node) bool {
			name, value := shape.NamedValue(n)
			return words.OneOf(shape.LastName(name), "verify_signature", "verify") && value.Is(kind.False) ||
				shape.LastName(name) == "algorithms" && words.Has(value.Text(), "none")
		})
		if off.Exists() {
			p.Report(call.Node, Note{
				Message: "the token's signature is not checked",
				Fix:     "decode it with the key and a fixed list of algorithms",
			})
		}
	},
}
