// Command auditgate is a private code-review gate for coding agents.
package main

import (
	"context"
	"os"
	"runtime"

	"github.com/auditgate/auditgate/internal/cli"
	"github.com/auditgate/auditgate/internal/heap"
	"github.com/auditgate/auditgate/internal/parallel"
)

func main() {
	heap.Pace()
	if os.Getenv("GOMAXPROCS") == "" {
		// With no processor idle, Go's monitor keeps waking to take one from a worker that is in the parser.
		runtime.GOMAXPROCS(parallel.Cores() + 1)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
	}))
}
