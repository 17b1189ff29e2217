package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var divisionByLength = &Rule{
	Name:      "division-by-length",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       369,
	Languages: everyLanguage,
	SkipTests: true,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a division by the length, or a running count, of something that may be empty.",
		Why:     "Empty input then raises, or gives NaN.",
		Example: "def mean(values):\n    return sum(values) / len(values)",
		Instead: "def mean(values):\n    return sum(values) / len(values) if values else 0.0",
	},
	On: append([]kind.Kind{kind.AugmentedAssignment}, shape.BinaryKinds...),
	Run: func(p *Pass, n Node) {
		if !words.OneOf(n.Field(field.Operator).Text(), "/", "//", "%", "/=", "//=") || shape.IsString(n.Child(0)) {
			return
		}
		divisor := flow.WithoutConversion(n.Field(field.Right).Unwrap())
		count, operator, one := shape.Operation(divisor)
		lessOne := operator == "-" && shape.IsNumber(one, 1)
		if !lessOne {
			count = divisor
		}
		sequence := flow.Counted(count, n)
		// A ring held in an attribute was checked where it was set.
		if !shape.PathRoot(sequence).Exists() && shape.CallAt(sequence).Method != "split" ||
			n.HasToken("%") && !flow.IsParameter(sequence) {
			return
		}
		type reported struct {
			function Node
			sequence string
		}
		once := reported{shape.FrameOf(n), sequence.Text()}
		if !isReportedBefore(p, once, n) && p.MayBeEmpty(sequence, count, n, lessOne) &&
			!flow.IsExpectedToRaise(n, "ZeroDivisionError", "ArithmeticError") {
			reportFirst(p, once, n, Note{
				Message: "this divides by zero when " + shape.Brief(sequence) + " is too short",
				Fix:     "handle that case before dividing",
			})
		}
	},
}
