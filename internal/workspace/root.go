// Package workspace reads a project's files and its git history without
// trusting either.
//
// No path leaves the root, by ".." or by link, and only regular files are
// read. Git runs with every setting turned off by which a checkout could start
// a command. Nothing here writes to the project. A Root is safe for concurrent
// use.
package workspace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

// Why a path was refused.
var (
	ErrOutside    = errors.New("outside the project")
	ErrNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
)

// Root is a folder that confines every read.
type Root struct {
	dir   string
	files *os.Root
	// realDir is dir with its links followed.
	realDir func() string
	// index replaces git's own index file, if set.
	index string
}

// Open confines reads to dir.
func Open(dir string) (*Root, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	files, err := os.OpenRoot(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot open the project's folder: %w", err)
	}
	return &Root{dir: dir, files: files, realDir: sync.OnceValue(func() string { return Resolve(dir) })}, nil
}

// Close releases the folder.
func (r *Root) Close() error { return r.files.Close() }

// Dir returns the folder's absolute path.
func (r *Root) Dir() string { return r.dir }

// Rel turns an absolute or root-relative path into a clean, slash-separated
// one. It fails with ErrOutside if the path, or a link on it, leads out of the
// root. The file need not exist.
func (r *Root) Rel(path string) (string, error) {
	rel, _, inside := r.locate(path)
	if !inside {
		return "", r.outside(path)
	}
	return rel, nil
}

// locate returns a path as Rel gives it, and where its links lead.
func (r *Root) locate(path string) (rel, target string, inside bool) {
	if rel, inside = r.lexical(path); !inside {
		return "", "", false
	}
	if target = filepath.Join(r.realDir(), rel); r.mayHaveLink(rel) {
		target = Resolve(filepath.Join(r.dir, rel))
	}
	_, inside = within(r.realDir(), target)
	return rel, target, inside
}

// mayHaveLink looks only below the root, whose own links were followed once.
func (r *Root) mayHaveLink(rel string) bool {
	path := r.realDir()
	for name := range strings.SplitSeq(rel, "/") {
		path = filepath.Join(path, name)
		if info, err := os.Lstat(path); err != nil {
			return !errors.Is(err, fs.ErrNotExist)
		} else if info.Mode().Type()&^fs.ModeDir != 0 {
			return true
		}
	}
	return false
}

// lexical is Rel for callers that go on through os.Root, which checks links itself.
func (r *Root) lexical(path string) (string, bool) {
	if !filepath.IsAbs(path) {
		path = filepath.Clean(path)
		return filepath.ToSlash(path), filepath.IsLocal(path)
	}
	if rel, inside := within(r.dir, path); inside {
		return rel, true
	}
	// The root may be known by two names, as /tmp is on macOS.
	return within(r.realDir(), Resolve(path))
}

func (r *Root) outside(path string) error {
	return fmt.Errorf("%q is %w: name a path under %s", path, ErrOutside, r.dir)
}

func within(dir, path string) (string, bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Resolve returns where a write to an absolute path would land: it follows
// every link, even one whose target does not exist yet.
func Resolve(path string) string {
	const maxDangling = 8
	return resolve(filepath.Clean(path), maxDangling)
}

func resolve(path string, linksLeft int) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path || linksLeft == 0 {
		return path
	}
	parent := resolve(filepath.Dir(path), linksLeft)
	path = filepath.Join(parent, filepath.Base(path))
	target, err := os.Readlink(path)
	if err != nil {
		return path
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(parent, target)
	}
	return resolve(target, linksLeft-1)
}

// Lstat describes a path without following a link at its end.
func (r *Root) Lstat(path string) (fs.FileInfo, error) {
	rel, inside := r.lexical(path)
	if !inside {
		return nil, r.outside(path)
	}
	return r.files.Lstat(rel)
}

// ReadFile returns a regular file's content, or ErrTooLarge if it has more
// than limit bytes.
func (r *Root) ReadFile(path string, limit int64) ([]byte, error) {
	file, size, err := r.open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if size > limit {
		return nil, tooLarge(path, limit)
	}
	content := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := content.ReadFrom(io.LimitReader(file, limit+1)); err != nil {
		return nil, err
	}
	if int64(content.Len()) > limit {
		return nil, tooLarge(path, limit)
	}
	return content.Bytes(), nil
}

// ReadString is ReadFile for a caller that wants a string, and spares it the copy.
func (r *Root) ReadString(path string, limit int64) (string, error) {
	content, err := r.ReadFile(path, limit)
	return unsafe.String(unsafe.SliceData(content), len(content)), err //nolint:gosec // nothing else has the bytes
}

// OpenFile opens a regular file, for a caller that streams it.
func (r *Root) OpenFile(path string) (io.ReadCloser, error) {
	file, _, err := r.open(path)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (r *Root) open(path string) (*os.File, int64, error) {
	rel, inside := r.lexical(path)
	if !inside {
		return nil, 0, r.outside(path)
	}
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	file, err := r.files.OpenFile(rel, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, 0, r.explain(path, err)
	}
	info, err := file.Stat()
	if err == nil && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is %w", path, ErrNotRegular)
	}
	if err != nil {
		file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

// explain rewords a failure of os.Root, which has no error value for an escape.
func (r *Root) explain(path string, err error) error {
	if _, outside := r.Rel(path); outside != nil {
		return outside
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("cannot read %q: %w", path, err)
}

func tooLarge(name string, limit int64) error {
	return fmt.Errorf("%q is %w: the limit is %d bytes", name, ErrTooLarge, limit)
}
