// Package cli turns a command line into a call on a job, and its result into
// output and an exit status. Results go to standard output; progress and errors
// go to standard error.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

// Process is what a run of the program is given.
type Process struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Getenv         func(string) string
}

// exitStatus ends a command with that status and no further message.
type exitStatus int

const (
	exitRejected   exitStatus = 1
	exitWrongCall  exitStatus = 2
	exitIncomplete exitStatus = 3
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// exitFor is the error that gives a verdict its exit status, or nil for a pass.
func exitFor(status audit.Status) error {
	switch status {
	case audit.Rejected:
		return exitRejected
	case audit.Incomplete:
		return exitIncomplete
	}
	return nil
}

// interruptGrace is how long an interrupted command may clean up. It also ends
// one that is stuck in a read or a parse, which no context reaches.
const interruptGrace = 8 * time.Second

// Run carries out a command line and returns the exit status. An interrupt
// cancels the command's context, and a second one ends the program at once.
func Run(ctx context.Context, args []string, process Process) int {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(ctx, endings...)
	defer stop()
	context.AfterFunc(ctx, stop)

	a := &app{Process: process}
	root := a.rootCommand()
	root.SetArgs(args)
	ended := make(chan error, 1)
	go func() { ended <- root.ExecuteContext(ctx) }()
	context.AfterFunc(ctx, func() { time.AfterFunc(interruptGrace, func() { ended <- ctx.Err() }) })
	err := <-ended
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if ctx.Err() != nil {
		fmt.Fprintln(a.Stderr, "auditgate: interrupted")
		return int(exitIncomplete)
	}
	a.warn(err)
	return int(exitWrongCall)
}

// warn prints an error that may quote the user's text.
func (a *app) warn(err error) {
	fmt.Fprintf(a.Stderr, "auditgate: %s\n", report.Printable(secrets.Hide(err.Error())))
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "auditgate",
		Short: "A private code-review gate for coding agents",
		Long: "auditgate checks a coding agent's changes. It reads them against the project,\n" +
			"runs their examples and tests in a sandbox, and asks your own local model.\n\n" +
			"Exit status: 0 approved or planned, 1 rejected, 2 a wrong call or setting, 3 incomplete.",
		Version:       version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Review",
		a.auditCommand(), a.diffCommand(), a.scanCommand(), a.dbCommand(), a.rulesCommand(), a.evalCommand())
	group("Agents",
		a.initCommand(), a.setupCommand(), a.serveCommand(), a.hookCommand(),
		a.protocolCommand(), a.resetCommand(), a.doctorCommand(), a.demoCommand())
	group("Records",
		a.historyCommand(), a.showCommand(), a.statsCommand(), a.pruneCommand(), a.watchCommand(), a.exportCommand())
	return root
}
