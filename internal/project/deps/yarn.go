package deps

import (
	"fmt"
	"strings"
)

// yarnLock reads Yarn 1's own format and the YAML of later versions, which are laid out alike.
func yarnLock(_, text string) ([]Dependency, error) {
	var found []Dependency
	entry, section, number := &Dependency{}, "", 0
	for line := range strings.Lines(text) {
		number++
		content := strings.TrimSpace(line)
		key, value, _ := strings.Cut(content, " ")
		key = strings.Trim(key, `":,`)
		switch {
		case content == "" || content[0] == '#':
		case strings.HasPrefix(line, "    "):
			if section == "dependencies" || section == "optionalDependencies" {
				entry.Requires = append(entry.Requires, key)
			}
		case line[0] == ' ':
			if section = key; key == "version" {
				entry.Version = strings.Trim(value, `"`)
			}
		case !strings.HasSuffix(content, ":"):
			return found, fmt.Errorf("line %d does not start an entry", number)
		case key == "__metadata" || strings.Contains(key, "@workspace:") || strings.Contains(key, "@patch:"):
			entry = &Dependency{}
		default:
			name, constraint := unalias(splitAtVersion(key))
			found = append(found, Dependency{Name: name, Line: number, Unlisted: strings.ContainsAny(constraint, ":/")})
			entry = &found[len(found)-1]
		}
	}
	return found, nil
}
