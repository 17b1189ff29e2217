package config

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// PolicyFile is the name of the policy at a project's root.
const PolicyFile = ".auditgate.toml"

// Policy is what a project's owner has decided. The zero value is the default.
type Policy struct {
	// Profile is "standard", or "strict" to make advice block too.
	Profile string `toml:"profile"`
	// Rules go to the review with every submission.
	Rules []string `toml:"rules"`
	// Baseline is a git revision. What is already there does not block.
	Baseline string `toml:"baseline"`
	// Exclude names the folders and globs whose files the project's people do not write.
	Exclude   []string   `toml:"exclude"`
	Overrides []Override `toml:"override"`
	Allow     []Allow    `toml:"allow"`
	Checks    []Check    `toml:"check"`
}

// Check is a command that a change must not make fail. It runs in the sandbox, from the root, with no shell.
type Check struct {
	Name string   `toml:"name"`
	Run  []string `toml:"run"`
}

// Allow lifts one rule, as far as its path and programs reach.
type Allow struct {
	Rule string `toml:"rule"`
	// Path is a glob from the project's root. Empty means everywhere.
	Path     string   `toml:"path"`
	Programs []string `toml:"programs"`
	Reason   string   `toml:"reason"`
}

// FindRoot returns the nearest folder, from dir upward, that holds a policy or
// a git repository, or else dir itself.
func FindRoot(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if IsRoot(at) {
			return at
		}
		if at == filepath.Dir(at) {
			return dir
		}
	}
}

// IsRoot reports whether a folder holds a policy or a git repository.
func IsRoot(dir string) bool {
	return slices.ContainsFunc([]string{PolicyFile, ".git"}, func(marker string) bool {
		_, err := os.Lstat(filepath.Join(dir, marker))
		return err == nil
	})
}

// NamesPolicy reports whether a path is that of a policy file. It allows for
// Windows, which drops trailing dots and a stream's name.
func NamesPolicy(path string) bool {
	name, _, _ := strings.Cut(path[strings.LastIndexAny(path, `/\`)+1:], ":")
	return strings.EqualFold(strings.TrimRight(name, ". "), PolicyFile)
}

// Rules lists the rules that a policy may name.
type Rules func() []audit.RuleInfo

// LoadPolicy reads the policy at a project's root. A project need not have one.
func LoadPolicy(root string, rules Rules) (Policy, error) {
	var policy Policy
	file := filepath.Join(root, PolicyFile)
	if err := readTOML(file, &policy); err != nil {
		return Policy{}, err
	}
	return policy.checked(file, rules)
}

// ParsePolicy reads a policy from a file's content.
func ParsePolicy(data []byte, rules Rules) (Policy, error) {
	var policy Policy
	if err := decodeTOML(data, &policy); err != nil {
		return Policy{}, fmt.Errorf("%s: %w", PolicyFile, err)
	}
	return policy.checked(PolicyFile, rules)
}

func (p Policy) checked(file string, rules Rules) (Policy, error) {
	if p.Profile != "" && !p.Strict() && !strings.EqualFold(p.Profile, "standard") {
		return Policy{}, fmt.Errorf(`%s: profile is %q; use "standard" or "strict"`, file, p.Profile)
	}
	for i, allow := range p.Allow {
		if err := allow.check(rules); err != nil {
			return Policy{}, fmt.Errorf("%s: [[allow]] number %d: %w", file, i+1, err)
		}
	}
	for i, override := range p.Overrides {
		p.Overrides[i].Level = Level(strings.ToLower(string(override.Level)))
		if err := p.Overrides[i].check(rules); err != nil {
			return Policy{}, fmt.Errorf("%s: [[override]] number %d: %w", file, i+1, err)
		}
	}
	for _, glob := range p.Exclude {
		if err := checkExcluded(glob); err != nil {
			return Policy{}, fmt.Errorf("%s: exclude: %w", file, err)
		}
	}
	for i, check := range p.Checks {
		if len(check.Run) == 0 || check.Run[0] == "" || len(check.Run) == 1 && strings.Contains(check.Run[0], " ") {
			return Policy{}, fmt.Errorf(
				`%s: [[check]] number %d: run needs a program and its arguments, such as ["mypy", "src"]`, file, i+1)
		}
		if strings.TrimSpace(check.Name) == "" {
			p.Checks[i].Name = strings.Join(check.Run, " ")
		}
	}
	return p, nil
}

func (a Allow) check(rules Rules) error {
	switch {
	case a.Rule == "":
		return errors.New("rule is missing; `auditgate rules` lists them")
	case strings.TrimSpace(a.Reason) == "":
		return errors.New("reason is missing; say why the exception is safe")
	case !doublestar.ValidatePattern(a.Path):
		return fmt.Errorf("path %q is not a valid glob", a.Path)
	case a.Programs != nil && !strings.EqualFold(a.Rule, audit.RuleProcess):
		return fmt.Errorf("programs applies only to rule %q", audit.RuleProcess)
	case !isRule(a.Rule, rules): // it would lift nothing, and the owner would not know why
		return fmt.Errorf("there is no rule %q; `auditgate rules` lists them", a.Rule)
	}
	return nil
}

// isRule also takes the rules of the outside tools whose findings are passed on.
func isRule(name string, rules Rules) bool {
	return strings.HasPrefix(name, "bandit-") || strings.HasPrefix(name, "ruff/") ||
		slices.ContainsFunc(rules(), func(rule audit.RuleInfo) bool { return strings.EqualFold(rule.Name, name) })
}

// Strict reports whether advice blocks too.
func (p Policy) Strict() bool { return strings.EqualFold(p.Profile, "strict") }

// Apply drops the findings that the owner allows, and under the strict profile
// makes the rules' advice block. A model's unproved claim never does.
// It reuses the slice.
func (p Policy) Apply(findings []audit.Finding) (kept []audit.Finding, suppressed int) {
	kept = findings[:0]
	for _, finding := range findings {
		if !p.Allows(finding) {
			finding.Blocking = finding.Blocking || p.Strict() && finding.Source == audit.StageRules
			kept = append(kept, finding)
		}
	}
	return kept, len(findings) - len(kept)
}

// Allows reports whether the owner has lifted the finding.
func (p Policy) Allows(finding audit.Finding) bool {
	return p.LevelOf(finding) == Off || slices.ContainsFunc(p.Allow, func(a Allow) bool {
		return strings.EqualFold(a.Rule, finding.Rule) && covers(a.Path, finding.Path) &&
			(a.Programs == nil || a.names(finding.Program))
	})
}

func (a Allow) names(program string) bool {
	return program != "" &&
		slices.ContainsFunc(a.Programs, func(named string) bool { return languages.SameProgram(named, program) })
}

// covers matches a file against a glob. A folder's name covers all below it,
// and no glob covers a file outside the project.
func covers(glob, file string) bool {
	if glob == "" {
		return true
	}
	if !filepath.IsLocal(file) {
		return false
	}
	glob, file = strings.TrimPrefix(path.Clean(glob), "/"), path.Clean(file)
	return glob == "." || doublestar.MatchUnvalidated(glob, file) ||
		!strings.ContainsAny(glob, "*?[{") && strings.HasPrefix(file, glob+"/")
}
