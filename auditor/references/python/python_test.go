package python

import (
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

// A fixture is a project, and under after/ the files that a change writes. A line marked
// `# want "pattern"` must get one finding whose rule, message and fix match, and no other line any.
var wantMark = regexp.MustCompile(`# want (advice )?"(.*)"`)

func readFixture(t *testing.T, name string, respell func(string) string) (before, after map[string]string) {
	t.Helper()
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	before, after = map[string]string{}, map[string]string{}
	for _, file := range archive.Files {
		path := strings.Replace(file.Name, "SITE/", ".venv/lib/python3.12/site-packages/", 1)
		content := string(file.Data)
		if strings.HasPrefix(path, ".venv/") {
			before[".venv/pyvenv.cfg"] = "home = /nowhere\nversion = 3.12.1\n"
		}
		if strings.HasSuffix(path, ".py") && content != projecttest.Deleted {
			content = respell(content)
		}
		if path, changed := strings.CutPrefix(path, "after/"); changed {
			after[path] = content
		} else {
			before[path] = content
		}
	}
	return before, after
}

func TestFixtures(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for variant, respell := range map[string]func(string) string{
		"plain":   func(text string) string { return text },
		"windows": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"tabs":    func(text string) string { return strings.ReplaceAll(text, "    ", "\t") },
	} {
		for _, name := range names {
			t.Run(variant+"/"+filepath.Base(name), func(t *testing.T) {
				before, after := readFixture(t, name, respell)
				report := Check(t.Context(), projecttest.Change(t, before, after))
				maps.Copy(before, after)
				compare(t, before, report.Findings)
			})
		}
	}
}

func compare(t *testing.T, files map[string]string, findings []audit.Finding) {
	t.Helper()
	for path, content := range files {
		for i, line := range strings.Split(content, "\n") {
			want := wantMark.FindStringSubmatch(line)
			if want == nil {
				continue
			}
			at := slices.IndexFunc(findings, func(f audit.Finding) bool {
				return f.Path == path && f.Line == i+1 && f.Blocking == (want[1] == "") &&
					regexp.MustCompile(want[2]).MatchString(f.Rule+": "+f.Message+": "+f.Fix)
			})
			if at < 0 {
				t.Errorf("%s:%d: missing %s%q", path, i+1, want[1], want[2])
			} else {
				findings = slices.Delete(findings, at, at+1)
			}
		}
	}
	for _, f := range findings {
		t.Errorf("%s:%d: unexpected (blocking: %t) %s: %s: %s", f.Path, f.Line, f.Blocking, f.Rule, f.Message, f.Fix)
	}
}

func TestAUsersFindingPointsAtTheDefinitionAndQuotesNoSecret(t *testing.T) {
	token := "ghp_" + "x7Kq2LmN9pRt4VwY6zAb8CdE1fGh3JkM5nPs"
	report := Check(t.Context(), projecttest.Change(t,
		map[string]string{"api.py": "def send(token): ...\n", "app.py": "import api\napi.send('" + token + "')\n"},
		map[string]string{"api.py": "\ndef send(token, body, key='" + token + "'): ...\n"}))
	if len(report.Findings) != 1 || len(report.Findings[0].Related) != 1 || report.Findings[0].Related[0].Line != 2 ||
		strings.Contains(fmt.Sprint(report), token) {
		t.Errorf("got %+v", report)
	}
}

func TestAFileSentAheadMayUseWhatIsYetToBeWritten(t *testing.T) {
	for use, blocks := range map[string]bool{
		"from shop.dates import day":              false,
		"from shop.money import convert":          false,
		"import shop.money\nshop.money.add(1, 2)": false,
		"from shop.mony import add":               true,
		"import shop.money\nshop.money.add()":     true,
	} {
		change := projecttest.Change(t, map[string]string{"shop/__init__.py": "", "shop/money.py": "def add(a): ...\n"},
			map[string]string{"app.py": use})
		change.Partial = true
		if found := Check(t.Context(), change).Findings; len(found) != 1 || found[0].Blocking != blocks {
			t.Errorf("%q: got %+v", use, found)
		}
	}
}

func TestPackagesThatAreNotHereAreNamedAsUnchecked(t *testing.T) {
	const site = ".venv/lib/python3.12/site-packages/"
	for want, before := range map[string]map[string]string{
		"has no environment": {},
		"yaml were not checked: it is declared but not installed": {
			".venv/pyvenv.cfg": "version = 3.12.1\n", site + "other.py": "", "requirements.txt": "PyYAML\n",
		},
	} {
		report := Check(t.Context(), projecttest.Change(t, before, map[string]string{"app.py": "import yaml\n"}))
		if len(report.Findings) > 0 || len(report.Gaps) != 1 || !strings.Contains(report.Gaps[0].Reason, want) {
			t.Errorf("want %q, got %+v", want, report)
		}
	}
}

// However a function is passed along, renaming it breaks the first importer, and widening it breaks nothing.
func TestAChangeIsFollowedThroughAnyChainOfExports(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		files, name := map[string]string{"m0.py": "def f0(a): ...\n"}, "f0"
		links := rapid.SliceOfN(rapid.IntRange(0, 3), 0, 4).Draw(r, "links")
		for i, link := range links {
			renamed := fmt.Sprint("f", i+1)
			files[fmt.Sprintf("m%d.py", i+1)] = fmt.Sprintf([]string{
				"from m%[1]d import *\n", "from m%[1]d import %[2]s\n",
				"from m%[1]d import %[2]s as %[3]s\n", "import m%[1]d\n%[3]s = m%[1]d.%[2]s\n",
			}[link], i, name, renamed)
			if link > 1 {
				name = renamed
			}
		}
		files["app.py"] = fmt.Sprintf("from m%d import %s\n%[2]s(1)\n", len(links), name)
		blocking := map[string]int{"def f0(a, b=1): ...\n": 0, "def f0(a, b): ...\n": 1, "def g(a): ...\n": 1}
		for source, want := range blocking {
			found := Check(t.Context(), projecttest.Change(t, files, map[string]string{"m0.py": source})).Findings
			if audit.CountBlocking(found) != want {
				r.Fatalf("%q among %q: got %+v", source, files, found)
			}
		}
	})
}
