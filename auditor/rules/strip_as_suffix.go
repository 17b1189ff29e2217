package rules

import (
	"regexp"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

var stripAsSuffix = &Rule{
	Name: "strip-as-suffix", Category: audit.Logic, Severity: audit.Low, Languages: python | golang,
	Doc: audit.Doc{
		What:    "Finds strip, lstrip, rstrip or Go's TrimLeft and TrimRight given a file extension or a prefix.",
		Why:     `They remove any of the characters, so "text.txt".rstrip(".txt") is "te".`,
		Example: `stem = name.rstrip(".txt")`,
		Instead: `stem = name.removesuffix(".txt")`,
	},
	Callees: []string{"TrimLeft", "TrimRight", "strip", "lstrip", "rstrip"},
	RunCall: func(p *Pass, call *shape.Call) {
		text, _ := shape.StringLiteral(call.Field(field.Arguments).LastChild())
		if len(text) > 2 && affix().MatchString(text) {
			p.Report(call.Node, Note{
				Message: call.Method + " removes any of these characters, not this text",
				Fix:     "use removeprefix or removesuffix, or in Go TrimPrefix or TrimSuffix",
			})
		}
	},
}

var affix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[._/-][a-z][a-z0-9.]{1,9}|[A-Za-z]{3,10}(?:://|[._/: -]))$`)
})
