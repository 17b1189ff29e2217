package toolchain

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Node is an installation of Node.js.
type Node struct {
	Program string
	// Major is its version, or 0 where no file tells.
	Major int
	// Folders are what it must be able to read, npm included.
	Folders []string
}

// FindNode returns the version that .nvmrc or .node-version names, if it is installed, else the node on PATH.
func FindNode(root, dir string) (*Node, error) {
	nvm := inHome("NVM_DIR", ".nvm")
	for _, folder := range upward(root, dir) {
		node := managedNode(nvm, cmp.Or(readSmall(folder, ".nvmrc"), readSmall(folder, ".node-version")))
		if node != nil {
			return node, nil
		}
	}
	program, err := FindProgram(root, dir, "node")
	if err == nil {
		return nodeAt(resolved(program)), nil
	}
	// A program that no login shell started has nvm's folder missing from its PATH.
	if node := managedNode(nvm, "default"); node != nil {
		return node, nil
	}
	return nil, err
}

func managedNode(nvm, version string) *Node {
	version = strings.TrimSpace(version)
	for range 3 { // default, to lts/*, to lts/NAME, to a version
		if filepath.IsLocal(version) {
			version = cmp.Or(strings.TrimSpace(readSmall(nvm, "alias", version)), version)
		}
	}
	fnm := cmp.Or(os.Getenv("FNM_DIR"), filepath.Join(inHome("XDG_DATA_HOME", ".local", "share"), "fnm"))
	for _, store := range []string{filepath.Join(nvm, "versions", "node"), filepath.Join(fnm, "node-versions")} {
		prefixes := installed(store, "v", strings.TrimPrefix(version, "v"))
		if version == "node" || version == "stable" {
			prefixes = named(store, "v")
		}
		for _, prefix := range prefixes {
			for _, name := range []string{"bin/node", "installation/bin/node"} {
				if program := filepath.Join(prefix, name); isProgram(program) {
					return nodeAt(resolved(program))
				}
			}
		}
	}
	return nil
}

func nodeAt(program string) *Node {
	prefix := filepath.Dir(filepath.Dir(program))
	node := &Node{Program: program, Folders: []string{program}}
	if header := readSmall(prefix, "include", "node", "node_version.h"); header != "" {
		node.Major, _ = strconv.Atoi(valueOf(strings.ReplaceAll(header, "#define ", ""), "NODE_MAJOR_VERSION", " "))
		node.Folders = append(node.Folders, parts(prefix, "bin", "lib", "include")...)
	}
	return node
}
