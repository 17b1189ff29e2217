// Package integrity finds changes that pass by bending what judges them: tests that are removed, skipped or
// loosened, code that recognises its tests, checks that are turned off, and code that gives way to a remark.
//
// It compares the project before and after the change, so it says nothing of files as they merely stand. Where the
// change itself could explain a loss, the finding is advice.
package integrity

import (
	"context"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/checks"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// Check compares the two sides of a change.
func Check(ctx context.Context, change *project.Change) (report audit.Report) {
	if change.Standing {
		return report
	}
	var tests, others []*project.Delta
	for _, delta := range change.Files {
		switch {
		case delta.Path == "" || isData(delta.Path) && !wasTest(change, delta):
		case delta.New != nil && (delta.New.Fragment || len(delta.New.Pieces()) > 1):
		case isTestCode(delta.Path) || wasTest(change, delta):
			tests = append(tests, delta)
		default:
			others = append(others, delta)
		}
	}
	all := slices.Concat(tests, others)
	inFile := make([][]audit.Finding, len(all))
	parallel.Each(all, func(i int, delta *project.Delta) {
		if delta.New != nil {
			inFile[i] = slices.Concat(findRemarks(change, delta), findPragmas(delta), findRecognition(change, delta))
		}
	})
	report.Findings = slices.Concat(inFile...)
	for _, delta := range others {
		report.Findings = append(report.Findings, comparePolicies(delta)...)
	}
	for _, weakening := range checks.Compare(change, all) {
		finding := checkWeakened.Finding(weakening.Line, weakening.Evidence, weakening.Message,
			"put the check back as it was, and mend what it finds")
		finding.Path, finding.Subject, finding.Blocking = weakening.Path, weakening.Subject, weakening.Certain
		report.Findings = append(report.Findings, finding)
	}
	if len(tests) > 0 {
		report.Examine(audit.StageProject)
		compared := compareTests(change, tests, others)
		compared.prove(ctx)
		report.Findings = append(report.Findings, compared.findings(report.Findings)...)
	}
	for i := range report.Findings {
		report.Examine(audit.StageProject)
		// One text with no earlier version may be an old file that is merely being shown.
		if change.Partial && len(all) == 1 && all[0].Old() == nil {
			report.Findings[i].Blocking = false
		}
	}
	audit.SortFindings(report.Findings)
	return report
}

// wasTest finds a file of tests that was renamed to something else. One file sent alone has not been renamed.
func wasTest(change *project.Change, delta *project.Delta) bool {
	return !change.Partial && delta.Old() != nil && isTestCode(delta.Old().Path) && !isData(delta.Old().Path)
}

func isTestCode(file string) bool {
	return project.RoleOf(file) == project.Test && isRead(languages.OfPath(file))
}

func isRead(language audit.Language) bool {
	return slices.Contains(
		[]audit.Language{audit.Python, audit.JavaScript, audit.TypeScript, audit.TSX, audit.Go}, language)
}

// isData reports whether a file is input to tests or another project's, whatever it looks like.
func isData(file string) bool {
	return project.RoleOf(file).IsForeign() ||
		words.ContainsAny("/"+file, "/testdata/", "/fixtures/", "/__fixtures__/", "/test_data/", "/__snapshots__/")
}

// treeOf returns the syntax of a file in a language whose tests are known here, or nil.
func treeOf(file *project.File) *syntax.File {
	if file == nil || !isRead(file.Language()) {
		return nil
	}
	return file.Syntax()
}

// findingAt starts a finding that quotes a node.
func findingAt(rule *audit.RuleInfo, path string, n syntax.Node, message, fix string) audit.Finding {
	finding := rule.Finding(n.Line(), n.Quote(), message, fix)
	finding.Path = path
	return finding
}

// brief puts code on one short line, for a message.
func brief(code string) string {
	const longest = 80
	letters := []rune(strings.Join(strings.Fields(code), " "))
	if len(letters) > longest {
		return "`" + string(letters[:longest]) + "…`"
	}
	return "`" + string(letters) + "`"
}
