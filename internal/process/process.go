// Package process is the one way to start another program: with a time limit,
// with capped output, and so that whatever it starts ends with it.
//
// It confines nothing. A project's own code runs through package sandbox.
package process

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	maxStdout = 1 << 30
	maxStderr = 64 << 10
)

// ErrTimeLimit is the cause when a program was ended for taking too long.
var ErrTimeLimit = errors.New("the time limit ran out")

// Cmd is an exec.Cmd whose Start, Wait, Run and Output keep the package's promises.
type Cmd struct {
	*exec.Cmd
	// MaxOutput is how many bytes Output takes before it ends the program.
	MaxOutput int
	// Interactive lets the program ask for a passphrase on the terminal. It then
	// shares this program's process group, so only the program itself is ended.
	Interactive bool

	limit time.Duration
	timer *time.Timer
	stop  context.CancelCauseFunc
	cause func() error
}

// Command prepares a program. The limit counts from its start; 0 leaves the end to ctx.
func Command(ctx context.Context, limit time.Duration, name string, args ...string) *Cmd {
	ctx, stop := context.WithCancelCause(ctx)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.WaitDelay = time.Second
	return &Cmd{
		Cmd: cmd, MaxOutput: maxStdout,
		limit: limit, stop: stop, cause: func() error { return context.Cause(ctx) },
	}
}

// Start starts the program. Wait must follow.
func (c *Cmd) Start() error {
	if !c.Interactive {
		c.leadTree()
	}
	if err := c.Cmd.Start(); err != nil {
		c.stop(nil)
		return err
	}
	if c.limit > 0 {
		c.timer = time.AfterFunc(c.limit, func() { c.stop(fmt.Errorf("%w after %s", ErrTimeLimit, c.limit)) })
	}
	return nil
}

// Wait waits for the program, and ends what it left running. If the program
// was cut short, the error is the reason for that.
func (c *Cmd) Wait() error {
	defer c.stop(nil)
	err := c.Cmd.Wait()
	if c.timer != nil {
		c.timer.Stop()
	}
	if !c.Interactive {
		c.endStragglers()
	}
	switch {
	case err == nil, errors.Is(err, exec.ErrWaitDelay): // a straggler held the output open
		return nil
	case c.cause() != nil:
		return c.cause()
	}
	return err
}

// Run starts the program and waits for it.
func (c *Cmd) Run() error {
	if err := c.Start(); err != nil {
		return err
	}
	return c.Wait()
}

// Output runs the program. It returns the standard output, even with an error, and the end of the standard error.
func (c *Cmd) Output() (stdout []byte, stderr string, err error) {
	whole, end := &capped{cmd: c}, NewTail(maxStderr)
	c.Stdout, c.Stderr = whole, end
	err = c.Run()
	return whole.kept.Bytes(), end.String(), err
}

// capped keeps all of a program's output, or ends the program: half an answer would mislead.
type capped struct {
	cmd  *Cmd
	kept bytes.Buffer
}

func (c *capped) Write(data []byte) (int, error) {
	if c.kept.Len()+len(data) > c.cmd.MaxOutput {
		err := fmt.Errorf("%s printed more than %d bytes", filepath.Base(c.cmd.Path), c.cmd.MaxOutput)
		c.cmd.stop(err)
		return 0, err
	}
	return c.kept.Write(data)
}
