package rules

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var worldWritable = &Rule{
	Name:      "world-writable",
	Category:  audit.Security,
	Severity:  audit.Low,
	CWE:       732,
	Languages: everyLanguage,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds chmod with a mode that lets every user write.",
		Why:     "Any account on the machine can replace the content.",
		Example: "os.chmod(path, 0o777)",
		Instead: "os.chmod(path, 0o755)",
	},
	Callees: []string{"chmod", "Chmod", "chmodSync", "fchmod"},
	RunCall: func(p *Pass, call *shape.Call) {
		const othersWrite, sticky = 0o002, 0o1000
		given := flow.Origin(cmp.Or(call.Argument(1, "mode"), call.Arg(0)))
		mode, _ := shape.NumberLiteral(given)
		flags := given.Text()
		if int(mode)&(othersWrite|sticky) == othersWrite ||
			words.ContainsAny(flags, "S_IWOTH", "S_IRWXO") && !words.ContainsAny(flags, "&", "S_ISVTX") {
			p.Report(call.Node, Note{
				Message: "every user may write to this",
				Fix:     "give write access to the owner alone",
			})
		}
	},
}
