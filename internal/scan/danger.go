package scan

import (
	"cmp"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/words"
)

// reweigh gives the sentinel's findings the severity that they have in a
// finished project. The gate stops every process and every eval, because an
// agent should ask first. Here the question is whether data can become code.
func reweigh(findings []audit.Finding) {
	for i := range findings {
		switch finding := &findings[i]; finding.Rule {
		case audit.RuleSyntax:
			finding.Severity, finding.Fix = audit.High, "correct the syntax here, or just before"
			if isTemplate(finding) {
				finding.Severity = audit.Low
				finding.Fix = "none is needed if this file is a template that is filled in before it runs"
			}
		case audit.RuleProcess, audit.RuleDynamicCode:
			severity, remark, fix := weightOf(finding)
			finding.Severity, finding.Message, finding.Fix = severity, finding.Message+remark, cmp.Or(fix, finding.Fix)
		}
	}
}

// weightOf returns a severity, words to add to the message, and a better fix if there is one.
func weightOf(finding *audit.Finding) (_ audit.Severity, remark, fix string) {
	const asList = "pass the program and its arguments as a list, with no shell"
	switch finding.Exposure {
	case audit.OpenScript:
		return audit.Critical, " that runs a command line or script which is not fixed",
			asList + ", so that no value can become a command"
	case audit.FixedScript:
		return audit.Low, " that runs a fixed command line or script", asList
	case audit.KnownProgram:
		return audit.Info, ": " + finding.Program + ", with no shell",
			"none is needed while no outsider chooses its options"
	case audit.OpenText:
		return audit.Critical, "", ""
	case audit.FixedText:
		return audit.Low, ", though the text is fixed", ""
	case audit.LocalFile:
		return audit.Low, ": a local file, as an import does", "make sure that no outsider can choose or write the file"
	case audit.Console:
		return audit.Low, ": what its own user types", "make sure that only the program's owner can reach this console"
	}
	if finding.Rule == audit.RuleProcess {
		return audit.Low, "", "make sure that no outsider chooses the program or its options"
	}
	return audit.Medium, "", "" // a shell script's eval, or a function that is only handed on
}

// isTemplate reports whether a file that does not parse was probably never meant to.
func isTemplate(finding *audit.Finding) bool {
	file := strings.ToLower(finding.Path)
	return words.ContainsAny(file, "templates/", "template/", ".tpl.", ".tmpl.", ".template.", "{{") ||
		words.ContainsAny(finding.Evidence, "{%", "<%", "{{")
}
