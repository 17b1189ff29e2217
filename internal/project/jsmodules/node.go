package jsmodules

import (
	_ "embed"
	"iter"
	"maps"
	"strings"
	"sync"
)

// nodeTable has a line for each module: its name, then what it offers. generate/node.cjs writes it.
//
//go:embed node.txt
var nodeTable string

var nodeLines = sync.OnceValue(func() map[string]string {
	lines := map[string]string{}
	for line := range strings.Lines(nodeTable) {
		name, offered, _ := strings.Cut(strings.TrimSpace(line), " ")
		lines[name] = offered
	}
	return lines
})

// NodeModule returns what one of Node's modules offers in any version from 18
// to 26, or nil if there is no such module. The list is empty where it is not known.
func NodeModule(specifier string) []string {
	offered, ok := nodeLines()[specifier]
	if !ok {
		offered, ok = nodeLines()[strings.TrimPrefix(specifier, "node:")]
	}
	if !ok {
		return nil
	}
	return strings.Fields(offered)
}

// NodeModules yields the names of Node's modules. Only those that need it have the prefix "node:".
func NodeModules() iter.Seq[string] { return maps.Keys(nodeLines()) }
