package scan

import (
	"archive/zip"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/llm/llmtest"
	"github.com/auditgate/auditgate/internal/scan/explore"
	"github.com/auditgate/auditgate/internal/scan/health"
)

func mustRun(t *testing.T, options Options) *health.Report {
	t.Helper()
	options.Settings.Home = t.TempDir()
	r, err := Run(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func outline(r *health.Report, rule string) []string {
	var lines []string
	for _, f := range r.Findings {
		if rule == "" || f.Rule == rule {
			lines = append(lines, fmt.Sprintf("%s:%d %s %s %s", f.Path, f.Line, f.Severity, f.Role, f.Match))
		}
	}
	return lines
}

func TestAModelsClaimsAreVerified(t *testing.T) {
	const claims = `{"action": "finish", "target": "", "line": 1, "findings": [
		{"path": "./app.py", "line": 5, "quote": "orders[number]", "attack": "any order is shown",
		 "cwe": 639, "severity": "high", "fix": "check its owner"},
		{"path": "../app.py", "line": 2, "quote": "orders[number]", "attack": "outside",
		 "cwe": 22, "severity": "high", "fix": "none"}]}`
	server := llmtest.New(t, func(chat llmtest.Chat) llmtest.Reply {
		if strings.Contains(chat.User, "Files:\n") {
			return llmtest.Reply{Content: `{"files": ["app.py"]}`}
		}
		return llmtest.Reply{Content: claims}
	})
	options := Options{
		Target: writeProject(t, map[string]string{
			"app.py": "def show(orders, number):\n    return orders[number]\n",
		}),
		Settings: config.Settings{ModelURL: server.URL},
		Backend:  explore.BackendOpenAI,
		MaxTurns: 3,
		Offline:  true,
	}
	r := mustRun(t, options)
	diff := cmp.Diff([]string{"app.py:2 high source near"}, outline(r, reviewRule.Name))
	if diff != "" || r.Verification.Dropped != 1 || len(r.Plan.Focus) != 1 {
		t.Errorf("%s%+v\n%v", diff, r.Verification, r.NotChecked)
	}
	server.Close()
	r = mustRun(t, options)
	if !slices.ContainsFunc(r.NotChecked, func(gap string) bool { return strings.HasPrefix(gap, "review: ") }) {
		t.Errorf("with the model down, not checked: %v", r.NotChecked)
	}
}

func TestVulnerabilitiesAreReportedWhereTheyAreDeclared(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		archive := zip.NewWriter(w)
		defer archive.Close()
		record, _ := archive.Create("A.json")
		fmt.Fprint(record, `{"id": "A", "database_specific": {"severity": "HIGH"},
			"affected": [{"package": {"ecosystem": "PyPI", "name": "six"}, "versions": ["1.0", "1.1"]}]}`)
	}))
	defer server.Close()
	r := mustRun(t, Options{Settings: config.Settings{OSVURL: server.URL}, Target: writeProject(t, map[string]string{
		"requirements.txt": "idna==3.7\nsix==1.0\n", "requirements-dev.txt": "six==1.0\nsix==1.1\n",
	})})
	want := []string{"requirements.txt:2 high source exact", "requirements-dev.txt:2 high development exact"}
	if diff := cmp.Diff(want, outline(r, "known-vulnerability")); diff != "" || r.DependenciesChecked != 4 {
		t.Errorf("%s%v", diff, r.NotChecked)
	}
}

func TestByteOrderMarksAndLineEndsChangeNothing(t *testing.T) {
	scanWith := func(start, lineEnd string) []string {
		files := map[string]string{
			"app.py":           "import json\n# TODO: parse\neval(input())\n",
			"requirements.txt": "flask\nsix\n",
			"lcov.info":        "SF:app.py\nDA:3,0\n",
		}
		for name, text := range files {
			files[name] = start + strings.ReplaceAll(text, "\n", lineEnd)
		}
		return outline(mustRun(t, Options{Target: writeProject(t, files), Offline: true}), "")
	}
	clean := scanWith("", "\n")
	diff := cmp.Diff(clean, scanWith("\ufeff", "\r\n")) + cmp.Diff(clean, scanWith("", "\r"))
	if diff != "" || len(clean) != 8 {
		t.Error(diff, clean)
	}
}

func TestAFailedCloneLeavesNothingBehind(t *testing.T) {
	notARepository, scratch := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	_, err := Run(t.Context(), Options{Target: notARepository, Commit: "main", KeepRepo: true, Offline: true})
	if left, _ := os.ReadDir(scratch); err == nil || len(left) > 0 {
		t.Errorf("%v; left %v", err, left)
	}
}

func TestOnlyAnIssuedTokenIsSeriousInTests(t *testing.T) {
	random := base64.RawURLEncoding.EncodeToString(sha512.New().Sum(nil))
	random = strings.NewReplacer("-", "7", "_", "q").Replace(random)[:52]
	keys := func(from int) string {
		return fmt.Sprintf("TOKEN = %q\nAPI_KEY = %q\n", "ghp_"+random[from:from+36], random[from+6:])
	}
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"app.py": keys(8), "tests/test_app.py": keys(9), "go.sum": "example.test/api v1.0.0 h1:" + random[:43] + "=\n",
	})})
	want := []string{
		"app.py:1 critical source exact",
		"app.py:2 critical source exact",
		"tests/test_app.py:1 critical test exact",
		"tests/test_app.py:2 low test exact",
	}
	if diff := cmp.Diff(want, outline(r, "secret")); diff != "" {
		t.Error(diff)
	}
}

func TestCodeThatWasNotReadIsNamed(t *testing.T) {
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		".gitmodules":    "[submodule \"a\"]\n\tpath = lib/absent\n[submodule \"b\"]\n\tpath = lib/here\n",
		"lib/here/a.txt": "a\n",
		"page.html":      "<script>eval(location.hash)</script>\n",
		"odd.rb":         "a\x00b\x00\x00",
	})})
	gaps := "\n" + strings.Join(r.NotChecked, "\n")
	for name, want := range map[string]bool{"lib/absent": true, "lib/here": false, "odd.rb": true} {
		if strings.Contains(gaps, "\n"+name+": ") != want {
			t.Errorf("%s: %s", name, gaps)
		}
	}
	if got := outline(r, audit.RuleDynamicCode); len(got) != 1 || !strings.HasPrefix(got[0], "page.html:1 ") {
		t.Errorf("the page's script gave %q", got)
	}
}

func TestANameThatAnotherFileAddsIsNotInvented(t *testing.T) {
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"boot.py": "import builtins, logging, os\nbuiltins.shell = 1\nos.extra = 1\n" +
			"setattr(logging, input(), 5)\n",
		"tests/test_a.py": "import os\nos.absent = 1\n",
		"app.py": "import logging, os\nprint(shell, os.extra, logging.ANSWER)\n" +
			"print(os.absent)\nprint(nowhere)\n",
	})})
	got := append(outline(r, "invented-attribute"), outline(r, "undefined-name")...)
	if diff := cmp.Diff([]string{"app.py:3 high source exact", "app.py:4 high source exact"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestANameThatIsInstalledByItsSpellingIsDefined(t *testing.T) {
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"lang.py":   "import builtins\nbuiltins.__dict__['T'] = str\n",
		"plural.py": "import gettext\ngettext.install('shop', names=['npgettext'])\n",
		"app.py":    "print(T('a'), npgettext('a', 'b', 'c', 1))\nprint(TT('a'))\n",
	})})
	if diff := cmp.Diff([]string{"app.py:2 high source exact"}, outline(r, "undefined-name")); diff != "" {
		t.Error(diff)
	}
}

func TestOneCauseInManyPlacesCostsPointsOnce(t *testing.T) {
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"a.py": "print(ledger)\nprint(other)\n", "b.py": "print(ledger)\nprint(other)\n", "c.py": "print(ledger)\n",
	})})
	want := []string{
		"a.py:1 high source exact", "a.py:2 high source exact", "b.py:2 high source exact",
		"b.py:1 low source exact", "c.py:1 low source exact",
	}
	if diff := cmp.Diff(want, outline(r, "undefined-name")); diff != "" {
		t.Error(diff)
	}
}

func TestADeclaredDialectCostsNothing(t *testing.T) {
	for declares, want := range map[bool]string{true: "low", false: "high"} {
		files := map[string]string{"old.py": "print(long(1))\nprint(nowhere)\n", "typed.js": "function f(a: any) {}\n"}
		if declares {
			files["setup.cfg"], files[".flowconfig"] = "[metadata]\nclassifier = Python :: 2.7\n", "[options]\n"
		}
		r := mustRun(t, Options{Offline: true, Target: writeProject(t, files)})
		got := slices.Sorted(slices.Values(append(outline(r, "undefined-name"), outline(r, audit.RuleSyntax)...)))
		if diff := cmp.Diff([]string{
			"old.py:1 " + want + " source exact", "old.py:2 high source exact", "typed.js:1 " + want + " source exact",
		}, got); diff != "" {
			t.Error(diff)
		}
	}
}

func TestASecretIsListedOnceAndAnExampleIsMild(t *testing.T) {
	key := strings.Join([]string{"q7Zk2LmW9x", "Rt4Bv8NcY3", "hJ6pD1sF5g"}, "")
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"calls.yaml": "- api_key: " + key + "\n- api_key: " + key + "\n",
		"more.yaml":  "api_key: " + key + "\n",
		"client.go":  "// Package client is used so:\n//\n//\tclient.New(api_key=\"" + key + "2\")\npackage client\n",
	})})
	want := []string{"calls.yaml:1 critical source exact", "client.go:3 low source exact"}
	if diff := cmp.Diff(want, outline(r, audit.RuleSecret)); diff != "" {
		t.Error(diff)
	}
}

func TestASubclassInAnotherFileMaySupplyAMethod(t *testing.T) {
	const job = "class Job:\n    def __init__(self):\n        self.runs = 0\n\n" +
		"    def start(self):\n        self.work()\n"
	for subclass, want := range map[string]int{"work": 0, "rest": 1} {
		r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
			"job.py":  job,
			"mail.py": "from job import Job\n\n\nclass Mail(Job):\n    def " + subclass + "(self):\n        print(1)\n",
		})})
		if got := outline(r, "undefined-member"); len(got) != want {
			t.Errorf("with a subclass that has %s: %v", subclass, got)
		}
	}
}

func TestCopiedScriptsAndScaffoldsCostNothing(t *testing.T) {
	const broken = "require('./absent');\n"
	r := mustRun(t, Options{Offline: true, Target: writeProject(t, map[string]string{
		"lib/a.js": broken, "static/lib/b.js": broken, "templates/app/c.js": broken,
		"public/js/shiv-3.7.0.js": broken, "static/jquery.tabs.js": broken, "client-dist/d.js": broken,
	})})
	want := []string{"lib/a.js:1 high source exact", "templates/app/c.js:1 low source exact"}
	if diff := cmp.Diff(want, outline(r, "missing-module")); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsTooDoubtfulToCostPoints(t *testing.T) {
	inSQL := func(name string, stage audit.Stage) audit.Finding {
		return audit.Finding{Rule: "sql-injection", Message: name + " is placed", Source: stage, Blocking: true}
	}
	for _, test := range []struct {
		finding audit.Finding
		want    audit.Severity
	}{
		{audit.Finding{Rule: "path-traversal", Blocking: true}, audit.High},
		{audit.Finding{Rule: "path-traversal"}, audit.Low},
		{audit.Finding{Rule: "tls-verify-off"}, audit.High},
		{audit.Finding{Rule: "missing-member"}, audit.Low},
		{audit.Finding{Rule: "missing-member", Blocking: true}, audit.High},
		{audit.Finding{Rule: "debug-server"}, audit.High},
		{audit.Finding{Rule: "debug-server", Path: "examples/app.py"}, audit.Low},
		{inSQL("targetTable", audit.StageRules), audit.Low},
		{inSQL("request.args.table", audit.StageProject), audit.High},
		{inSQL("email", audit.StageRules), audit.High},
	} {
		if test.finding.Severity = audit.High; test.finding.Path == "" {
			test.finding.Path = "app.py"
		}
		finding := classify(test.finding)
		finding.Excerpt = &health.Excerpt{}
		if got := discounted(finding).Severity; got != test.want {
			t.Errorf("%+v is %s, want %s", test.finding, got, test.want)
		}
	}
}
