package coverage

import (
	"io/fs"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var sources = []string{"app.py", "lib/app.py", "src/pkg/core.py", "web/src/core.py", "x/twin.py", "y/twin.py"}

func collect(reports map[string]string) (*Summary, map[string]error) {
	return Collect(sources, []string{".", "web"}, func(file string) (string, error) {
		if text, ok := reports[file]; ok {
			return text, nil
		}
		return "", fs.ErrNotExist
	})
}

func TestEveryFormatGivesTheSameLines(t *testing.T) {
	want := []File{{Path: "src/pkg/core.py", Lines: 4, Covered: 1, Uncovered: "2-3, 7", firstUncovered: 2}}
	for report, text := range map[string]string{
		"lcov.info": "TN:\nSF:C:\\ci\\src\\pkg\\core.py\nDA:1,2\nDA:2,0,hash\nDA:3,0\nDA:7,0\nend_of_record\n",
		"coverage.xml": `<?xml version="1.0" encoding="UTF-16"?><coverage>` +
			`<sources><source>/ci/src</source></sources><packages><package><classes>` +
			`<class filename="pkg/core.py"><lines><line number="1" hits="1"/><line number="2" hits="0"/>` +
			`<line number="3" hits="0"/><line number="7" hits="0"/>` +
			`</lines></class></classes></package></packages></coverage>`,
		"coverage.json": `{"meta":{},"files":{"pkg/core.py":{"executed_lines":[1],"missing_lines":[2,3,7]}}}`,
		"coverage/coverage-final.json": `{"/ci/src/pkg/core.py":{"s":{"0":1,"1":0,"2":0,"3":0},"statementMap":` +
			`{"0":{"start":{"line":1}},"1":{"start":{"line":2}},"2":{"start":{"line":3}},"3":{"start":{"line":7}}}}}`,
		"cover.out": "mode: set\nm.test/m/src/pkg/core.py:1.1,1.9 1 1\nm.test/m/src/pkg/core.py:1.9,3.2 2 0\n\n" +
			"mode: set\nm.test/m/src/pkg/core.py:7.1,7.2 1 0\n",
	} {
		summary, failures := collect(map[string]string{report: text})
		if summary == nil {
			t.Fatalf("%s: %v", report, failures)
		}
		if diff := cmp.Diff(want, summary.Files, cmp.AllowUnexported(File{})); diff != "" {
			t.Errorf("%s: %s", report, diff)
		}
	}
}

func TestALineThatRanInAnyReportIsCovered(t *testing.T) {
	summary, _ := collect(map[string]string{
		"lcov.info":     "SF:app.py\nDA:1,1\nDA:2,0\nDA:3,0\n",
		"coverage.lcov": "SF:./app.py\nDA:1,0\nDA:2,1\n",
	})
	if findings := summary.Findings(); summary.Percent() != 66 || len(findings) != 1 || findings[0].Line != 3 {
		t.Errorf("%+v", summary)
	}
}

func TestLocate(t *testing.T) {
	for _, c := range [][3]string{
		{"lcov.info", "app.py", "app.py"}, {"lcov.info", "/ci/lib/app.py", "lib/app.py"}, {"lcov.info", "twin.py", ""},
		{"web/coverage/lcov.info", "src/core.py", "web/src/core.py"}, {"x/lcov.info", "twin.py", "x/twin.py"},
		{"lcov.info", "../../etc/passwd", ""},
	} {
		if got := newLocator(sources).find(c[0], c[1]); got != c[2] {
			t.Errorf("%s in %s: got %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func TestBadReportIsNamed(t *testing.T) {
	for _, text := range []string{
		"", "SF:app.py\nDA:x\n", "<coverage><packages>", "<html/>", `{"files":`, "mode: set\nnonsense\n",
		"mode: set\napp.py:1.1,2000000000.1 1 0\n", "SF:gone.py\nDA:1,0\n",
	} {
		summary, failures := collect(map[string]string{"lcov.info": text})
		if summary != nil || failures["lcov.info"] == nil {
			t.Errorf("%q: %+v, %v", text, summary, failures)
		}
	}
}
