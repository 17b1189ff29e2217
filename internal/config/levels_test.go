package config

import (
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestBlockRaisesOnlyWhatAChangeSurelyAnswersFor(t *testing.T) {
	policy := Policy{Overrides: []Override{{Rule: "any", Level: Block}}}
	for _, c := range []struct {
		source               audit.Stage
		old, partial, blocks bool
	}{
		{source: audit.StageRules, partial: true, blocks: true},
		{source: audit.StageProject, blocks: true},
		{source: audit.StageProject, partial: true},
		{source: audit.StageRules, old: true},
		{source: audit.StageReview},
		{source: audit.StageTests},
	} {
		findings := []audit.Finding{{Rule: "any", Source: c.source, Old: c.old}}
		if policy.SetLevels(findings, c.partial); findings[0].Blocking != c.blocks {
			t.Errorf("%+v gives the opposite", c)
		}
	}
}

func TestExcludes(t *testing.T) {
	policy := Policy{Exclude: []string{"/vendor/", "**/gen", "*.toml"}}
	for file, want := range map[string]bool{
		"vendor/a/b.py": true, "api/gen/a.py": true, "tool.toml": true,
		"vendors/a.py": false, "vendor/../a.py": false, "../vendor/a.py": false, "": false, PolicyFile: false,
	} {
		if policy.Excludes(file) != want {
			t.Errorf("%q: want %v", file, want)
		}
	}
}
