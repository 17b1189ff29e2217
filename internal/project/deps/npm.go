package deps

import (
	"cmp"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

// packageJSON leaves out peerDependencies: whoever installs the package chooses those.
func packageJSON(_, text string) ([]Dependency, error) {
	document, err := parseJSON(text)
	runtime, optional := document.get("dependencies"), document.get("optionalDependencies")
	development := document.get("devDependencies")
	found := slices.Concat(npmTable(runtime, Runtime), npmTable(optional, Optional), npmTable(development, Development))
	return found, cmp.Or(err, misshapen(runtime, optional, development))
}

func npmTable(table *node, scope Scope) []Dependency {
	var found []Dependency
	for _, entry := range table.items() {
		if entry.key == "" {
			continue
		}
		name, constraint := unalias(entry.key, strings.TrimSpace(entry.text))
		found = append(found, Dependency{
			Name: name, Constraint: constraint, Version: exactVersion(strings.TrimLeft(constraint, "=v ")),
			Scope: scope, Line: entry.line,
			Unlisted: strings.ContainsAny(constraint, ":/") && !strings.HasPrefix(constraint, "catalog:"),
		})
	}
	return found
}

// unalias resolves "npm:real-name@range", under which a package is installed by another name.
func unalias(name, constraint string) (string, string) {
	target, aliased := strings.CutPrefix(constraint, "npm:")
	if !aliased {
		return name, constraint
	}
	if realName, realConstraint := splitAtVersion(target); realConstraint != "" {
		return realName, realConstraint
	}
	return name, target
}

// splitAtVersion splits "name@range" and "@scope/name@range".
func splitAtVersion(descriptor string) (name, rest string) {
	if descriptor == "" {
		return "", ""
	}
	name, rest, _ = strings.Cut(descriptor[1:], "@")
	return descriptor[:1] + name, rest
}

// exactVersion returns the text if it is one whole version, and not a range like "1.2".
func exactVersion(text string) string {
	version, err := semver.NPM.Parse(text)
	if err != nil || version.IsWildcard() || strings.Count(text, ".") < 2 {
		return ""
	}
	return text
}

func packageLock(_, text string) ([]Dependency, error) {
	document, err := parseJSON(text)
	if document.get("packages") == nil {
		return nestedLockEntries(document.get("dependencies")), err
	}
	var found []Dependency
	entries := document.get("packages").items()
	// The copy nearest the root is the one that the manifest gets.
	slices.SortStableFunc(entries, func(a, b *node) int {
		return strings.Count(a.key, "node_modules/") - strings.Count(b.key, "node_modules/")
	})
	for _, entry := range entries {
		start := strings.LastIndex(entry.key, "node_modules/")
		if start < 0 {
			continue
		}
		name := cmp.Or(entry.get("name").value(), entry.key[start+len("node_modules/"):])
		found = append(found, npmLockEntry(entry, name, entry.get("version").value(), "dependencies"))
	}
	return found, err
}

// nestedLockEntries reads lockfileVersion 1.
func nestedLockEntries(table *node) []Dependency {
	var found, nested []Dependency
	for _, entry := range table.items() {
		name, version := unalias(entry.key, entry.get("version").value())
		found = append(found, npmLockEntry(entry, name, version, "requires"))
		nested = append(nested, nestedLockEntries(entry.get("dependencies"))...)
	}
	return append(found, nested...)
}

func npmLockEntry(entry *node, name, version, requiresKey string) Dependency {
	version = exactVersion(version)
	return Dependency{
		Name: name, Version: version, Line: entry.line, DevOnly: entry.get("dev").value() == "true",
		Unlisted: version == "" || strings.HasPrefix(entry.get("resolved").value(), "git"),
		Requires: slices.Concat(entry.get(requiresKey).keys(), entry.get("optionalDependencies").keys()),
	}
}
