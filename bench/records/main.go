//go:build unix

// Command records times history, stats and export on a home of many made-up
// audits, and the feed's delay against a webhook on loopback.
//
//	go build -o auditgate ./cmd/auditgate && go run ./bench/records ./auditgate
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/store/stats"
)

type bench struct {
	program, home string
}

func main() {
	audits := flag.Int("audits", 100_000, "how many audits the home holds")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: records [-audits N] PATH_TO_AUDITGATE")
	}
	if err := run(context.Background(), flag.Arg(0), *audits); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, program string, audits int) error {
	home, err := os.MkdirTemp("", "auditgate-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	if program, err = filepath.Abs(program); err != nil {
		return err
	}
	b := &bench{program: program, home: home}
	if err := b.fill(ctx, audits); err != nil {
		return err
	}
	fmt.Printf("| With %d audits | Runs | Median | Slowest | Peak memory |\n|---|---|---|---|---|\n", audits)
	for _, c := range []struct {
		runs    int
		command string
	}{
		{15, "history"}, {15, "history --task task-0"},
		{15, "history --path no/such/file.py"}, {15, "history --status planning"},
		{5, "stats"},
		{1, "export --format sft"}, {1, "export --format review"},
		{1, "export --format dpo"}, {1, "export --format kto"},
	} {
		if err := b.time(ctx, c.runs, c.command); err != nil {
			return err
		}
	}
	return b.timeFeed(ctx, audits)
}

func (b *bench) command(ctx context.Context, line string) *exec.Cmd {
	command := exec.CommandContext(ctx, b.program, strings.Fields(line)...)
	command.Env = []string{"AUDITGATE_HOME=" + b.home, "AUDITGATE_MODEL=none"}
	return command
}

func (b *bench) time(ctx context.Context, runs int, line string) error {
	var milliseconds []float64
	var peak int64
	for range runs {
		command, start := b.command(ctx, line), time.Now()
		if err := command.Run(); err != nil {
			return fmt.Errorf("%s: %w", line, err)
		}
		milliseconds = append(milliseconds, millisecondsSince(start))
		peak = max(peak, peakBytes(command))
	}
	printRow("`"+line+"`", milliseconds, peak)
	return nil
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

// peakBytes is an upper bound: Linux counts what this program held when it started the command.
func peakBytes(command *exec.Cmd) int64 {
	peak := command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS == "darwin" {
		return peak
	}
	return peak << 10
}

func printRow(name string, milliseconds []float64, peak int64) {
	spread := stats.SpreadOf(milliseconds)
	fmt.Printf("| %s | %d | %s | %s | %d MB |\n",
		name, len(milliseconds), report.Duration(spread.P50), report.Duration(spread.Max), peak/1e6)
}
