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
	Callees: []string{"mktemp", "write_text", "write_bytes", "open"},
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
			if isFixedTempPath(p, shape.CallAt(flow.Origin(call.Receiver)).Arg(0)) {
				p.Report(call.Node, note.doubted())
			}
		case "open":
			mode, _ := call.Argument(1, "mode").Constant()
			if strings.ContainsAny(mode, "wa") && isFixedTempPath(p, call.Arg(0)) {
				p.Report(call.Node, note.doubted())
			}
		}
	},
}

func isFixedTempPath(p *Pass, path Node) bool {
	type namesTemp struct{}
	if join := shape.CallAt(flow.Origin(path)); join.Name == "os.path.join" &&
		shape.Calls(flow.Origin(join.Arg(0)), "tempfile.gettempdir") {
		_, fixed := join.Arg(1).Constant()
		return fixed
	}
	return memo(p, namesTemp{}, func() bool { return words.Contains(p.File.Source, "/tmp") }) &&
		words.HasAnyPrefix(p.ValueOf(path).Text(), "/tmp/", "/var/tmp/")
}
