package survey

import (
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
)

// AddFramework records a test framework once. An empty name is none.
func (s *Survey) AddFramework(name string) {
	if at, found := slices.BinarySearch(s.TestFrameworks, name); name != "" && !found {
		s.TestFrameworks = slices.Insert(s.TestFrameworks, at, name)
	}
}

// FrameworkOfPackage returns the test framework that a dependency or an import is, or "".
func FrameworkOfPackage(name string) string {
	switch name = strings.ToLower(name); name {
	case "pytest", "unittest", "nose2", "hypothesis", "behave", "jest", "mocha", "vitest", "jasmine", "ava", "tap",
		"tape", "qunit", "cypress", "node:test", "proptest", "rstest":
		return name
	case "@playwright/test":
		return "playwright"
	case "github.com/stretchr/testify":
		return "testify"
	case "github.com/onsi/ginkgo/v2":
		return "ginkgo"
	}
	return ""
}

func frameworkOfFile(file string) string {
	base := path.Base(file)
	tool, _, configures := strings.Cut(base, ".config.")
	switch {
	case base == "conftest.py", base == "pytest.ini":
		return "pytest"
	case strings.HasSuffix(base, "_test.go"):
		return "go test"
	case strings.HasPrefix(base, ".mocharc"):
		return "mocha"
	case configures:
		return FrameworkOfPackage(tool)
	}
	return ""
}

// FrameworkOfSource returns the test framework that a file's text shows, or "".
func FrameworkOfSource(file string, language audit.Language, text string) string {
	shows := func(sign string) bool {
		return strings.Contains(text, sign) || strings.HasPrefix(text, strings.TrimPrefix(sign, "\n"))
	}
	for _, framework := range languages.Of(language).Habits().Frameworks {
		if (framework.InSource || RoleOf(file) == Test) && slices.ContainsFunc(framework.Signs, shows) {
			return framework.Name
		}
	}
	return ""
}
