package deps

import (
	"path"
	"slices"
	"strings"
)

// pythonLock reads the TOML lock files of Poetry, uv and PDM, and pylock.toml.
func pythonLock(file, text string) ([]Dependency, error) {
	document, err := parseTOML(text)
	var found []Dependency
	for _, entry := range slices.Concat(document.get("package").items(), document.get("packages").items()) {
		name, source := entry.get("name"), entry.get("source")
		if name == nil || source.hasAny("editable", "virtual") {
			continue
		}
		found = append(found, Dependency{
			Name: name.text, Version: entry.get("version").value(), Line: name.line,
			DevOnly:  isDevelopmentName(path.Base(file)),
			Requires: pythonRequires(entry.get("dependencies")),
			Unlisted: source.hasAny("git", "path", "directory") || entry.hasAny("git", "path", "vcs", "directory") ||
				slices.Contains([]string{"git", "directory", "file"}, source.get("type").value()),
		})
	}
	return found, err
}

// isPylock reports whether a file is called pylock.toml or pylock.NAME.toml.
func isPylock(base string) bool {
	return strings.HasPrefix(base, "pylock.") && strings.HasSuffix(base, ".toml")
}

func pythonRequires(list *node) []string {
	var names []string
	for _, item := range list.items() {
		if item.key != "" { // Poetry
			names = append(names, item.key)
		} else if name := item.get("name"); name != nil { // uv
			names = append(names, name.text)
		} else if dependency, ok := requirement(item.text, 0, Indirect); ok { // PDM
			names = append(names, dependency.Name)
		}
	}
	return names
}

func pipfileLock(_, text string) ([]Dependency, error) {
	document, err := parseJSON(text)
	var found []Dependency
	for _, section := range []string{"default", "develop"} {
		for _, entry := range document.get(section).items() {
			version := strings.TrimLeft(entry.get("version").value(), "=")
			found = append(found, Dependency{
				Name:     entry.key,
				Version:  version,
				Line:     entry.line,
				Unlisted: version == "",
				DevOnly:  section == "develop",
			})
		}
	}
	return found, err
}
