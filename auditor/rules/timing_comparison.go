package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var timingComparison = &Rule{
	Name:      "timing-comparison",
	Category:  audit.Security,
	Severity:  audit.Medium,
	CWE:       208,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds an HMAC compared with == or !=.",
		Why:     "The comparison stops at the first wrong byte, which lets a forger find the right ones.",
		Example: `valid = hmac.new(key, body, "sha256").hexdigest() == signature`,
		Instead: `valid = hmac.compare_digest(hmac.new(key, body, "sha256").hexdigest(), signature)`,
	},
	On: []kind.Kind{kind.ComparisonOperator},
	Run: func(p *Pass, n Node) {
		isMAC := func(side Node) bool {
			return side.Refers("hmac.new().hexdigest()", "hmac.new().digest()", "hmac.digest()")
		}
		if left, operator, right := shape.Operation(n); shape.IsEquality(operator) && (isMAC(left) || isMAC(right)) {
			p.Report(
				n,
				Note{
					Message: "the time that this takes shows how much of the signature is right",
					Fix:     "use hmac.compare_digest",
				},
			)
		}
	},
}
