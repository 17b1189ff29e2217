package syntax

// Import is one name, or one whole module, that a file takes from elsewhere.
type Import struct {
	Node      Node // the item within the statement
	Statement Node // for require("m") and import("m"), the call
	// Module is as written, with the dots of a relative import and without "node:".
	Module string
	// Member is "" for the module itself and "*" for all of its names.
	Member string
	// Local is the name that is bound, or "" if none is.
	Local string
	// Target is the qualified name that Local stands for.
	Target string
	// TypeOnly is set for TypeScript's import type.
	TypeOnly bool
}

// Imports returns the file's imports, at any depth, in source order.
func (f *File) Imports() []*Import { return f.imports }

// Import notes an import, and binds its Local at name, if that is not absent.
func (b *Binder) Import(imported Import, name Node) {
	b.imports = append(b.imports, &imported)
	scope := Node{b.File, b.visiting}.Scope()
	if imported.Member == "*" {
		scope.StarImports = append(scope.StarImports, imported.Module)
		scope.stars = append(scope.stars, &imported)
	}
	if !name.Exists() {
		return
	}
	binding := Binding{Kind: BindImport, Name: name, Declaration: imported.Statement, Import: &imported}
	from := imported.Statement.End()
	if b.traits.HoistsImports {
		from = 0
	}
	b.add(scope, imported.Local, binding.Holding(BlockOf(imported.Statement), from))
}
