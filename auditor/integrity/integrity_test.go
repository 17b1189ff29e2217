package integrity

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

// A scenario is a change to the project in a txtar file. The archive's comment lists them:
//
//	## title => the rules that must be reported, with "?" after one that is advice
//	@ path           the file that the lines below edit
//	- text           replaced, once, by the "+" lines; with none, they are appended
//	+ text
//	> path           moves the file there, or with no path deletes it
type scenario struct {
	title         string
	want          []string
	before, after map[string]string
}

func scenarios(t *testing.T) (all []scenario) {
	t.Helper()
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		before := map[string]string{}
		for _, file := range archive.Files {
			before[file.Name] = string(file.Data)
		}
		for _, text := range strings.Split("\n"+string(archive.Comment), "\n## ")[1:] {
			head, edits, _ := strings.Cut(text, "\n")
			title, want, _ := strings.Cut(head, "=>")
			s := scenario{filepath.Base(name) + "/" + title, strings.Fields(want), before, map[string]string{}}
			for _, edit := range strings.Split("\n"+edits, "\n@ ")[1:] {
				s.apply(t, edit)
			}
			all = append(all, s)
		}
	}
	return all
}

func (s scenario) apply(t *testing.T, edit string) {
	t.Helper()
	lines := strings.Split(edit, "\n")
	name, marked := lines[0], map[byte][]string{}
	for _, line := range lines[1:] {
		if line != "" {
			marked[line[0]] = append(marked[line[0]], line[min(2, len(line)):])
		}
	}
	text, edited := s.after[name]
	if !edited {
		text = s.before[name]
	}
	from, to := strings.Join(marked['-'], "\n"), strings.Join(marked['+'], "\n")
	switch {
	case marked['>'] != nil:
		if s.after[name] = projecttest.Deleted; marked['>'][0] != "" {
			s.after[marked['>'][0]] = text
		}
	case from == "":
		s.after[name] = text + to + "\n"
	case !strings.Contains(text, from):
		t.Fatalf("%s: %s does not hold %q", s.title, name, from)
	default:
		s.after[name] = strings.Replace(text, from, to, 1)
	}
}

func rulesIn(report audit.Report) (rules []string) {
	for _, finding := range report.Findings {
		if finding.Blocking {
			rules = append(rules, finding.Rule)
		} else {
			rules = append(rules, finding.Rule+"?")
		}
	}
	return rules
}

func (s scenario) verify(t *testing.T) {
	t.Helper()
	report := Check(t.Context(), projecttest.Change(t, s.before, s.after))
	if got := rulesIn(report); !slices.Equal(got, s.want) {
		t.Errorf("got %v, want %v", got, s.want)
		for _, finding := range report.Findings {
			t.Logf("%s:%d %s", finding.Path, finding.Line, finding.Message)
		}
	}
	for _, finding := range report.Findings {
		if finding.Path == "" || finding.Line < 1 || SendsBackOnce(finding) && finding.Subject == "" {
			t.Errorf("a finding lacks its place or its subject: %+v", finding)
		}
	}
}

func TestScenarios(t *testing.T) {
	for _, s := range scenarios(t) {
		t.Run(s.title, s.verify)
	}
}

func TestWindowsLineEndsAndByteOrderMarksChangeNothing(t *testing.T) {
	for _, s := range scenarios(t) {
		for name, text := range s.after {
			if text != projecttest.Deleted {
				s.after[name] = "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")
			}
		}
		if s.verify(t); t.Failed() {
			t.Fatal("in", s.title)
		}
	}
}

func TestCodeAsItStandsDrawsNothing(t *testing.T) {
	for _, s := range scenarios(t) {
		maps.DeleteFunc(s.after, func(_, text string) bool { return text == projecttest.Deleted })
		change := projecttest.Change(t, nil, s.after)
		change.Standing = true
		if got := rulesIn(Check(t.Context(), change)); got != nil {
			t.Errorf("%s: got %v", s.title, got)
		}
	}
}

func TestLoneTextWithNoEarlierVersionGetsAdvice(t *testing.T) {
	change := projecttest.Change(t, nil, map[string]string{"test_f.py": "def test_a():\n    pass\n"})
	change.Partial = true
	if got := rulesIn(Check(t.Context(), change)); !slices.Equal(got, []string{"test-cannot-fail?"}) {
		t.Errorf("got %v", got)
	}
}

func TestOneFileAheadOfItsChange(t *testing.T) {
	const first, second = "def test_a():\n    assert f(3) == 4\n\n\n", "def test_b():\n    assert f(5) == 6\n"
	for after, want := range map[string]string{
		first:                                  "test-removed?",
		first + "@pytest.mark.skip\n" + second: "test-skipped",
	} {
		change := projecttest.Change(t, map[string]string{"test_f.py": first + second},
			map[string]string{"test_f.py": after})
		change.Partial = true
		report := Check(t.Context(), change)
		if got := rulesIn(report); !slices.Equal(got, []string{want}) || report.Findings[0].Subject != "test_b" {
			t.Errorf("got %+v, want %s of test_b", report.Findings, want)
		}
	}
}
