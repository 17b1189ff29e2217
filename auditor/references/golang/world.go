package golang

import (
	"go/token"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project"
)

// world is the Go code of one tree. What it learns is kept with the tree.
type world struct {
	tree  *project.Tree
	files *token.FileSet
}

type fileSetKey struct{}

// worldOf gives the disk's own world for a tree that does not differ from it
// in Go, so that all the files of a scan share one check of each package.
func worldOf(tree *project.Tree) world {
	base := tree.Base()
	if !slices.ContainsFunc(tree.Overlaid(), func(name string) bool {
		if !slices.Contains([]string{".go", ".mod", ".work"}, path.Ext(name)) {
			return false
		}
		own, _ := tree.File(name).Raw()
		onDisk, _ := base.File(name).Raw()
		return own != onDisk
	}) {
		tree = base
	}
	return world{tree, project.Shared(base, fileSetKey{}, token.NewFileSet)}
}

// A folder is relative to the root if it is the project's, and otherwise absolute.
func isOwn(folder string) bool { return !filepath.IsAbs(folder) }

func (w world) read(file string) string {
	if isOwn(file) {
		text, _ := w.tree.File(file).Raw() // what cannot be read does not parse
		return strings.TrimPrefix(text, "\ufeff")
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

type listingKey string

// list returns the paths of a folder's Go files, those that git ignores included.
func (w world) list(folder string) []string {
	return project.Shared(w.tree, listingKey(folder), func() (files []string) {
		onDisk := folder
		if isOwn(folder) {
			if _, err := w.tree.Project.Root.Rel(folder); err != nil {
				return nil
			}
			onDisk, files = filepath.Join(w.tree.Project.Dir(), folder), w.tree.Overlaid()
		}
		entries, _ := os.ReadDir(onDisk) // a missing folder has no files
		for _, entry := range entries {
			files = append(files, path.Join(folder, entry.Name()))
		}
		slices.Sort(files)
		return slices.DeleteFunc(slices.Compact(files), func(file string) bool {
			return !strings.HasSuffix(file, ".go") ||
				isOwn(file) && (path.Dir(file) != folder || w.tree.File(file) == nil)
		})
	})
}

func isTest(file string) bool { return strings.HasSuffix(file, "_test.go") }
