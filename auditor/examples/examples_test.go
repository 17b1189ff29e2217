package examples

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/internal/sandbox"
)

func needs(t *testing.T, program string) {
	t.Helper()
	if _, err := sandbox.SelfTest(); err != nil {
		t.Skip(err)
	}
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(err)
	}
}

// account is a line for each finding and each gap, after one that says whether anything ran.
func account(report audit.Report) []string {
	lines := []string{"nothing ran"}
	if len(report.Examined) > 0 {
		lines[0] = "ran"
	}
	for _, finding := range report.Findings {
		kind := map[bool]string{true: "blocks ", false: "advice "}[finding.Blocking]
		lines = append(lines, kind+audit.PlaceName(finding.Path, finding.Line)+" "+finding.Message)
	}
	for _, gap := range report.Gaps {
		lines = append(lines, map[bool]string{true: "missed ", false: "skipped "}[gap.Required]+gap.Reason)
	}
	return lines
}

func wantAccount(t *testing.T, report audit.Report, want ...string) {
	t.Helper()
	got := account(report)
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = strings.HasPrefix(got[i], want[i])
	}
	if !same {
		t.Errorf("got\n%s\nwant lines that start with\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// Each file in testdata holds cases. A case is the files "NAME/goal", "NAME/examples", "NAME/want",
// "NAME/before/PATH" and "NAME/after/PATH". The file's name is the program that its cases need.
func TestCases(t *testing.T) {
	archives, _ := filepath.Glob(filepath.Join("testdata", "*.txtar"))
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		cases := map[string]map[string]string{}
		for _, file := range archive.Files {
			title, part, _ := strings.Cut(file.Name, "/")
			if cases[title] == nil {
				cases[title] = map[string]string{}
			}
			cases[title][part] = string(file.Data)
		}
		program := strings.TrimSuffix(filepath.Base(name), ".txtar")
		for title, parts := range cases {
			t.Run(program+"/"+title, func(t *testing.T) {
				needs(t, program)
				t.Parallel()
				change := projecttest.Change(t, below(parts, "before/"), below(parts, "after/"))
				change.Terms = project.Terms{Goal: parts["goal"], Examples: parts["examples"], Run: project.RunExamples}
				wantAccount(t, Check(t.Context(), change), strings.Split(strings.TrimSpace(parts["want"]), "\n")...)
			})
		}
	}
}

func below(parts map[string]string, folder string) map[string]string {
	files := map[string]string{}
	for name, content := range parts {
		if path, found := strings.CutPrefix(name, folder); found {
			files[path] = content
		}
	}
	return files
}

func checkFile(t *testing.T, path, code string, terms project.Terms) audit.Report {
	t.Helper()
	change := projecttest.Change(t, nil, map[string]string{path: code})
	change.Terms = terms
	return Check(t.Context(), change)
}

func TestTheRulesOwnExample(t *testing.T) {
	needs(t, "python3")
	terms := project.Terms{Run: project.RunExamples}
	report := checkFile(t, "a.py", rule.Example, terms)
	wantAccount(t, report, "ran", "blocks a.py:3 half(8) returns 2, but its doctest expects 4")
	if len(report.Findings) == 1 &&
		*report.Findings[0].Proof != (audit.Proof{Input: "half(8)", Expected: "4", Actual: "2"}) {
		t.Error(report.Findings[0].Proof)
	}
	wantAccount(t, checkFile(t, "a.py", rule.Instead, terms), "ran")
}

func TestWhatIsNotRun(t *testing.T) {
	const code, listed = "def f(n):\n    return n\n", "f(1) == 2"
	wantAccount(t, checkFile(t, "a.py", code, project.Terms{Examples: listed}), "nothing ran")
	wantAccount(t, checkFile(t, "a.py", code, project.Terms{Goal: "Echo n.", Run: project.RunOff}), "nothing ran")
	wantAccount(t, checkFile(t, "a.py", code, project.Terms{Examples: listed, Run: project.RunOff}),
		"nothing ran", "skipped 1 example was not run: running code is turned off")
	wantAccount(t, checkFile(t, "a.rb", "def f(n) = n\n", project.Terms{Examples: listed, Run: project.RunExamples}),
		"nothing ran", "missed 1 example was not run: only Python")
}

func TestAFileSentAheadOfItsNeighbour(t *testing.T) {
	needs(t, "python3")
	const code = "from shop.tax import rate\ndef f(n):\n    return n\n"
	change := projecttest.Change(t, map[string]string{"shop/__init__.py": ""}, map[string]string{"shop/a.py": code})
	change.Terms = project.Terms{Examples: "f(1) == 1", Run: project.RunExamples, Partial: true}
	wantAccount(t, Check(t.Context(), change), "nothing ran", "skipped 1 example was not run")
}

func TestAWarmInterpreterRunsOnce(t *testing.T) {
	needs(t, "python3")
	defer call.KeepWarm()() //nolint:errcheck // it has no error to give
	const code = "import math\ndef f(n):\n    math.calls = getattr(math, 'calls', 0) + n\n    return math.calls\n"
	change := projecttest.Change(t, nil, map[string]string{"a.py": code})
	change.Terms = project.Terms{Examples: "f(1) == 1", Run: project.RunExamples}
	for range 5 {
		wantAccount(t, Check(t.Context(), change), "ran")
	}
}

func TestEarlierAttempts(t *testing.T) {
	needs(t, "python3")
	const code = "def f(n):\n    return n * 2\n"
	terms := project.Terms{Examples: "f(1) == 2\nf(2) == 5", Run: project.RunExamples}
	terms.Remembered, terms.Examples = Remember(terms), ""
	terms.Remembered = Remember(terms)
	wantAccount(
		t,
		checkFile(t, "a.py", code, terms),
		"ran",
		"blocks a.py:1 f(2) returns 4, but an example from an earlier",
	)
	terms.Examples = ">>> f( 2 )\n4"
	wantAccount(t, checkFile(t, "a.py", code, terms),
		"ran", "skipped the example `f(2)` expected `5` in an earlier attempt; the new `4` replaces that")
}

func TestAFencedSnippetWithNoProject(t *testing.T) {
	needs(t, "python3")
	alone := &project.Project{}
	file := alone.FileOf(
		"",
		"Here it is:\n\n```python\ndef f(n):\n    return 1 // n\n```\n\nUse it so:\n\n```python\nf(input())\n```\n",
	)
	file.Form = project.Form{Submitted: true, Pasted: true}
	terms := project.Terms{Examples: "f(0) == 0", Run: project.RunExamples}
	report := Check(t.Context(), project.NewChange(alone.Disk(t.Context()), terms, project.Added(file)))
	wantAccount(t, report, "ran", "blocks line 5 f(0) raises ZeroDivisionError")
}
