package rules

import (
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

func TestTruthfulnessFixes(t *testing.T) {
	for _, test := range []struct{ rule, source, fix string }{
		{"undefined-name", "json.loads('1')", "import json"},
		{"undefined-name", "x: Optional[int] = None", "from typing import Optional"},
		{"undefined-name", "defaultdict(list)", "from collections import defaultdict"},
		{"undefined-name", "result = 1\nprint(reslut)", "write result"},
		{"undefined-name", "x = null", "write None"},
		{"used-before-assignment", "def f():\n n = 0\n def g():\n  n += 1", "nonlocal n"},
		{"invented-import", "from typing import dataclass", "import dataclass from dataclasses"},
		{"invented-attribute", "import os\nos.path.is_file('a')", "write isfile"},
		{"invented-attribute", "import datetime\ndatetime.now()", "datetime.datetime.now"},
		{"invented-attribute", "set().push(1)", "use add"},
		{"invented-attribute", "'a'.contains('b')", "the in operator"},
		{"invented-argument", "sorted([], descending=True)", "key, reverse"},
		{"invented-argument", "import os\nos.makedirs('a', exists_ok=True)", "write exist_ok"},
	} {
		found := findingsOf(t, test.rule, "app.py", test.source)
		if len(found) != 1 || !strings.Contains(found[0].Fix, test.fix) {
			t.Errorf("%q: want one fix with %q, got %+v", test.source, test.fix, found)
		}
	}
}

func TestTruthfulnessGivesUpOnCountlessStarsAndDecorators(t *testing.T) {
	for rule, source := range map[string]func(count int) string{
		"undefined-name": func(count int) string { return strings.Repeat("from os import *\n", count) + "mystery()" },
		"wrong-arguments": func(count int) string {
			return "import typing\n" + strings.Repeat("@typing.final\n", count) + "def f(a): pass\nf()"
		},
	} {
		few, many := findingsOf(t, rule, "app.py", source(2)), findingsOf(t, rule, "app.py", source(100))
		if len(few) != 1 || len(many) != 0 {
			t.Errorf("%s: %d findings after a few, %d after many", rule, len(few), len(many))
		}
	}
}

func TestAFragmentMayHaveReplacedABuiltIn(t *testing.T) {
	file := parse(t, "app.py", "import json\nfilter.matches(open(path, flags=0))\njson.parse(text)")
	var lines []int
	for _, found := range Check(file, Options{Fragment: true}) {
		if found.Category == audit.Truthfulness {
			lines = append(lines, found.Line)
		}
	}
	if !slices.Equal(lines, []int{3}) {
		t.Errorf("got findings on lines %v", lines)
	}
}

// Each of these silences a rule for a whole file, so it cannot share a fixture.
func TestTruthfulnessYieldsToWhatItCannotSee(t *testing.T) {
	for _, test := range []struct{ rule, trick, fault string }{
		{"undefined-name", "from helpers import *", "mystery()"},
		{"undefined-name", "globals().update(mystery=print)", "mystery()"},
		{"undefined-name", "import builtins\nbuiltins.mystery = print", "mystery()"},
		{"undefined-name", "import sys\nsetattr(sys.modules[__name__], sys.argv[1], print)", "mystery()"},
		{"undefined-name", "import enum\n@enum.global_enum\nclass Month(enum.IntEnum):\n MAY = 5", "MAY"},
		{"invented-argument", "from numpy import *", "sum([], axis=0)"},
		{"invented-attribute", "patch('subprocess.Popen')", "import subprocess\nsubprocess.Popen.call_args"},
		{"undefined-member", "def fill(a, name):\n setattr(a, name, print)", "class A: pass\nA().run()"},
	} {
		if len(findingsOf(t, test.rule, "app.py", test.fault)) != 1 {
			t.Errorf("%s misses %q", test.rule, test.fault)
		}
		if found := findingsOf(t, test.rule, "app.py", test.trick+"\n"+test.fault); len(found) > 0 {
			t.Errorf("after %q: %+v", test.trick, found)
		}
	}
}
