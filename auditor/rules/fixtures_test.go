package rules

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/auditor/fixture"
	"github.com/auditgate/auditgate/internal/audit"
	known "github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// findingsOf checks source as a file called name, and keeps one rule's findings.
func findingsOf(t *testing.T, rule, name, source string) []audit.Finding {
	t.Helper()
	file := parse(t, name, source)
	return slices.DeleteFunc(Check(file, Options{Path: name}), func(f audit.Finding) bool { return f.Rule != rule })
}

func parse(t testing.TB, name, source string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(known.OfPath(name), source)
	if err != nil {
		t.Fatal(err)
	}
	if file.Root().HasError() {
		t.Fatalf("does not parse:\n%s", source)
	}
	return file
}

func readFixture(t rapid.TB, path string) fixture.Fixture {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return fixture.Read(string(text))
}

func checkFixture(t *testing.T, rule *Rule, path string) {
	marked := readFixture(t, path)
	marked.Expect(t, path, findingsOf(t, rule.Name, "app"+filepath.Ext(path), marked.Source), rule.Blocking)
}

// TestFixtures runs each rule on testdata/RULE.*, which must cover its languages.
func TestFixtures(t *testing.T) {
	for _, rule := range allRules() {
		t.Run(rule.Name, func(t *testing.T) {
			paths, err := filepath.Glob(filepath.Join("testdata", rule.Name+".*"))
			if err != nil {
				t.Fatal(err)
			}
			var covered languages
			for _, path := range paths {
				covered |= familyOf(known.OfPath(path))
				checkFixture(t, rule, path)
			}
			if rule.Languages&script != 0 && !slices.Contains(paths, filepath.Join("testdata", rule.Name+".ts")) {
				t.Error("the rule reads TypeScript, and has no fixture in it")
			}
			if covered != rule.Languages {
				t.Errorf("the fixtures %v do not match the rule's languages", paths)
			}
		})
	}
}

func TestExampleFiresAndInsteadDoesNot(t *testing.T) {
	for _, rule := range allRules() {
		t.Run(rule.Name, func(t *testing.T) {
			names := map[audit.Language]string{audit.Python: "app.py", audit.JavaScript: "app.js", audit.Go: "app.go"}
			name := names[rule.info().Languages[0]]
			found := findingsOf(t, rule.Name, name, rule.Doc.Example)
			if len(found) == 0 || found[0].Blocking != rule.Blocking {
				t.Errorf("Example gives %+v", found)
			}
			if found := findingsOf(t, rule.Name, name, rule.Doc.Instead); len(found) > 0 {
				t.Errorf("Instead gives %+v", found)
			}
			if rule.Doc.What == "" || rule.Doc.Why == "" || rule.Doc.Instead == "" {
				t.Error("the documentation has a gap")
			}
		})
	}
}
