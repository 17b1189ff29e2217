package deadcode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Each line of the project that ends in "want RULE" must be reported, and no other.
func TestProject(t *testing.T) {
	project, err := txtar.ParseFile("testdata/project.txtar")
	if err != nil {
		t.Fatal(err)
	}
	index := NewIndex()
	var want, got []string
	report := func(file string, findings ...audit.Finding) {
		for _, finding := range findings {
			got = append(got, fmt.Sprintf("%s:%d %s", file+finding.Path, finding.Line, finding.Rule))
		}
	}
	for _, file := range project.Files {
		text := string(file.Data)
		for i, line := range strings.Split(text, "\n") {
			if _, rule, marked := strings.Cut(line, " want "); marked {
				want = append(want, fmt.Sprintf("%s:%d %s", file.Name, i+1, rule))
			}
		}
		language := languages.OfPath(file.Name)
		if !languages.Parsed(language) {
			index.AddText(text)
			report(file.Name, MarkersInText(language, text)...)
			continue
		}
		tree, err := syntax.Parse(language, text)
		if err != nil {
			t.Fatal(err)
		}
		index.AddTree(file.Name, tree, true)
		report(file.Name, Markers(tree)...)
	}
	report("", index.Findings()...)
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
