// Package osv matches dependencies against the export of the OSV vulnerability
// database, on this machine.
//
// The only requests are for a whole ecosystem's archive, so no package name
// leaves the machine. What could not be matched is always reported as a gap.
package osv

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
	"github.com/auditgate/auditgate/internal/words"
)

// Database is a source of exports, and the folder that caches them.
type Database struct {
	// URL serves ECOSYSTEM/all.zip.
	URL      string
	CacheDir string
	// Offline uses what is cached, however old, and asks for nothing.
	Offline bool
}

// Vulnerability is one flaw in one dependency, however many advisories describe it.
type Vulnerability struct {
	ID       string         `json:"id"`
	Aliases  []string       `json:"aliases,omitempty"`
	Summary  string         `json:"summary"`
	Severity audit.Severity `json:"severity"`
	// FixedIn is empty if no later release is known to be free of it.
	FixedIn    string           `json:"fixed_in,omitempty"`
	Dependency *deps.Dependency `json:"-"`
}

// Outcome is what a check found, and what it could not look at.
type Outcome struct {
	Vulnerabilities []Vulnerability
	// Checked counts the dependencies that were matched against an export.
	Checked int
	Gaps    []string
	// Unavailable says that there was no export to match an ecosystem's packages against.
	Unavailable bool
}

// Check matches every dependency whose version is known.
func (d Database) Check(ctx context.Context, dependencies []deps.Dependency) Outcome {
	var outcome Outcome
	for _, ecosystem := range []deps.Ecosystem{deps.PyPI, deps.NPM, deps.Crates, deps.Go} {
		byName := map[string][]*deps.Dependency{}
		var unknown []string
		for i := range dependencies {
			switch dependency := &dependencies[i]; {
			case dependency.Ecosystem != ecosystem:
			case dependency.Unlisted || parseVersion(ecosystem, dependency.Version) == nil:
				unknown = append(unknown, dependency.Name)
			default:
				name := ecosystem.Normal(dependency.Name)
				byName[name] = append(byName[name], dependency)
			}
		}
		if len(byName) > 0 {
			d.checkEcosystem(ctx, ecosystem, byName, &outcome)
		}
		if len(unknown) > 0 {
			outcome.Gaps = append(outcome.Gaps,
				fmt.Sprintf("%s packages with no pinned or locked release: %s", ecosystem, someOf(unknown)))
		}
	}
	slices.SortStableFunc(outcome.Vulnerabilities, func(a, b Vulnerability) int {
		return cmp.Or(cmp.Compare(a.Dependency.Path, b.Dependency.Path),
			cmp.Compare(a.Dependency.Line, b.Dependency.Line), cmp.Compare(a.Dependency.Name, b.Dependency.Name),
			cmp.Compare(a.ID, b.ID))
	})
	return outcome
}

func (d Database) checkEcosystem(
	ctx context.Context, ecosystem deps.Ecosystem, byName map[string][]*deps.Dependency, outcome *Outcome,
) {
	index, gap := d.index(ctx, ecosystem)
	if gap != "" {
		outcome.Gaps = append(outcome.Gaps, fmt.Sprintf("%s packages: %s", ecosystem, gap))
	}
	if index == "" {
		outcome.Unavailable = true
		return
	}
	advisories, unreadable, err := readIndex(index, byName)
	if err != nil {
		outcome.Gaps = append(outcome.Gaps,
			fmt.Sprintf("%s packages: %v; delete %s and scan again", ecosystem, err, index))
		outcome.Unavailable = true
		return
	}
	if unreadable > 0 {
		outcome.Gaps = append(outcome.Gaps,
			fmt.Sprintf("%s packages: the export has malformed records (%d)", ecosystem, unreadable))
	}
	for name, dependencies := range byName {
		outcome.Checked += len(dependencies)
		// A release that several files name is reported once, where it ships if it does.
		reported := map[string]bool{}
		for _, devOnly := range []bool{false, true} {
			for _, dependency := range dependencies {
				if dependency.DevOnly == devOnly && !reported[dependency.Version] {
					reported[dependency.Version] = true
					outcome.Vulnerabilities = append(outcome.Vulnerabilities, match(dependency, advisories[name])...)
				}
			}
		}
	}
}

func someOf(names []string) string {
	const shown = 5
	slices.Sort(names)
	names = audit.Shorten(slices.Compact(names), shown, func(left int) string { return fmt.Sprintf("%d more", left) })
	if len(names) > shown {
		return words.InProse(names)
	}
	return strings.Join(names, ", ")
}

// Rule is the rule under which vulnerabilities are reported.
var Rule = audit.RuleInfo{
	Name: "known-vulnerability", Stage: "scan", Category: audit.Dependencies, Severity: audit.High, CWE: 1395,
	Doc: audit.Doc{
		What:    "Finds pinned or locked releases that an OSV advisory names.",
		Why:     "A published flaw is the first thing that an attacker tries.",
		Example: "pyyaml==5.3",
		Instead: "pyyaml==6.0.2",
	},
}

// Finding reports the vulnerability where its dependency is declared. Evidence is left to the caller.
func (v *Vulnerability) Finding() audit.Finding {
	name := v.ID
	if i := slices.IndexFunc(v.Aliases, func(alias string) bool { return strings.HasPrefix(alias, "CVE-") }); i >= 0 {
		name += " (" + v.Aliases[i] + ")"
	}
	fix := "no fixed release is known: replace " + v.Dependency.Name + ", or make sure that the flaw cannot be reached"
	if v.FixedIn != "" {
		fix = fmt.Sprintf("upgrade %s to %s or later", v.Dependency.Name, v.FixedIn)
	}
	message := strings.TrimSuffix(fmt.Sprintf("%s has %s: %s", v.Dependency.Label(), name, v.Summary), ": ")
	finding := Rule.Finding(v.Dependency.Line, "", message, fix)
	finding.Path, finding.Severity = v.Dependency.Path, v.Severity
	return finding
}
