package survey

import (
	"strings"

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
	if isBrowserLibrary(file) {
		return Foreign
	}
	return Source
}

// isBrowserLibrary is true of a script that was copied into the folder which a site serves.
func isBrowserLibrary(file string) bool {
	_, below, served := strings.Cut("/"+file, "/static/")
	return served && words.HasAnySuffix(file, ".js", ".mjs") && words.ContainsAny("/"+below, "/lib/", "/libs/")
}
