package deadcode

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// An exported declaration hangs under an export statement, so it is never looked at.
func (f *facts) javaScript() {
	if strings.HasSuffix(f.path, ".d.ts") {
		return
	}
	root := f.file.Root()
	// Only a plain script shares its top-level names with other files.
	shares := !root.ChildOfKind(kind.ImportStatement, kind.ExportStatement).Exists() &&
		f.mentions["require"] == 0 && f.mentions["exports"] == 0
	addFunction := func(function syntax.Node) {
		if shares {
			f.addFunction(function, function.Field(field.Name).Text())
		} else {
			f.addFunction(function)
		}
	}
	for node := range f.file.Nodes() {
		// Only its own file can reach a function inside another.
		if node.Is(kind.FunctionDeclaration) &&
			node.Parent().
				Parent().
				Is(kind.FunctionDeclaration, kind.FunctionExpression, kind.ArrowFunction, kind.MethodDefinition) {
			f.addFunction(node)
		}
	}
	for statement := range root.Children() {
		switch statement.Kind() {
		case kind.FunctionDeclaration, kind.GeneratorFunctionDeclaration:
			addFunction(statement)
		case kind.ImportStatement:
			f.count(statement.Field(field.Source).Text(), -1)
			f.javaScriptBindings(statement.ChildOfKind(kind.ImportClause))
		case kind.LexicalDeclaration, kind.VariableDeclaration:
			for declarator := range statement.Children() {
				switch value := declarator.Field(field.Value); {
				case value.Is(kind.ArrowFunction, kind.FunctionExpression):
					addFunction(declarator)
				case value.Field(field.Function).Text() == "require" &&
					value.Field(field.Arguments).Child(0).Is(kind.String):
					f.count(value.Field(field.Arguments).Text(), -1)
					f.javaScriptBindings(declarator.Field(field.Name))
				}
			}
		}
	}
}

func (f *facts) javaScriptBindings(pattern syntax.Node) {
	pattern.Walk(func(node syntax.Node) bool {
		renamed := node.Role() == field.Name && node.Parent().Field(field.Alias).Exists()
		// JSX compiles to calls on React or h.
		if node.Is(kind.Identifier, kind.ShorthandPropertyIdentifierPattern) && !renamed && node.Text() != "React" &&
			node.Text() != "h" {
			f.addImport(node)
			f.mentions[node.Text()]--
		}
		return node.Role() != field.Right // a default value binds nothing
	})
}
