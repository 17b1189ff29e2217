package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
)

const (
	// grace is how long a warden has to end its program, before it is ended itself.
	grace = 10 * time.Second
	// spareLife is how long a warden that was started ahead of time waits for work.
	spareLife = 10 * time.Minute
)

// child is a warden, and this side's ends of its pipes.
type child struct {
	stdin, output, results, orders, report *os.File
	mode                                   warden.Mode
	ended                                  context.Context
	kill                                   context.CancelFunc
}

// spare holds a warden that has started and waits for its plan, which takes the start off a run's time.
var spare struct {
	sync.Mutex
	child *child
	hired int
}

func hire(mode warden.Mode, network bool) (*child, error) {
	spare.Lock()
	waiting := spare.child
	fits := waiting != nil && waiting.mode == mode && !network
	if spare.hired++; fits {
		spare.child = nil
	}
	spare.Unlock()
	if fits && waiting.ended.Err() == nil {
		return waiting, nil
	}
	if fits {
		waiting.close()
	}
	return startChild(mode, network)
}

// dismiss lets the warden go, and starts the next, unless this process looks like a command that runs one thing.
func (c *child) dismiss() {
	c.close()
	go func() {
		spare.Lock()
		defer spare.Unlock()
		if spare.child != nil || spare.hired <= 2 {
			return
		}
		next, err := startChild(c.mode, false)
		if err != nil {
			return // the next run will meet the same error, and report it
		}
		spare.child = next
		time.AfterFunc(spareLife, func() {
			spare.Lock()
			defer spare.Unlock()
			if spare.child == next {
				spare.child = nil
				next.close()
			}
		})
	}()
}

func startChild(mode warden.Mode, network bool) (*child, error) {
	program, err := warden.Program()
	if err != nil {
		return nil, err
	}
	var theirs []*os.File
	defer func() { closeAll(theirs...) }()
	pipe := func(inward bool) *os.File {
		reader, writer, failed := os.Pipe()
		if err = errors.Join(err, failed); inward {
			reader, writer = writer, reader
		}
		theirs = append(theirs, writer)
		return reader
	}
	c := &child{
		mode:    mode,
		stdin:   pipe(true),
		output:  pipe(false),
		results: pipe(false),
		orders:  pipe(true),
		report:  pipe(false),
	}
	c.ended, c.kill = context.WithCancel(context.Background())
	cmd := process.Command(c.ended, 0, program)
	cmd.Args, cmd.Env, cmd.Dir = []string{warden.Name}, []string{"GOMAXPROCS=2"}, "/"
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.ExtraFiles = theirs[0], theirs[1], theirs[1], theirs[2:]
	cmd.SysProcAttr = warden.Attributes(mode, network)
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		c.kill()
		c.close()
		return nil, fmt.Errorf("cannot start the sandbox: %w", err)
	}
	go func() {
		_ = cmd.Wait() // the report says how it went
		c.kill()
	}()
	return c, nil
}

// carryOut sends the plan and waits for the report. When ctx ends, the warden ends the program.
func (c *child) carryOut(ctx context.Context, plan *warden.Plan) (report warden.Report, err error) {
	err = json.NewEncoder(c.orders).Encode(plan)
	defer context.AfterFunc(ctx, func() {
		c.orders.Close()
		time.AfterFunc(grace, c.kill)
	})()
	if err == nil {
		err = json.NewDecoder(c.report).Decode(&report)
	}
	// Nothing should be left to hold the pipes open, but a run must end whatever happens.
	deadline := time.Now().Add(grace)
	return report, errors.Join(err, c.output.SetReadDeadline(deadline), c.results.SetReadDeadline(deadline))
}

func (c *child) close() { closeAll(c.stdin, c.output, c.results, c.orders, c.report) }

func closeAll(files ...*os.File) {
	for _, file := range files {
		file.Close()
	}
}
