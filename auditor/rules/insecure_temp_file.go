package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var insecureTempFile = &Rule{
	Name:      "insecure-temp-file",
	Category:  audit.Security,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       377,
	Languages: python,
	SkipTests: true,
	Doc: audit.Doc{
		What:    "Finds tempfile.mktemp, and writing to a fixed name in /tmp.",
		Why:     "Another user can put a link at that name first.",
		Example: "path = tempfile.mktemp()",
		Instead: "descriptor, path = tempfile.mkstemp()",
	},
	RunCall: func(p *Pass, call *shape.Call) {
		note := Note{
			Message: "another process can take this name first",
			Fix:     "use tempfile.NamedTemporaryFile or tempfile.mkstemp",
		}
		switch call.Name {
		case "tempfile.mktemp":
			if call.Keyword("dir").Exists() { // which may be private
				note = note.doubted()
			}
			p.Report(call.Node, note)
		case "pathlib.Path().write_text", "pathlib.Path().write_bytes":
			if path, _ := shape.CallAt(flow.Origin(call.Receiver)).Arg(0).Constant(); strings.HasPrefix(path, "/tmp/") {
				p.Report(call.Node, note.doubted())
			}
		case "open":
			mode, _ := call.Argument(1, "mode").Constant()
			if strings.ContainsAny(mode, "wa") && strings.Contains(p.File.Source, "/tmp") &&
				words.HasAnyPrefix(p.ValueOf(call.Arg(0)).Text(), "/tmp/", "/var/tmp/") {
				p.Report(call.Node, note.doubted())
			}
		}
	},
}
