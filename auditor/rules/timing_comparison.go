package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var timingComparison = &Rule{
	Name:      "timing-comparison",
	Category:  audit.Security,
	Severity:  audit.Medium,
	CWE:       208,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds an HMAC, or a key from the environment, compared with == or != and not in constant time.",
		Why:     "The comparison stops at the first wrong byte, which lets a forger find the right ones.",
		Example: `valid = hmac.new(key, body, "sha256").hexdigest() == signature`,
		Instead: `valid = hmac.compare_digest(hmac.new(key, body, "sha256").hexdigest(), signature)`,
	},
	Callees: []string{"Equal"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "bytes.Equal" && (isMAC(call.Arg(0)) || isMAC(call.Arg(1))) {
			p.Report(call.Node, timingNote)
		}
	},
	On: shape.ComparisonKinds,
	Run: func(p *Pass, n Node) {
		type mentionsMAC struct{}
		left, operator, right := shape.Operation(n)
		if !shape.IsEquality(operator) || shape.IsScalar(right) ||
			right.Is(kind.Nil, kind.Null, kind.NoneLiteral, kind.Undefined) {
			return
		}
		signs := memo(p, mentionsMAC{}, func() bool { return words.ContainsAny(p.File.Source, "hmac", "Hmac") })
		if signs && (isMAC(left) || isMAC(right)) || isServerKey(right) && !shape.IsScalar(left) && !isServerKey(left) {
			p.Report(n, timingNote)
		}
	},
}

// isMAC reports whether a value is an HMAC, as it is or encoded and given a prefix.
func isMAC(side Node) bool {
	value := flow.Origin(side)
	if shape.Measured(value).Exists() || shape.IsCall(value) && !words.Has(shape.CallAt(value).Method,
		"digest", "hexdigest", "encode", "decode", "hex", "string", "sprintf", "sum") {
		return false
	}
	return shape.Glance(value, func(part Node) bool {
		name := shape.QualifiedName(part)
		return words.HasAnyPrefix(name, "hmac.new()", "hmac.HMAC()", "hmac.digest()", "crypto.createHmac()",
			"crypto/hmac.New()") &&
			words.HasAnySuffix(name, "digest()", "Sum()")
	}).Exists()
}

// isServerKey reports whether a value is a secret that is read from the environment.
func isServerKey(n Node) bool {
	if text := n.Text(); len(text) > 60 || !words.ContainsAny(text, "KEY", "TOKEN", "SECRET") {
		return false
	}
	source := flow.Origin(n).Text()
	return words.HasAnyPrefix(source, "os.environ", "os.getenv(", "os.Getenv(", "process.env.") &&
		words.Has(source, "token", "secret", "api")
}

var timingNote = Note{
	Message: "the time that this takes shows how much of the signature is right",
	Fix:     "use hmac.compare_digest in Python, crypto.timingSafeEqual in JavaScript, or hmac.Equal in Go",
}
