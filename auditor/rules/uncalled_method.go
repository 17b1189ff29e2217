package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var uncalledMethod = &Rule{
	Name:      "uncalled-method",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	CWE:       480,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a method that stands as a condition or a statement with no parentheses.",
		Why:     "It never runs, and as a condition it is always true.",
		Example: "if text.isdigit:\n    number = int(text)",
		Instead: "if text.isdigit():\n    number = int(text)",
	},
	On: []kind.Kind{kind.IfStatement, kind.ElifClause, kind.WhileStatement, kind.ExpressionStatement},
	Run: func(p *Pass, statement Node) {
		n, isTest := statement.Child(0), !statement.Is(kind.ExpressionStatement)
		if n.Is(kind.NotOperator) {
			n = n.Child(0)
		}
		if !n.Is(kind.Attribute) {
			return
		}
		if isPlainMethod(p, n) || isTest && isStandardTest(n) || !isTest && isCleanup(statement) {
			p.Report(n, Note{Message: shape.Brief(n) + " is not called", Fix: "put () after it"})
		}
	},
}

// isPlainMethod reports whether self.name is a method with no decorator, and nothing else.
func isPlainMethod(p *Pass, n Node) bool {
	if n.Child(0).Text() != "self" {
		return false
	}
	members := n.Enclosing(kind.ClassDefinition).Field(field.Body).Scope()
	if members == nil || members.Own(n.LastChild().Text()) == nil {
		return false
	}
	bindings := members.Own(n.LastChild().Text()).Bindings
	return len(bindings) == 1 && bindings[0].Kind == syntax.BindFunction &&
		!bindings[0].Declaration.Parent().Is(kind.DecoratedDefinition) && !isAddedHere(p, n.LastChild().Text())
}

func isStandardTest(n Node) bool {
	name := n.LastChild().Text()
	return words.OneOf(name, "isdigit", "isalpha", "isalnum", "isspace", "isupper", "islower", "isnumeric") ||
		words.OneOf(name, "exists", "is_file", "is_dir") && strings.HasPrefix(n.Name(), "pathlib.")
}

// isCleanup leaves out a statement under try, which may test whether the method is there.
func isCleanup(statement Node) bool {
	return words.OneOf(shape.LastName(statement.Child(0)), "close", "flush", "commit", "rollback", "release") &&
		!statement.Parent().Parent().Is(kind.TryStatement)
}
