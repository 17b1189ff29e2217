package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var missingReturn = &Rule{
	Name: "missing-return", Category: audit.Logic, Severity: audit.Low, CWE: 394, Languages: python, WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds a function that is declared to return a value and has a path that returns none.",
		Why:     "The caller gets None and fails somewhere else.",
		Example: "def sign(n: int) -> str:\n    if n > 0:\n        return \"+\"",
		Instead: "def sign(n: int) -> str:\n    if n > 0:\n        return \"+\"\n    return \"-\"",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		if !flow.PromisesValue(function) || placeholderOf(function) != noPlaceholder {
			return
		}
		place := shape.Find(function.Body, func(n Node) bool {
			return n.Is(kind.ReturnStatement) && !n.Child(0).Exists()
		})
		if !place.Exists() && p.FallsThrough(function) {
			place = function.Node
		}
		if place.Exists() && !p.IsGenerator(function) {
			p.Report(place, Note{
				Message: function.Name + " is declared to return " + shape.Brief(function.Result) +
					", but one path returns None",
				Fix: "return a value or raise on every path",
			})
		}
	},
}
