package survey

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// Role is how much a file's findings weigh in a report.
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

// RoleOf is Weighed for what a path shows.
func RoleOf(file string) Role { return Weighed(file, project.RoleOf(file)) }

// Weighed sorts the roles of a project's files into those of a report.
func Weighed(file string, role project.Role) Role {
	switch role {
	case project.Test:
		return Test
	case project.Example, project.Documentation:
		return Example
	case project.Generated, project.Vendored:
		return Foreign
	}
	switch folders := "/" + path.Dir(file) + "/"; {
	case isBrowserLibrary(file), strings.Contains(folders, "-dist/"):
		return Foreign
	case words.ContainsAny(folders, "-examples/", "_examples/", "/example_", "/example-", "/demo/"):
		return Example
	}
	return Source
}

var releasePattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-/@.]v?\d+\.\d+\.\d+[/.]`) })

// isBrowserLibrary is true of a script that was copied into the folder which a site serves.
func isBrowserLibrary(file string) bool {
	if !words.HasAnySuffix(file, ".js", ".mjs") {
		return false
	}
	for _, served := range []string{"/static/", "/public/", "/assets/", "/htdocs/", "/www/"} {
		if _, below, found := strings.Cut("/"+strings.ToLower(file), served); found {
			return releasePattern().MatchString(below) ||
				words.ContainsAny("/"+below, "/lib/", "/libs/", "/external/", "/plugin/", "/plugins/",
					"/jquery", "/pdfjs/", "/bootstrap/")
		}
	}
	return false
}
