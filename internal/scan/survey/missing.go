package survey

import (
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/language/languages"
)

var missingReadme = audit.RuleInfo{
	Name: "missing-readme", Stage: "scan", Category: audit.Maintainability, Severity: audit.Medium,
	Doc: audit.Doc{What: "Finds a project with no README.", Why: "Nobody can tell what it is for or how to run it."},
}

var missingManifest = audit.RuleInfo{
	Name:     "missing-manifest",
	Stage:    "scan",
	Category: audit.Dependencies,
	Severity: audit.Medium,
	Doc: audit.Doc{
		What: "Finds a project that declares its dependencies nowhere.",
		Why:  "They can be neither installed nor checked for known flaws.",
	},
}

var missingTests = audit.RuleInfo{
	Name:     "missing-tests",
	Stage:    "scan",
	Category: audit.TestCoverage,
	Severity: audit.Medium,
	Doc: audit.Doc{
		What: "Finds a project with code and no tests.",
		Why:  "Nothing shows that it works, or that a change broke it.",
	},
}

// Rules describes the rules that Missing applies.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{missingReadme, missingManifest, missingTests} }

// Missing reports the lack of a README, a manifest or a test suite.
func (s *Survey) Missing() []audit.Finding {
	var findings []audit.Finding
	if s.Readme == "" {
		const fix = "add a README that says what it is and how to run it"
		findings = append(findings, missingReadme.Finding(0, "", "the project has no README", fix))
	}
	if len(s.Manifests) == 0 && slices.ContainsFunc(s.Languages, usesManifest) {
		findings = append(findings, missingManifest.Finding(0, "", "the project has no dependency manifest",
			"declare its dependencies in pyproject.toml, package.json, go.mod or Cargo.toml"))
	}
	if s.TestFiles == 0 && len(s.Languages) > 0 && !slices.ContainsFunc(s.Languages, s.testsInSource) {
		findings = append(findings, missingTests.Finding(0, "", "the project has no tests", "add a test suite"))
	}
	return findings
}

func usesManifest(in Language) bool {
	return languages.Of(in.Name).Habits().Manifest
}

// testsInSource holds for a language whose tests were found in the files that they test.
func (s *Survey) testsInSource(in Language) bool {
	return slices.ContainsFunc(languages.Of(in.Name).Habits().Frameworks, func(framework language.Framework) bool {
		return framework.InSource && slices.Contains(s.TestFrameworks, framework.Name)
	})
}
