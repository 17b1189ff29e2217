package scan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/taint"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/scan/bandit"
	"github.com/auditgate/auditgate/internal/scan/health"
	"github.com/auditgate/auditgate/internal/scan/survey"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/words"
)

func classify(finding audit.Finding) health.Finding {
	classified := health.Finding{Finding: finding, Role: survey.RoleOf(finding.Path)}
	if bearsOnSecurity(&classified) {
		classified.OWASP = health.OWASP(finding.CWE)
	}
	return classified
}

func bearsOnSecurity(finding *health.Finding) bool {
	return finding.Category == audit.Security || finding.Category == audit.Dependencies
}

// isNoise reports whether a finding is a remark on style, or is about code that the project did not write.
func isNoise(finding health.Finding) bool {
	isRemark := finding.Source == audit.StageRules && finding.Severity == audit.Info && !finding.Blocking
	return !bearsOnSecurity(&finding) && (isRemark || finding.Role == survey.Foreign)
}

// discounted returns the finding as the report shows it.
func discounted(finding health.Finding) health.Finding {
	isMild := !finding.Ships() && isHarmlessAside(&finding) || isNoRealSecret(&finding) ||
		isUnprovedPath(&finding) || isUnfilledScaffold(&finding) || isDoubtedReference(&finding) ||
		isNameInSQL(&finding)
	if isMild && finding.Severity.Rank() < audit.Low.Rank() {
		finding.Severity = audit.Low
	}
	finding.Blocking = finding.Blocking && finding.Severity.Rank() <= audit.Medium.Rank()
	return finding
}

// isUnprovedPath is true of outside input that was not followed all the way, which is too often wrong to cost points.
func isUnprovedPath(finding *health.Finding) bool {
	return !finding.Blocking &&
		slices.ContainsFunc(taint.Rules(), func(rule audit.RuleInfo) bool { return rule.Name == finding.Rule })
}

// isDoubtedReference is true of a missing name or module that a host, a page or a decorator may yet supply.
func isDoubtedReference(finding *health.Finding) bool {
	return !finding.Blocking && words.OneOf(finding.Rule, "undeclared-name", "missing-member", "missing-module")
}

// isNameInSQL is true of a table's or column's name, which cannot be bound, where no outside input was seen to give it.
func isNameInSQL(finding *health.Finding) bool {
	placed, _, _ := strings.Cut(finding.Message, " ")
	return finding.Rule == "sql-injection" && finding.Source == audit.StageRules &&
		words.Has(placed, "table", "column", "columns", "schema")
}

// isUnfilledScaffold is true of a broken reference in a template, whose files are put together when it is used.
func isUnfilledScaffold(finding *health.Finding) bool {
	return finding.Source == audit.StageProject && !bearsOnSecurity(finding) &&
		words.ContainsAny("/"+finding.Path, "/templates/", "/template/")
}

// withoutEchoes lists a secret once, where it weighs most, and a fault that several callers reach once.
func withoutEchoes(findings []health.Finding) []health.Finding {
	type fault struct {
		rule, what, path string
		line             int
	}
	faultOf := func(f *health.Finding) fault {
		if f.Rule == audit.RuleSecret && f.Identity != "" {
			return fault{rule: f.Rule, what: f.Identity}
		}
		if words.OneOf(f.Rule, "undefined-member", "missing-member") { // the file alone and the project both show it
			return fault{"member", f.Message, f.Path, f.Line}
		}
		return fault{f.Rule, f.Message + f.Evidence, f.Path, f.Line}
	}
	places := map[fault]int{}
	findings = slices.DeleteFunc(findings, func(f health.Finding) bool {
		places[faultOf(&f)]++
		return places[faultOf(&f)] > 1
	})
	for i := range findings {
		if f := &findings[i]; f.Rule == audit.RuleSecret && places[faultOf(f)] > 1 {
			f.Message += fmt.Sprintf(", here and in %s", report.Count(places[faultOf(f)]-1, "other place"))
		}
		findings[i].Identity = "" // a secret's digest would let a reader test guesses
	}
	return findings
}

// weighOnce leaves a missing name or module, or a syntax error, that recurs word for word at its severity
// in the first place alone. One mend cures them all, or one tool that the scan does not know explains them.
func weighOnce(findings []health.Finding) {
	const many = 3
	alike := map[[2]string][]*health.Finding{}
	for i := range findings {
		f := &findings[i]
		if (f.Category == audit.Truthfulness || f.Rule == audit.RuleSyntax) && f.Severity.Rank() < audit.Low.Rank() {
			cause := [2]string{f.Rule, f.Message}
			alike[cause] = append(alike[cause], f)
		}
	}
	for _, places := range alike {
		if len(places) < many {
			continue
		}
		places[0].Message += ", here and in " + report.Count(len(places)-1, "other place")
		for _, f := range places[1:] {
			f.Severity, f.Blocking = audit.Low, false
		}
	}
	health.Sort(findings)
}

// isHarmlessAside reports whether a finding is ordinary outside production code.
func isHarmlessAside(finding *health.Finding) bool {
	switch finding.Rule {
	case audit.RuleProcess: // a test starts the program under test
		return finding.Role == survey.Test
	case audit.RuleDynamicCode: // bundles look for the global object with it, and a test runs the code under test
		return finding.Role == survey.Foreign || finding.Role == survey.Test
	case audit.RuleSecret: // anyone can make these up, unlike a token that a service issued
		return secrets.CouldBeMadeUp(finding.Finding)
	case "hardcoded-password", "predictable-secret", "debug-server": // sample accounts, and a server run by hand
		return true
	}
	// A test may leak a file, or be invalid on purpose.
	return !bearsOnSecurity(finding)
}

// withoutRepeats drops what bandit or the model says of a line that is already reported for the same risk.
func withoutRepeats(findings []health.Finding) []health.Finding {
	type spot struct {
		path string
		line int
		risk string
	}
	isSecondOpinion := func(f *health.Finding) bool { return f.Source == bandit.Stage || f.Source == audit.StageReview }
	worst := map[spot]audit.Severity{}
	health.Sort(findings)
	for _, f := range slices.Backward(findings) {
		if !isSecondOpinion(&f) && f.Category == audit.Security {
			worst[spot{f.Path, f.Line, f.OWASP}] = f.Severity
		}
	}
	return slices.DeleteFunc(findings, func(f health.Finding) bool {
		known, reported := worst[spot{f.Path, f.Line, f.OWASP}]
		// The model may have seen, across files, that a call is worse than it looks. Bandit cannot.
		return reported && isSecondOpinion(&f) && (f.Source == bandit.Stage || known.Rank() <= f.Severity.Rank())
	})
}
