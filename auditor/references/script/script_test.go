package script_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/auditgate/auditgate/auditor/references/casetest"
	"github.com/auditgate/auditgate/auditor/references/script"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

func TestCases(t *testing.T) { casetest.Run(t, script.Check) }

func TestSnippetGetsOnlyWhatIsCertainAlone(t *testing.T) {
	p := &project.Project{}
	file := p.FileOf("", "Here it is:\n\n```js\nimport { slurp } from 'fs';\nimport { a } from './a.js';\n"+
		"const b = unknown(a);\nb = 1;\n```\n")
	file.Submitted, file.Pasted, file.Mode = true, true, audit.ModeCode
	report := script.Check(t.Context(), project.NewChange(p.Disk(t.Context()), project.Terms{}, project.Added(file)))
	var found []string
	for _, finding := range report.Findings {
		found = append(found, fmt.Sprint(finding.Line, " ", finding.Rule))
	}
	if want := []string{"4 missing-member", "7 constant-assigned"}; !slices.Equal(found, want) || len(report.Gaps) > 0 {
		t.Errorf("found %q and gaps %v, want %q", found, report.Gaps, want)
	}
}

// Whatever the barrels between them, rings included, a name is missing just if no module that can be reached has it.
func TestBarrelsInAnyShape(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 40 {
		const count = 6
		files, stars := map[string]string{}, map[int][]int{}
		for i := range count {
			stars[i] = []int{random.IntN(count), random.IntN(count)}
			const module = "export const name%d = 1;\nexport * from './m%d';\nexport * from './m%d';\n"
			files[fmt.Sprintf("m%d.ts", i)] = fmt.Sprintf(module, i, stars[i][0], stars[i][1])
		}
		reached := []int{0}
		for at := 0; at < len(reached); at++ {
			for _, next := range stars[reached[at]] {
				if !slices.Contains(reached, next) {
					reached = append(reached, next)
				}
			}
		}
		user := map[string]string{"use.ts": "import { name0, name1, name2, name3, name4, name5 } from './m0';\n"}
		report := script.Check(t.Context(), projecttest.Change(t, files, user))
		if len(report.Findings) != count-len(reached) {
			t.Fatalf("stars %v reach %v, and the findings are %v", stars, reached, report.Findings)
		}
	}
}

func TestAPartOfADeclaredPackageIsNotUnknown(t *testing.T) {
	files := map[string]string{
		"package.json": "{}", "node_modules/left/index.js": "",
		"inner/package.json": `{"devDependencies": {"jest": "^30.0.0", "vue": "^3.0.0"}}`,
	}
	user := map[string]string{
		"inner/a.js": "require('@jest/globals');\nrequire('@vue/shared');\nrequire('@made/up');\n",
	}
	report := script.Check(t.Context(), projecttest.Change(t, files, user))
	if len(report.Findings) != 1 || report.Findings[0].Line != 3 {
		t.Errorf("found %v", report.Findings)
	}
}
