package rules

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var duplicateBranch = &Rule{
	Name:      "duplicate-branch",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       561,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds an elif that repeats an earlier condition, and an except that an earlier one covers.",
		Why:     "That branch never runs.",
		Example: "try:\n    run()\nexcept Exception:\n    fail()\nexcept ValueError:\n    retry()",
		Instead: "try:\n    run()\nexcept ValueError:\n    retry()\nexcept Exception:\n    fail()",
	},
	On: []kind.Kind{kind.IfStatement, kind.TryStatement},
	Run: func(p *Pass, n Node) {
		if n.Is(kind.TryStatement) {
			reportCoveredHandlers(p, n)
		} else if !n.Parent().Is(kind.ElseClause) && n.Field(field.Alternative).Exists() {
			reportRepeatedConditions(p, n)
		}
	},
}

func reportRepeatedConditions(p *Pass, chain Node) {
	blocks, _ := flow.Arms(chain)
	seen := map[string]bool{}
	for _, block := range blocks {
		if block.Role() != field.Consequence {
			break
		}
		condition := block.Prev()
		// A call or an assignment may change the answer to what was asked before.
		if shape.Holds(condition, func(n Node) bool {
			return shape.IsCall(n) && !shape.Calls(n, "len", "isinstance") ||
				n.Is(
					kind.NamedExpression, kind.AssignmentExpression, kind.AugmentedAssignmentExpression,
					kind.UpdateExpression,
				)
		}) {
			clear(seen)
			continue
		}
		if seen[condition.Text()] {
			p.Report(condition, Note{
				Message: "an earlier branch has the same condition, so this one never runs",
				Fix:     "correct the condition, or remove the branch",
			})
		}
		seen[condition.Text()] = true
	}
}

func reportCoveredHandlers(p *Pass, try Node) {
	if !try.ChildOfKind(kind.ExceptClause).Next().Is(kind.ExceptClause) {
		return
	}
	caught := map[string]bool{}
	for clause := range try.Children() {
		if !clause.Is(kind.ExceptClause) {
			continue
		}
		types := flow.HandledTypes(clause)
		reachable := slices.ContainsFunc(types, func(t Node) bool {
			class := t.Text()
			for class != "" && !caught[class] {
				class = exceptionBase(class)
			}
			return class == ""
		})
		if !reachable && len(types) > 0 {
			p.Report(
				clause,
				Note{
					Message: "an earlier except already catches this, so it never runs",
					Fix:     "put the narrower except first",
				},
			)
		}
		for _, t := range types {
			caught[t.Text()] = true
		}
	}
}

// exceptionBase returns the base of a built-in exception class, or "".
func exceptionBase(class string) string {
	switch class {
	case "KeyError", "IndexError":
		return "LookupError"
	case "FileNotFoundError", "FileExistsError", "PermissionError", "IsADirectoryError", "TimeoutError",
		"ConnectionError":
		return "OSError"
	case "ConnectionResetError", "ConnectionRefusedError", "BrokenPipeError":
		return "ConnectionError"
	case "UnicodeError", "UnicodeDecodeError", "UnicodeEncodeError", "json.JSONDecodeError":
		return "ValueError"
	case "ZeroDivisionError", "OverflowError":
		return "ArithmeticError"
	case "ModuleNotFoundError":
		return "ImportError"
	case "LookupError", "OSError", "ValueError", "ArithmeticError", "ImportError", "TypeError", "AttributeError",
		"RuntimeError":
		return "Exception"
	case "Exception", "KeyboardInterrupt", "SystemExit":
		return "BaseException"
	}
	return ""
}
