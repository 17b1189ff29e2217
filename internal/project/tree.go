package project

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/words"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Tree is the whole project at one moment: the folder on disk, but for the files laid over it.
type Tree struct {
	Project *Project

	// under is nil for the disk itself.
	under *Tree
	// over gives each path that differs from under its file, or nil where there is none.
	over  func() map[string]func() *File
	paths func() []string
	// listed is the paths of the disk, once something has asked for them.
	listed atomic.Pointer[[]string]
	// shared holds a table for each type of key that Shared is given.
	shared sync.Map
}

// Disk returns the folder as it is now. A project with no root has no files.
func (p *Project) Disk(ctx context.Context) *Tree {
	disk := &Tree{Project: p}
	disk.paths = sync.OnceValue(func() []string {
		if p.Root == nil {
			return nil
		}
		listing, _ := p.Root.Walk(ctx, "") // a folder that cannot be listed holds nothing to follow
		disk.listed.Store(&listing.Files)
		return listing.Files
	})
	return disk
}

// With returns the tree with other files laid over it, which are listed at its first use. A nil file is deleted.
func (t *Tree) With(over func() map[string]func() *File) *Tree {
	layered := &Tree{Project: t.Project, under: t, over: sync.OnceValue(over)}
	layered.paths = sync.OnceValue(func() []string {
		paths := slices.AppendSeq(slices.Clone(t.Paths()), maps.Keys(layered.over()))
		slices.Sort(paths)
		return slices.DeleteFunc(slices.Compact(paths), func(name string) bool {
			file, differs := layered.over()[name]
			return differs && file() == nil
		})
	})
	return layered
}

// Base returns the disk that the tree is laid over, which all the changes of one request share.
func (t *Tree) Base() *Tree {
	for t.under != nil {
		t = t.under
	}
	return t
}

// Paths lists the project's own files, sorted: not what git ignores, nor
// installed packages. Callers share the list, and must not change it.
func (t *Tree) Paths() []string { return t.paths() }

// File returns the file at a root-relative path, or nil. It also finds what Paths leaves out.
func (t *Tree) File(name string) *File {
	if t.under != nil {
		if file, differs := t.over()[name]; differs {
			return file()
		}
		return t.under.File(name)
	}
	type key string
	return Shared(t, key(name), func() *File { return t.onDisk(name) })
}

func (t *Tree) onDisk(name string) *File {
	root := t.Project.Root
	if root == nil || !t.isOnDisk(name) {
		return nil
	}
	return t.Project.NewFile(name, func() (string, error) { return root.ReadString(name, workspace.MaxTextBytes) })
}

// isOnDisk leaves the root for last, since that opens each folder on the way.
func (t *Tree) isOnDisk(name string) bool {
	if listed := t.listed.Load(); listed != nil {
		if _, found := slices.BinarySearch(*listed, name); found {
			return true
		}
	}
	if filepath.IsLocal(name) {
		if _, err := os.Lstat(filepath.Join(t.Project.Dir(), name)); errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	info, err := t.Project.Root.Lstat(name)
	return err == nil && !info.IsDir()
}

// HasFolder reports whether Paths lists a file below the folder.
func (t *Tree) HasFolder(name string) bool {
	paths, prefix := t.Paths(), path.Clean(name)+"/"
	at, _ := slices.BinarySearch(paths, prefix)
	return prefix == "./" || at < len(paths) && strings.HasPrefix(paths[at], prefix)
}

// Overlaid lists, sorted, the paths at which the tree may differ from the disk.
func (t *Tree) Overlaid() []string {
	var paths []string
	for layer := t; layer.under != nil; layer = layer.under {
		paths = slices.AppendSeq(paths, maps.Keys(layer.over()))
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Mentioning returns the files, among those whose path is wanted, that hold one of the parts. It parses nothing.
func (t *Tree) Mentioning(wanted func(path string) bool, parts ...string) []*File {
	paths := t.Paths()
	files := make([]*File, len(paths))
	parallel.Each(paths, func(i int, name string) {
		if !wanted(name) {
			return
		}
		file := t.File(name)
		raw, _ := file.Raw() // a file that cannot be read mentions nothing
		if words.ContainsAny(raw, parts...) {
			files[i] = file
		}
	})
	return slices.DeleteFunc(files, func(file *File) bool { return file == nil })
}
