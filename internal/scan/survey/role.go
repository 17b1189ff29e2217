package survey

import (
	"path"
	"strings"
)

// Role is what a file is for, as far as its path shows.
type Role string

// The roles. Only Source ships as the project's own code.
const (
	Source  Role = "source"
	Test    Role = "test"
	Example Role = "example" // examples, documentation and benchmarks
	Foreign Role = "foreign" // vendored or generated
	// Development is the role of a dependency that production does not install. No path has it.
	Development Role = "development"
)

// RoleOf goes by the outermost folder that says anything, then by the file's name.
func RoleOf(file string) Role {
	for folder := range strings.SplitSeq(strings.ToLower(path.Dir(file)), "/") {
		switch folder {
		case "test",
			"tests",
			"t",
			"__tests__",
			"__mocks__",
			"spec",
			"e2e",
			"testdata",
			"test_data",
			"test-data",
			"fixtures",
			"__fixtures__":
			return Test
		case "example",
			"examples",
			"_examples",
			"samples",
			"demos",
			"doc",
			"docs",
			"docs_src",
			"bench",
			"benches",
			"benchmark",
			"benchmarks":
			return Example
		case "vendor",
			"_vendor",
			"vendored",
			"third_party",
			"third-party",
			"thirdparty",
			"site-packages",
			"bower_components":
			return Foreign
		}
	}
	stem := strings.ToLower(strings.TrimSuffix(path.Base(file), path.Ext(file)))
	switch {
	case strings.HasPrefix(stem, "test_"), stem == "conftest", stem == "tests", stem == "test",
		endsWith(stem, "_test", "_tests", "_spec", ".test", ".spec", ".test-d"):
		return Test
	case endsWith(stem, ".min", "-min", ".bundle", ".pb", "_pb2", "_pb2_grpc"):
		return Foreign
	case endsWith(strings.ToLower(file), ".example", ".sample", ".template", ".md", ".rst"):
		return Example
	}
	return Source
}

func endsWith(text string, endings ...string) bool {
	for _, ending := range endings {
		if strings.HasSuffix(text, ending) {
			return true
		}
	}
	return false
}
