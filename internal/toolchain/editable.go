package toolchain

import (
	"os"
	"path/filepath"
	"strings"
)

// Editable is source that is installed by pointing at it.
type Editable struct {
	// Module is the dotted name that Path stands for, or "" if Path is a folder to search.
	Module string
	// Path is absolute. It comes from a file that anyone may have written, and may name anything.
	Path string
}

// Editables lists what the .pth files and setuptools' finders point at, outside the environment.
func (p *Python) Editables() []Editable {
	var found []Editable
	for _, site := range p.SitePackages {
		entries, _ := os.ReadDir(site)
		for _, entry := range entries {
			switch name := entry.Name(); {
			case strings.HasSuffix(name, ".pth"):
				for line := range strings.Lines(readSmall(site, name)) {
					if line = strings.TrimSpace(line); filepath.IsAbs(line) && !strings.HasPrefix(line, p.Prefix+"/") {
						found = append(found, Editable{Path: line})
					}
				}
			case strings.HasPrefix(name, "__editable__") && strings.HasSuffix(name, "_finder.py"):
				found = append(found, mapping(readSmall(site, name))...)
			}
		}
	}
	return found
}

// mapping reads the line MAPPING = {'name': '/path', ...}.
func mapping(finder string) []Editable {
	_, rest, _ := strings.Cut(finder, "\nMAPPING")
	line, _, _ := strings.Cut(rest, "\n")
	var found []Editable
	for quoted := strings.Split(line, "'"); len(quoted) > 4; quoted = quoted[4:] {
		if filepath.IsAbs(quoted[3]) && !strings.ContainsAny(quoted[1], `/\`) {
			found = append(found, Editable{Module: quoted[1], Path: quoted[3]})
		}
	}
	return found
}
