package pymodules

import (
	"path"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/words"
)

// load is an import that starts a line. Finding these takes no parser, so they are only
// candidates: one may stand in a string.
type load struct {
	line   int
	module string
	names  []string
}

func (m *Modules) loadsOf(file string) (loads []load) {
	text, _ := m.text(file)
	text = strings.TrimPrefix(text, "\ufeff")
	for number := 1; ; number++ {
		next := words.Index(text, "import ")
		if next < 0 {
			return loads
		}
		start := strings.LastIndexByte(text[:next], '\n') + 1
		text, number = text[start:], number+strings.Count(text[:start], "\n")
		line, rest, _ := strings.Cut(text, "\n")
		switch {
		case strings.HasPrefix(line, "import "):
			for _, module := range importedNames(line[len("import "):]) {
				loads = append(loads, load{line: number, module: module})
			}
		case strings.HasPrefix(line, "from "):
			if module, names, ok := strings.Cut(line[len("from "):], " import "); ok {
				if strings.HasPrefix(names, "(") {
					const longest = 8 << 10
					names = text[len(line)-len(names)+1:]
					names, _, _ = strings.Cut(names[:min(len(names), longest)], ")")
				}
				loads = append(loads, load{number, strings.Clone(strings.TrimSpace(module)), importedNames(names)})
			}
		}
		text = rest
	}
}

// importedNames reads "a as b, c", with any comments.
func importedNames(list string) (names []string) {
	for line := range strings.Lines(list) {
		line, _, _ = strings.Cut(line, "#")
		for item := range strings.SplitSeq(line, ",") {
			if name, _, _ := strings.Cut(strings.TrimSpace(item), " "); name != "" {
				names = append(names, strings.Clone(name)) // the graph outlives the text
			}
		}
	}
	return names
}

// importGraph holds the project's modules that have been reached so far.
type importGraph struct {
	*Modules
	sync.Mutex
	nodes map[string]*node
	stack []*node
	count int
}

type node struct {
	file string
	// parent is the package that Python runs first, or nil.
	parent *node
	edges  []edge
	// knot is one node for all the modules that lead to each other.
	knot       *node
	index, low int
}

// edge is the import of one module, with the names that are then taken from it.
type edge struct {
	line  int
	to    *node
	names []string
}

// nodeAt returns a module with all that it leads to, which never changes afterwards.
func (m *Modules) nodeAt(file string) *node {
	type key struct{}
	g := project.Shared(m.tree, key{},
		func() *importGraph { return &importGraph{Modules: m, nodes: map[string]*node{}} })
	g.Lock()
	defer g.Unlock()
	return g.reach(file, nil)
}

// reach is Tarjan's search for strongly connected components.
func (g *importGraph) reach(file string, from *node) *node {
	n := g.nodes[file]
	if n == nil {
		g.count++
		n = &node{file: file, index: g.count, low: g.count}
		g.nodes[file], g.stack = n, append(g.stack, n)
		g.link(n)
		for n.low == n.index && n.knot == nil {
			g.stack[len(g.stack)-1].knot = n
			g.stack = g.stack[:len(g.stack)-1]
		}
	}
	if from != nil && n.knot == nil {
		from.low = min(from.low, n.low)
	}
	return n
}

func (g *importGraph) link(n *node) {
	isSource := func(at place) bool { return at.file != "" && !at.compiled && !isInstalled(at.file) }
	folder := path.Dir(n.file)
	if path.Base(n.file) == "__init__.py" {
		folder = path.Dir(folder)
	}
	for folder != path.Dir(folder) && g.packageAt(folder).isNamespace() {
		folder = path.Dir(folder)
	}
	if parent := g.packageAt(folder); isSource(parent) && parent.file != n.file {
		n.parent = g.reach(parent.file, n)
	}
	for _, each := range g.loadsOf(n.file) {
		found := g.find(n.file, each.module)
		if found.ambiguous || found.missing != "" {
			continue
		}
		if isSource(found.place) {
			n.edges = append(n.edges, edge{each.line, g.reach(found.place.file, n), each.names})
		}
		for _, name := range each.names {
			if inner := g.placeAmong(found.place.eachFolder(), name); isSource(inner) {
				n.edges = append(n.edges, edge{line: each.line, to: g.reach(inner.file, n)})
			}
		}
	}
}
