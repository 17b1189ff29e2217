package config

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/auditgate/auditgate/internal/audit"
)

// Level is what a rule's findings do. The empty level leaves that to the rule and the profile.
type Level string

// The levels.
const (
	Block  Level = "block"
	Advise Level = "advise"
	Off    Level = "off"
)

// Override sets one rule's level, as far as its path reaches.
type Override struct {
	Rule string `toml:"rule"`
	// Path is a glob from the project's root. Empty means everywhere.
	Path   string `toml:"path"`
	Level  Level  `toml:"level"`
	Reason string `toml:"reason"`
}

func (o Override) check(rules Rules) error {
	switch o.Level {
	case Block:
		o.Reason = "none is needed for being stricter"
	case Advise, Off:
	default:
		return fmt.Errorf("level is %q; use %q, %q or %q", o.Level, Block, Advise, Off)
	}
	return Allow{Rule: o.Rule, Path: o.Path, Reason: o.Reason}.check(rules)
}

// LevelOf returns the level of the last override that covers the finding.
func (p Policy) LevelOf(finding audit.Finding) Level {
	for _, o := range slices.Backward(p.Overrides) {
		if strings.EqualFold(o.Rule, finding.Rule) && covers(o.Path, finding.Path) {
			return o.Level
		}
	}
	return ""
}

// SetLevels makes findings block or advise as the overrides say. partial marks a file sent ahead of its change.
func (p Policy) SetLevels(findings []audit.Finding, partial bool) {
	for i, finding := range findings {
		switch p.LevelOf(finding) {
		case Advise:
			findings[i].Blocking = false
		case Block:
			findings[i].Blocking = finding.Blocking || canBeRaised(finding, partial)
		case Off:
		}
	}
}

// canBeRaised leaves alone what is advice because the change may not be at fault: an old finding, a model's
// unproved claim, a run that proved nothing, and a use of code that may be yet to come.
func canBeRaised(finding audit.Finding, partial bool) bool {
	switch finding.Source {
	case audit.StageSentinel, audit.StageSecrets, audit.StageRules:
		return !finding.Old
	case audit.StageProject:
		return !finding.Old && !partial
	}
	return false
}

func checkExcluded(glob string) error {
	switch clean := path.Clean("./" + glob); {
	case !doublestar.ValidatePattern(glob):
		return fmt.Errorf("%q is not a valid glob", glob)
	case strings.Trim(clean, "*/.") == "":
		return errors.New("that would leave out the whole project; name a folder or a glob within it")
	case strings.HasPrefix(clean, "../"):
		return fmt.Errorf("%q lies outside the project", glob)
	}
	return nil
}

// ExcludedBy returns the entry of Exclude that covers a file, or "". Nothing excludes a policy.
func (p Policy) ExcludedBy(file string) string {
	for _, glob := range p.Exclude {
		if (covers(glob, file) || covers(path.Join(glob, "**"), file)) && !NamesPolicy(file) {
			return glob
		}
	}
	return ""
}

// Excludes reports whether the owner has left the file out.
func (p Policy) Excludes(file string) bool { return p.ExcludedBy(file) != "" }
