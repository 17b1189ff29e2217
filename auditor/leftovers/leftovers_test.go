package leftovers

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/project"
)

// found gives each rule that fires on a change to one file, with a mark if it blocks.
func found(t *testing.T, path, before, after string) string {
	t.Helper()
	p := &project.Project{}
	delta := project.NewDelta(func() *project.File { return p.FileOf(path, before) }, p.FileOf(path, after))
	var names []string
	for _, f := range Check(t.Context(), project.NewChange(p.Disk(t.Context()), project.Terms{}, delta)).Findings {
		names = append(names, f.Rule+map[bool]string{true: "!"}[f.Blocking])
	}
	return strings.Join(names, " ")
}

func TestEachRulesExampleFires(t *testing.T) {
	for _, rule := range Rules() {
		bad, good := found(t, "a.py", "", rule.Example), found(t, "a.py", "", rule.Instead)
		if strings.TrimSuffix(bad, "!") != rule.Name || strings.HasSuffix(bad, "!") != rule.Blocking || good != "" {
			t.Errorf("%s: the example gives %q, the replacement %q", rule.Name, bad, good)
		}
	}
}

func TestOnlyWhatIsSurelyForgottenBlocks(t *testing.T) {
	const whole = opening + " HEAD\na\n" + divider + "\nb\n" + closing + " topic\n"
	for _, c := range []struct{ path, before, after, want string }{
		{"requirements.txt", "a\n", whole, "conflict-marker!"},
		{"app.yaml", "", "\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n"), "conflict-marker!"},
		{"page.html", "", whole, "conflict-marker!"},
		{
			"notes.rst", "", "Title\n~~~~~\n" + strings.Replace(whole, "a\n", "a\n||||||| base\nc\n", 1),
			"conflict-marker!",
		},
		{"notes.md", "", "```\nx\n```\n" + whole, "conflict-marker!"},
		{"notes.md", "", "```\n" + whole + "```\n", "conflict-marker"},
		{"notes.rst", "", "Install\n" + divider + "\n", ""},
		{"notes.txt", "", closing + " topic\n", "conflict-marker"},
		{"notes.txt", whole, "more\n" + whole, ""},
		{"prompt.txt", "", opening + " SEARCH\n" + divider + "\n" + closing + " REPLACE\n", "conflict-marker"},
		{"testdata/merge.txt", "", whole, "conflict-marker"},
		{"merge.py", "", "SAMPLE = '''\n" + whole + "'''\n", "conflict-marker"},

		{"a.py", "", "import pdb; pdb.set_trace()\n", "breakpoint!"},
		{"a.py", "", "from ipdb import set_trace as stop\nstop()\n", "breakpoint!"},
		{"a.py", "", "__import__('pdb').set_trace()\n", "breakpoint!"},
		{"test_a.py", "", "def test_debug():\n    if x > 1: breakpoint()\n", "breakpoint!"},
		{"a.py", "", "if options.debug:\n    breakpoint()\n", "breakpoint"},
		{"a.py", "", "def start_debugger():\n    breakpoint()\n", "breakpoint"},
		{"a.py", "breakpoint()\n", "if x:\n    breakpoint()\n", "breakpoint"},
		{"a.py", "", "from css import breakpoint\nwide = breakpoint(900)\nNOTE = 'breakpoint()'\n", ""},
		{"a.ts", "", "function f(x: number) { if (x) debugger }\n", "breakpoint!"},
		{"a.vue", "", "<script>\ndebugger;\n</script>\n", "breakpoint!"},
		{"a.js", "", "// debugger;\ncontents.debugger.attach();\n", ""},
		{"vendor/a.js", "", "debugger;\n", "breakpoint"},
		{"a.rb", "", "def f\n  binding.pry\nend\n", "breakpoint!"},
		{"notes.md", "", "```python\nbreakpoint()\n```\n", ""},
	} {
		if got := found(t, c.path, c.before, c.after); got != c.want {
			t.Errorf("%s with %q gives %q, want %q", c.path, c.after, got, c.want)
		}
	}
}
