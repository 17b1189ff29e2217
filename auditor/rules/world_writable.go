package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var worldWritable = &Rule{
	Name:      "world-writable",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       732,
	Languages: python | golang,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds chmod with a mode that lets every user write.",
		Why:     "Any account on the machine can replace the content.",
		Example: "os.chmod(path, 0o777)",
		Instead: "os.chmod(path, 0o755)",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !words.OneOf(call.Method, "chmod", "Chmod") {
			return
		}
		const othersWrite, sticky = 0o002, 0o1000
		mode, known := shape.NumberLiteral(call.Field(field.Arguments).LastChild())
		if known &&
			int(mode)&(othersWrite|sticky) == othersWrite {
			p.Report(
				call.Node,
				Note{Message: "every user may write to this", Fix: "give write access to the owner alone"},
			)
		}
	},
}
