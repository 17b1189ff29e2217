package rules

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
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
	Callees: []string{"unpack_archive", "tarfile."},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "shutil.unpack_archive" && !strings.Contains(call.Text(), "zip") &&
			!call.Keyword("filter").Exists() &&
			!call.Spreads() {
			p.Report(call.Node, unconfinedNote.doubted()) // the archive may be a zip file, which is safe
		}
		if !strings.HasPrefix(call.Name, "tarfile.") || !words.OneOf(call.Method, "extractall", "extract") ||
			call.Spreads() {
			return
		}
		filter, _ := call.Keyword("filter").Constant()
		unfiltered := !call.Keyword("filter").Exists() &&
			(call.Method == "extract" || !call.Argument(1, "members").Exists()) &&
			!confinesPaths(p, shape.FrameOf(call.Node))
		if unfiltered || filter == "fully_trusted" {
			p.Report(call.Node, unconfinedNote)
		}
	},
}

// confinesPaths reports whether a function has anything that looks like a check of a path.
func confinesPaths(p *Pass, function Node) bool {
	type confines Node
	return memo(p, confines(function), func() bool {
		return shape.Holds(cmp.Or(function.Field(field.Body), function), func(n Node) bool {
			_, operator, _ := shape.Operation(n)
			method := shape.CallAt(n).Method
			return words.OneOf(operator, "in", "not in") || shape.LastName(n) == "parent" && flow.IsTested(n) ||
				flow.IsValidator(method) || words.OneOf(method, "is_relative_to", "relative_to", "commonpath",
				"startswith", "fullmatch", "match", "isalnum", "isidentifier", "isdigit")
		})
	})
}

var unconfinedNote = Note{Message: "a member can be written outside the target folder", Fix: `pass filter="data"`}
