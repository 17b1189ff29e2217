// Package jsmodules finds the file that a JavaScript or TypeScript import
// names, and says what that file offers, without running anything.
//
// It answers for a project.Tree, which may differ from the disk. Where Node,
// TypeScript and the bundlers would choose different files, it gives them all.
// It reads no bundler's settings, which are programs, so what it calls missing
// may still be supplied by one.
package jsmodules

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// Modules answers for one tree. It is safe for concurrent use.
type Modules struct{ tree *project.Tree }

// Of returns the modules of a tree. What they learn is kept with the tree.
func Of(tree *project.Tree) Modules { return Modules{tree} }

// Resolve returns the root-relative path of the project's own file that an
// import in a file names. It is false for Node's modules and installed packages.
func (m Modules) Resolve(from, specifier string) (string, bool) {
	for _, file := range m.Locate(from, specifier).Files {
		if !IsInstalled(file) {
			return file, true
		}
	}
	return "", false
}

// IsInstalled reports whether a file belongs to an installed package.
func IsInstalled(file string) bool { return strings.Contains("/"+file, "/node_modules/") }

// IsScript reports whether a file's name marks it as JavaScript or TypeScript.
func IsScript(file string) bool {
	switch path.Ext(file) {
	case ".js", ".jsx", ".mjs", ".cjs":
		return true
	}
	return IsTypeScript(file)
}

// IsTypeScript reports whether a file's name marks it as TypeScript.
func IsTypeScript(file string) bool {
	switch path.Ext(file) {
	case ".ts", ".tsx", ".mts", ".cts":
		return true
	}
	return false
}

// IsDeclaration reports whether a file holds types alone, as index.d.ts does.
func IsDeclaration(file string) bool {
	return IsTypeScript(file) && strings.Contains(path.Base(file), ".d.")
}
