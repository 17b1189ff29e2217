//go:build darwin || (linux && (amd64 || arm64))

package warden

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"syscall"
	"time"
)

const watchEvery = 25 * time.Millisecond

func init() {
	if len(os.Args) > 0 && os.Args[0] == Name {
		serve()
		syscall.Exit(0)
	}
	if len(os.Args) == 2 && os.Args[0] == ProbeName {
		probe(os.Args[1])
		syscall.Exit(0)
	}
}

func serve() {
	syscall.CloseOnExec(planFD)
	syscall.CloseOnExec(reportFD)
	orders := os.NewFile(planFD, "plan")
	unready := prepare()
	var plan Plan
	if json.NewDecoder(orders).Decode(&plan) != nil {
		return // a spare that was never needed
	}
	var report Report
	if unready != nil {
		report.Error = unready.Error()
	} else if program, err := start(&plan); err != nil {
		report.Error = err.Error()
	} else {
		report = watch(&plan, program, orders)
	}
	for fd := range planFD {
		syscall.Close(fd)
	}
	_ = json.NewEncoder(os.NewFile(reportFD, "report")).Encode(report) // nobody may be left to tell
}

// watch waits for the program to end, to pass a cap or to be called off, and leaves nothing running.
func watch(plan *Plan, program int, orders io.Reader) (report Report) {
	exited, calledOff := make(chan int, 1), make(chan struct{})
	go func() { exited <- reapUntil(program) }()
	go func() {
		_, _ = io.Copy(io.Discard, orders)
		close(calledOff)
	}()
	gauge, ticks := newGauge(plan), time.NewTicker(watchEvery)
	defer ticks.Stop()
	for report.Stopped == "" {
		select {
		case report.Exit = <-exited:
			endAll(plan)
			if report.Exit == 128+int(syscall.SIGXFSZ) {
				report.Stopped = Disk
			}
			return report
		case <-calledOff:
			endAll(plan)
			return Report{Exit: 128 + int(syscall.SIGKILL)}
		case <-ticks.C:
			began := time.Now()
			report.Stopped = gauge.passed()
			// Watching may take a tenth of a core, but must not look away for long.
			ticks.Reset(min(max(watchEvery, 10*time.Since(began)), 8*watchEvery))
		}
	}
	endAll(plan)
	report.Exit = 128 + int(syscall.SIGKILL)
	return report
}

// reapUntil collects the orphans that fall to the warden, until the program itself ends.
func reapUntil(program int) int {
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case pid == program && status.Signaled():
			return 128 + int(status.Signal())
		case pid == program:
			return status.ExitStatus()
		case errors.Is(err, syscall.ECHILD):
			return 128 + int(syscall.SIGKILL)
		}
	}
}

// hasChildren collects those that have ended, and reports whether any is left.
func hasChildren() bool {
	for {
		pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
		if pid <= 0 && !errors.Is(err, syscall.EINTR) {
			return !errors.Is(err, syscall.ECHILD)
		}
	}
}

// killDescendants first halts them all, so that none can fork faster than they are found.
func killDescendants(plan *Plan) {
	halted := map[int]bool{}
	for before := -1; before < len(halted); {
		before = len(halted)
		for _, task := range newCensus(plan).take() {
			halted[task.pid] = true
			_ = syscall.Kill(task.pid, syscall.SIGSTOP) // it may have ended already
		}
	}
	for _, task := range newCensus(plan).take() {
		_ = syscall.Kill(task.pid, syscall.SIGKILL)
	}
}

// limitFiles sets the limits that the program inherits.
func limitFiles(plan *Plan) error {
	size := uint64(plan.Disk)
	var now syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_FSIZE, &now) == nil {
		size = min(size, now.Max)
	}
	return errors.Join(
		syscall.Setrlimit(syscall.RLIMIT_CORE, &syscall.Rlimit{}),
		syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: size}))
}

func inherited() []uintptr { return []uintptr{0, 1, 2, resultsFD} }
