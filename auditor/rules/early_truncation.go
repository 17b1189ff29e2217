package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var earlyTruncation = &Rule{
	Name:      "early-truncation",
	Category:  audit.Precision,
	Severity:  audit.Low,
	CWE:       681,
	Languages: python | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a division of whole numbers whose result is then taken as a float or a percentage.",
		Why:     "The fraction is already gone: 2 of 3 becomes 0 percent.",
		Example: "percent = done // total * 100",
		Instead: "percent = done / total * 100",
	},
	On: shape.BinaryKinds,
	Run: func(p *Pass, n Node) {
		if dividesWhole(p, n) && isTakenAsFraction(p, n) {
			p.Report(n, Note{Message: "this division drops the fraction", Fix: "divide as floats"})
		}
	},
}

// dividesWhole leaves out a division by a literal, which is how code rounds down on purpose.
func dividesWhole(p *Pass, n Node) bool {
	left, operator, right := shape.Operation(n)
	truncates := operator == "//" || p.family == golang && operator == "/" && (isWhole(p, left) || isWhole(p, right))
	return truncates && !shape.IsScalar(right)
}

func isTakenAsFraction(p *Pass, n Node) bool {
	if _, operator, factor := shape.Operation(shape.Consumer(n)); operator == "*" {
		return shape.IsNumber(factor, 100)
	}
	if p.family == golang {
		return shape.CallTaking(n).Name == "float64"
	}
	function := shape.FunctionOf(n) // a method may be __floordiv__
	return shape.Consumer(n).Is(kind.ReturnStatement) && function != nil && function.Class == "" &&
		function.Result.Text() == "float"
}

func isWhole(p *Pass, n Node) bool {
	return shape.Measured(n).Exists() || p.TypeOf(n) == flow.IntegerType
}
