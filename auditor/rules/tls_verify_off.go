package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var tlsVerifyOff = &Rule{
	Name:      "tls-verify-off",
	Category:  audit.Security,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       295,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds code that turns off the check of a server's certificate or host key.",
		Why:     "Anyone on the network path can pose as the server.",
		Example: "requests.get(url, verify=False)",
		Instead: `requests.get(url, verify="company-ca.pem")`,
	},
	On: shape.NamingKinds,
	Run: func(p *Pass, n Node) {
		// Literals only: a variable may be True in production, and a guess must not block.
		name, value := shape.NamedValue(n)
		if !value.Is(kind.False, kind.True, kind.Attribute, kind.Identifier, kind.String, kind.Number) {
			return
		}
		if shape.LastName(name) == "check_hostname" && value.Is(kind.False) && name.Is(kind.Attribute) {
			p.Report(n, Note{
				Message: "the server's host name is not checked",
				Fix:     "leave check_hostname on", Advice: true, Severity: audit.Low,
			})
		} else if turnsVerificationOff(n, name, value) {
			reportUnverified(p, n)
		} else if name.Text() == "verify" && value.Is(kind.False) && looksLikeRequest(shape.CallTaking(value)) {
			p.Report(n, unverifiedNote.doubted())
		}
	},
	Callees: []string{
		"requests.", "httpx.", "aiohttp.", "boto3.", "elasticsearch.", "ssl.", "paramiko.", "InsecureIgnoreHostKey",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if isHTTPClient(call.Name) && shape.AnyChild(spreadOptions(call), func(pair Node) bool {
			name, value := shape.NamedValue(pair)
			return shape.LastName(name) == "verify" && value.Is(kind.False)
		}) {
			reportUnverified(p, call.Node)
		}
		switch call.Name {
		case "ssl._create_unverified_context":
			reportUnverified(p, call.Node)
		case "paramiko.AutoAddPolicy", "paramiko.client.AutoAddPolicy", "golang.org/x/crypto/ssh.InsecureIgnoreHostKey":
			p.Report(call.Node, Note{
				Message: "any host key is accepted",
				Fix:     "load the known hosts, and reject others", Advice: true, Severity: audit.Medium,
			})
		}
	},
}

var unverifiedNote = Note{
	Message: "the server's certificate is not checked",
	Fix:     "leave verification on, and give it your CA bundle if the certificate is private",
}

// looksLikeRequest goes by names, where the client is made out of sight.
func looksLikeRequest(call shape.Call) bool {
	return flow.IsHTTPVerb(call.Method) && words.Has(shape.LastName(call.Receiver), "session", "client", "http")
}

func reportUnverified(p *Pass, at Node) {
	note := unverifiedNote
	// Behind a condition, or in a function named for it, it is a choice that the caller makes.
	function := shape.FunctionOf(at)
	for function != nil && function.Name == "" {
		function = function.Parent
	}
	if flow.IsConditional(at) || function != nil && words.Has(function.Name, "insecure", "unverified") ||
		words.HasAnyPrefix(path.Base(p.Path), "mock", "fake") {
		note = note.doubted()
	}
	p.Report(at, note)
}

func turnsVerificationOff(n, name, value Node) bool {
	owner, _ := name.Member()
	switch shape.LastName(name) {
	case "verify", "ssl", "verify_ssl", "verify_certs":
		return flow.Origin(value).Is(kind.False) &&
			isHTTPClient(cmp.Or(shape.CallTaking(value).Name, shape.QualifiedName(owner)))
	case "verify_mode", "cert_reqs":
		// A server that asks its clients for no certificate is the usual kind.
		return shape.LastName(value) == "CERT_NONE" && !shape.IsScalar(flow.Origin(value)) &&
			!words.ContainsAny(flow.Origin(owner).Quote(), "SERVER)", "CLIENT_AUTH") &&
			!n.Is(kind.DefaultParameter, kind.TypedDefaultParameter)
	case "_create_default_https_context":
		return value.Refers("ssl._create_unverified_context")
	case "tlsAllowInvalidCertificates", "tlsInsecure":
		return value.Is(kind.True)
	case "rejectUnauthorized", "strictSSL":
		return value.Is(kind.False)
	case "NODE_TLS_REJECT_UNAUTHORIZED":
		return strings.Trim(value.Text(), `"'`) == "0"
	case "InsecureSkipVerify":
		// The function may put a check of its own in place of the usual one.
		isOwnCheck := func(n Node) bool { return words.OneOf(n.Text(), "VerifyConnection", "VerifyPeerCertificate") }
		setsOwnCheck := func(use Node) bool { return isOwnCheck(use.Parent().LastChild()) }
		config := shape.Nearest(n, shape.OfKind(kind.ShortVarDeclaration, kind.AssignmentStatement)).Child(0).Child(0)
		return value.Is(kind.True) && !shape.Glance(n.Parent(), isOwnCheck).Exists() &&
			!slices.ContainsFunc(flow.UsesOf(shape.PathRoot(config).Symbol()), setsOwnCheck)
	}
	return false
}

func isHTTPClient(name string) bool {
	return words.HasAnyPrefix(name, "requests.", "httpx.", "aiohttp.", "boto3.", "elasticsearch.")
}

// spreadOptions returns the small dict literal that a call takes as **options.
func spreadOptions(call *shape.Call) Node {
	options := flow.Origin(call.Field(field.Arguments).ChildOfKind(kind.DictionarySplat).Child(0))
	if !options.Is(kind.Dictionary) || options.Child(shape.MostBindings).Exists() {
		return Node{}
	}
	return options
}
