package deps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// pyproject reads the standard tables, and those of Poetry, PDM and uv.
func pyproject(_, text string) ([]Dependency, error) {
	document, err := parseTOML(text)
	if err != nil {
		return nil, err
	}
	tool := document.get("tool")
	var found []Dependency
	add := func(list *node, scope Scope) {
		err = cmp.Or(err, misshapen(list))
		for _, item := range list.items() {
			dependency, ok := requirement(item.text, item.line, scope)
			switch {
			case ok:
				dependency.Unlisted = dependency.Unlisted ||
					tool.get("uv", "sources", dependency.Name).hasAny("git", "path", "url", "workspace")
				found = append(found, dependency)
			case item.text != "" && !isOptionOrPath(item.text) && err == nil:
				err = fmt.Errorf("line %d is not a requirement", item.line)
			}
		}
	}
	add(document.get("project", "dependencies"), Runtime)
	for _, extra := range document.get("project", "optional-dependencies").items() {
		add(extra, extraScope(extra.key))
	}
	add(tool.get("uv", "dev-dependencies"), Development)
	groups := slices.Concat(document.get("dependency-groups").items(), tool.get("pdm", "dev-dependencies").items())
	for _, group := range groups {
		add(group, Development)
	}
	found = append(found, poetry(tool.get("poetry"))...)
	// An extra may include another by naming the project itself.
	self := PyPI.Normal(document.get("project", "name").value())
	return slices.DeleteFunc(found, func(d Dependency) bool { return PyPI.Normal(d.Name) == self }), err
}

func extraScope(name string) Scope {
	if isDevelopmentName(name) {
		return Development
	}
	return Optional
}

func poetry(table *node) []Dependency {
	found := slices.Concat(pythonTable(table.get("dependencies"), Runtime),
		pythonTable(table.get("dev-dependencies"), Development))
	for _, group := range table.get("group").items() {
		scope := Development
		if group.key == "main" {
			scope = Runtime
		}
		found = append(found, pythonTable(group.get("dependencies"), scope)...)
	}
	return found
}

func pipfile(_, text string) ([]Dependency, error) {
	document, err := parseTOML(text)
	runtime := pythonTable(document.get("packages"), Runtime)
	development := pythonTable(document.get("dev-packages"), Development)
	return slices.Concat(runtime, development), err
}

// pythonTable reads `name = "constraint"` and `name = {version = ...}` entries.
func pythonTable(table *node, scope Scope) []Dependency {
	var found []Dependency
	for _, entry := range table.items() {
		if entry.key == "python" {
			continue
		}
		details := entry
		if entry.byKey == nil && len(entry.children) > 0 { // one constraint for each platform
			details = entry.children[0]
		}
		constraint := strings.TrimSpace(cmp.Or(details.text, details.get("version").value()))
		version := pythonPin(constraint)
		if constraint != "" && !strings.ContainsAny(constraint, "^~<>=!*,| ") {
			version = constraint
		}
		found = append(found, Dependency{
			Name: entry.key, Constraint: constraint, Version: version, Scope: scope, Line: entry.line,
			Unlisted: details.hasAny("git", "path", "url", "file"),
		})
	}
	return found
}
