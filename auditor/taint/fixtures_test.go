package taint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/auditor/fixture"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

// readFixtures reads one source file, or a project in a .txtar archive.
func readFixtures(t testing.TB, path string) map[string]fixture.Fixture {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if filepath.Ext(path) != ".txtar" {
		return map[string]fixture.Fixture{"views" + filepath.Ext(path): fixture.Read(string(text))}
	}
	files := map[string]fixture.Fixture{}
	for _, file := range txtar.Parse(text).Files {
		files[file.Name] = fixture.Read(string(file.Data))
	}
	return files
}

func fixturePaths(t testing.TB) []string {
	paths, err := filepath.Glob(filepath.Join("testdata", "*.*"))
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// checkPasted judges one text that belongs to no folder.
func checkPasted(t testing.TB, name, source string) audit.Report {
	p := new(project.Project)
	return Check(t.Context(),
		project.NewChange(p.Disk(t.Context()), project.Terms{}, project.Added(p.FileOf(name, source))))
}

func TestFixtures(t *testing.T) {
	for _, path := range fixturePaths(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			files, sources := readFixtures(t, path), map[string]string{}
			var report audit.Report
			for name, file := range files {
				if sources[name] = file.Source; len(files) == 1 {
					report = checkPasted(t, name, file.Source)
				}
			}
			if len(files) > 1 {
				report = Check(t.Context(), projecttest.Change(t, nil, sources))
			}
			if len(report.Gaps) > 0 {
				t.Errorf("gaps: %+v", report.Gaps)
			}
			for name, file := range files {
				elsewhere := func(f audit.Finding) bool { return f.Path != name }
				file.Expect(t, path+" "+name, slices.DeleteFunc(slices.Clone(report.Findings), elsewhere), true)
			}
		})
	}
}

func TestExampleFiresAndInsteadDoesNot(t *testing.T) {
	for _, rule := range Rules() {
		found := checkPasted(t, "app.py", rule.Example).Findings
		if len(found) != 1 || found[0].Rule != rule.Name || found[0].Blocking != rule.Blocking || found[0].CWE == 0 {
			t.Errorf("%s: Example gives %+v", rule.Name, found)
		}
		if found := checkPasted(t, "app.py", rule.Instead).Findings; len(found) > 0 {
			t.Errorf("%s: Instead gives %+v", rule.Name, found)
		}
		if docs, _ := os.ReadFile("../../docs/flow.md"); !strings.Contains(string(docs), "`"+rule.Name+"`") {
			t.Errorf("docs/flow.md does not list %s", rule.Name)
		}
	}
}
