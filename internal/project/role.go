package project

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/words"
)

// Role is what a file is for.
type Role string

// The roles. Only Source ships as the project's own code.
const (
	Source        Role = "source"
	Test          Role = "test"    // tests and their support
	Example       Role = "example" // examples, benchmarks and the code in documentation
	Generated     Role = "generated"
	Vendored      Role = "vendored"
	Manifest      Role = "dependencies" // declares or locks dependencies
	Automation    Role = "build"        // the build and CI
	Settings      Role = "settings"
	Documentation Role = "docs"
	Other         Role = "other"
)

// IsForeign reports whether the project's people do not write such a file.
func (r Role) IsForeign() bool { return r == Generated || r == Vendored }

// Role is RoleOf, and also knows a script by its first line and a generated file by its header.
func (f *File) Role() Role {
	role := RoleOf(f.Path)
	if role == Other && f.Language() != "" {
		role = Source
	}
	if role != Vendored && f.Language() != "" && (saysGenerated(f.Text()) || isMinified(f)) {
		return Generated
	}
	return role
}

// saysGenerated looks for a generator's mark in the comments at the top. A
// generator's own source holds the same words, but in a string.
func saysGenerated(text string) bool {
	const headerBytes = 1500
	for line := range strings.Lines(text[:min(len(text), headerBytes)]) {
		line = strings.TrimSpace(line)
		isComment := line != "" && strings.ContainsAny(line[:1], "#/*-<;")
		if isComment && (strings.Contains(line, "DO NOT EDIT") || strings.Contains(line, "@generated")) {
			return true
		}
	}
	return false
}

// isMinified goes by lines that no person would write.
func isMinified(f *File) bool {
	const lineBytes = 500
	text := f.Text()
	return len(text) > 4*lineBytes && len(text)/(strings.Count(text, "\n")+1) > lineBytes &&
		words.OneOf(path.Ext(f.Path), ".js", ".mjs", ".cjs")
}

// RoleOf goes by the outermost folder that says anything, then by the file's name.
func RoleOf(file string) Role {
	file = strings.ToLower(strings.ReplaceAll(file, `\`, "/"))
	byName := roleOfName(file)
	if top, _, nested := strings.Cut(file, "/"); nested && isNamedForTests(top) {
		return Test
	}
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "test", "tests", "t", "__tests__", "__mocks__", "spec", "e2e", "cypress",
			"testdata", "test_data", "test-data", "fixtures", "__fixtures__":
			return Test
		case "example", "examples", "_examples", "samples", "demos", "doc", "docs", "docs_src",
			"bench", "benches", "benchmark", "benchmarks":
			if byName == Test || byName == Documentation || byName == Generated {
				return byName
			}
			return Example
		case "vendor", "_vendor", "vendored", "third_party", "third-party", "thirdparty",
			"site-packages", "node_modules", "bower_components":
			return Vendored
		}
	}
	return byName
}

// isNamedForTests is asked only of a top folder: further down, such a name may be a part of the product.
func isNamedForTests(folder string) bool {
	return words.HasAnyPrefix(folder, "test_", "test-", "tests_", "tests-", "testproject", "testapp") ||
		words.HasAnySuffix(folder, "-tests", "_tests")
}

func roleOfName(file string) Role {
	name, extension := path.Base(file), path.Ext(file)
	stem, isCode := strings.TrimSuffix(name, extension), languages.OfPath(name) != ""
	switch {
	case words.HasAnySuffix(stem, ".min", "-min", ".bundle", ".pb", "_pb2", "_pb2_grpc"),
		words.OneOf(name, "gradlew", "mvnw"):
		return Generated
	case words.OneOf(extension, ".example", ".sample", ".template"):
		return Example
	case isManifest(file):
		return Manifest
	case PathHasWord(name, "dockerfile", "makefile", "jenkinsfile") && !isCode || name == ".gitlab-ci.yml" ||
		strings.HasPrefix(file, ".github/workflows/") || strings.HasPrefix(file, ".circleci/"):
		return Automation
	case strings.HasPrefix(stem, "test_"), words.OneOf(stem, "conftest", "tests", "test"),
		words.HasAnySuffix(stem, "_test", "_tests", ".test", ".test-d"),
		words.HasAnySuffix(stem, "_spec", ".spec") && isCode:
		return Test
	case isCode:
		return Source
	case words.OneOf(extension, ".md", ".mdx", ".rst", ".txt", ".adoc"),
		PathHasWord(name, "readme", "license", "changelog"),
		strings.HasSuffix(path.Dir(file), "man"+strings.TrimPrefix(extension, ".")) && len(extension) == 2,
		words.OneOf(name, "pkg-info") || strings.HasSuffix(file, ".dist-info/metadata"):
		return Documentation
	case strings.HasPrefix(name, "."),
		words.OneOf(extension, ".toml", ".yaml", ".yml", ".json", ".xml"),
		words.OneOf(extension, ".ini", ".cfg", ".conf", ".env", ".properties"):
		return Settings
	}
	return Other
}

func isManifest(file string) bool {
	extension := path.Ext(file)
	return extension == ".lock" || PathHasWord(file, "requirements") && words.OneOf(extension, ".txt", ".in") ||
		words.OneOf(path.Base(file), "pyproject.toml", "setup.py", "pipfile", "package.json", "package-lock.json",
			"pnpm-lock.yaml", "go.mod", "go.sum", "cargo.toml", "gemfile", "pom.xml", "composer.json")
}

// PathHasWord reports whether one of the lower-case words stands by itself in a path.
func PathHasWord(text string, wanted ...string) bool {
	found := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(found, func(word string) bool { return words.OneOf(word, wanted...) })
}
