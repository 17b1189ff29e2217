package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"golang.org/x/term"

	"github.com/auditgate/auditgate/internal/audit"
)

// progress keeps a slow stage's count on one line of standard error, if that is
// a terminal. finish clears the line.
func (a *app) progress() (update func(stage audit.Stage, done, total int), finish func()) {
	if !isTerminal(a.Stderr) {
		return nil, func() {}
	}
	var mu sync.Mutex
	width := 0
	update = func(stage audit.Stage, done, total int) {
		mu.Lock()
		defer mu.Unlock()
		text := fmt.Sprintf("%s: %d of %d ", stage, done, total)
		width = max(width, len(text))
		fmt.Fprintf(a.Stderr, "\r%-*s", width, text)
	}
	return update, func() {
		if width > 0 {
			fmt.Fprintf(a.Stderr, "\r%*s\r", width, "")
		}
	}
}

func isTerminal(out io.Writer) bool {
	file, ok := out.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
