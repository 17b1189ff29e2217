package osv

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/semver"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/deps"
)

type versionRange struct {
	Type   string  `json:"type"`
	Events []event `json:"events"`
}

// event has exactly one field set.
type event struct {
	Introduced   string `json:"introduced,omitempty"`
	Fixed        string `json:"fixed,omitempty"`
	LastAffected string `json:"last_affected,omitempty"`
	Limit        string `json:"limit,omitempty"`
}

// parseVersion returns nil for text that is no version in the ecosystem.
func parseVersion(ecosystem deps.Ecosystem, text string) *semver.Version {
	if ecosystem == deps.Go { // OSV leaves out the v
		text = "v" + strings.TrimPrefix(text, "v")
	}
	version, err := ecosystem.Versions().Parse(text)
	if err != nil {
		return nil
	}
	return version
}

// match returns the dependency's vulnerabilities. Advisories that share a name are one.
func match(dependency *deps.Dependency, advisories []advisory) []Vulnerability {
	version := parseVersion(dependency.Ecosystem, dependency.Version)
	slices.SortStableFunc(advisories, func(a, b advisory) int { return cmp.Compare(a.ID, b.ID) })
	var found []Vulnerability
	byName := map[string]int{}
	for i := range advisories {
		entry := &advisories[i]
		affected, fixedIn := entry.affects(dependency.Ecosystem, version)
		if !affected {
			continue
		}
		names, at := append([]string{entry.ID}, entry.Aliases...), len(found)
		for _, name := range names {
			if earlier, seen := byName[name]; seen {
				at = earlier
			}
		}
		if at == len(found) {
			found = append(found, Vulnerability{ID: entry.ID, Dependency: dependency})
		}
		merged := &found[at]
		for _, name := range names {
			if _, seen := byName[name]; !seen && name != merged.ID {
				merged.Aliases = append(merged.Aliases, name)
			}
			byName[name] = at
		}
		merged.Summary, merged.FixedIn = cmp.Or(merged.Summary, entry.Summary), cmp.Or(merged.FixedIn, fixedIn)
		merged.Severity = cmp.Or(merged.Severity, entry.Severity)
	}
	for i := range found {
		found[i].Severity = cmp.Or(found[i].Severity, audit.Medium)
	}
	return found
}

func (a *advisory) affects(ecosystem deps.Ecosystem, version *semver.Version) (affected bool, fixedIn string) {
	for _, span := range a.Ranges {
		if span.Type == "GIT" {
			continue
		}
		if affected, fixedIn := span.contains(ecosystem, version); affected {
			return true, fixedIn
		}
	}
	return slices.ContainsFunc(a.Versions, func(text string) bool {
		listed := parseVersion(ecosystem, text)
		return listed != nil && listed.Compare(version) == 0
	}), ""
}

// contains walks the events from the lowest version up, as OSV's schema lays down.
func (r versionRange) contains(ecosystem deps.Ecosystem, version *semver.Version) (affected bool, fixedIn string) {
	type point struct {
		event
		at *semver.Version
	}
	var points []point
	limited, belowLimit := false, false
	for _, e := range r.Events {
		switch at := parseVersion(ecosystem, cmp.Or(e.Introduced, e.Fixed, e.LastAffected, e.Limit)); {
		case e.Introduced == "0": // below every pre-release too
			affected = true
		case e.Limit != "":
			limited, belowLimit = true, belowLimit || e.Limit == "*" || at != nil && version.Compare(at) < 0
		case at != nil:
			points = append(points, point{e, at})
		}
	}
	slices.SortStableFunc(points, func(a, b point) int { return cmp.Or(a.at.Compare(b.at), a.order()-b.order()) })
	for _, p := range points {
		switch position := version.Compare(p.at); {
		case p.Introduced != "" && position >= 0:
			affected = true
		case p.Fixed != "" && position >= 0, p.LastAffected != "" && position > 0:
			affected = false
		case p.Fixed != "" && fixedIn == "":
			fixedIn = p.Fixed
		}
	}
	return affected && (belowLimit || !limited), fixedIn
}

// order breaks a tie between events at one version: a span ends before the next begins.
func (e event) order() int {
	switch {
	case e.Fixed != "":
		return 0
	case e.Introduced != "":
		return 1
	}
	return 2
}
