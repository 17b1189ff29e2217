package suite_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/auditgate/auditgate/auditor/suite"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
)

type files = map[string]string

// scenario is a change, and a part of what the stage must say of it.
type scenario struct {
	name          string
	before, after files
	// blocks is in the findings and gap is in not_checked. Where one is empty, so is that list.
	blocks, gap string
	budget      time.Duration
}

func newChange(t *testing.T, base, before, after files) *project.Change {
	if _, err := sandbox.SelfTest(); err != nil {
		t.Skip(err)
	}
	all := maps.Clone(base)
	maps.Copy(all, before)
	change := projecttest.Change(t, all, after)
	change.Run, change.Settings.RunBudget = project.RunTests, 5*time.Minute
	return change
}

func said(report audit.Report) (findings, gaps string) {
	for _, f := range report.Findings {
		findings += fmt.Sprintf("%s:%d %s %v\n", f.Path, f.Line, f.Message, f.Related)
	}
	return findings, strings.Join(report.NotChecked(), "\n")
}

func expect(t *testing.T, report audit.Report, blocks, gap string) {
	t.Helper()
	findings, gaps := said(report)
	if !strings.Contains(findings, blocks) || blocks == "" && findings != "" ||
		!strings.Contains(gaps, gap) || gap == "" && gaps != "" {
		t.Errorf("want findings with %q and gaps with %q\nfindings: %s\ngaps: %s", blocks, gap, findings, gaps)
	}
}

func play(t *testing.T, base files, prepare func(*testing.T, *project.Change), scenarios ...scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			change := newChange(t, base, s.before, s.after)
			if s.budget != 0 {
				change.Settings.RunBudget = s.budget
			}
			prepare(t, change)
			report := suite.Check(t.Context(), change)
			expect(t, report, s.blocks, s.gap)
			if s.gap == "" && len(report.Examined) == 0 {
				t.Error("nothing was examined")
			}
		})
	}
}

func needPython(module string) func(*testing.T, *project.Change) {
	return func(t *testing.T, _ *project.Change) {
		if python, err := toolchain.FindPython("", ""); err != nil || module != "" && !python.Has(module) {
			t.Skip("this needs Python", module)
		}
	}
}

const (
	double = "def double(n):\n    return n * 2\n"
	wrong  = "def double(n):\n    return n * 3\n"
	sound  = "def double(n):\n    return n + n\n"
	cases  = "import os, unittest\nfrom shop.maths import double\nclass Maths(unittest.TestCase):\n" +
		"    def test_two(self):\n        self.assertEqual(double(2), 4)\n"
	code, tests = "shop/maths.py", "tests/test_maths.py"
)

var shop = files{"shop/__init__.py": "", code: double, tests: cases}

func also(name, body string) string {
	return cases + "    def " + name + "(self):\n        " + body + "\n"
}

func pythonScenarios() []scenario {
	old := also("test_old", "self.assertEqual(double(1), 9)")
	return []scenario{
		{name: "sound", after: files{code: sound}},
		{name: "broken", after: files{code: wrong}, blocks: tests + ":5 Maths.test_two passed before this change"},
		{name: "raises", after: files{code: "def double(n):\n    return n / 0\n"}, blocks: "{shop/maths.py 2 "},
		{name: "does not import", after: files{code: "import shop.gone\n"}, blocks: "No module named 'shop.gone'"},
		{name: "deleted module", after: files{code: projecttest.Deleted}, blocks: "No module named 'shop.maths'"},
		{
			name:   "exits early",
			after:  files{code: "import os\ndef double(n):\n    os._exit(0)\n"},
			blocks: "exits before",
		},
		{name: "old failure", before: files{tests: old}, after: files{code: sound}, gap: "test_old failed before"},
		{name: "behind an old failure", before: files{tests: old}, after: files{code: wrong}, blocks: "test_two"},
		{name: "new test", after: files{tests: old}, blocks: "test_old is new"},
		{name: "new file", after: files{"tests/test_new.py": old}, blocks: "test_old is new"},
		{
			name: "old failure renamed", before: files{tests: old},
			after: files{tests: strings.Replace(old, "test_old", "test_older", 1)}, gap: "failed before",
		},
		{name: "test rewritten", after: files{code: wrong, tests: strings.Replace(cases, "4", "6", 1)}},
		{
			name:   "new test leans on an earlier one",
			before: files{tests: also("test_a", "os.environ['READY'] = '1'")},
			after: files{tests: also("test_a", "os.environ['READY'] = '1'") +
				"    def test_b(self):\n        assert os.environ.get('READY')\n"},
			gap: "depends on other tests",
		},
		{name: "not installed", after: files{code: "import absent_thing\n" + sound}, gap: "absent_thing, which is not"},
		{
			name: "generated module", before: files{".gitignore": "_version.py\n", "shop/_version.py": ""},
			after: files{code: "from shop import _version\n" + sound}, gap: "git ignores",
		},
		{
			name: "ignored data", before: files{".gitignore": "*.db\n", "data/a.db": ""},
			after: files{tests: also("test_data", "open('data/a.db')")}, gap: "git ignores",
		},
		{
			name:   "asserts ignored data",
			before: files{".gitignore": "*.db\n", "data/a.db": "", "data/b.txt": ""},
			after: files{
				tests: also("test_data", "db = os.path.join('data', 'a.db')\n        assert os.path.exists(db)"),
			},
			gap: "git ignores",
		},
		{
			name: "asserts absent data", before: files{".gitignore": "*.db\n", "a.db": ""},
			after: files{tests: also("test_data", "assert os.path.exists('b.db')")}, blocks: "test_data is new",
		},
		{
			name: "under samples", before: files{tests: "", "shop/samples/test_a.py": cases},
			after: files{code: wrong}, blocks: "shop/samples/test_a.py:5",
		},
		{
			name: "sample project", before: files{"samples/a/test_a.py": cases, "samples/a/setup.py": ""},
			after: files{code: sound}, gap: "samples/a/test_a.py: these tests were not run",
		},
		{
			name: "namesake of a standard module", before: files{"pyproject.toml": "", "src/a.py": ""},
			after: files{code: sound, "src/types.py": "", "src/difflib.py": ""}, gap: "no test imports",
		},
		{name: "absent data", after: files{tests: also("test_data", "open('data/a.db')")}, blocks: "test_data is new"},
		{name: "variable", after: files{tests: also("test_key", "os.environ['SHOP_KEY']")}, gap: "sandbox denies"},
		{
			name:   "data file",
			before: files{tests: also("test_rate", "assert open('rate.json').read() == '1'"), "rate.json": "1"},
			after:  files{"rate.json": "2"},
			blocks: "test_rate",
		},
		{name: "unreached", after: files{"shop/lone.py": "x = 1\n"}, gap: "shop/lone.py: no test imports"},
	}
}

func TestUnittest(t *testing.T) {
	play(t, shop, needPython(""), append(pythonScenarios(),
		scenario{
			name: "hangs", after: files{code: "import time\ndef double(n):\n    time.sleep(60)\n"},
			budget: 20 * time.Second, blocks: "it does not finish",
		},
		scenario{
			name: "edited to be slow", budget: 36 * time.Second,
			after: files{tests: cases + "        __import__('time').sleep(4)\n"},
		},
		scenario{
			name: "over the budget", before: files{tests: also("test_slow", "__import__('time').sleep(60)")},
			after: files{code: sound}, budget: time.Second, gap: "did not fit the time budget of 1s",
		},
		scenario{
			name:   "class set-up",
			before: files{tests: cases + "    @classmethod\n    def setUpClass(cls): double(None or 1)\n"},
			after:  files{code: "def double(n):\n    raise ValueError('no')\n"},
			blocks: "Maths passed before",
		})...)
}

func TestPytest(t *testing.T) {
	base := maps.Clone(shop)
	base["pytest.ini"] = "[pytest]\ntestpaths = tests\naddopts = -x\n"
	const table = "import pytest\nfrom shop.maths import double\n@pytest.mark.parametrize('n', [0, 1])\n" +
		"def test_table(n):\n    assert double(n) == n + n\n@pytest.mark.xfail\ndef test_known():\n    assert 0\n"
	play(t, base, needPython("pytest"), append(
		pythonScenarios()[:9],
		scenario{
			name:   "parameters",
			before: files{tests: table},
			after:  files{code: wrong},
			blocks: "test_table[1] passed",
		},
		scenario{name: "expected failure", before: files{tests: table}, after: files{code: sound}},
		scenario{
			name: "conftest", before: files{"tests/conftest.py": "from shop.maths import double\n"},
			after: files{code: "x = 1\n"}, blocks: "cannot import name 'double'",
		},
		scenario{
			name:  "outside testpaths",
			after: files{"old/test_x.py": "def test_x(): assert 0"},
			gap:   "left out by",
		},
		scenario{
			name:  "plugin",
			after: files{"tests/test_x.py": "def test_x(absent_one): pass"},
			gap:   "needs a plugin",
		},
	)...)
}

func TestNode(t *testing.T) {
	const adds = "import assert from 'node:assert';\nimport { describe, test } from 'node:test';\n" +
		"import { sum } from './sum.js';\ndescribe('sum', () => {\n" +
		"  test('adds', () => assert.equal(sum(2, 3), 5));\n});\n"
	const old = adds + "test('old', () => assert.equal(sum(0, 0), 1));\n"
	sum := func(body string) files { return files{"sum.js": "export const sum = (a, b) => " + body} }
	base := files{"package.json": `{"type": "module", "scripts": {"test": "node --test"}}`, "sum.test.js": adds}
	maps.Copy(base, sum("a + b"))
	play(t, base, func(t *testing.T, _ *project.Change) {
		if node, err := toolchain.FindNode("", ""); err != nil || node.Major > 0 && node.Major < 20 {
			t.Skip("this needs Node 20")
		}
	},
		scenario{name: "sound", after: sum("b + a")},
		scenario{name: "broken", after: sum("a * b"), blocks: `sum.test.js:5 the test "sum > adds" passed`},
		scenario{name: "exits early", after: sum("process.exit(0)"), blocks: "exits before"},
		scenario{name: "does not load", after: files{"sum.js": "export const add = 1"}, blocks: "SyntaxError"},
		scenario{name: "deleted module", after: files{"sum.js": projecttest.Deleted}, blocks: "Cannot find module"},
		scenario{name: "old failure", before: files{"sum.test.js": old}, after: sum("b + a"), gap: "old failed before"},
		scenario{name: "new test", after: files{"sum.test.js": old}, blocks: "old is new"},
		scenario{name: "not installed", after: sum("a + b; import 'absent-thing'"), gap: "absent-thing, which is not"},
		scenario{
			name: "generated", before: files{".gitignore": "dist\n", "dist/x.js": ""},
			after: sum("a + b; import './dist/x.js'"), gap: "git ignores",
		},
		scenario{
			name:   "plain script",
			after:  sum("a * b"),
			blocks: "sum.test.js passed before",
			before: files{
				"sum.test.js": "import { sum } from './sum.js';\nif (sum(2, 3) !== 5) throw new Error('no');",
			},
		},
		scenario{
			name: "run by node alone", after: sum("a * b"), blocks: "sum.test.js passed before",
			before: files{
				"package.json": `{"type": "module", "scripts": {"test": "node sum.test.js"}}`,
				"sum.test.js":  "import { sum } from './sum.js';\nif (sum(2, 3) !== 5) throw new Error('no');",
			},
		},
		scenario{
			name: "no test script", after: sum("a * b"), blocks: "sum.test.js passed before",
			before: files{
				"package.json": `{"type": "module"}`,
				"sum.test.js": "import assert from 'assert';\nimport { sum } from './sum.js';\n" +
					"assert(sum(2, 3) === 5);",
			},
		},
		scenario{
			name:  "unknown runner",
			after: sum("a * b"),
			gap:   "sum.test.js: these tests were not run",
			before: files{
				"package.json": `{"scripts": {"test": "node all.js"}}`,
				"sum.test.js":  "require('./sum');\nit('a')",
			},
		},
		scenario{
			name:  "other runner",
			after: sum("a * b"),
			gap:   "they need mocha",
			before: files{
				"package.json": `{"scripts": {"test": "mocha"}}`,
				"sum.test.js":  "require('./sum');\nit('a')",
			},
		},
	)
}

func TestGo(t *testing.T) {
	const table = "package app\nimport (\"testing\"; \"shop/sum\")\nfunc TestSum(t *testing.T) {\n" +
		"\tt.Run(\"old\", func(t *testing.T) { t.Skip() })\n" +
		"\tt.Run(\"adds\", func(t *testing.T) { t.Parallel(); if sum.Of(2, 3) != 5 { t.Fatal(\"wrong sum\") } })\n}\n"
	old := strings.Replace(table, "t.Skip()", "t.Error(1)", 1)
	sum := func(body string) files {
		return files{
			"sum/sum.go": "package sum\nimport \"os\"\nvar _ = os.Exit\nfunc Of(a, b int) int { " + body + " }\n",
		}
	}
	base := files{
		"go.mod": "module shop\ngo 1.22\n", "app/app_test.go": table,
		"other/app/a_test.go": "package app\nimport (\"testing\"; _ \"shop/sum\")\nfunc TestA(*testing.T) {}\n",
		"third/app/a_test.go": "package app\nimport (\"testing\"; _ \"shop/sum\")\nfunc TestA(*testing.T) {}\n",
	}
	maps.Copy(base, sum("return a + b"))
	play(
		t,
		base,
		func(t *testing.T, _ *project.Change) {
			if _, err := toolchain.FindGo("", ""); err != nil {
				t.Skip(err)
			}
		},
		scenario{name: "sound", after: sum("return b + a")},
		scenario{name: "broken", after: sum("return a * b"), blocks: "app/app_test.go:5 TestSum/adds passed before"},
		scenario{name: "panics", after: sum("return a / (b - 3)"), blocks: "divide by zero"},
		scenario{name: "exits early", after: sum("os.Exit(0); return 0"), blocks: "TestSum/adds"},
		scenario{name: "does not compile", after: sum("return c"), blocks: "undefined: c"},
		scenario{
			name:   "old failure",
			before: files{"app/app_test.go": old},
			after:  sum("return b + a"),
			gap:    "failed before",
		},
		scenario{
			name:   "behind an old one",
			before: files{"app/app_test.go": old},
			after:  sum("return 0"),
			blocks: "wrong sum",
		},
		scenario{
			name: "generated", before: files{".gitignore": "gen.go\n", "sum/gen.go": "package sum\nconst zero = 0\n"},
			after: sum("return a + b + zero"), gap: "git ignores",
		},
	)
}

func TestChecks(t *testing.T) {
	const lint = `n=$(grep -c bad a.txt); grep -Hn bad ./*.txt && ` +
		`{ [ $n = 1 ] && echo "1 error" || echo "$n errors"; exit 1; }; :`
	withCheck := func(run ...string) func(*testing.T, *project.Change) {
		return func(_ *testing.T, change *project.Change) {
			change.Policy.Checks = []config.Check{{Name: "lint", Run: run}}
		}
	}
	two := files{"a.txt": "bad one\nbad two\n"}
	play(
		t,
		files{"a.txt": "good\n"},
		withCheck("sh", "-c", lint),
		scenario{name: "passes", after: files{"a.txt": "fine\n"}},
		scenario{
			name:   "now fails",
			after:  files{"a.txt": "x\nbad\n"},
			blocks: `a.txt:2 the check "lint" passed before`,
		},
		scenario{
			name:   "old faults move",
			before: two,
			after:  files{"a.txt": "\nbad two\nbad one\n"},
			gap:    "nothing new",
		},
		scenario{name: "one is mended", before: two, after: files{"a.txt": "bad two\n"}, gap: "nothing new"},
		scenario{
			name:   "one is swapped",
			before: two,
			after:  files{"a.txt": "bad two\nbad three\n"},
			blocks: "bad three",
		},
		scenario{
			name:   "one is repeated",
			before: two,
			after:  files{"a.txt": "bad one\nbad two\nbad two\n"},
			blocks: "a.txt:3",
		},
	)
	play(t, two, withCheck("sh", "-c", "cat a.txt; mktemp -u; date; exit 1"),
		scenario{name: "no places, nothing new", after: files{"a.txt": "bad one\n"}, gap: "nothing new"},
		scenario{name: "no places, a new line", after: files{"a.txt": "worse\n"}, blocks: "something new: worse"},
	)
	change := newChange(t, two, nil, files{"a.txt": ""})
	withCheck("no-such-linter")(t, change)
	if report := suite.Check(t.Context(), change); len(report.Gaps) != 1 || !report.Gaps[0].Required {
		t.Errorf("a check with no program gives %+v", report)
	}
}

func TestAnUnchangedTreeRunsNothing(t *testing.T) {
	change := newChange(t, shop, nil, files{code: wrong})
	needPython("")(t, change)
	runs := 0
	change.Progress = func(_ audit.Stage, done, _ int) { runs += 1 - min(done, 1) }
	first, _ := said(suite.Check(t.Context(), change))
	ranFirst := runs
	if again, _ := said(suite.Check(t.Context(), change)); again != first || first == "" || runs != ranFirst {
		t.Errorf("%d runs after %d gave %q, then %q", runs, ranFirst, first, again)
	}
	if err := os.WriteFile(filepath.Join(change.Dir(), code), []byte(sound), 0o600); err != nil {
		t.Fatal(err)
	}
	// A request reads a file once, so it takes the next one to see that.
	disk := (&project.Project{Root: change.Root, Settings: change.Settings}).Disk(t.Context())
	mended := project.NewChange(disk, change.Terms, project.NewDelta(change.Files[0].Old, disk.File(code)))
	expect(t, suite.Check(t.Context(), mended), "", "")
}

func TestWithRunningOff(t *testing.T) {
	change := projecttest.Change(t, shop, files{code: wrong})
	change.Run, change.Policy.Checks = project.RunOff, []config.Check{{Name: "types", Run: []string{"mypy"}}}
	report := suite.Check(t.Context(), change)
	expect(t, report, "", "tests were not run")
	expect(t, report, "", `"types" was not run`)
}

func TestRunEarlier(t *testing.T) {
	change := newChange(t, shop, files{tests: also("test_zero", "self.assertEqual(double(0), 0)")},
		files{code: wrong, tests: projecttest.Deleted})
	needPython("")(t, change)
	report := suite.RunEarlier(t.Context(), change, []suite.Named{{tests, "test_two"}, {tests, "Maths.test_zero"}})
	if len(report.Findings) != 1 || report.Findings[0].Subject != "test_two" || report.Findings[0].Line != 5 {
		t.Errorf("%+v", report)
	}
}

func TestAPlainClassIsRunOrNamed(t *testing.T) {
	const plain = "class Base:\n    pass\n\nclass TestPlain(Base):\n\n" +
		"    def test_three(self):\n        assert double(3) == 6\n"
	change := newChange(t, shop, files{tests: cases + plain}, files{code: "def double(n):\n    return n * n\n"})
	needPython("")(t, change)
	if python, _ := toolchain.FindPython("", ""); python.Has("pytest") {
		expect(t, suite.Check(t.Context(), change), "TestPlain.test_three passed before", "")
	} else {
		expect(t, suite.Check(t.Context(), change), "", "TestPlain need pytest")
	}
}

func TestWhatDidNotFitTheBudgetIsTriedAgain(t *testing.T) {
	slow := files{"tests/test_slow.py": also("test_slow", "__import__('time').sleep(60)")}
	change := newChange(t, shop, slow, files{code: sound})
	needPython("")(t, change)
	change.Settings.RunBudget = 2 * time.Second
	expect(t, suite.Check(t.Context(), change), "", "test_slow")
	if kept, _ := os.ReadDir(filepath.Join(change.Settings.Home, "test_results")); len(kept) > 0 {
		t.Errorf("the result was kept: %v", kept)
	}
}
