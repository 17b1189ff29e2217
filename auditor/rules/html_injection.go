package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var htmlInjection = &Rule{
	Name:      "html-injection",
	Category:  audit.Security,
	Severity:  audit.High,
	CWE:       79,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds text from a request placed unescaped into HTML that is sent back.",
		Why:     "A crafted link then runs script as the visitor.",
		Example: "def greet():\n    return f\"<p>{request.args['name']}</p>\"",
		Instead: "def greet():\n    return f\"<p>{html.escape(request.args['name'])}</p>\"",
	},
	On: []kind.Kind{kind.ReturnStatement},
	Run: func(p *Pass, n Node) {
		if p.family == python {
			checkMarkup(p, n.Child(0))
		}
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if words.OneOf(
			call.Method,
			"render_template_string", "make_response", "HttpResponse", "HTMLResponse", "Markup", "mark_safe",
		) ||
			words.OneOf(call.Method, "send", "end", "write") && words.OneOf(call.Receiver.Text(), "res", "response") {
			checkMarkup(p, flow.Origin(call.Arg(0)))
		}
	},
}

var openingTag = sync.OnceValue(
	func() *regexp.Regexp { return regexp.MustCompile(`</[a-z][a-z0-9]*>|<(?:br|img|input|a|div|p)\b`) },
)

func checkMarkup(p *Pass, page Node) {
	if !page.Is(kind.String, kind.TemplateString, kind.ConcatenatedString, kind.BinaryOperator, kind.BinaryExpression) {
		return
	}
	type examined Node
	if !firstTime(p, examined(page)) {
		return
	}
	built := flow.TemplateOf(page)
	for _, h := range built.Holes {
		if strings.Contains(h.Before, "<") && p.FromRequest(h.Value) && openingTag().MatchString(built.Text) &&
			!p.IsVetted(h.Value) {
			p.Report(page, Note{
				Message: shape.Brief(h.Value) + " comes from the request and becomes markup",
				Fix:     "escape it, or pass it to a template as a variable",
			})
			break
		}
	}
}
