// Command auditgate is a private code-review gate for coding agents.
package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/auditgate/auditgate/internal/cli"
	"github.com/auditgate/auditgate/internal/parallel"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	if os.Getenv("GOMAXPROCS") == "" {
		// With no processor idle, Go's monitor keeps waking to take one from a worker that is in the parser.
		runtime.GOMAXPROCS(parallel.Cores() + 1)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv,
	}))
}

// paceCollector lets the heap grow by 24 MiB between collections, or by half once
// that is more. Go's own pace collects a small heap every few files, and lets a
// large one double. It runs again after each collection.
func paceCollector() {
	const headroom, smallestHeap = 24 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(50, int(100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	runtime.AddCleanup(new(*byte), func(pace func()) { pace() }, paceCollector)
}
