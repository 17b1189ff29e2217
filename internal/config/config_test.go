package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
)

func load(t *testing.T, file string, env map[string]string) (Settings, error) {
	t.Helper()
	env["AUDITGATE_HOME"] = t.TempDir()
	if err := os.WriteFile(filepath.Join(env["AUDITGATE_HOME"], settingsFile), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(func(name string) string { return env[name] })
}

func TestTheEnvironmentOutranksTheFile(t *testing.T) {
	s, err := load(t, "\ufeffmodel = 'filed'\r\nmodel_url = 'filed'\r\nwait = '2s'\r\n",
		map[string]string{"AUDITOR_MODEL": "None"})
	if err != nil || !s.NoModel() || s.ModelURL != "filed" || s.Wait != 2*time.Second {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestAWrongSettingIsNamedButNotQuoted(t *testing.T) {
	for file, want := range map[string]string{
		"\nengine = 'hunter2'": `line 2: unknown key "engine"`,
		"api_key = hunter2":    "line 1",
		"parallel = -1":        "AUDITGATE_PARALLEL",
		"wait = 'soon'":        "AUDITGATE_WAIT",
	} {
		_, err := load(t, file, map[string]string{})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v, want %s", file, err, want)
		}
	}
}

func TestAWrongPolicyIsRefused(t *testing.T) {
	for file, want := range map[string]string{
		"model_url = 'x'":             "model_url",
		"profile = 'lax'":             "lax",
		"[[allow]]\nreason = 'x'":     "rule is missing",
		"[[allow]]\nrule = 'process'": "reason is missing",
		"[[allow]]\nrule = 'process'\nreason = 'x'\npath = '['":      "not a valid glob",
		"[[allow]]\nrule = 'secret'\nreason = 'x'\nprograms = ['a']": "only to rule",
	} {
		if _, err := ParsePolicy([]byte(file), knownRules); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", file, err, want)
		}
	}
}

func TestAnExceptionReachesNoFurtherThanItSays(t *testing.T) {
	for _, test := range []struct {
		glob          string
		programs      []string
		path, program string
		allowed       bool
	}{
		{"", nil, "", "", true},
		{"scripts/**", nil, "scripts/a/b.py", "", true},
		{"./scripts/", nil, "scripts/a/b.py", "", true},
		{"scripts", nil, "scripts2/b.py", "", false},
		{"scripts/*", nil, "scripts/a/b.py", "", false},
		{"scripts/**", nil, "scripts/../app.py", "", false},
		{"**", nil, "../other/app.py", "", false},
		{"**", nil, "", "", false},
		{"", []string{"git"}, "a.py", "git", true},
		{"", []string{"git"}, "a.py", "./git", false},
		{"", []string{""}, "a.py", "", false},
		{"", []string{}, "a.py", "git", false},
	} {
		policy := Policy{Allow: []Allow{{Rule: "process", Path: test.glob, Programs: test.programs}}}
		if policy.Allows(audit.Finding{Rule: "process", Path: test.path, Program: test.program}) != test.allowed {
			t.Errorf("%+v", test)
		}
		if policy.Allows(audit.Finding{Rule: "secret", Path: test.path}) {
			t.Errorf("%+v lifted another rule", test)
		}
	}
}

func knownRules() []audit.RuleInfo {
	return []audit.RuleInfo{{Name: audit.RuleProcess}, {Name: audit.RuleSecret}}
}
