package scratch

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/workspace"
)

// compilerInputs picks a Go module's source files, and those that they embed.
func compilerInputs(o *outside) []string {
	var patterns []embedPattern
	for _, name := range o.files {
		if path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") && !isHidden(name) {
			source, _ := o.root.ReadFile(o.prefix+name, workspace.MaxTextBytes)
			patterns = append(patterns, embedPatterns(path.Dir(name), string(source))...)
		}
	}
	sources := []string{".go", ".mod", ".sum", ".s", ".c", ".h", ".cc", ".cpp"}
	return slices.DeleteFunc(slices.Clone(o.files), func(name string) bool {
		return (isHidden(name) || !slices.Contains(sources, path.Ext(name))) &&
			!slices.ContainsFunc(patterns, func(p embedPattern) bool { return p.matches(name) })
	})
}

// embedPattern is one word of a go:embed line, in a package's folder.
type embedPattern struct {
	folder string
	parts  []string
	all    bool
}

func embedPatterns(folder, source string) (patterns []embedPattern) {
	prefix := strings.TrimPrefix(folder+"/", "./")
	for line := range strings.Lines(source) {
		rest, found := strings.CutPrefix(strings.TrimSpace(line), "//go:embed")
		for rest = strings.TrimSpace(rest); found && rest != ""; rest = strings.TrimSpace(rest) {
			word := strings.Fields(rest)[0]
			length := len(word)
			if quoted, err := strconv.QuotedPrefix(rest); err == nil {
				word, _ = strconv.Unquote(quoted)
				length = len(quoted)
			}
			rest = rest[length:]
			word, all := strings.CutPrefix(word, "all:")
			patterns = append(patterns, embedPattern{prefix, strings.Split(word, "/"), all})
		}
	}
	return patterns
}

// matches follows the compiler, except that a name with a leading dot must be spelled out.
func (p embedPattern) matches(name string) bool {
	below, inside := strings.CutPrefix(name, p.folder)
	parts := strings.Split(below, "/")
	if !inside || len(parts) < len(p.parts) {
		return false
	}
	for i, part := range parts {
		if i >= len(p.parts) {
			if part[0] == '.' || part[0] == '_' && !p.all {
				return false
			}
		} else if matched, _ := path.Match(p.parts[i], part); !matched || part[0] == '.' && part != p.parts[i] {
			return false
		}
	}
	return true
}
