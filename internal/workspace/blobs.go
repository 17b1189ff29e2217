package workspace

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/process"
)

// Blobs reads any number of git's stored files through one process, which
// starts at the first read. It is safe for concurrent use.
type Blobs struct {
	mu      sync.Mutex
	cmd     *process.Cmd
	asks    io.WriteCloser
	answers *bufio.Reader
}

// Blobs returns a reader that works until it is closed or ctx ends.
func (r *Root) Blobs(ctx context.Context) *Blobs {
	return &Blobs{cmd: r.command(ctx, nil, "cat-file", "--batch")}
}

// Read returns the blob with a full or shortened id. It fails with
// fs.ErrNotExist if there is none, and with ErrTooLarge past limit bytes.
func (b *Blobs) Read(id string, limit int64) ([]byte, error) {
	if id == "" || !isHex(id) {
		return nil, fmt.Errorf("git object %q: %w", id, fs.ErrNotExist)
	}
	_, content, err := b.read(id, limit)
	return content, err
}

// At is Read for a file of a commit, named from the top of the work tree. It also returns the file's id.
func (b *Blobs) At(commit, path string, limit int64) (id string, content []byte, err error) {
	if commit == "" || !isHex(commit) || strings.ContainsAny(path, "\r\n") {
		return "", nil, fmt.Errorf("%q at %q: %w", path, commit, fs.ErrNotExist)
	}
	return b.read(commit+":"+path, limit)
}

func (b *Blobs) read(name string, limit int64) (id string, content []byte, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	header, err := b.ask(name)
	if err != nil {
		return "", nil, fmt.Errorf("git cannot read object %s: %w", name, err)
	}
	missing := fmt.Errorf("git object %s: %w", name, fs.ErrNotExist)
	fields := strings.Fields(header) // id, type, size; or name and "missing"
	size, err := strconv.ParseInt(fields[len(fields)-1], 10, 64)
	if err != nil {
		return "", nil, missing
	}
	if size > limit || fields[1] != "blob" {
		if _, err := io.CopyN(io.Discard, b.answers, size+1); err != nil {
			return "", nil, err
		}
		if fields[1] != "blob" {
			return "", nil, missing
		}
		return fields[0], nil, tooLarge(name, limit)
	}
	content = make([]byte, size+1) // git adds a newline
	_, err = io.ReadFull(b.answers, content)
	return fields[0], content[:size], err
}

func (b *Blobs) ask(id string) (header string, err error) {
	if b.answers == nil {
		if err := b.start(); err != nil {
			return "", err
		}
	}
	if _, err := io.WriteString(b.asks, id+"\n"); err != nil {
		return "", err
	}
	return b.answers.ReadString('\n')
}

func (b *Blobs) start() (err error) {
	if b.asks, err = b.cmd.StdinPipe(); err != nil {
		return err
	}
	answers, err := b.cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := b.cmd.Start(); err != nil {
		return err
	}
	b.answers = bufio.NewReaderSize(answers, 64<<10)
	return nil
}

// Close ends the process, if one was started.
func (b *Blobs) Close() error {
	if b.answers == nil {
		return nil
	}
	b.asks.Close()
	return b.cmd.Wait()
}
