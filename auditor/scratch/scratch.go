// Package scratch puts a copy of a project in the sandbox, and says how to run
// Python, Node and Go there.
//
// The copy leaves out what git ignores. Installed packages are read where they
// are, and whatever pointed at the project itself is pointed at the copy.
package scratch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/workspace"
)

// maxCopyBytes keeps a project full of data from filling the disk, and the time budget.
const maxCopyBytes = 2 << 30

// Copy is a project in a box.
type Copy struct {
	*sandbox.Box
	// root is the real project's folder, with its links followed, or "".
	root string

	mu sync.Mutex
	// folders are those that hold a copied file, and true once their links are in place.
	folders map[string]bool
	// packages are the node_modules folders beside them, and true once they are mirrored.
	packages map[string]bool
	// redirected are the go.mod and go.work files that already point at the copy,
	// and the paths beside the copy that are already written.
	redirected map[string]bool
}

// Open copies the tree's files that keep accepts. A nil keep takes them all.
// The error wraps sandbox.ErrUnavailable where nothing can be run.
func Open(tree *project.Tree, keep func(path string) bool) (*Copy, error) {
	c, err := Empty(tree.Project)
	if err != nil {
		return nil, err
	}
	if err := c.Fill(tree, keep); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Empty returns a copy with no files yet. It does not list the project.
func Empty(p *project.Project) (*Copy, error) {
	box, err := sandbox.Open(p.Settings, p.Dir())
	if err != nil {
		return nil, err
	}
	c := &Copy{Box: box, folders: map[string]bool{}, packages: map[string]bool{}, redirected: map[string]bool{}}
	if p.Dir() != "" {
		c.root = workspace.Resolve(p.Dir())
	}
	return c, nil
}

// Path returns where a root-relative path lies in the copy.
func (c *Copy) Path(name string) string { return filepath.Join(c.Dir, filepath.FromSlash(name)) }

// Put writes a file at a root-relative path.
func (c *Copy) Put(name, content string) error {
	if !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not a path inside the project", name)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.note(name)
	return c.write(name, content, 0o644)
}

// Fill adds the tree's files that keep accepts.
func (c *Copy) Fill(tree *project.Tree, keep func(path string) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var group parallel.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	var size int64
	for _, name := range tree.Paths() {
		if keep != nil && !keep(name) || !filepath.IsLocal(name) {
			continue
		}
		mode := fs.FileMode(0o644)
		if info, err := os.Lstat(filepath.Join(c.root, name)); err == nil && c.root != "" {
			mode, size = mode|info.Mode()&0o111, size+info.Size()
		}
		if size > maxCopyBytes {
			return errors.Join(group.Wait(), fmt.Errorf("the project's files are over %d GiB", maxCopyBytes>>30))
		}
		c.note(name)
		group.Go(func() error { return c.copyFile(tree, name, mode) })
	}
	err := group.Wait()
	c.followLinks()
	return err
}

func (c *Copy) note(name string) {
	delete(c.redirected, name)
	for folder := range project.FoldersAbove(name) {
		if _, known := c.folders[folder]; known {
			return
		}
		c.folders[folder] = false
	}
}

func (c *Copy) copyFile(tree *project.Tree, name string, mode fs.FileMode) error {
	content, err := tree.File(name).Raw()
	if errors.Is(err, workspace.ErrTooLarge) && tree.Project.Root != nil {
		return c.CopyFile(tree.Project.Root, name, c.Path(name), mode)
	}
	if err != nil {
		return nil // a test that needs the file will say that it is missing
	}
	return c.write(name, content, mode)
}

func (c *Copy) write(name, content string, mode fs.FileMode) error {
	err := c.WriteFile(c.Path(name), strings.NewReader(content), mode)
	if err != nil || !strings.HasPrefix(path.Ext(name), ".py") {
		return err
	}
	// Python trusts bytecode whose source has the same size and second. A time that
	// follows from the content keeps the cache warm, and never right by accident.
	stamp := time.Unix(1_000_000_000+int64(crc32.ChecksumIEEE([]byte(content))>>3), 0)
	files, inBox := c.Files(c.Path(name))
	return files.Chtimes(inBox, stamp, stamp)
}

// followLinks repeats the links that stay within the project, and notes where packages are installed.
func (c *Copy) followLinks() {
	for folder, done := range c.folders {
		if done || c.root == "" {
			continue
		}
		c.folders[folder] = true
		entries, _ := os.ReadDir(filepath.Join(c.root, folder)) // the folder may be new, or gone
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			_, copied := c.folders[name]
			switch {
			case entry.Name() == nodeModules:
				c.packages[name] = false
			case entry.Type()&fs.ModeSymlink != 0:
				c.repeatLink(name)
			case entry.IsDir() && !copied && entry.Name()[0] != '.':
				c.repeatFolderOfLinks(name)
			}
		}
	}
}

func (c *Copy) repeatLink(name string) {
	target, own := c.inCopy(filepath.Join(c.root, name))
	if written, _ := os.Readlink(filepath.Join(c.root, name)); filepath.IsLocal(path.Join(path.Dir(name), written)) &&
		!filepath.IsAbs(written) {
		target = written
	}
	if own {
		c.Link(target, c.Path(name))
	}
}

// repeatFolderOfLinks covers a folder that has no file to copy. One that holds anything else is ignored by git.
func (c *Copy) repeatFolderOfLinks(folder string) {
	const mostLinks = 100
	open, err := os.Open(filepath.Join(c.root, folder))
	if err != nil {
		return
	}
	defer open.Close()
	entries, _ := open.ReadDir(mostLinks)
	if !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Type()&fs.ModeSymlink == 0 }) {
		for _, entry := range entries {
			c.repeatLink(path.Join(folder, entry.Name()))
		}
	}
}

// inCopy returns the copy's counterpart of a path that leads into the project.
func (c *Copy) inCopy(original string) (string, bool) {
	below, err := filepath.Rel(c.root, workspace.Resolve(original))
	if err != nil || c.root == "" || !filepath.IsLocal(below) {
		return "", false
	}
	return c.Path(below), true
}

// OwnCache returns a folder that outlives the copy, and that no other project's code can reach.
func (c *Copy) OwnCache() (string, error) {
	if c.root == "" {
		return c.Aside, nil
	}
	return c.Cache(fmt.Sprintf("project-%.10x", sha256.Sum256([]byte(c.root))))
}

// spec starts a Spec whose working folder exists.
func (c *Copy) spec(dir, program string, args []string) sandbox.Spec {
	files, inBox := c.Files(c.Path(dir))
	_ = files.MkdirAll(inBox, 0o700) // the run will say if it is missing
	return sandbox.Spec{Command: slices.Concat([]string{program}, args), Dir: c.Path(dir)}
}

// holds reports whether the copy has something at a root-relative path.
func (c *Copy) holds(name ...string) bool {
	files, inBox := c.Files(c.Path(path.Join(name...)))
	_, err := files.Lstat(inBox)
	return err == nil
}
