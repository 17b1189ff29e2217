package deps

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"sync"
)

// isPipFormat tells a requirements file from the other manifests, whatever its name.
func isPipFormat(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".txt" || extension == ".in" || extension == ".pip"
}

func isRequirements(file string) bool {
	if !isPipFormat(file) {
		return false
	}
	file = strings.ToLower(file)
	base := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return strings.HasPrefix(base, "requirements") || strings.HasSuffix(base, "requirements") ||
		strings.Contains(base, "-requirements-") ||
		strings.Contains("/"+file, "/requirements/")
}

// requirements reads pip's format.
func requirements(name, text string) ([]Dependency, error) {
	scope := Runtime
	if isDevelopmentName(name) {
		scope = Development
	}
	var found []Dependency
	var firstFault error
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		first := i
		for strings.HasSuffix(withoutComment(lines[i]), `\`) && i+1 < len(lines) {
			i++
		}
		entry := joinContinued(lines[first : i+1])
		if entry == "" || isOptionOrPath(entry) {
			if name := nameInAddress(entry); name != "" {
				found = append(found, Dependency{Name: name, Scope: scope, Unlisted: true, Line: first + 1})
			}
			continue
		}
		if dependency, ok := requirement(entry, first+1, scope); ok {
			found = append(found, dependency)
		} else if firstFault == nil {
			firstFault = fmt.Errorf("line %d is not a requirement", first+1)
		}
	}
	return found, firstFault
}

func withoutComment(line string) string {
	line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
	return strings.TrimSpace(line)
}

func joinContinued(lines []string) string {
	var joined strings.Builder
	for _, line := range lines {
		joined.WriteString(strings.TrimSuffix(withoutComment(line), `\`) + " ")
	}
	entry, _, _ := strings.Cut(joined.String(), " --")
	return strings.TrimSpace(entry)
}

// isOptionOrPath reports whether an entry names no package: an option, a folder, an archive or a bare URL.
func isOptionOrPath(entry string) bool {
	name, _, _ := strings.Cut(entry, "@")
	name, _, _ = strings.Cut(name, ";")
	return strings.ContainsAny(entry[:1], "-.$") || strings.ContainsAny(name, `/\`) ||
		strings.HasSuffix(name, ".whl") || strings.HasSuffix(name, ".tar.gz")
}

// nameInAddress names the package that an entry fetches from a bare URL, or returns "".
func nameInAddress(entry string) string {
	entry = strings.TrimLeft(strings.TrimPrefix(strings.TrimPrefix(entry, "--editable"), "-e"), " =")
	entry, _, _ = strings.Cut(entry, " ")
	address, err := url.Parse(entry)
	if err != nil || address.Host == "" {
		return ""
	}
	fragment, _ := url.ParseQuery(address.Fragment)
	repository, _, _ := strings.Cut(address.Path, "@")
	return cmp.Or(fragment.Get("egg"), strings.TrimSuffix(path.Base(repository), ".git"))
}

var requirementPattern = sync.OnceValue(func() *regexp.Regexp {
	const clause = `(?:===?|[<>]=?|[!~]=)\s*[\w.*+!-]+\s*`
	return regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*` +
		`(?:(@).*|\(?\s*((?:` + clause + `,?\s*)*)\)?\s*(?:;.*)?)$`)
})

// requirement reads one PEP 508 specifier.
func requirement(entry string, line int, scope Scope) (Dependency, bool) {
	parts := requirementPattern().FindStringSubmatch(entry)
	if parts == nil {
		return Dependency{}, false
	}
	constraint := strings.Join(strings.Fields(parts[3]), "")
	return Dependency{
		Name: parts[1], Constraint: constraint, Version: pythonPin(constraint),
		Scope: scope, Unlisted: parts[2] != "", Line: line,
	}, true
}

func pythonPin(constraint string) string {
	for clause := range strings.SplitSeq(constraint, ",") {
		if strings.HasPrefix(clause, "==") && !strings.Contains(clause, "*") {
			return strings.TrimLeft(clause, "= ")
		}
	}
	return ""
}
