package deps

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/audit"
)

// Unpinned is the rule for a dependency whose version nothing fixes.
var Unpinned = audit.RuleInfo{
	Name: "unpinned-dependency", Stage: "scan", Category: audit.Dependencies, Severity: audit.Low, CWE: 1357,
	Doc: audit.Doc{
		What:    "Finds dependencies that neither a manifest nor a lock file holds to one version.",
		Why:     "Two installs can differ, and a broken or malicious release is taken up unseen.",
		Example: "flask",
		Instead: "flask==3.1.0",
	},
}

// FindUnpinned reports each dependency with no known version. Evidence is left to the caller, who has the text.
func FindUnpinned(dependencies []Dependency) []audit.Finding {
	var findings []audit.Finding
	for i := range dependencies {
		dependency := &dependencies[i]
		if dependency.Version != "" || dependency.Unlisted || dependency.Scope == Indirect {
			continue
		}
		finding := Unpinned.Finding(dependency.Line, "", dependency.Name+" may be installed in any version",
			"pin a version, or commit a lock file")
		finding.Path = dependency.Path
		switch dependency.Constraint {
		case "", "*", "x", "latest":
		default:
			finding.Message = fmt.Sprintf("%s may be installed in any version that meets %s",
				dependency.Name, dependency.Constraint)
			// A library should give ranges, so that it can be installed beside others.
			if !isPipFormat(dependency.Path) {
				finding.Severity = audit.Info
			}
		}
		findings = append(findings, finding)
	}
	return findings
}
