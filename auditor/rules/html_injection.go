package rules

import (
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
	RunCall: func(p *Pass, call *Call) {
		if oneOf(
			call.Method,
			"render_template_string",
			"make_response",
			"HttpResponse",
			"HTMLResponse",
			"Markup",
			"mark_safe",
		) ||
			oneOf(call.Method, "send", "end", "write") && oneOf(call.Receiver.Text(), "res", "response") {
			checkMarkup(p, origin(call.Arg(0)))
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
	built := templateOf(page)
	for _, h := range built.holes {
		if strings.Contains(h.before, "<") && p.fromRequest(h.value) && openingTag().MatchString(built.text) &&
			!p.isVetted(h.value) {
			p.Report(page, Note{
				Message: brief(h.value) + " comes from the request and becomes markup",
				Fix:     "escape it, or pass it to a template as a variable",
			})
			break
		}
	}
}
