package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
)

const (
	defaultMemoryMB  = 2048
	defaultDiskMB    = 2048
	defaultProcesses = 256
	// maxOutput ends a program that prints without end. keptOutput is how much of the end is returned.
	maxOutput  = 64 << 20
	keptOutput = 1 << 20
)

var (
	errTime   = errors.New("the time ran out")
	errOutput = errors.New("too much output")
)

// Run runs a program to its end. A program that fails or passes a cap is no
// error: the error says that it could not be started, or that ctx ended.
func (b *Box) Run(ctx context.Context, spec Spec) (Outcome, error) {
	if len(spec.Command) == 0 {
		return Outcome{}, errors.New("there is no command to run")
	}
	if spec.Alone {
		b.turn.Lock()
		defer b.turn.Unlock()
	} else {
		b.turn.RLock()
		defer b.turn.RUnlock()
	}
	return b.run(ctx, &spec, b.plan(&spec))
}

func (b *Box) plan(spec *Spec) *warden.Plan {
	program := spec.Command[0]
	if !strings.Contains(program, "/") {
		for _, folder := range filepath.SplitList(SystemPath) {
			if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil {
				program = path
				break
			}
		}
	}
	return &warden.Plan{
		Mode: b.mode, Program: program, Args: spec.Command, Env: b.environment(spec), Dir: cmp.Or(spec.Dir, b.Dir),
		Read: b.readable(spec), Write: append([]string{b.slot.dir}, spec.Write...),
		Stage:     filepath.Join(b.slot.base, "stage"),
		Network:   spec.Network || b.widen.Network,
		Memory:    int64(cmp.Or(b.widen.MemoryMB, spec.MemoryMB, defaultMemoryMB)) << 20,
		Disk:      int64(cmp.Or(b.widen.DiskMB, spec.DiskMB, defaultDiskMB)) << 20,
		Processes: cmp.Or(b.widen.Processes, defaultProcesses),
	}
}

func (b *Box) run(ctx context.Context, spec *Spec, plan *warden.Plan) (Outcome, error) {
	if ctx.Err() != nil {
		return Outcome{}, context.Cause(ctx)
	}
	child, err := hire(plan.Mode, plan.Network)
	if err != nil {
		return Outcome{}, err
	}
	defer child.dismiss()
	running, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if spec.Limit > 0 {
		defer time.AfterFunc(spec.Limit, func() { stop(errTime) }).Stop()
	}
	go func() {
		if spec.Stdin != nil {
			_, _ = io.Copy(child.stdin, spec.Stdin) // the program need not read it all
		}
		child.stdin.Close()
	}()
	output := process.NewTail(keptOutput)
	var readers sync.WaitGroup
	readers.Go(func() { drain(child.output, stop, output, spec.Watch) })
	readers.Go(func() { drain(child.results, stop, spec.Results) })

	began := time.Now()
	report, err := child.carryOut(running, plan)
	outcome := Outcome{Exit: report.Exit, Stopped: report.Stopped, Elapsed: time.Since(began)}
	cause := context.Cause(running)
	readers.Wait()
	outcome.Output, outcome.Cut = b.Clean(output.String()), output.Cut()
	switch {
	case errors.Is(cause, errTime):
		outcome.Stopped = Time
	case errors.Is(context.Cause(running), errOutput):
		outcome.Stopped = Output
	case cause != nil:
		return outcome, cause
	case err != nil:
		return outcome, fmt.Errorf("the sandbox ended with no report (%w) %.200s", err, outcome.Output)
	case report.Error != "":
		return outcome, errors.New(b.Clean(report.Error))
	}
	return outcome, nil
}

// drain hands a stream to each writer that is not nil, up to the cap.
func drain(stream io.Reader, stop context.CancelCauseFunc, writers ...io.Writer) {
	buffer := make([]byte, 16<<10)
	for total := 0; total <= maxOutput; {
		size, err := stream.Read(buffer)
		if err != nil {
			return
		}
		total += size
		for _, writer := range writers {
			if writer != nil {
				_, _ = writer.Write(buffer[:size]) // a reader that has had enough must not block the program
			}
		}
	}
	stop(errOutput)
}
