package deps

import (
	"slices"
	"strings"
)

// pnpmLock reads lock file versions 5 to 9. The packages of pnpm's own set-up may have a document of their own.
func pnpmLock(_, text string) ([]Dependency, error) {
	documents, err := parseYAML(text)
	var found []Dependency
	for _, document := range documents {
		found = append(found, pnpmPackages(document)...)
	}
	return found, err
}

func pnpmPackages(document *node) []Dependency {
	slashed := strings.HasPrefix(document.get("lockfileVersion").value(), "5")
	// From version 9 on, what a package needs is in its snapshot.
	requires := map[string][]string{}
	for _, entry := range slices.Concat(document.get("packages").items(), document.get("snapshots").items()) {
		name, version := pnpmKey(entry.key, slashed)
		requires[name+"@"+version] = slices.Concat(entry.get("dependencies").keys(),
			entry.get("optionalDependencies").keys())
	}
	var found []Dependency
	for _, entry := range document.get("packages").items() {
		name, version := pnpmKey(entry.key, slashed)
		found = append(found, Dependency{
			Name: name, Version: exactVersion(version), Unlisted: exactVersion(version) == "", Line: entry.line,
			DevOnly: entry.get("dev").value() == "true", Requires: requires[name+"@"+version],
		})
	}
	return found
}

// pnpmKey reads "name@1.0.0(peer@2.0.0)" or, slashed, "/name/1.0.0_peer@2.0.0".
func pnpmKey(key string, slashed bool) (name, version string) {
	key, _, _ = strings.Cut(strings.TrimPrefix(key, "/"), "(")
	last := strings.LastIndexByte(key, '/')
	if !slashed || last < 0 {
		return splitAtVersion(key)
	}
	version, _, _ = strings.Cut(key[last+1:], "_")
	return key[:last], version
}
