package diff

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// Role is what a file is for, judged by its path.
type Role string

// The roles.
const (
	SourceCode    Role = "source"
	Tests         Role = "tests"
	Dependencies  Role = "dependencies"
	Automation    Role = "build"
	Configuration Role = "config"
	Documentation Role = "docs"
	Other         Role = "other"
)

func roleOf(file *FileReview) Role {
	lower := strings.ToLower(file.Path)
	name, extension := path.Base(lower), path.Ext(lower)
	switch {
	case hasWord(lower, "test", "tests", "testdata", "conftest") || file.language != "" && hasWord(lower, "spec", "specs"):
		return Tests
	case isOneOf(name, "pyproject.toml", "setup.py", "pipfile", "package.json", "package-lock.json", "pnpm-lock.yaml", "go.mod",
		"go.sum", "cargo.toml", "gemfile", "pom.xml", "composer.json") || extension == ".lock" ||
		hasWord(lower, "requirements") && isOneOf(extension, ".txt", ".in"):
		return Dependencies
	case hasWord(name, "dockerfile", "makefile", "jenkinsfile") || name == ".gitlab-ci.yml" ||
		strings.HasPrefix(lower, ".github/workflows/") || strings.HasPrefix(lower, ".circleci/"):
		return Automation
	case file.language != "":
		return SourceCode
	case isOneOf(extension, ".md", ".mdx", ".rst", ".txt", ".adoc") || hasWord(lower, "docs", "doc", "readme", "license", "changelog"):
		return Documentation
	case isOneOf(extension, ".toml", ".yaml", ".yml", ".json", ".ini", ".cfg", ".conf", ".xml", ".env") || strings.HasPrefix(name, "."):
		return Configuration
	}
	return Other
}

func isSensitive(file FileReview) bool {
	return hasWord(
		strings.ToLower(file.Path),
		"auth",
		"oauth",
		"authentication",
		"authorization",
		"login",
		"password",
		"permissions",
		"crypto",
		"payment",
		"payments",
		"billing",
		"migration",
		"migrations",
	)
}

func hasWord(text string, words ...string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }),
		func(word string) bool { return isOneOf(word, words...) })
}

func isOneOf(text string, choices ...string) bool { return slices.Contains(choices, text) }
