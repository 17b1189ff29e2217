package scratch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/workspace"
)

const nodeModules = "node_modules"

// Node returns how to run the project's Node in a root-relative folder.
func (c *Copy) Node(dir string, args ...string) (sandbox.Spec, error) {
	node, err := toolchain.FindNode(c.root, dir)
	if err != nil {
		return sandbox.Spec{}, err
	}
	spec := c.spec(dir, node.Program, args)
	c.addNode(&spec, node, dir)
	return spec, nil
}

func (c *Copy) addNode(spec *sandbox.Spec, node *toolchain.Node, dir string) {
	spec.Read = append(spec.Read, node.Folders...)
	addToPath(spec, filepath.Dir(node.Program))
	for _, folder := range slices.Backward(toolchain.FoldersToRoot(dir)) {
		addToPath(spec, filepath.Join(c.Path(folder), nodeModules, ".bin"))
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, mirrored := range c.packages {
		installed := workspace.Resolve(filepath.Join(c.root, name))
		if filepath.Base(installed) != nodeModules { // a link by that name could lead anywhere
			continue
		}
		spec.Read = append(spec.Read, installed)
		if !mirrored {
			c.packages[name] = true
			c.mirror(installed, c.Path(name))
		}
	}
}

// mirror links each installed package into the copy. A workspace's own package leads to its copy.
func (c *Copy) mirror(installed, into string) {
	entries, _ := os.ReadDir(installed)
	for _, entry := range entries {
		name := entry.Name()
		target := filepath.Join(installed, name)
		switch {
		case name == ".cache" || name == ".tmp" || strings.HasPrefix(name, ".vite"):
			continue // tools make these anew, in the copy
		case entry.IsDir() && name[0] == '@':
			c.mirror(target, filepath.Join(into, name))
			continue
		case !entry.IsDir():
			copied, own := c.inCopy(target)
			if own && !strings.Contains(strings.TrimPrefix(copied, c.Dir), nodeModules) {
				target = copied
			}
		}
		c.Link(target, filepath.Join(into, name))
	}
}
