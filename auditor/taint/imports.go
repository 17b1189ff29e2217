package taint

import (
	"go/scanner"
	"go/token"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/project"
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

// goNames returns the names that a Go file declares at its top level, with a dot before those of methods.
func goNames(tree *project.Tree, name string) map[string]bool {
	type namesIn *project.File
	file := tree.File(name)
	return project.Shared(tree.Base(), namesIn(file), func() map[string]bool {
		raw, _ := file.Raw()
		return project.Cached(tree.Project, "names in Go", raw, func() map[string]bool { return scanGoNames(raw) })
	})
}

// scanGoNames reads tokens, which is many times faster than parsing. It may give a few names too many.
func scanGoNames(source string) map[string]bool {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), []byte(source), nil, 0)
	names := map[string]bool{}
	var previous, keyword token.Token
	for braces, brackets := 0, 0; previous != token.EOF; {
		_, current, text := tokens.Scan()
		switch {
		case current == token.LBRACE:
			braces++
		case current == token.RBRACE:
			braces = max(braces-1, 0)
		case braces > 0:
		case current == token.LPAREN:
			brackets++
		case current == token.RPAREN:
			brackets = max(brackets-1, 0)
		case brackets == 0 && previous == token.SEMICOLON:
			keyword = current
		case current != token.IDENT:
		case keyword == token.FUNC && previous == token.RPAREN:
			names["."+text] = true
		case previous == keyword,
			keyword != token.FUNC &&
				(previous == token.LPAREN || previous == token.SEMICOLON || previous == token.COMMA):
			names[text] = true
		}
		previous = current
	}
	return names
}
