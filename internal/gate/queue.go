package gate

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// queueLimit bounds the reviews that run or wait for the model at once.
	queueLimit = 64
	// A review that nobody has asked for in this long is stopped, or forgotten.
	abandonAfter     = 10 * time.Minute
	progressInterval = time.Second
)

// passing is a hindrance that the same call, made again, gets past.
type passing string

func (p passing) Error() string { return string(p) }

const (
	errStillRunning = passing("the model is still working; make the same call again to get its answer")
	errStopping     = passing("the server is stopping; make the same call again when it is back")
	errQueueFull    = passing("the queue of reviews is full; make the same call again in a minute")
)

type patienceKey struct{}

// WithPatience limits how long a call waits for the model. After that it is told
// to retry, the work goes on, and the same call joins it.
func WithPatience(ctx context.Context, wait time.Duration) context.Context {
	return context.WithValue(ctx, patienceKey{}, time.Now().Add(wait))
}

// progress is told how far the work is.
type progress func(done, total int)

type task func(ctx context.Context, follow progress) answer

// queue holds the model's work for callers whose patience may run out. Identical
// requests share one run, and an answer is kept until somebody has it.
type queue struct {
	mu      sync.Mutex
	jobs    map[string]*job
	running int
	closed  bool
	workers sync.WaitGroup
}

type job struct {
	finished chan struct{}
	answer   answer
	reached  atomic.Pointer[[2]int]
	cancel   context.CancelFunc
	waiters  int
	abandon  *time.Timer
}

func (q *queue) run(ctx context.Context, key string, follow progress, work task) answer {
	deadline, patient := ctx.Value(patienceKey{}).(time.Time)
	if !patient {
		return work(ctx, follow)
	}
	j, err := q.join(key, work)
	if err != nil {
		return answer{err: err}
	}
	delivered := false
	defer func() { q.leave(key, j, delivered) }()
	timeout, tick := time.After(time.Until(deadline)), time.Tick(progressInterval)
	for {
		select {
		case <-j.finished:
		case <-ctx.Done():
			return answer{err: ctx.Err()}
		case <-timeout:
		case <-tick:
			if at := j.reached.Load(); follow != nil {
				follow(at[0], at[1])
			}
			continue
		}
		select {
		case <-j.finished:
			delivered = true
			return j.answer
		default:
			return answer{err: j.stillRunning()}
		}
	}
}

func (j *job) stillRunning() error {
	if at := j.reached.Load(); at[1] > 0 {
		return fmt.Errorf("%d of %d steps are done and %w", at[0], at[1], errStillRunning)
	}
	return errStillRunning
}

// join returns the job for a key, started if need be.
func (q *queue) join(key string, work task) (*job, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j := q.jobs[key]
	if j == nil {
		if q.closed {
			return nil, errStopping
		}
		if q.running == queueLimit {
			return nil, errQueueFull
		}
		if q.jobs == nil {
			q.jobs = map[string]*job{}
		}
		j = q.start(work)
		q.jobs[key] = j
	}
	if j.waiters++; j.abandon != nil {
		j.abandon.Stop()
	}
	return j, nil
}

func (q *queue) start(work task) *job {
	ctx, cancel := context.WithCancel(context.Background())
	j := &job{finished: make(chan struct{}), cancel: cancel}
	j.reached.Store(&[2]int{})
	q.running++
	q.workers.Go(func() {
		defer func() {
			if cause := recover(); cause != nil { // one review must not take a shared server down
				j.answer = answer{err: errors.New(bugIn(cause))}
			}
			cancel()
			q.mu.Lock()
			defer q.mu.Unlock()
			q.running--
			close(j.finished)
		}()
		j.answer = work(ctx, func(done, total int) { j.reached.Store(&[2]int{done, total}) })
		if j.answer.err != nil && ctx.Err() != nil {
			j.answer.err = errStopping
		}
	})
	return j
}

func (q *queue) leave(key string, j *job, delivered bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	j.waiters--
	switch {
	case q.jobs[key] != j:
	case delivered:
		delete(q.jobs, key)
	case j.waiters == 0:
		j.abandon = time.AfterFunc(abandonAfter, func() {
			q.mu.Lock()
			defer q.mu.Unlock()
			if q.jobs[key] == j && j.waiters == 0 {
				j.cancel()
				delete(q.jobs, key)
			}
		})
	}
}

func (q *queue) close() {
	q.mu.Lock()
	q.closed = true
	for _, j := range q.jobs {
		j.cancel()
	}
	q.mu.Unlock()
	q.workers.Wait()
}
