package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var missingTypeHints = &Rule{
	Name:      "missing-type-hints",
	Category:  audit.Maintainability,
	Severity:  audit.Info,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a public function or method with a parameter or a result that has no annotation.",
		Why:     "Callers and type checkers must guess its contract.",
		Example: "def double(number):\n    return number * 2",
		Instead: "def double(number: int) -> int:\n    return number * 2",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		private := strings.HasPrefix(function.Name, "_") && function.Name != "__init__" ||
			strings.HasPrefix(function.Class, "_")
		if function.Name == "" || private || function.Parent != nil {
			return
		}
		var bare []string
		for i, parameter := range function.Parameters {
			receiver := i == 0 && (function.ClassNode.Exists() && !shape.HasDecorator(function, "staticmethod") ||
				words.OneOf(parameter.Target.Text(), "self", "cls"))
			if !receiver && !parameter.Type.Exists() && len(bare) < shape.LongestPath {
				bare = append(bare, parameter.Target.Text())
			}
		}
		if !function.Result.Exists() && function.Name != "__init__" {
			bare = append(bare, "the result")
		}
		if len(bare) > 0 {
			p.Report(function.Node, Note{
				Message: function.Name + " has no type for " + words.InProse(bare),
				Fix:     "annotate every parameter and the result",
			})
		}
	},
}
