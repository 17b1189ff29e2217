package scratch

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/workspace"
)

// maxOutsideBytes is the most that is copied of one folder outside the project.
const maxOutsideBytes = 512 << 20

// outside is a folder of another project, which an editable install or a replace points at.
type outside struct {
	root *workspace.Root
	// prefix leads from the root to the folder, and files from the folder to what git does not ignore.
	prefix string
	files  []string
}

// withOutside lists a folder whose links have been followed, and lends it to use.
func withOutside(folder string, use func(*outside) error) error {
	root, err := workspace.Open(ruledFrom(folder))
	if err != nil {
		return err
	}
	defer root.Close()
	below, err := root.Rel(folder)
	if err != nil {
		return err
	}
	listing, err := root.Walk(context.Background(), below)
	if err != nil {
		return err
	}
	o := &outside{root: root, prefix: strings.TrimPrefix(below+"/", "./")}
	for _, name := range listing.Files {
		o.files = append(o.files, strings.TrimPrefix(name, o.prefix))
	}
	return use(o)
}

// ruledFrom returns the highest folder whose ignore rules apply to this one.
func ruledFrom(folder string) string {
	top := folder
	above := toolchain.FoldersUp(folder)
	for _, at := range above[:len(above)-1] { // never the file system's top
		if has(at, ".git") {
			return at
		}
		if has(at, ".gitignore") {
			top = at
		}
	}
	return top
}

func has(folder, name string) bool {
	_, err := os.Lstat(filepath.Join(folder, name))
	return err == nil
}

func isHidden(name string) bool { return strings.Contains("/"+name, "/.") }

// copyOutside copies the files that pick chooses of a folder, once.
func (c *Copy) copyOutside(folder, into string, pick func(*outside) []string) error {
	if c.redirected[into] {
		return nil
	}
	err := withOutside(folder, func(o *outside) error {
		var size int64
		for _, name := range pick(o) {
			info, err := o.root.Lstat(o.prefix + name)
			if err != nil {
				return err
			}
			if size += info.Size(); size > maxOutsideBytes {
				return fmt.Errorf("%s is over %d MiB", folder, maxOutsideBytes>>20)
			}
			mode := 0o644 | info.Mode()&0o111
			if err := c.CopyFile(o.root, o.prefix+name, filepath.Join(into, name), mode); err != nil {
				return err
			}
		}
		return nil
	})
	c.redirected[into] = err == nil
	return err
}

// StampOutside writes the size and time of each file outside the project that
// a run in a root-relative folder may be given, so that a change to one shows.
func StampOutside(hash io.Writer, root, dir string) {
	root = workspace.Resolve(root)
	home, _ := os.UserHomeDir()
	guards := func(folder string) bool {
		return toolchain.Within(folder, root) || toolchain.Within(folder, home)
	}
	var folders []string
	if python, err := toolchain.FindPython(root, dir); err == nil {
		for _, editable := range python.Editables() {
			for _, found := range packagesOf(editable, guards) {
				folders = append(folders, found.Path)
			}
		}
	}
	for _, name := range []string{"go.mod", "go.work"} {
		folders = append(folders, modulesOf(filepath.Join(root, dir), name)...)
	}
	for _, folder := range slices.DeleteFunc(folders, guards) {
		if toolchain.Within(root, folder) {
			continue
		}
		_ = withOutside(folder, func(o *outside) error { // a folder that cannot be read is given to no run
			for _, name := range o.files {
				if info, err := o.root.Lstat(o.prefix + name); err == nil {
					fmt.Fprintln(hash, folder, name, info.Size(), info.ModTime().UnixNano())
				}
			}
			return nil
		})
	}
}

// modulesOf lists the folders of the modules that a go.mod or go.work names.
func modulesOf(dir, manifest string) (folders []string) {
	root, err := workspace.Open(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	content, _ := root.ReadFile(manifest, workspace.MaxTextBytes)
	parsed, err := modfile.ParseLax(manifest, content, nil)
	if err != nil {
		return nil
	}
	for _, line := range linesOf(parsed.Syntax) {
		named := strings.Trim(line.Token[len(line.Token)-1], "\"`")
		if !modfile.IsDirectoryPath(named) {
			continue
		}
		if !filepath.IsAbs(named) {
			named = filepath.Join(dir, named)
		}
		if has(named, "go.mod") {
			folders = append(folders, workspace.Resolve(named))
		}
	}
	return folders
}
