package rules

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var typeMismatch = &Rule{
	Name:      "type-mismatch",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	CWE:       704,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What: "Finds a string that is added to a number, compared with one or raised, and a % format with too " +
			"few or too many values.",
		Why:     "That raises TypeError, or is never equal.",
		Example: `label = "total: " + len(items)`,
		Instead: `label = f"total: {len(items)}"`,
	},
	On: []kind.Kind{kind.BinaryOperator, kind.ComparisonOperator, kind.RaiseStatement},
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		switch {
		case n.Is(kind.RaiseStatement):
			if n.Child(0).Is(kind.String) || n.Child(0).Text() == "NotImplemented" {
				p.Report(n, Note{
					Message: "this is no exception, so raising it raises TypeError",
					Fix:     "raise an instance of an exception class",
				})
			}
		case operator == "%" && right.Is(kind.Tuple) && !right.ChildOfKind(kind.ListSplat).Exists():
			if format, isText := shape.StringLiteral(left); isText && slotsIn(format) != right.ChildCount() {
				p.Report(n, Note{
					Message: fmt.Sprintf("the format takes %d values and is given %d",
						slotsIn(format), right.ChildCount()),
					Fix: "give one value for each %",
				})
			}
		case operator == "+" && shape.IsString(left) && isNumeric(p, right),
			(operator == "+" || shape.IsOrdering(operator) || shape.IsEquality(operator)) &&
				right.Is(kind.Integer) && isReadAsText(left):
			p.Report(n, Note{
				Message: "one side is a string and the other a number",
				Fix:     "convert one with str() or int()",
			})
		}
	},
}

func isNumeric(p *Pass, n Node) bool {
	known := p.TypeOf(n)
	return known == flow.IntegerType || known == flow.FloatType
}

func isReadAsText(n Node) bool {
	bindings := flow.BindingsOf(n)
	if len(bindings) == 1 && bindings[0].Kind == syntax.BindAssignment && !bindings[0].Unpacked() {
		n = bindings[0].Value
	}
	call, _ := n.AsCall()
	return words.OneOf(call.Callee.Text(), "input", "os.getenv", "os.environ.get") && call.Callee.Name() != ""
}

// slotsIn counts the values that a % format takes: one for each conversion, and one for each * in it.
func slotsIn(format string) (slots int) {
	for _, rest := range strings.Split(strings.ReplaceAll(format, "%%", ""), "%")[1:] {
		flags := rest[:len(rest)-len(strings.TrimLeft(rest, "#0123456789-+ .*"))]
		slots += 1 + strings.Count(flags, "*")
	}
	return slots
}
