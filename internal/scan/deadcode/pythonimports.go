package deadcode

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// pythonImports judges by resolved names, since words like "json" and "time" stand in many a string.
type pythonImports struct {
	*facts
	module     string
	exportsAll bool
	excused    map[int]bool
	quoted     func() map[string]int
}

const wholeFile = 0

// excusedLines are those whose authors have told a linter that an import is meant.
func excusedLines(file *syntax.File) map[int]bool {
	lines := map[int]bool{}
	for _, comment := range file.Comments {
		text := strings.ToLower(comment.Text)
		if strings.Contains(text, "noqa") || strings.Contains(text, "pylint: disable") {
			lines[file.LineAt(comment.Start)] = true
			lines[wholeFile] = lines[wholeFile] || strings.Contains(text, "ruff: noqa") ||
				strings.Contains(text, "flake8: noqa")
		}
	}
	return lines
}

func (f pythonImports) isUsed(bound syntax.Node) bool {
	symbol := bound.Scope().Lookup(bound.Text())
	// In a class, an import makes an attribute.
	return symbol == nil || len(symbol.Uses) > 0 || f.quoted()[bound.Text()] > 0 ||
		bound.Enclosing(kind.ClassDefinition, kind.FunctionDefinition).Is(kind.ClassDefinition)
}

// quotedNames counts the words of doctests, type comments and strings that could be a type or a name.
func (f *facts) quotedNames() map[string]int {
	quoted := facts{mentions: map[string]int{}}
	for _, comment := range f.file.Comments {
		if isReadByTools(comment.Text) {
			quoted.count(comment.Text, 1)
		}
	}
	for node := range f.file.Nodes() {
		if !node.Is(kind.String) {
			continue
		}
		if text := node.Text(); strings.Contains(text, ">>>") ||
			strings.ContainsAny(text, "[|(") && !node.Parent().Is(kind.ExpressionStatement) {
			quoted.count(text, 1)
		} else if !strings.ContainsAny(text, " /") {
			first, _, _ := strings.Cut(text, ".")
			quoted.count(first, 1)
		}
	}
	return quoted.mentions
}

func (f pythonImports) add(statement syntax.Node) {
	from := lastPart(statement.Field(field.ModuleName).Text())
	if statement.ChildOfKind(kind.WildcardImport).Exists() {
		f.mentions[from+".*"]++
	}
	// Inside try, an import may only ask whether a module is installed.
	kept := f.exportsAll || f.excused[wholeFile] || f.excused[statement.Line()] ||
		statement.Enclosing(kind.TryStatement).Exists()
	for imported := range statement.Fields(field.Name) {
		original, bound := imported, imported.Child(0)
		if imported.Is(kind.AliasedImport) {
			original, bound = imported.Field(field.Name), imported.Field(field.Alias)
		}
		if from != "" {
			f.mentions[from+"."+original.Text()]++
		}
		// "import a as a" is the typing convention for an export, and "import a.b" may be there to load b.
		if kept || imported.Is(kind.AliasedImport) && original.Text() == bound.Text() ||
			imported.Is(kind.DottedName) && imported.ChildCount() > 1 {
			continue
		}
		// A module of the project's own may be imported for what it registers.
		if !f.excused[bound.Line()] && !f.isUsed(bound) {
			f.definitions = append(f.definitions, definition{
				rule: &unusedImport, name: bound, resolved: true,
				alibis: []string{f.module + "." + bound.Text(), f.module + ".*", "." + lastPart(original.Text())},
			})
			f.mentions[bound.Text()]--
		}
	}
	if from != "" {
		f.count(statement.Field(field.ModuleName).Text(), -1)
	}
}

func lastPart(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }
