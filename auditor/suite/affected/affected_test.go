package affected_test

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/auditor/suite/affected"
	"github.com/auditgate/auditgate/internal/project/projecttest"
)

type files = map[string]string

func TestSelect(t *testing.T) {
	project := files{
		"src/shop/__init__.py":  "",
		"src/shop/tax.py":       "def rate():\n    return 1\n\ndef total():\n    return rate()\n",
		"src/shop/cart.py":      "from . import (\n    other,  # why\n    tax as t,\n)\n",
		"src/shop/lone.py":      "",
		"rates.json":            "",
		"src/shop/plugin.py":    "",
		"pyproject.toml":        "",
		"tests/test_cart.py":    "\ufeffimport os, shop.cart\r\n",
		"tests/test_totals.py":  "from shop.tax import total\ntotal()\n",
		"tests/test_rates.py":   "from shop.tax import rate\nrate()\n",
		"tests/test_data.py":    "open('rates.json')\nmock.patch('shop.plugin.x')\n",
		"tests/unit/test_a.py":  "",
		"tests/unit/helper.py":  "import shop.tax\n",
		"examples/a/test_ex.py": "import shop.tax\n",
		"examples/a/setup.py":   "",
		"web/sum.ts":            "",
		"web/index.ts":          "export * from\n  './sum.js'\n",
		"web/sum.test.ts":       "import { sum } from './index'\n",
		"web/other.spec.js":     "jest.mock(\"./sum\")\n",
		"web/apart.test.js":     "",
		"go.mod":                "module example.test/m\n",
		"low/low.go":            "package low\n",
		"high/high.go":          "package high\nimport _ \"example.test/m/low\"\n",
		"high/high_test.go":     "package high\n",
		"high/testdata/in":      "",
		"apart/apart_test.go":   "package apart\n",
		"README.md":             "",
	}
	for _, test := range []struct{ file, content, want string }{
		{
			"src/shop/tax.py", strings.Replace(project["src/shop/tax.py"], "1", "2", 1),
			"tests/test_rates.py tests/test_totals.py tests/test_cart.py",
		},
		{"src/shop/cart.py", projecttest.Deleted, "tests/test_cart.py"},
		{"src/shop/lone.py", "x = 1\n", "unreached"},
		{"src/shop/plugin.py", "x = 1\n", "tests/test_data.py"},
		{"rates.json", "1", "tests/test_data.py"},
		{"tests/unit/conftest.py", "x = 1\n", "tests/unit/test_a.py"},
		{"examples/a/test_ex.py", "x = 1\n", "examples/a/test_ex.py"},
		{"web/sum.ts", "1", "web/sum.test.ts web/other.spec.js"},
		{"low/new.go", "package low\n", "high/high_test.go"},
		{"high/testdata/in", "1", "high/high_test.go"},
		{"README.md", "words", ""},
	} {
		selection := affected.Select(projecttest.Change(t, project, files{test.file: test.content}))
		if got := strings.Join(
			selection.Tests,
			" ",
		) + strings.Repeat(
			"unreached",
			len(selection.Unreached),
		); got != test.want {
			t.Errorf("%s: got %q, want %q", test.file, got, test.want)
		}
	}
}
