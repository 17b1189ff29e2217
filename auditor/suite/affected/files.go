package affected

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/words"
)

// Family is a set of languages whose files import each other.
type Family string

// The families whose tests can be run.
const (
	Python Family = "Python"
	Script Family = "JavaScript"
	Go     Family = "Go"
)

// FamilyOf returns "" for any other file.
func FamilyOf(name string) Family {
	switch extension := path.Ext(name); {
	case extension == ".py":
		return Python
	case extension == ".go":
		return Go
	case jsmodules.IsScript(name) && !jsmodules.IsDeclaration(name), extension == ".vue", extension == ".svelte":
		return Script
	}
	return ""
}

// MayBeTest goes by a file's name alone.
func MayBeTest(name string) bool {
	family := FamilyOf(name)
	if family == "" || project.RoleOf(name) != project.Test {
		return false
	}
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		ignoredByGo := family == Go && folder != "." && strings.ContainsAny(folder[:1], "._")
		if ignoredByGo || slices.Contains([]string{"testdata", "fixtures", "__fixtures__", "__mocks__"}, folder) {
			return false
		}
	}
	if family == Go {
		return strings.HasSuffix(name, "_test.go")
	}
	return path.Base(name) != "conftest.py" && path.Base(name) != "__init__.py"
}

// isTest tells a test from the helpers beside it.
func (g *graph) isTest(name string) bool {
	text, exists := g.texts[name]
	if !exists || !MayBeTest(name) {
		return false
	}
	switch base := path.Base(name); FamilyOf(name) {
	case Python:
		return strings.HasPrefix(base, "test_") || words.ContainsAny(text, "def test")
	case Script:
		return words.ContainsAny(base, ".test.", ".spec.", "_test.") || strings.HasPrefix(base, "test.") ||
			words.ContainsAny(text, "node:test", "\ntest(", "\nit(", "\ndescribe(", "\ntest.", "\ndescribe.")
	}
	return true
}

// steers returns the family whose every test, in the file's folder and below, depends on the file.
func steers(name string) Family {
	switch base := path.Base(name); {
	case slices.Contains([]string{"conftest.py", "pyproject.toml", "setup.cfg", "pytest.ini", "tox.ini"}, base):
		return Python
	case base == "go.mod" || base == "go.work":
		return Go
	case base == "package.json" || base == ".babelrc",
		words.ContainsAny("/"+base, "/tsconfig.", "/jest.", "/vitest.", "/vite.config.", "/babel.config."):
		return Script
	}
	return ""
}

// loadsByName reports whether a file can reach code that it does not import.
func loadsByName(name, text string) bool {
	switch isTest := project.RoleOf(name) == project.Test; FamilyOf(name) {
	case Python:
		return words.ContainsAny(
			text,
			"import_module",
			"__import__",
			"pkgutil",
			"runpy",
			"spec_from_file",
			"entry_points",
		) ||
			isTest && words.ContainsAny(text, "subprocess", "django", "sys.path")
	case Script:
		return words.ContainsAny(text, "import(`", "require(`", "import.meta.glob", "require(path") ||
			isTest && words.ContainsAny(text, "child_process", "execa")
	default:
		return isTest && strings.Contains(text, `"os/exec"`)
	}
}
