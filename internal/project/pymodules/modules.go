// Package pymodules tells what a Python import leads to and what a module offers,
// whether it is the project's, an installed package's or the standard library's.
//
// It reads files when they are first needed and never runs them. Where the source
// does not settle a question, the answer is that it is not known. Every value but
// a View is safe for concurrent use.
package pymodules

import (
	"path"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// Modules are the modules of a project at one moment.
type Modules struct {
	tree *project.Tree
}

// Of returns the modules of a tree.
func Of(tree *project.Tree) *Modules {
	return &Modules{tree: tree}
}

// Resolve returns the project's own file that a module is, as the file at fromPath
// imports it. A relative module keeps its dots. For `from a import b`, try "a.b", then "a".
func (m *Modules) Resolve(fromPath, module string) (file string, ok bool) {
	found := m.find(fromPath, module)
	if found.missing != "" || found.place.file == "" || isInstalled(found.place.file) {
		return "", false
	}
	return found.place.file, true
}

// isInstalled tells the absolute path of an installed file from the relative one of the project's.
func isInstalled(file string) bool { return path.IsAbs(file) || strings.Index(file, ":/") == 1 }

// Tree returns the tree that the modules are read from.
func (m *Modules) Tree() *project.Tree { return m.tree }

// NamesAround lists the top-level modules of the project that a file can import.
func (m *Modules) NamesAround(file string) (names []string) {
	for _, root := range m.rootsFor(path.Dir(file)) {
		names = append(names, m.namesIn(root)...)
	}
	return names
}
