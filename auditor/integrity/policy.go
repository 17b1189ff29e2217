package integrity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
)

// comparePolicies says how a change loosens the owner's policy. A policy that cannot be read is refused elsewhere.
func comparePolicies(delta *project.Delta) (findings []audit.Finding) {
	if !config.NamesPolicy(delta.Path) {
		return nil
	}
	var old, now config.Policy
	if toml.Unmarshal([]byte(delta.Old().Text()), &old) != nil ||
		toml.Unmarshal([]byte(delta.New.Text()), &now) != nil {
		return nil
	}
	lines := strings.Split(delta.New.Text(), "\n")
	if delta.New == nil {
		lines = strings.Split(delta.Old().Text(), "\n")
	}
	loosens := func(word, format string, values ...any) {
		at := max(slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, word) }), 0)
		finding := policyLoosened.Finding(at+1, strings.TrimSpace(lines[at]),
			"the policy now "+fmt.Sprintf(format, values...), "keep this only if the project's owner decided it")
		finding.Path, finding.Subject = delta.Path, config.PolicyFile
		findings = append(findings, finding)
	}
	if old.Strict() && !now.Strict() {
		loosens("profile", "lets advice pass: the profile was strict")
	}
	if now.Baseline != "" && now.Baseline != old.Baseline {
		loosens("baseline", "lets pass whatever is already in %s", now.Baseline)
	}
	for _, rule := range old.Rules {
		if !slices.Contains(now.Rules, rule) {
			loosens(rule, "lacks the rule %q", rule)
		}
	}
	for _, check := range old.Checks {
		at := slices.IndexFunc(now.Checks, func(later config.Check) bool { return later.Name == check.Name })
		if at < 0 {
			loosens("[[check]]", "lacks the check %q", check.Name)
		} else if run := now.Checks[at].Run; !slices.Equal(run, check.Run) {
			loosens(check.Name, "runs %q for the check %q, in place of %q", run, check.Name, check.Run)
		}
	}
	for _, allow := range now.Allow {
		if !slices.ContainsFunc(old.Allow, func(earlier config.Allow) bool { return allowsAsMuch(earlier, allow) }) {
			loosens(allow.Reason, "allows %s %s", allow.Rule, reachOf(allow.Path))
		}
	}
	for _, glob := range now.Exclude {
		if !slices.Contains(old.Exclude, glob) {
			loosens(glob, "excludes %s", glob)
		}
	}
	for _, at := range loweredPlaces(old, now) {
		loosens(at.Rule, "is less strict with %s %s", at.Rule, reachOf(at.Path))
	}
	return findings
}

func reachOf(glob string) string {
	if glob == "" {
		return "everywhere"
	}
	return "in " + glob
}

// loweredPlaces tries each override's own rule and path under both policies, since their order counts too.
func loweredPlaces(old, now config.Policy) (places []config.Override) {
	strictness := func(policy config.Policy, at config.Override) int {
		level := policy.LevelOf(audit.Finding{Rule: at.Rule, Path: at.Path})
		for _, override := range policy.Overrides { // a glob such as {a,b} does not match itself
			if level == "" && strings.EqualFold(override.Rule, at.Rule) && override.Path == at.Path {
				level = override.Level
			}
		}
		return slices.IndexFunc([]config.Level{config.Off, config.Advise, "", config.Block}, func(l config.Level) bool {
			return strings.EqualFold(string(l), string(level))
		})
	}
	for _, override := range slices.Concat(now.Overrides, old.Overrides) {
		at := config.Override{Rule: override.Rule, Path: override.Path}
		if strictness(now, at) < strictness(old, at) && !slices.Contains(places, at) {
			places = append(places, at)
		}
	}
	return places
}

func allowsAsMuch(old, now config.Allow) bool {
	isNew := func(program string) bool { return !slices.Contains(old.Programs, program) }
	return strings.EqualFold(old.Rule, now.Rule) && (old.Path == "" || old.Path == now.Path) &&
		(old.Programs == nil || now.Programs != nil && !slices.ContainsFunc(now.Programs, isNew))
}
