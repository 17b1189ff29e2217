package rules

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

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

// want is one expected finding.
type want struct {
	line    int
	message *regexp.Regexp
	advice  bool
}

// readWants takes the marks out of a fixture, since some rules read comments.
// A mark is `want "pattern"...`, or `want advice "pattern"...` where a
// blocking rule must not block.
func readWants(fixture string) (source string, wants []want) {
	mark := regexp.MustCompile(`\s+(?:#|//) want (advice )?"(.*)"$`)
	lines := strings.Split(strings.ReplaceAll(fixture, "\r\n", "\n"), "\n")
	for i, line := range lines {
		if found := mark.FindStringSubmatch(line); found != nil {
			lines[i] = strings.TrimSuffix(line, found[0])
			for pattern := range strings.SplitSeq(found[2], `" "`) {
				wants = append(wants, want{i + 1, regexp.MustCompile(pattern), found[1] != ""})
			}
		}
	}
	return strings.Join(lines, "\n"), wants
}

func checkFixture(t *testing.T, rule *Rule, path string) {
	fixture, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	source, wants := readWants(string(fixture))
	lines := strings.Split(source, "\n")
	for _, found := range findingsOf(t, rule.Name, "app"+filepath.Ext(path), source) {
		i := slices.IndexFunc(
			wants,
			func(w want) bool { return w.line == found.Line && w.message.MatchString(found.Message) },
		)
		if i < 0 {
			t.Errorf("%s:%d: unexpected: %s", path, found.Line, found.Message)
			continue
		}
		if found.Blocking != (rule.Blocking && !wants[i].advice) {
			t.Errorf("%s:%d: blocking is %t", path, found.Line, found.Blocking)
		}
		if found.Fix == "" || found.Evidence == "" || !strings.Contains(lines[found.Line-1], found.Evidence) {
			t.Errorf("%s:%d: no fix, or no quote from the line: %+v", path, found.Line, found)
		}
		wants = slices.Delete(wants, i, i+1)
	}
	for _, missing := range wants {
		t.Errorf("%s:%d: missing: %s", path, missing.line, missing.message)
	}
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
			name := map[audit.Language]string{audit.Python: "app.py", audit.JavaScript: "app.js", audit.Go: "app.go"}[rule.info().Languages[0]]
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
