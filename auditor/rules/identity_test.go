package rules

import (
	"slices"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	known "github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
)

func TestIdentityOutlastsAnImprovement(t *testing.T) {
	const old = "import requests\nrequests.get('https://a.test', verify=False)\n"
	for _, c := range []struct {
		rule, name, before, after string
		same                      bool
	}{
		{
			"tls-verify-off", "a.py", old,
			"import requests\n\nrequests.get(\n  \"https://a.test\",\n  timeout=5,\n  verify=False,\n)\n", true,
		},
		{"missing-timeout", "a.py", old, "import requests\nrequests.get(\"https://a.test\", headers={})\n", true},
		{"missing-timeout", "a.py", old, "import requests\nrequests.get('https://b.test', verify=False)\n", false},
		{"stub-body", "a.py", "def save(a):\n    pass\n", "def save(a: int, b=1) -> None:\n    pass\n", true},
		{"stub-body", "a.py", "def save(a):\n    pass\n", "def load(a):\n    pass\n", false},
		{"self-comparison", "a.js", "if (a.b===a.b) go()", "if (a.b === a.b) {\n  stop();\n}", true},
	} {
		before, after := findingsOf(t, c.rule, c.name, c.before), findingsOf(t, c.rule, c.name, c.after)
		if len(before) != 1 || len(after) != 1 || (before[0].Identity == after[0].Identity) != c.same {
			t.Errorf("%q gives %+v, and %q gives %+v", c.before, before, c.after, after)
		}
	}
}

func TestFindingsHaveASpanAndASubject(t *testing.T) {
	found := findingsOf(t, "missing-timeout", "a.py", "from requests import get\nreply = get(\n    url)\n")
	if len(found) != 1 || found[0].Subject != "requests.get" ||
		found[0].Span != (audit.Span{Column: 9, EndLine: 3, EndColumn: 9}) {
		t.Errorf("%+v", found)
	}
}

func TestAGapLeavesOtherFunctionsChecked(t *testing.T) {
	for name, source := range map[string]string{
		"old.py":      "def greet(name):\n    print 'hello', name\n\n\ndef same(a):\n    return a.id == a.id\n",
		"unclosed.py": "def same(a):\n    return a.id == a.id\n\n\ndef greet(name):\n    return [name,\n",
		"stray.js":    "function same(a) { return a.id === a.id; }\nfunction greet( { if\n",
		"inside.ts":   "class A {\n  same(a: number) { return a.id === a.id; }\n  greet( {\n",
	} {
		file, err := syntax.Parse(known.OfPath(name), source)
		if err != nil {
			t.Fatal(err)
		}
		isWanted := func(f audit.Finding) bool { return f.Rule == "self-comparison" }
		if !slices.ContainsFunc(Check(file, Options{}), isWanted) {
			t.Errorf("%s: the whole function was not checked: %s", name, file.Root())
		}
	}
}
