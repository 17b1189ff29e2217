package taint

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// importsAlone parses only the import statements of a Python text, in a fraction
// of the time. It returns nil if one of them may not start its line.
func importsAlone(text string) *syntax.File {
	code, _ := languages.Of(audit.Python).Marks().Separate(text)
	var kept strings.Builder
	open, continued := 0, false
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if open > 0 || continued || words.HasAnyPrefix(line, "import ", "from ") {
			open += strings.Count(line, "(") - strings.Count(line, ")")
			continued = strings.HasSuffix(line, `\`)
			kept.WriteString(line + "\n")
		} else if strings.Contains(line, "import") &&
			words.ContainsAny(line, "import ", "import\t", "import(", "import*", `import\`) {
			return nil
		}
	}
	tree, err := syntax.Parse(audit.Python, kept.String())
	if err != nil || len(tree.Errors) > 0 || tree.Root().HasError() {
		return nil
	}
	return tree
}
