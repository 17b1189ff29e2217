package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var mismatchedOperands = &Rule{
	Name:      "mismatched-operands",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	CWE:       704,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a string added to a number, or compared with one.",
		Why:     "That raises TypeError, or is never equal.",
		Example: `label = "total: " + len(items)`,
		Instead: `label = f"total: {len(items)}"`,
	},
	On: []kind.Kind{kind.BinaryOperator, kind.ComparisonOperator},
	Run: func(p *Pass, n Node) {
		left, operator, right := shape.Operation(n)
		switch {
		case operator == "+" && shape.IsString(left) && isNumeric(p, right),
			(operator == "+" || shape.IsOrdering(operator) || shape.IsEquality(operator)) && right.Is(kind.Integer) && isReadAsText(left):
			p.Report(
				n,
				Note{Message: "one side is a string and the other a number", Fix: "convert one with str() or int()"},
			)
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
