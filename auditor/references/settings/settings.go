// Package settings finds JSON, YAML and TOML files that cannot be parsed.
//
// It allows the dialects that real tools read, such as comments in
// tsconfig.json, and is silent about templates and about a test's bad input.
package settings

import (
	"context"
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

var unparsable = audit.RuleInfo{
	Name: "unparsable-settings", Stage: audit.StageProject, Category: audit.Logic, Severity: audit.High,
	Blocking: true, CWE: 1286,
	Doc: audit.Doc{
		What: "Finds JSON, YAML, TOML and go.mod files that do not parse. Templates, and comments in the JSON files " +
			"whose tools allow them, are fine.",
		Why:     "The tool that reads the file fails, or carries on without its settings.",
		Example: `{"name": "shop", "private": true,}`,
		Instead: `{"name": "shop", "private": true}`,
	},
}

// Rules describes the one rule.
func Rules() []audit.RuleInfo { return []audit.RuleInfo{unparsable} }

// flaw is why a text does not parse. Its message quotes no value, which might be a secret.
type flaw struct {
	line    int
	message string
	// kind tells a flaw that some readers forgive from one that none does, for which it is "".
	kind   string
	advice bool
}

// format is a language of settings. parse returns nil for a sound text.
type format struct {
	name  string
	parse func(delta *project.Delta, text string) *flaw
}

func formatOf(file string) (format, bool) {
	switch name := strings.ToLower(path.Base(file)); {
	case words.OneOf(path.Ext(name), ".json", ".jsonc", ".webmanifest", ".code-workspace"):
		return format{"JSON", parseJSON}, true
	case words.OneOf(path.Ext(name), ".yaml", ".yml"):
		return format{"YAML", parseYAML}, true
	case path.Ext(name) == ".toml" || words.OneOf(name, "pipfile", "cargo.lock", "poetry.lock", "uv.lock"):
		return format{"TOML", parseTOML}, true
	case name == "go.mod":
		return format{"go.mod", parseGoMod}, true
	}
	return format{}, false
}

// Check parses each settings file of the change.
func Check(_ context.Context, change *project.Change) (report audit.Report) {
	for _, delta := range change.Files {
		language, known := formatOf(delta.Path)
		if !known || delta.New == nil || delta.New.Fragment || project.RoleOf(delta.Path).IsForeign() {
			continue
		}
		content := delta.New.Content()
		text := audit.LineFeeds(content.Unmasked)
		if content.Err != nil || delta.New.Pasted && strings.Contains("\n"+text, "\n```") {
			continue
		}
		report.Examine(audit.StageProject)
		found := language.parse(delta, text)
		if found == nil || isTemplate(delta, text, language) || isBadOnPurpose(delta, language) {
			continue
		}
		lines := strings.Split(strings.TrimRight(content.Text, "\n"), "\n")
		line := max(1, min(found.line, len(lines)))
		const longestQuote = 200
		evidence := strings.TrimSpace(lines[line-1])
		finding := unparsable.Finding(line, strings.ToValidUTF8(evidence[:min(len(evidence), longestQuote)], ""),
			"the file is not valid "+language.name+": "+found.message,
			"mend the "+language.name+" at or just after this line")
		finding.Path, finding.Subject, finding.Identity = delta.Path, language.name, delta.Path+" "+found.kind
		if old := delta.Old(); old != nil {
			finding.Identity = old.Path + " " + found.kind
		}
		finding.Blocking = !found.advice
		report.Findings = append(report.Findings, finding)
	}
	return report
}

// isBadOnPurpose is true of a test's or an example's input, unless the change is what breaks it.
func isBadOnPurpose(delta *project.Delta, language format) bool {
	role := project.RoleOf(delta.Path)
	if role != project.Test && role != project.Example && !words.ContainsAny(delta.Path, "fixture", "test", "corpus") {
		return false
	}
	lowerPath := strings.ToLower(delta.Path)
	if words.ContainsAny(lowerPath, "invalid", "broken", "bad", "malformed", "corrupt", "error", "fail") {
		return true
	}
	old := delta.Old()
	return (role == project.Test || role == project.Example || strings.Contains(delta.Path, "fixture")) &&
		(old == nil || language.parse(delta, audit.LineFeeds(old.Content().Unmasked)) != nil)
}
