package gate

import (
	"slices"

	"github.com/auditgate/auditgate/auditor/integrity"
	"github.com/auditgate/auditgate/auditor/leftovers"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

// presentable readies a report to leave the gate: in order, on the lines of whole files, and with no secret.
func presentable(change *project.Change, found *audit.Report) {
	toWholeFiles(change, found.Findings)
	found.Findings = withoutEchoes(found.Findings)
	paths := map[string]string{}
	hidePath := func(path *string) {
		if _, seen := paths[*path]; !seen {
			paths[*path] = secrets.Hide(*path)
		}
		*path = paths[*path]
	}
	for i := range found.Findings {
		finding := &found.Findings[i]
		hidePath(&finding.Path)
		if finding.Source != audit.StageSentinel && finding.Source != audit.StageRules {
			hideOutput(finding)
		}
	}
	for i := range found.Gaps {
		gap := &found.Gaps[i]
		hidePath(&gap.Path)
		gap.Path, gap.Reason = report.OneLine(gap.Path), report.Shorten(secrets.Hide(gap.Reason), 1000)
	}
	audit.SortFindings(found.Findings)
}

// hideOutput masks a finding that may quote more than masked source, such as a program's output.
func hideOutput(finding *audit.Finding) {
	texts := []*string{&finding.Message, &finding.Fix, &finding.Evidence, &finding.Subject}
	if finding.Proof != nil {
		proof := *finding.Proof
		finding.Proof, texts = &proof, append(texts, &proof.Input, &proof.Expected, &proof.Actual)
	}
	for _, text := range texts {
		*text = secrets.Hide(*text)
	}
}

// withoutEchoes keeps one finding for a comment that marks unfinished work: that of the rule which knows most.
func withoutEchoes(findings []audit.Finding) []audit.Finding {
	judged, replaced := map[audit.Place]bool{}, map[audit.Place]bool{}
	for _, f := range findings {
		if place := (audit.Place{Path: f.Path, Line: f.Line}); f.Category == audit.Stubs &&
			f.Rule != leftovers.RuleMarker {
			judged[place], replaced[place] = true, replaced[place] || f.Rule == integrity.RuleRemark
		}
	}
	return slices.DeleteFunc(findings, func(f audit.Finding) bool {
		place := audit.Place{Path: f.Path, Line: f.Line}
		return f.Rule == leftovers.RuleMarker && judged[place] ||
			f.Category == audit.Stubs && f.Rule != integrity.RuleRemark && replaced[place]
	})
}
