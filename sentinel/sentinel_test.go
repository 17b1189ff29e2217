package sentinel_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/sentinel"
)

func check(t testing.TB, language audit.Language, source string) []audit.Finding {
	t.Helper()
	file, err := syntax.Parse(language, source)
	if err != nil {
		t.Fatal(err)
	}
	return sentinel.Check(file, sentinel.Options{})
}

// A fixture's line says "want RULE" or "want process PROGRAM" in a comment.
var wanted = regexp.MustCompile(`(?:#|//) want (\S+(?: \S+)?)$`)

func fixtures(t *testing.T) []txtar.File {
	archives, _ := filepath.Glob("testdata/*.txtar")
	var files []txtar.File
	for _, path := range archives {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, archive.Files...)
	}
	return files
}

func TestFixtures(t *testing.T) {
	for _, fixture := range fixtures(t) {
		t.Run(fixture.Name, func(t *testing.T) { checkFixture(t, fixture.Name, string(fixture.Data)) })
	}
}

func TestDamagedCodeGivesProvenFindings(t *testing.T) {
	all := fixtures(t)
	tokens := regexp.MustCompile(`\w+|\s+|.`)
	rapid.Check(t, func(t *rapid.T) {
		fixture := all[rapid.IntRange(0, len(all)-1).Draw(t, "fixture")]
		words := tokens.FindAllString(string(fixture.Data), -1)
		place := rapid.Custom(func(t *rapid.T) int {
			return int(rapid.Uint32().Draw(t, "n") * 2654435761 % uint32(len(words)))
		})
		for range rapid.IntRange(1, 12).Draw(t, "slips") {
			words[place.Draw(t, "to")] = words[place.Draw(t, "from")]
		}
		file, err := syntax.Parse(languages.OfPath(fixture.Name), strings.Join(words, ""))
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range sentinel.Check(file, sentinel.Options{}) {
			if finding.Line < 1 || !strings.Contains(file.LineText(finding.Line), finding.Evidence) {
				t.Fatalf("the evidence is not on its line: %+v", finding)
			}
		}
	})
}

func checkFixture(t *testing.T, name, source string) {
	lines := strings.Split(source, "\n")
	got := make([][]string, len(lines))
	for _, finding := range check(t, languages.OfPath(name), source) {
		got[finding.Line-1] = append(got[finding.Line-1], strings.TrimSpace(finding.Rule+" "+finding.Program))
		if finding.Evidence == "" || !strings.Contains(lines[finding.Line-1], finding.Evidence) {
			t.Errorf("line %d does not hold the evidence %q", finding.Line, finding.Evidence)
		}
	}
	for i, line := range lines {
		want := ""
		if match := wanted.FindStringSubmatch(line); match != nil {
			want = match[1]
		}
		if found := strings.Join(slices.Compact(got[i]), ", "); found != want {
			t.Errorf("line %d: got %q: %s", i+1, found, line)
		}
	}
}

func TestRuleExamples(t *testing.T) {
	for _, rule := range sentinel.Rules() {
		if found := check(t, audit.Python, rule.Example); len(found) != 1 || found[0].Rule != rule.Name {
			t.Errorf("the example of %s gives %v", rule.Name, found)
		}
		if found := check(t, audit.Python, rule.Instead); len(found) != 0 {
			t.Errorf("the replacement for %s gives %v", rule.Name, found)
		}
	}
}

func TestProcessFindingSaysWhatToDo(t *testing.T) {
	finding := check(t, audit.Python, "from os import system as run\nrun('ls')\n")[0]
	if finding.Message != "os.system starts a process" {
		t.Errorf("message: %s", finding.Message)
	}
	for _, part := range []string{"shutil", "only the owner", ".auditgate.toml"} {
		if !strings.Contains(finding.Fix, part) {
			t.Errorf("the fix lacks %q: %s", part, finding.Fix)
		}
	}
}

func TestLongInputsHideNothing(t *testing.T) {
	var aliases strings.Builder
	for i := range 5_000 {
		fmt.Fprintf(&aliases, "a%d = a%d\n", i+1, i)
	}
	for name, source := range map[string]string{
		"aliases":    "a0 = eval\n" + aliases.String() + "a5000(x)\n",
		"rebindings": strings.Repeat("run = len\nrun(x)\n", 2_000) + "run = eval\nrun(x)\n",
		"attributes": "eval(x)" + strings.Repeat(".a", 4_000) + "\n",
		"sum":        "x = 'a'" + strings.Repeat(" + 'a'", 2_000) + " + eval(x)\n",
		"doubling":   "s = 'a'\n" + strings.Repeat("s = s + s\n", 25) + "getattr(x, s)\neval(x)\n",
		"comments":   strings.Repeat("# a remark\n", 30_000) + "eval(x)\n",
	} {
		found := check(t, audit.Python, source)
		last := strings.Count(source, "\n")
		if !slices.ContainsFunc(found, func(f audit.Finding) bool { return f.Line == last }) {
			t.Errorf("%s: nothing is found on the last line", name)
		}
	}
}
