package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var unfilledPlaceholder = &Rule{
	Name:      "unfilled-placeholder",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       133,
	Languages: python | script,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a message with a local variable's name in braces, in a string that fills in nothing.",
		Why:     "The reader gets the braces and the name, not the value.",
		Example: "def greet(name):\n    print(\"Hello, {name}\")",
		Instead: "def greet(name):\n    print(f\"Hello, {name}\")",
	},
	On: []kind.Kind{kind.String},
	Run: func(p *Pass, literal Node) {
		text, opening, fix := literal.Text(), "{", "put f before the string"
		if p.family == script {
			opening, fix = "${", "write the string in backticks"
		}
		before, rest, found := strings.Cut(text, opening)
		if !found || text[0] != '"' && text[0] != '\'' || p.family == python && strings.HasSuffix(before, "$") {
			return
		}
		name := rest[:max(strings.IndexAny(rest, "}.[:!"), 0)]
		if name == "" || !strings.Contains(rest, "}") || !isShown(literal) {
			return
		}
		symbol := literal.Scope().Lookup(name)
		if symbol != nil && symbol.Scope.Kind != syntax.ModuleScope && name != "self" {
			p.Report(literal, Note{Message: name + " is not filled in here", Fix: fix})
		}
	},
}

// isShown reports whether a string goes as it is to a person or a caller. Any other may be a template to fill in later.
func isShown(literal Node) bool {
	call := shape.CallTaking(literal)
	if !call.Exists() {
		return shape.Consumer(literal).Is(kind.ReturnStatement)
	}
	return call.Field(field.Arguments).ChildCount() == 1 &&
		(flow.IsLogging(call) || shape.Consumer(call.Node).Is(kind.RaiseStatement, kind.ThrowStatement) ||
			isFetch(call.Name)) ||
		call.Arg(0) == literal && flow.WaitsOnRequests(&call)
}
