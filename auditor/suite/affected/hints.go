package affected

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

const mostHints = 24

// hints names the changed functions, then their callers in the same file, then their classes.
func hints(change *project.Change) []string {
	var changed, callers, classes []string
	for _, delta := range change.Files {
		if len(changed) >= mostHints || FamilyOf(delta.Path) == "" || delta.New.Syntax() == nil {
			continue
		}
		file, touched := delta.New.Syntax(), workspace.TouchedLines(delta.Edits())
		var own []string
		for _, function := range file.Functions() {
			if function.Parent == nil && touched.Touches(function.FirstLine(), function.LastLine()) {
				own, classes = append(own, calledBy(function)), append(classes, function.Class)
			}
		}
		changed, own = append(changed, own...), own[:min(len(own), mostHints)]
		for _, function := range file.Functions() {
			calls := func(name string) bool { return countWord(function.Node.Text(), name) > 0 }
			if function.Parent == nil && slices.ContainsFunc(own, calls) {
				callers = append(callers, calledBy(function))
			}
		}
	}
	var names []string
	for _, name := range slices.Concat(changed, callers[:min(len(callers), mostHints/2)], classes) {
		if name != "" && len(names) < mostHints && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// calledBy returns the name that a test would use: a constructor or an operator goes by its class.
func calledBy(function *syntax.Function) string {
	if function.Name == "constructor" || strings.HasPrefix(function.Name, "__") && function.Class != "" {
		return function.Class
	}
	return function.Name
}
