package deadcode

import (
	"path"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Beside plain names, a Python file mentions "MODULE.NAME" for what it takes
// from a module, "MODULE.*" for a star import, and ".MODULE" for itself.
func (f *facts) python() {
	f.settle(resolvedInPython(f.file))
	module := strings.TrimSuffix(path.Base(f.path), path.Ext(f.path))
	exportsAll := module == "__init__" || path.Ext(f.path) == ".pyi" || onlyImports(f.file.Root())
	if module == "__init__" {
		module = path.Base(path.Dir(f.path))
	}
	f.mentions["."+module]++
	imports := pythonImports{
		facts:      f,
		module:     module,
		exportsAll: exportsAll,
		excused:    excusedLines(f.file),
		quoted:     sync.OnceValue(f.quotedNames),
	}
	var functions []syntax.Node
	for node := range f.file.Nodes() {
		switch node.Kind() {
		case kind.FunctionDefinition:
			functions = append(functions, node)
		case kind.ImportStatement, kind.ImportFromStatement:
			imports.add(node)
		case kind.ExpressionStatement:
			// A docstring is prose, unless doctest runs it.
			if node.Child(0).Is(kind.String) && !strings.Contains(node.Text(), ">>>") {
				f.count(node.Text(), -1)
			}
		case kind.Attribute:
			if node.Field(field.Object).Is(kind.Identifier) {
				f.mentions[node.Text()]++
			}
		}
	}
	for _, function := range functions {
		name := function.Field(field.Name).Text()
		private := strings.HasPrefix(name, "_")
		switch owner := function.Enclosing(kind.ClassDefinition, kind.FunctionDefinition); {
		case function.Parent().Is(kind.DecoratedDefinition), isPythonEntryPoint(name), path.Ext(f.path) == ".pyi":
		case owner.Is(kind.ClassDefinition):
			// A public method is part of the class's interface, and any method may override one of a base class.
			if private && !owner.Field(field.Superclasses).Exists() {
				f.addFunction(function, name)
			}
		case owner.Exists(), private:
			f.addFunction(function, name, module+"."+name)
		case !exportsAll:
			f.addFunction(function, name, module+"."+name, module+".*")
		}
	}
}

// onlyImports reports whether a module exists to gather names for others.
func onlyImports(module syntax.Node) bool {
	for statement := range module.Children() {
		if !statement.Is(kind.ImportFromStatement, kind.FutureImportStatement) && !statement.Child(0).Is(kind.String) {
			return false
		}
	}
	return true
}

// isPythonEntryPoint reports whether Python or a common framework calls a function by this name.
func isPythonEntryPoint(name string) bool {
	switch name {
	case "main", "handler", "lambda_handler", "application", "create_app", "make_app", "setup", "upgrade", "downgrade":
		return true
	}
	return strings.HasSuffix(name, "__") || name == "test" || strings.HasPrefix(name, "test_") ||
		strings.HasPrefix(name, "pytest_")
}
