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
		left, operator, right := shape.Operation(n)
		if shape.IsScalar(right) ||
			operator != "//" && (p.family != golang || operator != "/" || !isWhole(p, left) && !isWhole(p, right)) {
			return
		}
		_, outer, factor := shape.Operation(shape.Consumer(n))
		function := shape.FunctionOf(n)
		if outer == "*" && shape.IsNumber(factor, 100) || p.family == golang && shape.CallTaking(n).Name == "float64" ||
			p.family == python && shape.Consumer(n).Is(kind.ReturnStatement) && function != nil && function.Result.Text() == "float" &&
				function.Class == "" {
			p.Report(n, Note{Message: "this division drops the fraction", Fix: "divide as floats"})
		}
	},
}

func isWhole(p *Pass, n Node) bool {
	return shape.Measured(n).Exists() || p.TypeOf(n) == flow.IntegerType
}
