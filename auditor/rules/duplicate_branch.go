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
	Languages: everyLanguage,
	Doc: audit.Doc{
		What:    "Finds a branch, case or except that an earlier one covers, as score >= 60 covers score >= 90.",
		Why:     "That branch never runs.",
		Example: "try:\n    run()\nexcept Exception:\n    fail()\nexcept ValueError:\n    retry()",
		Instead: "try:\n    run()\nexcept ValueError:\n    retry()\nexcept Exception:\n    fail()",
	},
	On: []kind.Kind{kind.IfStatement, kind.TryStatement, kind.SwitchBody, kind.ExpressionSwitchStatement},
	Run: func(p *Pass, n Node) {
		if n.Is(kind.TryStatement) {
			reportCoveredHandlers(p, n)
		} else if n.Is(kind.SwitchBody) {
			reportRepeatedCases(p, n)
		} else if n.Is(kind.ExpressionSwitchStatement) ||
			n.Role() != field.Alternative && !n.Parent().Is(kind.ElseClause) && !isEarlyExit(n.Prev()) {
			reportRepeatedConditions(p, n)
		}
	},
}

// isEarlyExit is true of an if that only leaves, so that the next statement is as good as its else.
func isEarlyExit(n Node) bool {
	return n.Is(kind.IfStatement) && n.Next().Is(kind.IfStatement) && !n.Field(field.Alternative).Exists() &&
		(flow.IsJump(n.LastChild()) || shape.IsBlock(n.LastChild()) && flow.IsJump(n.LastChild().LastChild()))
}

// conditionsOf returns the tests that are tried in turn from an if on, each only when those before it have failed.
func conditionsOf(chain Node) (conditions []Node) {
	if chain.Is(kind.ExpressionSwitchStatement) && !chain.Field(field.Value).Exists() {
		for each := range chain.Children() {
			if each.Prev().LastChild().Is(kind.FallthroughStatement) {
				return nil
			}
			if tests := each.Field(field.Value); each.Is(kind.ExpressionCase) && tests.ChildCount() == 1 {
				conditions = append(conditions, tests.Child(0))
			}
		}
		return conditions
	}
	for ; isEarlyExit(chain); chain = chain.Next() {
		conditions = append(conditions, chain.Field(field.Condition))
	}
	if conditions == nil && !chain.Field(field.Alternative).Exists() {
		return nil
	}
	blocks, _ := flow.Arms(chain)
	for _, block := range blocks {
		if block.Role() == field.Consequence {
			conditions = append(conditions, block.Prev())
		}
	}
	return conditions
}

func reportRepeatedConditions(p *Pass, chain Node) {
	conditions := conditionsOf(chain)
	if conditions == nil {
		return
	}
	seen := map[string]bool{}
	var last interval
	for _, condition := range conditions {
		if condition.Parent().Field(field.Initializer).Exists() || shape.Holds(condition, mayChangeAnswers) {
			clear(seen)
			last = interval{}
			continue
		}
		passing := intervalOf(condition)
		note := Note{Fix: "correct the condition, or remove the branch"}
		if isEarlyExit(condition.Parent().Prev()) && seen[condition.Text()] { // a guard that is merely said twice
			note = note.doubted()
		}
		if seen[condition.Text()] {
			note.Message = "an earlier branch has the same condition, so this one never runs"
			p.Report(condition, note)
		} else if last.sharesSubject(passing) && last.low <= passing.low && passing.high <= last.high {
			note.Message = "the branch before takes all of these values, so this one never runs"
			note.Fix = "test the narrower range first"
			p.Report(condition, note)
		}
		seen[condition.Text()], last = true, passing
	}
}

// mayChangeAnswers is true of what can make a question that was asked before come out otherwise.
func mayChangeAnswers(n Node) bool {
	return shape.IsCall(n) && !shape.Calls(n, "len", "isinstance") || n.Is(kind.UnaryExpression) && n.HasToken("<-") ||
		n.Is(kind.NamedExpression, kind.AssignmentExpression, kind.AugmentedAssignmentExpression, kind.UpdateExpression,
			kind.Await, kind.AwaitExpression, kind.Yield, kind.YieldExpression)
}

func reportRepeatedCases(p *Pass, cases Node) {
	seen := map[string]bool{}
	for each := range cases.Children() {
		value := each.Field(field.Value)
		identity := keyIdentity(value)
		if identity != "" && seen[identity] {
			note := Note{
				Message: "an earlier case has the same value, so this one is never chosen",
				Fix:     "correct the value, or remove the case",
			}
			if !value.Next().Exists() ||
				each.Prev().Exists() && each.Prev().ChildCount() == 1 { // one label among several
				note = note.doubted()
			}
			p.Report(value, note)
		}
		seen[identity] = true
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
			p.Report(clause, Note{
				Message: "an earlier except already catches this, so it never runs",
				Fix:     "put the narrower except first",
			})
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
