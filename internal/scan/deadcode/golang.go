package deadcode

import (
	"go/token"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Go's compiler refuses unused imports, so only functions are looked at.
func (f *facts) golang() {
	unexported := unexportedInGo(f.file)
	f.settle(unexported)
	for declaration := range f.file.Root().Children() {
		name := declaration.Field(field.Name).Text()
		if declaration.Is(kind.FunctionDeclaration, kind.MethodDeclaration) && !token.IsExported(name) &&
			name != "main" &&
			name != "init" {
			f.addFunction(declaration, name, f.inPackage(name))
		}
	}
	for name := range unexported {
		f.mentions[f.inPackage(name)] = f.mentions[name]
	}
}
