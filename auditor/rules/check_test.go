package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/auditor/fixture"
	"github.com/auditgate/auditgate/internal/audit"
	known "github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

func TestOptionsDecideWhichRulesRun(t *testing.T) {
	const (
		unverified = "import requests\nrequests.get('u', timeout=1, verify=False)\n"
		leaked     = "def read():\n    return open('a').read()\n"
		declared   = "def load(key: str) -> str: ...\n"
		tuple      = "assert (1, 'always')\n"
	)
	for _, c := range []struct {
		rule, source string
		options      Options
		fires        bool
	}{
		{"tls-verify-off", unverified, Options{}, true},
		{"tls-verify-off", unverified, Options{Path: "contest/latest.py"}, true},
		{"tls-verify-off", unverified, Options{Fragment: true}, true},
		{"tls-verify-off", unverified, Options{Path: "src/test_client.py"}, false},
		{"tls-verify-off", unverified, Options{Path: `Tests\client.py`}, false},
		{"assert-on-tuple", tuple, Options{Path: "tests/test_client.py"}, true},
		{"unclosed-resource", leaked, Options{}, true},
		{"unclosed-resource", leaked, Options{Fragment: true}, false},
		{"stub-body", declared, Options{Path: "store.py"}, true},
		{"stub-body", declared, Options{Path: "store.PYI"}, false},
	} {
		found := Check(parse(t, "app.py", c.source), c.options)
		fires := slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Rule == c.rule })
		if fires != c.fires {
			t.Errorf("%s with %+v: fires is %t", c.rule, c.options, fires)
		}
	}
}

func TestFindingsDoNotRepeatAPassword(t *testing.T) {
	const password = "plum-Kettle7"
	for _, form := range []string{
		`PASSWORD = "%s"`, `smtp.login("app", "%s")`, `URL = "postgres://app:%s@db/app"`, `ok = password == "%s"`,
	} {
		found := findingsOf(t, "hardcoded-password", "app.py", fmt.Sprintf(form, password))
		if len(found) != 1 || strings.Contains(fmt.Sprint(found), password) {
			t.Errorf("%s gives %+v", form, found)
		}
	}
}

func TestEveryFixtureHasItsRule(t *testing.T) {
	for _, path := range fixturePaths(t) {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if !slices.ContainsFunc(allRules(), func(rule *Rule) bool { return rule.Name == name }) {
			t.Errorf("no rule is registered for %s", path)
		}
	}
}

func fixturePaths(t testing.TB) []string {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// TestDamagedCode holds the promises on code that no rule was written for: no
// panic, the same findings twice, and a quote that is really on its line.
func TestDamagedCode(t *testing.T) {
	paths := fixturePaths(t)
	rapid.Check(t, func(t *rapid.T) {
		path := rapid.SampledFrom(paths).Draw(t, "fixture")
		source := readFixture(t, path).Source
		file, err := syntax.Parse(known.OfPath(path), source)
		for range rapid.IntRange(1, 12).Draw(t, "changes") {
			if err != nil {
				return
			}
			file, err = syntax.Parse(file.Language, fixture.Damage(t, file))
		}
		if err != nil {
			return
		}
		found := Check(file, Options{})
		if !reflect.DeepEqual(found, Check(file, Options{})) {
			t.Fatal("two runs differ")
		}
		for _, f := range found {
			if f.Line < 1 || !strings.Contains(file.LineText(f.Line), f.Evidence) {
				t.Fatalf("the quote is not on its line: %+v", f)
			}
		}
	})
}

func BenchmarkFixtures(b *testing.B) {
	var files []*syntax.File
	size := 0
	for _, path := range fixturePaths(b) {
		source, err := os.ReadFile(path)
		if err != nil {
			b.Fatal(err)
		}
		files, size = append(files, parse(b, path, string(source))), size+len(source)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for _, file := range files {
			Check(file, Options{})
		}
	}
}

func TestAFunctionPastTheBudgetIsNamed(t *testing.T) {
	for variables, want := range map[int]int{10: 0, 3000: 1} {
		var sets, uses strings.Builder
		for i := range variables {
			fmt.Fprintf(&sets, "    v%d = None\n    if a[%[1]d]:\n        v%[1]d = a\n", i)
			fmt.Fprintf(&uses, "    if a[%d]:\n        v%[1]d.run()\n", i)
		}
		named := 0
		Check(parse(t, "app.py", "def f(a):\n"+sets.String()+uses.String()), Options{TooTangled: func(int) { named++ }})
		if named != want {
			t.Errorf("with %d variables, %d functions were named", variables, named)
		}
	}
}

func TestGoInTestdataDoesNotBlock(t *testing.T) {
	const source = "package a\n\nfunc f() {\n\treturn\n\tprintln()\n}\n"
	for name, blocks := range map[string]bool{"lint/testdata/a.go": false, "lint/a_test.go": true} {
		if found := findingsOf(t, "unreachable-code", name, source); len(found) != 1 || found[0].Blocking != blocks {
			t.Errorf("%s gives %+v", name, found)
		}
	}
}
