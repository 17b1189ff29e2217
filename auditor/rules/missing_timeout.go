package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var missingTimeout = &Rule{
	Name:      "missing-timeout",
	Category:  audit.Resources,
	Severity:  audit.Low,
	Blocking:  true,
	CWE:       1088,
	Languages: python | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a network call or a command that has no time limit.",
		Why:     "One silent server hangs the caller for good.",
		Example: "requests.get(url)",
		Instead: "requests.get(url, timeout=10)",
	},
	Callees: []string{
		"requests.", "httpx.", "socket.", "urllib.", "http.", "subprocess.", "smtplib.", "ftplib.", "imaplib.", "Get",
		"Post", "Head", "PostForm", "Do",
	},
	RunCall: func(p *Pass, call *shape.Call) {

		if words.OneOf(call.Name, "net/http.Get", "net/http.Post", "net/http.Head", "net/http.PostForm") ||
			p.family == golang && usesUnlimitedClient(call) {
			p.Report(call.Node, Note{
				Message: shape.Brief(call.Callee) + " has no time limit, and can wait for ever",
				Fix:     "use an http.Client with a Timeout, or a request with a context",
				Advice:  true,
			})
			return
		}
		position, waits := timeoutPosition(call)
		if !waits || call.Spreads() {
			return
		}
		timeout := call.Argument(position, "timeout")
		// httpx has a limit of its own unless it is turned off.
		if timeout.Is(kind.NoneLiteral) ||
			!timeout.Exists() && !strings.HasPrefix(call.Name, "httpx.") && !setsTimeoutElsewhere(p) {
			p.Report(call.Node, Note{
				Message: shape.Brief(call.Callee) + " has no time limit, and can wait for ever",
				Fix:     "pass timeout= with a number of seconds",
				// A session's adapter or the socket module's default may be set in another file.
				Advice: timeout.Exists() || !flow.WaitsOnRequests(call) || strings.Contains(call.Name, "()"),
			})
		}
	},
}

func timeoutPosition(call *shape.Call) (position int, waits bool) {
	const keywordOnly = 99
	switch call.Name {
	case "socket.create_connection":
		return 1, true
	case "urllib.request.urlopen", "http.client.HTTPConnection":
		return 2, true
	case "subprocess.run", "subprocess.check_output":
		return keywordOnly, true
	case "smtplib.SMTP":
		return 3, call.Argument(0, "host").Exists()
	case "smtplib.SMTP_SSL", "http.client.HTTPSConnection", "ftplib.FTP", "imaplib.IMAP4_SSL":
		return keywordOnly, call.Argument(0, "host").Exists()
	}
	return keywordOnly, flow.WaitsOnRequests(call) || strings.HasPrefix(call.Name, "httpx.")
}

func setsTimeoutElsewhere(p *Pass) bool {
	type elsewhere struct{}
	return memo(p, elsewhere{}, func() bool {
		for call := range p.File.Calls() {
			name := shape.LastName(call.Callee)
			if name == "setdefaulttimeout" ||
				words.Has(name, "timeout") && words.Has(name, "adapter") {
				return true
			}
		}
		return false
	})
}

// usesUnlimitedClient reports whether a Go call sends a request with no context through an http.Client with no
// settings.
func usesUnlimitedClient(call *shape.Call) bool {
	if !words.OneOf(call.Method, "Get", "Post", "Head", "PostForm", "Do") ||
		call.Method == "Do" && !madeWithoutContext(call.Arg(0)) {
		return false
	}
	client := flow.Origin(call.Receiver).Text()
	return client == "http.DefaultClient" || strings.TrimPrefix(client, "&") == "http.Client{}" &&
		!slices.ContainsFunc(flow.UsesOf(call.Receiver.Symbol()), func(use Node) bool {
			return shape.IsStoredTo(use.Parent())
		})
}

func madeWithoutContext(request Node) bool {
	b := flow.SoleBinding(request)
	return b != nil && strings.Contains(b.Declaration.Quote(), "http.NewRequest(")
}
