package taint

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/auditor/fixture"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project/projecttest"
	"github.com/auditgate/auditgate/internal/syntax"
)

const (
	handler = "from flask import request\n\nfrom shop import files\n\n\n" +
		"def view():\n    name = request.args['name']\n    files.drop(name)\n"
	unsafeDrop = "import os\n\n\ndef drop(name):\n    os.remove('files/' + name)\n"
	safeDrop   = "import os\n\n\ndef drop(name):\n    os.remove('files/' + os.path.basename(name))\n"
)

func TestAnEditedHelperIsJudgedThroughItsUnchangedCallers(t *testing.T) {
	before := map[string]string{"shop/__init__.py": "", "shop/files.py": safeDrop, "app.py": handler}
	found := Check(t.Context(), projecttest.Change(t, before, map[string]string{"shop/files.py": unsafeDrop})).Findings
	want := []audit.Place{
		{Path: "app.py", Line: 7, Message: "request.args.name comes from outside"},
		{Path: "app.py", Line: 8, Message: "it is passed to drop"},
		{Path: "shop/files.py", Line: 4, Message: "it is kept in name"},
		{Path: "shop/files.py", Line: 5, Message: "it reaches os.remove('files/' + name)"},
	}
	if len(found) != 1 || !found[0].Blocking || found[0].CWE != 22 || !slices.Equal(found[0].Steps, want) {
		t.Errorf("%+v", found)
	}
}

func TestIdentityOutlastsANewVariableAndAnArgument(t *testing.T) {
	const start = "import requests\nfrom flask import request\n\n\ndef view():\n"
	before := checkPasted(t, "a.py", start+"    requests.get(request.args['url'])\n").Findings
	after := checkPasted(t, "a.py",
		start+"    url = request.args.get(\"url\")\n    requests.get(url, timeout=5)\n").Findings
	if len(before) != 1 || len(after) != 1 || before[0].Identity != after[0].Identity {
		t.Errorf("%+v became %+v", before, after)
	}
}

func TestMarksLineEndsAndTabsChangeNothing(t *testing.T) {
	const code = "import os\nfrom flask import request\ndef view():\n    os.remove('a/' + request.args['n'])\n"
	for text, line := range map[string]int{
		code: 4, "\ufeff" + strings.ReplaceAll(code, "\n", "\r\n"): 4, strings.ReplaceAll(code, "    ", "\t"): 4,
	} {
		if found := checkPasted(t, "a.py", text).Findings; len(found) != 1 || found[0].Line != line {
			t.Errorf("%q gives %+v", text, found)
		}
	}
}

// TestInputIsFollowedExactly builds a handler of random steps, of which it is known whether the input outlasts them.
func TestInputIsFollowedExactly(t *testing.T) {
	keeping := []string{
		"v = v.strip()",
		"v = f'a{v}b'",
		"v = [v, 'a'][0]",
		"v = {'k': v, 'j': 'a'}['k']",
		"v = same(v)",
		"v = Box(v).item",
		"v = v if 2 > 1 else 'a'",
		"v = 'a' if unknown() else v",
		"v = html.escape(v)",
		"v = '%s/%s' % ('a', v)",
		"for _ in unknown():\n        v = v + 'a'",
		"v = base64.b64decode(base64.b64encode(v))",
	}
	ending := []string{
		"v = [v, 'a'][1]", "v = {'k': v, 'j': 'a'}['j']", "v = v if 1 > 2 else 'a'", "v = str(int(v))", "v = fixed(v)",
		"if v not in ('a', 'b'):\n        return ''", "v = TABLE.get(v, 'a')",
	}
	const start = "import base64, html\nfrom flask import request\nTABLE = {'a': 'b'}\ndef same(x): return x\n" +
		"def fixed(x): return 'a'\nclass Box:\n    def __init__(self, item): self.item = item\n" +
		"def view():\n    v = request.args['v']\n    "
	rapid.Check(t, func(r *rapid.T) {
		steps := rapid.SliceOfN(rapid.SampledFrom(keeping), 0, 8).Draw(r, "steps")
		outlasts := rapid.Bool().Draw(r, "outlasts")
		if !outlasts {
			steps = slices.Insert(steps, rapid.IntRange(0, len(steps)).Draw(r, "at"),
				rapid.SampledFrom(ending).Draw(r, "end"))
		}
		source := start + strings.Join(append(steps, "db.execute('SELECT a FROM t WHERE b = ' + v)"), "\n    ")
		if found := checkPasted(t, "a.py", source).Findings; (audit.CountBlocking(found) == 1) != outlasts {
			r.Fatalf("%s\ngives %+v", source, found)
		}
	})
}

// TestDamagedCode holds the promises on code that nothing was written for: no panic, and the same findings twice.
func TestDamagedCode(t *testing.T) {
	sources := map[string]string{}
	for _, path := range fixturePaths(t) {
		for name, file := range readFixtures(t, path) {
			if languages.OfPath(name) != "" {
				sources[strings.TrimPrefix(path, "testdata/")+"/"+name] = file.Source
			}
		}
	}
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom(slices.Sorted(maps.Keys(sources))).Draw(r, "fixture")
		source := sources[name]
		for range rapid.IntRange(1, 12).Draw(r, "changes") {
			file, err := syntax.Parse(languages.OfPath(name), source)
			if err != nil {
				return
			}
			source = fixture.Damage(r, file)
		}
		if !reflect.DeepEqual(checkPasted(t, name, source), checkPasted(t, name, source)) {
			r.Fatal("two runs differ")
		}
	})
}

func TestTangledCodeIsFollowedOrNamed(t *testing.T) {
	const start = "import os\nfrom flask import request\ndef view():\n v = request.args['v']\n"
	var calls, loops strings.Builder
	for i := range 40 {
		fmt.Fprintf(&calls, "def f%d(v):\n return f%d(v + 'a') + f%d(v + 'b')\n", i, i+1, i+1)
		fmt.Fprintf(&loops, "%sfor a in ('a', 'b', 'c', 'd', 'e', 'f'):\n", strings.Repeat(" ", i+1))
	}
	for name, source := range map[string]string{
		"branches": start + strings.Repeat(" if a():\n  v += 'a'\n else:\n  w = v\n", 3000) + " os.remove(v)\n",
		"calls":    start + " os.remove(f0(v))\n" + calls.String(),
		"loops":    start + loops.String() + strings.Repeat(" ", 41) + "v += a\n os.remove(v)\n",
	} {
		report := checkPasted(t, "a.py", source)
		if audit.CountBlocking(report.Findings) == 0 && len(report.Gaps) == 0 {
			t.Errorf("%s: %+v", name, report)
		}
	}
}
