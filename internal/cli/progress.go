package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/auditgate/auditgate/internal/audit"
)

// progress keeps a count on one line of standard error, if that is a terminal.
// finish clears the line.
func (a *app) progress(label string) (update func(done, total int), finish func()) {
	if !isTerminal(a.Stderr) {
		return nil, func() {}
	}
	line := &statusLine{out: a.Stderr}
	return func(done, total int) { line.show(label, done, total) }, line.clear
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// stageProgress is progress for the gate's slow stages.
func (a *app) stageProgress() (update func(stage audit.Stage, done, total int), finish func()) {
	if !isTerminal(a.Stderr) {
		return nil, func() {}
	}
	line := &statusLine{out: a.Stderr}
	return func(stage audit.Stage, done, total int) { line.show(string(stage), done, total) }, line.clear
}

// statusLine is one line of a terminal that is written over.
type statusLine struct {
	mu    sync.Mutex
	out   io.Writer
	width int
}

func (s *statusLine) show(label string, done, total int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	text := fmt.Sprintf("%s: %d of %d ", label, done, total)
	s.width = max(s.width, len(text))
	fmt.Fprintf(s.out, "\r%-*s", s.width, text)
}

func (s *statusLine) clear() {
	if s.width > 0 {
		fmt.Fprintf(s.out, "\r%*s\r", s.width, "")
	}
}
