// Package parallel runs work side by side. A worker's panic is raised again in
// the goroutine that waits, so one recover there covers all of a request's work.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Cores returns how many workers can compute at once. The program gives the runtime one processor more.
var Cores = sync.OnceValue(func() int { return runtime.GOMAXPROCS(0) })

// Group is an errgroup.Group that passes panics on. The zero value is ready for use.
type Group struct {
	group    errgroup.Group
	cancel   context.CancelCauseFunc
	panicked atomic.Pointer[any]
}

// WithContext returns a group, and a context that ends with its first error or panic.
func WithContext(ctx context.Context) (*Group, context.Context) {
	ctx, cancel := context.WithCancelCause(ctx)
	return &Group{cancel: cancel}, ctx
}

// SetLimit makes Go wait while that many workers run.
func (g *Group) SetLimit(workers int) { g.group.SetLimit(workers) }

// Go starts a worker.
func (g *Group) Go(work func() error) {
	g.group.Go(func() (err error) {
		defer func() {
			cause := recover()
			if cause != nil {
				g.panicked.CompareAndSwap(nil, &cause)
			}
			if cause != nil || err != nil {
				g.stop(err)
			}
		}()
		return work()
	})
}

// Wait returns the first error, once every worker has ended.
func (g *Group) Wait() error {
	err := g.group.Wait()
	g.stop(err)
	if cause := g.panicked.Load(); cause != nil {
		panic(*cause)
	}
	return err
}

func (g *Group) stop(cause error) {
	if g.cancel != nil {
		g.cancel(cause)
	}
}

// Each calls work for every item, with one worker for each core.
func Each[T any](items []T, work func(i int, item T)) { EachOn(Cores(), items, work) }

// EachOn is Each with that many workers, for work that mostly waits.
func EachOn[T any](workers int, items []T, work func(i int, item T)) {
	if len(items) == 1 || workers == 1 {
		for i, item := range items {
			work(i, item)
		}
		return
	}
	var group Group
	var taken atomic.Int64
	for range min(workers, len(items)) {
		group.Go(func() error {
			for i := int(taken.Add(1)) - 1; i < len(items); i = int(taken.Add(1)) - 1 {
				work(i, items[i])
			}
			return nil
		})
	}
	_ = group.Wait() // the workers return no error
}

// Safely turns a panic into an error, for work on a goroutine that nobody waits for with a Group.
func Safely(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("it failed inside auditgate (%v); please report this", cause)
		}
	}()
	return work()
}
