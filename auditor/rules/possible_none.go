package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var possibleNone = &Rule{
	Name:      "possible-none",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       476,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a match, a lookup or an optional parameter that is used with no check for None.",
		Why:     "The code fails on the first input that does not match.",
		Example: `major = re.match(r"v(\d+)", tag).group(1)`,
		Instead: "found = re.match(r\"v(\\d+)\", tag)\nmajor = found.group(1) if found else \"0\"",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if p.family == golang {
			checkResponse(p, call)
			return
		} else if shape.IsDiscarded(call.Node) {
			return
		}
		nothing, use := p.MayReturnNothing(call), call.Node
		if nothing == "" {
			return
		}
		if name, value := shape.NamedValue(shape.Consumer(use)); value == use && !name.IsUse() {
			reportPossibleNone(p, p.UncheckedUse(name), nothing)
		} else if flow.NeedsValue(use) {
			reportPossibleNone(p, use, nothing)
		}
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		for _, parameter := range function.Parameters {
			if parameter.Type.Exists() && flow.IsOptional(parameter.Type) && !parameter.Variadic {
				// Under a condition, another argument may imply that it is set.
				use := p.UncheckedUse(parameter.Target)
				if !flow.IsConditional(use) &&
					!shape.Nearest(use, shape.OfKind(kind.BooleanOperator)).Exists() {
					reportPossibleNone(p, use, "None")
				}
			}
		}
	},
}

// checkResponse reports a Go HTTP response that is used on the line after its request, before the error is.
func checkResponse(p *Pass, call *shape.Call) {
	if !strings.HasPrefix(call.Name, "net/http.") ||
		!words.OneOf(call.Method, "Get", "Post", "PostForm", "Head", "Do") {
		return
	}
	request := shape.Consumer(call.Node)
	response, failure := request.Field(field.Left).Child(0), request.Field(field.Left).Child(1).Symbol()
	first := shape.Find(request.Next(), func(n Node) bool {
		return n.Symbol() != nil && (n.Symbol() == response.Symbol() || n.Symbol() == failure)
	})
	if failure != nil && first.Symbol() != failure && first.Exists() && flow.FailsOnNothing(first) {
		p.Report(first, Note{Message: first.Text() + " is nil here if the request fails", Fix: "check the error first"})
	}
}

func reportPossibleNone(p *Pass, use Node, nothing string) {
	if use.Exists() && !flow.IsExpectedToRaise(use, "AttributeError", "TypeError") {
		p.Report(use, Note{
			Message: shape.Brief(use) + " may be " + nothing + " here",
			Fix:     "check for " + nothing + " first, or give a default",
		})
	}
}
