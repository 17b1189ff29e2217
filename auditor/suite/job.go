package suite

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/auditor/scratch"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/sandbox"
)

//go:embed harness/*.py harness/*.cjs harness/*.mjs
var harness embed.FS

const (
	testsMemoryMB = 4096
	// loadingFactor is how much longer than a test a whole file may stay silent.
	loadingFactor = 4
)

var (
	errSilent = errors.New("the tests gave no sign of life")
	errDone   = errors.New("the tests are done")
)

// job is some units of one group, to be run in a copy of a tree.
type job struct {
	*scratch.Copy
	*group
	tree  *project.Tree
	units []string
	// only, if set, lets the runner leave out every other test.
	only []test
	// hints, if set, let the runner take the tests that mention them first.
	hints []string
	// patience is how long one test may take.
	patience time.Duration
	results  *results
}

func workers() int { return min(runtime.NumCPU(), 4) }

// harness writes the named helpers beside the copy, and returns the path of the first.
func (j *job) harness(names ...string) (string, error) {
	for _, name := range names {
		source, err := harness.ReadFile("harness/" + name)
		if err == nil {
			err = j.WriteFile(filepath.Join(j.Aside, name), bytes.NewReader(source), 0o600)
		}
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(j.Aside, names[0]), nil
}

func (j *job) paths() (paths []string) {
	for _, unit := range j.units {
		paths = append(paths, j.Path(unit))
	}
	return paths
}

// event is one line from a harness.
type event struct {
	// Event is "start", "pass", "skip" or "fail" for a test, "end" for a file, "done" for all, or a sign of life.
	Event        string
	File, Name   string
	Error, Trace string
	Assertion    bool
}

// watcher follows one process, and knows what it was doing when it ended.
type watcher struct {
	*job
	units []string
	// running are the tests that have started and have no result. heard is set by any event.
	running map[test]time.Time
	heard   bool
	began   time.Time
	silence *time.Timer
	stop    context.CancelCauseFunc
}

func (j *job) watch(units ...string) *watcher {
	return &watcher{job: j, units: units, running: map[test]time.Time{}}
}

// run runs a process whose harness reports on descriptor 3, unless the Spec watches its output instead.
func (w *watcher) run(ctx context.Context, spec sandbox.Spec) (sandbox.Outcome, error) {
	ctx, w.stop = context.WithCancelCause(ctx)
	defer w.stop(nil)
	w.began, w.silence = time.Now(), time.AfterFunc(loadingFactor*w.patience, func() { w.stop(errSilent) })
	defer w.silence.Stop()
	if spec.MemoryMB = testsMemoryMB; spec.Watch == nil {
		spec.Results = &lineWriter{take: func(line string) {
			var e event
			if json.Unmarshal([]byte(line), &e) == nil {
				w.take(e)
			}
		}}
	}
	outcome, err := w.Run(ctx, spec)
	if errors.Is(err, errSilent) {
		outcome.Stopped, err = sandbox.Time, nil
	}
	if errors.Is(err, errDone) {
		return sandbox.Outcome{}, nil
	}
	return outcome, err
}

func (w *watcher) take(e event) {
	w.heard = true
	// A name may hold a path, and the copies lie in different folders.
	t := test{strings.TrimPrefix(e.File, w.Dir+"/"), strings.ReplaceAll(e.Name, w.Dir, ".")}
	if e.Event == "done" {
		w.finishAll()
		w.stop(errDone)
	}
	if slices.Contains(w.units, t.unit) {
		w.note(t, e)
	}
	wait := loadingFactor * w.patience
	for running := range w.running {
		if running.name != "" {
			wait = w.patience
			break
		}
	}
	w.silence.Reset(wait)
}

func (w *watcher) note(t test, e event) {
	started, known := w.running[t]
	if !known || t.name == "" {
		started = w.began
	}
	outcome := result{elapsed: time.Since(started)}
	switch e.Event {
	case "start":
		w.running[t] = time.Now()
		return
	case "pass", "end":
		outcome.state = passed
	case "skip":
		outcome.state = skipped
	case "fail":
		outcome.state, outcome.message, outcome.trace = failed, w.Clean(e.Error), w.Clean(e.Trace)
		outcome.assertion = e.Assertion
	default:
		return
	}
	delete(w.running, t)
	w.results.record(t, outcome)
	if e.Event == "end" {
		w.results.finish(t.unit)
	}
}

func (w *watcher) finishAll() {
	clear(w.running)
	for _, unit := range w.units {
		w.results.finish(unit)
	}
}

// settle accounts for a process that ended with work undone. To exit early is not to pass.
func (w *watcher) settle(outcome sandbox.Outcome) {
	blame := result{state: cut, trace: outcome.Output}
	switch {
	case outcome.Stopped == sandbox.Time:
		blame.state, blame.message = hung, "it does not finish"
	case outcome.Stopped != "":
		blame.message = fmt.Sprintf("it passes the sandbox's cap on %s", outcome.Stopped)
	case outcome.Exit == 0:
		blame.message = "the process exits before the test has ended"
	default:
		blame.message = crashMessage(outcome)
		if w.heard || w.loadsInProcess {
			blame.state = failed
		}
	}
	var suspects []test
	for t := range w.running {
		hasPart := false
		for other := range w.running {
			hasPart = hasPart || other != t && t.contains(other)
		}
		if !hasPart {
			suspects = append(suspects, t)
		}
	}
	// A file that has no tests is started and never heard of again.
	if slices.ContainsFunc(suspects, func(t test) bool { return t.name != "" }) {
		suspects = slices.DeleteFunc(suspects, func(t test) bool { return t.name == "" })
	}
	for _, unit := range w.units {
		// A runner that dies before its first word has failed every file alike.
		if !w.results.isFinished(unit) && (len(suspects) == 0 || !w.heard) {
			suspects = append(suspects, test{unit: unit})
		}
	}
	slices.SortFunc(suspects, func(a, b test) int { return strings.Compare(a.unit+a.name, b.unit+b.name) })
	for _, t := range suspects {
		w.results.record(t, blame)
	}
}

// follow runs a process that covers all of the job's units.
func (j *job) follow(ctx context.Context, spec sandbox.Spec) error {
	w := j.watch(j.units...)
	outcome, err := w.run(ctx, spec)
	if err == nil {
		w.settle(outcome)
	}
	return err
}

// crashMessage picks the lines of a dead process's output that say why.
func crashMessage(outcome sandbox.Outcome) string {
	lines := strings.Split(strings.TrimSpace(outcome.Output), "\n")
	lines = lines[max(0, len(lines)-200):]
	for i, line := range lines {
		line = strings.TrimSpace(strings.TrimPrefix(line, "E "))
		kind, _, found := strings.Cut(line, ": ")
		kind, _, _ = strings.Cut(kind, " [")
		if found && (strings.HasSuffix(kind, "Error") && !strings.Contains(kind, " ") || kind == "panic") {
			return strings.Join(append([]string{line}, lines[i+1:min(len(lines), i+mostLines)]...), "\n")
		}
	}
	return fmt.Sprintf("the process ends with status %d\n%s",
		outcome.Exit, strings.Join(lines[max(0, len(lines)-mostLines):], "\n"))
}

// lineWriter hands on each whole line.
type lineWriter struct {
	take    func(line string)
	partial []byte
}

func (l *lineWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		line, after, whole := bytes.Cut(rest, []byte("\n"))
		l.partial, rest = append(l.partial, line...), after
		if whole {
			l.take(string(l.partial))
			l.partial = l.partial[:0]
		}
	}
	return len(data), nil
}
