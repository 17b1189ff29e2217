package deadcode

import (
	"go/token"
	"path"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// settle marks the names whose every mention in the file is accounted for, so that they keep no namesake alive.
// It must run before anything is taken from the counts.
func (f *facts) settle(accounted map[string]int) {
	f.settled = map[string]bool{}
	for name, count := range accounted {
		f.settled[name] = count >= f.mentions[name]
	}
}

// resolvedInPython counts the mentions that stand for the file's own names, or for those of a module that it names.
func resolvedInPython(file *syntax.File) map[string]int {
	counts := map[string]int{}
	for _, scope := range file.Scopes() {
		for _, symbol := range scope.Symbols {
			counts[symbol.Name] += len(symbol.Uses)
			for _, b := range symbol.Bindings {
				// "from . import name" does not say which module has the name.
				if b.Kind != syntax.BindAugmented && b.Kind != syntax.BindDelete &&
					(b.Import == nil || lastPart(b.Import.Module) != "") {
					counts[symbol.Name]++
				}
			}
			if b := symbol.Bindings[0]; len(symbol.Bindings) > 1 || b.Import == nil || b.Import.Module != symbol.Name ||
				b.Import.Member != "" {
				continue
			}
			for _, use := range symbol.Uses {
				if _, member := use.Parent().Member(); member.Exists() {
					counts[member.Text()]++
				}
			}
		}
	}
	return counts
}

// unexportedInGo counts the mentions that can only stand for something of the file's own package.
func unexportedInGo(file *syntax.File) map[string]int {
	counts := map[string]int{}
	for node := range file.Nodes() {
		if node.Is(kind.Identifier, kind.FieldIdentifier) && !token.IsExported(node.Text()) {
			counts[node.Text()]++
		}
	}
	return counts
}

// inPackage spells a name as only the Go files of one folder mention it.
func (f *facts) inPackage(name string) string { return path.Dir(f.path) + "/" + name }
