package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"github.com/natefinch/atomic"

	"github.com/auditgate/auditgate/internal/workspace"
)

// A File is one of a client's files, with its planned content.
type File struct {
	// Name is the path as the user would write it.
	Name string
	// Holds names setup's parts in it.
	Holds []string

	// path has its links resolved, so that a linked file stays linked.
	path           string
	exists, linked bool
	// private is set for the user's own files, where other tools keep keys.
	private bool
	// before and text have no byte-order mark, and LF for CRLF.
	before, text string
	bom, crlf    bool
}

const byteOrderMark = "\uFEFF"

// open returns the same File for each part that shares it.
func (j *job) open(p place) (*File, error) {
	path, err := j.locate(p)
	if err != nil {
		return nil, err
	}
	file := &File{Name: path, path: workspace.Resolve(path), private: j.User}
	if !j.User {
		file.Name, _ = filepath.Rel(j.Root, path)
		if inside, err := filepath.Rel(workspace.Resolve(j.Root), file.path); err != nil || !filepath.IsLocal(inside) {
			return nil, fmt.Errorf(
				"%s is a link that leads out of the project\nreplace the link, or use --user",
				file.Name,
			)
		}
	}
	for _, known := range j.plan.Files {
		if known.path == file.path {
			return known, nil
		}
	}
	_, err = os.Readlink(path)
	file.linked = err == nil
	j.plan.Files = append(j.plan.Files, file)
	return file, file.read()
}

func (f *File) read() error {
	if _, err := os.Stat(f.path); errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	} else if !isFile(f.path) {
		return fmt.Errorf("%s is not a file\nmove it out of the way", f.Name)
	}
	content, err := os.ReadFile(f.path)
	if err != nil {
		return err
	}
	text := string(content)
	if !utf8.ValidString(text) || strings.ContainsRune(text, 0) {
		return fmt.Errorf("%s is not UTF-8 text\nsave it as UTF-8", f.Name)
	}
	text, f.bom = strings.CutPrefix(text, byteOrderMark)
	// Mixed line ends are left as they are.
	if lines := strings.Count(text, "\n"); lines > 0 && lines == strings.Count(text, "\r\n") {
		text, f.crlf = strings.ReplaceAll(text, "\r\n", "\n"), true
	}
	f.exists, f.before, f.text = true, text, text
	return nil
}

// An Action is what happens to a file.
type Action string

// The actions.
const (
	Keep   Action = "unchanged"
	Create Action = "created"
	Update Action = "updated"
	Delete Action = "deleted"
)

// Action says what Apply does to the file.
func (f *File) Action() Action {
	switch {
	case f.text == f.before:
		return Keep
	case !f.exists:
		return Create
	case f.text == "" && !f.linked:
		return Delete
	}
	return Update
}

// Diff shows the change without context, since the lines around it may hold keys.
func (f *File) Diff() string {
	diff, _ := udiff.ToUnified(
		f.Name,
		f.Name,
		f.before,
		udiff.Lines(f.before, f.text),
		0,
	) // fails only for another text's edits
	return diff
}

// Apply writes the changed files, each in one step.
func (p *Plan) Apply() error {
	for _, file := range p.Files {
		// A rename would get past the owner's write protection.
		if info, err := os.Stat(file.path); err == nil && file.Action() != Keep && info.Mode()&0o200 == 0 {
			return fmt.Errorf("%s is read-only\nmake it writable and run setup again; nothing was changed", file.Name)
		}
	}
	for _, file := range p.Files {
		if err := file.apply(); err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Name, err)
		}
	}
	return nil
}

func (f *File) apply() error {
	switch f.Action() {
	case Keep:
		return nil
	case Delete:
		return f.delete()
	}
	text := f.text
	if f.crlf {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	if f.bom {
		text = byteOrderMark + text
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return err
	}
	if f.exists || f.private {
		return atomic.WriteFile(f.path, strings.NewReader(text)) // keeps the mode, or makes it 0600
	}
	return os.WriteFile(f.path, []byte(text), 0o644)
}

// delete also removes the project's folders that this leaves empty.
func (f *File) delete() error {
	if err := os.Remove(f.path); err != nil || f.private {
		return err
	}
	dir := f.path
	for range strings.Count(f.Name, string(filepath.Separator)) {
		if dir = filepath.Dir(dir); os.Remove(dir) != nil {
			break
		}
	}
	return nil
}
