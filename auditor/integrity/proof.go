package integrity

import (
	"context"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/integrity/testfile"
	"github.com/auditgate/auditgate/auditor/suite"
	"github.com/auditgate/auditgate/internal/audit"
)

// prove runs each weakened test, as it was, against the new code, and gives its failure to the finding.
// A failure makes no finding, and makes none block: behaviour may change on purpose.
func (c *comparison) prove(ctx context.Context) {
	var tests []suite.Named
	for _, fault := range c.faults {
		for _, named := range fault.earlierTests() {
			if !slices.Contains(tests, named) {
				tests = append(tests, named)
			}
		}
	}
	if len(tests) == 0 {
		return
	}
	for _, failure := range suite.RunEarlier(ctx, c.change, tests).Findings {
		for i, fault := range c.faults {
			if fault.Proof == nil && failure.Proof != nil &&
				slices.ContainsFunc(fault.earlierTests(), func(named suite.Named) bool {
					return named.Name == failure.Subject && named.Path == failure.Path
				}) {
				c.faults[i].Proof = failure.Proof
				headline, _, _ := strings.Cut(failure.Proof.Actual, "\n")
				c.faults[i].Message += "; as it was, it fails on the new code with " + brief(headline)
			}
		}
	}
}

// earlierTests names the tests of a weakening. For a helper or a shared table, that is all of its file.
func (f fault) earlierTests() (tests []suite.Named) {
	for _, test := range f.tests {
		if test == nil || !SendsBackOnce(f.Finding) {
			continue
		}
		named := suite.Named{Path: test.File.Path}
		switch language := test.File.Syntax.Language; {
		case test.Kind != testfile.Test:
		case language == audit.Python:
			named.Name = test.Name
		case language == audit.Go:
			for test.Parent != nil {
				test = test.Parent
			}
			named.Name = test.Name
		default:
			named.Name = test.Title
		}
		tests = append(tests, named)
	}
	return tests
}
