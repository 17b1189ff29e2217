package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var unsafeExtraction = &Rule{
	Name:      "unsafe-extraction",
	Category:  audit.Security,
	Severity:  audit.Medium,
	CWE:       22,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds a tar archive extracted with no filter.",
		Why:     "Before Python 3.14, a member's name or link can write to any path.",
		Example: "with tarfile.open(path) as archive:\n    archive.extractall(target)",
		Instead: "with tarfile.open(path) as archive:\n    archive.extractall(target, filter=\"data\")",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		if !strings.HasPrefix(call.Name, "tarfile.") || !words.OneOf(call.Method, "extractall", "extract") ||
			call.Spreads() {
			return
		}
		filter, _ := call.Keyword("filter").Constant()
		unfiltered := !call.Keyword("filter").Exists() &&
			(call.Method == "extract" || !call.Argument(1, "members").Exists()) &&
			!confinesPaths(p, shape.FrameOf(call.Node))
		if unfiltered || filter == "fully_trusted" {
			p.Report(
				call.Node,
				Note{Message: "a member can be written outside the target folder", Fix: `pass filter="data"`},
			)
		}
	},
}
