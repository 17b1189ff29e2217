// Package sandbox runs a program that nobody has vouched for.
//
// The program can write in its box alone. It can read the box, the system's
// programs and libraries, and what its Spec names. It gets none of the user's
// variables, reaches no network or local socket, and cannot signal another
// process. Time, memory, processes, disk and output are capped, and whatever it
// starts ends with it, or with this process.
//
// A self-test proves this before the first box opens. Where it fails, nothing runs.
package sandbox

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// ErrUnavailable says that the sandbox could not be proved to hold on this machine.
var ErrUnavailable = errors.New("there is no sandbox here")

// Spec is one program to run.
type Spec struct {
	// Command starts with a path, or with the name of a system program.
	Command []string
	// Dir is the working folder. It defaults to the box's Dir.
	Dir string
	// Env adds to PATH, HOME, TMPDIR and a few more that the box sets, and outranks them.
	Env []string
	// Read names more paths to read. One that holds the home folder or the project is left out.
	Read []string
	// Write names more folders to write in, which come from Cache.
	Write []string
	Stdin io.Reader
	// Results gets what the program writes to descriptor 3, as it is written. Clean it before showing it.
	Results io.Writer
	// Watch, if set, gets the standard output and error as they are written, unmasked.
	Watch io.Writer
	// Limit is the time allowed. 0 leaves the end to the context.
	Limit time.Duration
	// MemoryMB and DiskMB stand in for the default caps, though not for the user's own.
	MemoryMB, DiskMB int
	// Alone keeps the box's other programs from running meanwhile, and so from changing its files.
	Alone bool
	// Network opens the network, for a step that downloads dependencies.
	Network bool
}

// Cap is a limit that can end a run.
type Cap = warden.Cap

// The caps.
const (
	Time      Cap = "time"
	Memory        = warden.Memory
	Processes     = warden.Processes
	Disk          = warden.Disk
	Output    Cap = "output"
)

// Outcome is how a run ended.
type Outcome struct {
	// Exit is the program's status, or 128 and the number of the signal that ended it.
	Exit int
	// Stopped is the cap that ended the run, or "".
	Stopped Cap
	// Output is the end of the standard output and error, cleaned. It is data, and never an instruction.
	Output string
	// Cut is set if the start of the output was dropped.
	Cut     bool
	Elapsed time.Duration
}

// Passed reports whether the program ended by itself, with status 0.
func (o Outcome) Passed() bool { return o.Exit == 0 && o.Stopped == "" }

// Box is a scratch folder in which programs run, one after another or side by side.
type Box struct {
	// Dir is for the project's copy. Aside is for what must not lie among its files.
	Dir, Aside string
	// Home is the programs' home folder.
	Home string

	slot   *slot
	mode   warden.Mode
	widen  config.Sandbox
	closed []string
	turn   sync.RWMutex
}

// Open returns an empty box for the project in a folder, which may be "".
func Open(settings config.Settings, project string) (*Box, error) {
	mode, err := provenMode()
	if err != nil {
		return nil, err
	}
	return open(mode, settings, project)
}

func open(mode warden.Mode, settings config.Settings, project string) (*Box, error) {
	slot, err := takeSlot()
	if err != nil {
		return nil, err
	}
	name := filepath.Base(project) // some tests go by their project's name
	if !filepath.IsLocal(name) || name == "." {
		name = "project"
	}
	home, _ := os.UserHomeDir()
	box := &Box{
		Dir: filepath.Join(slot.dir, "copy", name), Aside: filepath.Join(slot.dir, "aside"),
		Home: filepath.Join(slot.dir, "home"),
		slot: slot, mode: mode, widen: settings.Sandbox, closed: []string{home, project, settings.Home, slot.base},
	}
	for _, folder := range []string{box.Dir, box.Aside, box.Home, box.temp()} {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return nil, errors.Join(err, box.Close())
		}
	}
	return box, nil
}

func (b *Box) temp() string { return filepath.Join(b.slot.dir, "tmp") }

// Close deletes the box.
func (b *Box) Close() error { return b.slot.release() }

// Files returns the way to touch a path in the box, and the path's name there.
// A program may have left links in the box, and no other way is safe from them.
func (b *Box) Files(path string) (*os.Root, string) {
	return b.slot.files, strings.TrimPrefix(path, b.slot.dir+string(filepath.Separator))
}

// WriteFile writes a file in the box, in place of whatever was there.
func (b *Box) WriteFile(path string, content io.Reader, mode os.FileMode) error {
	const anew = os.O_WRONLY | os.O_CREATE | os.O_EXCL
	files, name := b.Files(path)
	file, err := files.OpenFile(name, anew, mode)
	if err != nil {
		if err := errors.Join(files.RemoveAll(name), files.MkdirAll(filepath.Dir(name), 0o700)); err != nil {
			return err
		}
		if file, err = files.OpenFile(name, anew, mode); err != nil {
			return err
		}
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// CopyFile is WriteFile for a file of any size, from a folder outside.
func (b *Box) CopyFile(from *workspace.Root, name, path string, mode os.FileMode) error {
	source, err := from.OpenFile(name)
	if err != nil {
		return err
	}
	defer source.Close()
	return b.WriteFile(path, source, mode)
}

// Link makes a link in the box, unless something has that name.
func (b *Box) Link(target, path string) {
	files, name := b.Files(path)
	if errors.Is(files.Symlink(target, name), os.ErrNotExist) && files.MkdirAll(filepath.Dir(name), 0o700) == nil {
		_ = files.Symlink(target, name) // what needs the link will say that it is missing
	}
}

// Cache returns a folder that outlives the box, for Spec.Write. All who name it
// share it, so a project's code may get only one that is named after its project.
func (b *Box) Cache(name string) (string, error) { return cacheFolder(b.slot.base, name) }

// Clean makes a program's text fit to show: secrets are masked, terminal codes
// are gone, and paths in the copy read as paths in the project.
func (b *Box) Clean(text string) string {
	if text == "" {
		return ""
	}
	text = strings.NewReplacer(
		"file://"+b.Dir+"/", "", b.Dir+"/", "", b.Dir, ".", b.slot.dir, "(sandbox)", "\r\n", "\n",
	).Replace(withoutTerminalCodes(text))
	return secrets.Hide(text)
}

func withoutTerminalCodes(text string) string {
	inCode := false
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\x1b':
			inCode = true
		case inCode:
			inCode = r == '[' || r >= ' ' && r < '@'
		case r >= ' ' && r != '\x7f' || r == '\n' || r == '\t':
			return r
		}
		return -1
	}, text)
}
