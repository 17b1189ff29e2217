package gate

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"path"
	"path/filepath"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Read takes just enough of a stream to tell that it is past the size limit.
func Read(from io.Reader) ([]byte, error) {
	var content bytes.Buffer
	if file, ok := from.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			content.Grow(int(min(info.Size(), audit.MaxSubmissionBytes)) + bytes.MinRead)
		}
	}
	_, err := content.ReadFrom(io.LimitReader(from, audit.MaxSubmissionBytes+1))
	return content.Bytes(), err
}

// InputsAt returns the file that the user named, or the source files in the
// folder, less those that git ignores. Their paths are relative to the project
// where they lie inside it.
func InputsAt(ctx context.Context, project, name string) ([]Input, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, err
	}
	// Walking from the project's root lets every .gitignore on the way count.
	top, shownTop, below := workspace.Resolve(absolute), filepath.ToSlash(name), "."
	if relative, err := filepath.Rel(project, top); err == nil && filepath.IsLocal(relative) {
		top, shownTop, below = project, "", filepath.ToSlash(relative)
	}
	if !info.IsDir() {
		input := fileInput(path.Join(shownTop, below), name)
		input.inProject = top == project
		return []Input{input}, nil
	}
	root, err := workspace.Open(top)
	if err != nil {
		return nil, err
	}
	listing, err := root.Walk(ctx, below)
	var inputs []Input
	for _, left := range listing.Unfollowed {
		inputs = append(inputs, Input{Path: path.Join(shownTop, left.Path), Skipped: left.Why})
	}
	for _, file := range listing.Files {
		onDisk := filepath.Join(top, file)
		if languages.OfPath(file) != "" || path.Ext(file) == "" && isScript(onDisk) {
			input := fileInput(path.Join(shownTop, file), onDisk)
			input.listed, input.inProject = true, top == project
			inputs = append(inputs, input)
		}
	}
	return inputs, errors.Join(err, errors.Join(listing.Unreadable...), root.Close())
}

func fileInput(shown, onDisk string) Input {
	return Input{Path: shown, Read: func() ([]byte, error) {
		file, err := os.Open(onDisk)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return Read(file)
	}}
}

func isScript(name string) bool {
	file, err := os.Open(name)
	if err != nil {
		return false
	}
	defer file.Close()
	head := make([]byte, 128)
	n, _ := file.Read(head)
	return languages.OfShebang(string(head[:n])) != ""
}
