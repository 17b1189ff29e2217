package project

import (
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/route"
	"github.com/auditgate/auditgate/internal/syntax"
)

// keptBytes is how much of what it has read one request keeps in memory, to search it again.
const keptBytes = 16 << 20

// File is one version of a file. A nil File does not exist, and reads as empty.
type File struct {
	// Path is slash-separated, and relative to the root when inside it. A pasted snippet may have none.
	Path string
	Form

	project *Project
	read    func() (string, error)
	raw     atomic.Pointer[string]
	mu      sync.Mutex
	content weak.Pointer[Content]
	// twin, if set, is a file that reads just as this one does.
	twin *File
}

// Form is what the sender said of a text. The zero Form is a whole file that holds what its name says.
type Form struct {
	// Label is the language that the sender named.
	Label audit.Language
	// Submitted marks text that was handed in to be judged, and so may be prose or have no name.
	Submitted bool
	Mode      audit.Mode
	// Pasted marks text that is not a file on disk, whatever its Path: it may be wrapped in Markdown fences.
	Pasted bool
	// Fragment marks part of a file, whose syntax and whose missing names prove nothing.
	Fragment bool
	// Numbers gives the whole file's line for each line of a fragment, or 0 for one that was put in to make it parse.
	Numbers []int
	// Beside is other text of the same request. A secret that it gives away is masked in the file too.
	Beside string
}

// NewFile returns a file whose bytes come from read, which may be called more than once.
func (p *Project) NewFile(path string, read func() (string, error)) *File {
	return &File{Path: path, project: p, read: read}
}

// FileOf returns a file that holds the given bytes.
func (p *Project) FileOf(path, content string) *File {
	return p.NewFile(path, func() (string, error) { return content, nil })
}

// Content reads and masks the file. Hold on to it to keep its tree from being parsed again.
func (f *File) Content() *Content {
	if f == nil {
		return &Content{}
	} else if f.twin != nil {
		return f.twin.Content()
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	content := f.content.Value()
	if content == nil {
		content = load(f)
		f.content = weak.Make(content)
		f.project.recent.keep(content)
	}
	return content
}

// Mirror reports whether a submitted file has the bytes of one on disk. If how it was sent cannot change
// how it is read, the two then share one tree. Call it before the file is used.
func (f *File) Mirror(saved *File) bool {
	content := saved.Content()
	if raw, _ := f.Raw(); f.Label != "" || content.Err != nil || content.Raw != raw {
		return false
	}
	if !f.Pasted && f.Mode != audit.ModeSpec && strings.TrimSpace(f.Beside) == "" && content.isDecoded &&
		languages.Parsed(languages.OfPath(f.Path)) && len(content.Raw) <= audit.MaxSubmissionBytes {
		f.twin = saved
	}
	return true
}

// Raw returns the bytes as they were saved, secrets included. They are for
// searching, hashing and running, never for quoting.
func (f *File) Raw() (string, error) {
	if f == nil {
		return "", nil
	}
	if raw := f.raw.Load(); raw != nil {
		return *raw, nil
	}
	raw, err := f.read()
	size := int64(len(raw))
	if err == nil && f.project.kept.Load()+size <= keptBytes && f.raw.CompareAndSwap(nil, &raw) {
		f.project.kept.Add(size)
	}
	return raw, err
}

// Text returns the file decoded and masked, with LF line ends, or "" if it is not text.
func (f *File) Text() string { return f.Content().Text }

// Language returns "" for a file that is not source code. It reads the file only if its name does not tell.
func (f *File) Language() audit.Language {
	switch {
	case f == nil:
		return ""
	case f.Submitted:
		way, _ := f.Content().Route()
		return way.Language
	case path.Ext(f.Path) != "" && languages.OfPath(f.Path) != "":
		return languages.OfPath(f.Path)
	}
	return languages.OfFile(f.Path, f.Text())
}

// Pieces returns the code in the text: all of a source file, or the cells or fences of a document.
func (f *File) Pieces() []route.Piece {
	way, _ := f.Content().Route()
	return way.Pieces
}

// Syntax returns the tree of a file that is one program from its first line to
// its last, and nil for any other. Its lines are those of the file.
func (f *File) Syntax() *syntax.File {
	if pieces := f.Pieces(); len(pieces) == 1 && pieces[0].Lines == nil {
		return pieces[0].File
	}
	return nil
}

// SyntaxAtHand is Syntax if that needs no parsing, and else nil.
func (f *File) SyntaxAtHand() *syntax.File {
	if f == nil {
		return nil
	}
	f.mu.Lock()
	content := f.content.Value()
	f.mu.Unlock()
	if content == nil || !content.routed.Load() {
		return nil
	}
	defer runtime.KeepAlive(content)
	return f.Syntax()
}

// WholeLine turns a line of the text into a line of the whole file. They differ only in a fragment.
func (f *File) WholeLine(line int) int {
	switch {
	case f == nil || !f.Fragment:
		return line
	case line < 1 || line > len(f.Numbers):
		return 0
	}
	return f.Numbers[line-1]
}

// IsMalformed reports whether some of the file's code has a syntax error.
func (f *File) IsMalformed() bool {
	return slices.ContainsFunc(f.Pieces(), func(piece route.Piece) bool {
		return piece.File != nil && len(piece.File.Errors) > 0
	})
}
