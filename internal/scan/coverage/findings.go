package coverage

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Rule is the rule under which uncovered lines are reported.
var Rule = audit.RuleInfo{
	Name: "uncovered-lines", Stage: "scan", Category: audit.TestCoverage, Severity: audit.Low,
	Doc: audit.Doc{
		What:    "Finds the lines that the project's coverage reports show as never run.",
		Why:     "A fault on a line that no test runs is first seen in production.",
		Example: "DA:12,0",
		Instead: "DA:12,3",
	},
}

// Findings returns one finding for each file, at its first uncovered line. Evidence is left to the caller.
func (s *Summary) Findings() []audit.Finding {
	const shownSpans = 12
	var findings []audit.Finding
	for _, file := range s.Files {
		if file.Covered == file.Lines {
			continue
		}
		spans := strings.SplitN(file.Uncovered, ", ", shownSpans+1)
		if len(spans) > shownSpans {
			spans[shownSpans] = "and more"
		}
		message := fmt.Sprintf("no test runs %d of %d lines: %s",
			file.Lines-file.Covered, file.Lines, strings.Join(spans, ", "))
		finding := Rule.Finding(file.firstUncovered, "", message, "add a test that reaches these lines, or remove them")
		finding.Path = file.Path
		findings = append(findings, finding)
	}
	return findings
}
