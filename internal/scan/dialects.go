package scan

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/words"
)

// allowForDialects lowers the findings that only show a project to be in another dialect than the one that was read.
func (s *scanner) allowForDialects() {
	isPython2 := s.declaresPython2()
	for i := range s.report.Findings {
		f := &s.report.Findings[i]
		if f.Severity.Rank() < audit.Low.Rank() && (isPython2 && mayBePython2(f) || s.mayBeFlow(f)) {
			f.Severity, f.Blocking = audit.Low, false
		}
	}
}

// declaresPython2 is true of a package whose classifiers name Python 2 alone.
func (s *scanner) declaresPython2() bool {
	declared := s.disk.File("setup.py").Text() + s.disk.File("setup.cfg").Text() + s.disk.File("pyproject.toml").Text()
	return strings.Contains(declared, "Python :: 2") && !strings.Contains(declared, "Python :: 3")
}

func mayBePython2(f *health.Finding) bool {
	name, _, _ := strings.Cut(f.Message, " ")
	return path.Ext(f.Path) == ".py" &&
		(words.OneOf(f.Rule, audit.RuleSyntax, "invented-import", "invented-attribute") ||
			f.Rule == "undefined-name" && words.OneOf(name, "unicode", "unichr", "basestring", "long", "xrange",
				"raw_input", "cmp", "buffer", "reload", "reduce", "execfile", "file"))
}

// mayBeFlow is true of a syntax error in a project with Flow's types, which need no mark in each file.
func (s *scanner) mayBeFlow(f *health.Finding) bool {
	if f.Rule != audit.RuleSyntax || !words.HasAnySuffix(f.Path, ".js", ".jsx") {
		return false
	}
	for dir := range project.FoldersAbove(f.Path) {
		if s.disk.File(path.Join(dir, ".flowconfig")) != nil {
			return true
		}
	}
	return false
}
