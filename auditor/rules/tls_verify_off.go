package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	On: namingKinds,
	Run: func(p *Pass, n Node) {
		// Literals only: a variable may be True in production, and a guess must not block.
		name, value := namedValue(n)
		if !value.Is(kind.False, kind.True, kind.Attribute, kind.Identifier, kind.String, kind.Number) {
			return
		}
		if lastName(name) == "check_hostname" && value.Is(kind.False) && name.Is(kind.Attribute) {
			p.Report(n, Note{
				Message: "the server's host name is not checked",
				Fix:     "leave check_hostname on", Advice: true, Severity: audit.Low,
			})
		} else if turnsVerificationOff(n, name, value) {
			reportUnverified(p, n)
		}
	},
	RunCall: func(p *Pass, call *Call) {
		if isHTTPClient(call.Name) && anyChild(spreadOptions(call), func(pair Node) bool {
			name, value := namedValue(pair)
			return lastName(name) == "verify" && value.Is(kind.False)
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

func reportUnverified(p *Pass, at Node) {
	note := Note{
		Message: "the server's certificate is not checked",
		Fix:     "leave verification on, and give it your CA bundle if the certificate is private",
	}
	// Behind a condition, or in a function named for it, it is a choice that the caller makes.
	function := p.functionOf(at)
	if isConditional(at) || function != nil && hasWord(function.Name, "insecure", "unverified") {
		note = note.doubted()
	}
	p.Report(at, note)
}

func turnsVerificationOff(n, name, value Node) bool {
	owner, _ := name.Member()
	switch lastName(name) {
	case "verify", "ssl", "verify_ssl", "verify_certs":
		return origin(value).Is(kind.False) && isHTTPClient(cmp.Or(callTaking(value).Name, qualifiedName(owner)))
	case "verify_mode", "cert_reqs":
		// A server that asks its clients for no certificate is the usual kind.
		return lastName(value) == "CERT_NONE" && !containsAny(origin(owner).Quote(), "SERVER)", "CLIENT_AUTH") &&
			!n.Is(kind.DefaultParameter, kind.TypedDefaultParameter)
	case "_create_default_https_context":
		return value.Refers("ssl._create_unverified_context")
	case "rejectUnauthorized":
		return value.Is(kind.False)
	case "NODE_TLS_REJECT_UNAUTHORIZED":
		return strings.Trim(value.Text(), `"'`) == "0"
	case "InsecureSkipVerify":
		return value.Is(kind.True) && !glance(n.Parent(),
			func(key Node) bool { return oneOf(key.Text(), "VerifyConnection", "VerifyPeerCertificate") }).Exists()
	}
	return false
}

func isHTTPClient(name string) bool {
	return hasAnyPrefix(name, "requests.", "httpx.", "aiohttp.", "boto3.", "elasticsearch.")
}

// spreadOptions returns the small dict literal that a call takes as **options.
func spreadOptions(call *Call) Node {
	options := origin(call.Field(field.Arguments).ChildOfKind(kind.DictionarySplat).Child(0))
	if !options.Is(kind.Dictionary) || options.Child(mostBindings).Exists() {
		return Node{}
	}
	return options
}
