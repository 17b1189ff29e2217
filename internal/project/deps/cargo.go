package deps

import (
	"cmp"
	"slices"
	"strings"
)

func cargoManifest(_, text string) ([]Dependency, error) {
	document, err := parseTOML(text)
	var found []Dependency
	for _, owner := range slices.Concat([]*node{document, document.get("workspace")}, document.get("target").items()) {
		err = cmp.Or(err, misshapen(owner.get("dependencies"), owner.get("dev-dependencies")))
		found = append(found, slices.Concat(
			cargoTable(owner.get("dependencies"), Runtime),
			cargoTable(owner.get("dev-dependencies"), Development),
			cargoTable(owner.get("dev_dependencies"), Development),
			cargoTable(owner.get("build-dependencies"), Development),
		)...)
	}
	return found, err
}

func cargoTable(table *node, scope Scope) []Dependency {
	var found []Dependency
	for _, entry := range table.items() {
		if entry.hasAny("workspace") { // the workspace's manifest declares it
			continue
		}
		dependency := Dependency{
			Name:       cmp.Or(entry.get("package").value(), entry.key),
			Constraint: cmp.Or(entry.text, entry.get("version").value()),
			Scope:      scope, Line: entry.line, Unlisted: entry.hasAny("path", "git"),
		}
		// To Cargo a bare "1.2.3" is a range.
		if pin, pinned := strings.CutPrefix(dependency.Constraint, "="); pinned {
			dependency.Version = exactVersion(strings.TrimSpace(pin))
		}
		if scope == Runtime && entry.get("optional").value() == "true" {
			dependency.Scope = Optional
		}
		found = append(found, dependency)
	}
	return found
}

func cargoLock(_, text string) ([]Dependency, error) {
	document, err := parseTOML(text)
	var found []Dependency
	for _, entry := range document.get("package").items() {
		name, source := entry.get("name"), entry.get("source")
		if name == nil || source == nil { // the workspace's own crates have no source
			continue
		}
		dependency := Dependency{
			Name: name.text, Version: entry.get("version").value(), Line: name.line,
			Unlisted: strings.HasPrefix(source.text, "git+"),
		}
		for _, needed := range entry.get("dependencies").items() {
			neededName, _, _ := strings.Cut(needed.text, " ")
			dependency.Requires = append(dependency.Requires, neededName)
		}
		found = append(found, dependency)
	}
	return found, err
}
