package suite

import (
	"context"
	"crypto/rand"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/sandbox"
)

// frame is the byte with which a test binary marks its own lines, as against those that a test prints.
const frame = "\x16"

// runGo compiles the packages' tests, and then runs them apart from the build cache.
func runGo(ctx context.Context, j *job) error {
	programs, err := compileGo(ctx, j)
	if err != nil {
		return err
	}
	errs := make([]error, len(j.units))
	parallel.EachOn(workers(), j.units, func(i int, unit string) {
		if programs[unit] != "" {
			errs[i] = runGoPackage(ctx, j, unit, programs[unit])
		}
	})
	return firstOf(errs)
}

// compileGo returns the test binary of each unit that has one.
func compileGo(ctx context.Context, j *job) (map[string]string, error) {
	programs := map[string]string{}
	for waiting := j.units; len(waiting) > 0; {
		// The go tool names each binary after its package, so packages of one name take turns.
		folder, byName := filepath.Join(j.Aside, rand.Text()), map[string]string{}
		var turn, later []string
		for _, unit := range waiting {
			if name := binaryName(j, unit); byName[name] == "" {
				byName[name], turn = unit, append(turn, unit)
			} else {
				later = append(later, unit)
			}
		}
		outcome, err := buildTests(ctx, j, folder+"/", turn...)
		if err != nil {
			return nil, err
		}
		for _, unit := range turn {
			program := filepath.Join(folder, binaryName(j, unit))
			if len(turn) > 1 && !outcome.Passed() && !exists(program) { // its own errors, or none
				own, err := buildTests(ctx, j, program, unit)
				if err != nil {
					return nil, err
				}
				recordBuild(j, unit, program, own, programs)
			} else {
				recordBuild(j, unit, program, outcome, programs)
			}
		}
		waiting = later
	}
	return programs, nil
}

func binaryName(j *job, unit string) string {
	if unit == j.dir {
		unit = modfile.ModulePath([]byte(textOf(j.tree, j.dir, "go.mod")))
	}
	unversioned, _, _ := module.SplitPathVersion("/" + unit)
	if strings.Contains(unit, "gopkg.in/") {
		unversioned = unit
	}
	return path.Base(unversioned) + ".test"
}

func buildTests(ctx context.Context, j *job, output string, units ...string) (sandbox.Outcome, error) {
	// Debugging information takes half of the linker's time, and stack traces do not need it.
	args := []string{"test", "-c", "-vet=off", "-ldflags=-s -w", "-o", output}
	for _, unit := range units {
		args = append(args, j.Path(unit))
	}
	spec, err := j.GoBuild(j.dir, args...)
	if err != nil {
		return sandbox.Outcome{}, err
	}
	return j.Run(ctx, spec)
}

func recordBuild(j *job, unit, program string, outcome sandbox.Outcome, programs map[string]string) {
	switch {
	case exists(program):
		programs[unit] = program
		return
	case outcome.Passed() || strings.Contains(outcome.Output, "build constraints exclude all Go files in "+unit+"\n"):
	default:
		lines := slices.DeleteFunc(strings.Split(outcome.Output, "\n"), func(line string) bool {
			return strings.HasPrefix(line, "#") || strings.HasPrefix(line, "FAIL")
		})
		broken := result{state: failed, message: strings.Join(lines, "\n"), trace: outcome.Output}
		if outcome.Stopped != "" {
			broken.state = cut
		}
		j.results.record(test{unit: unit}, broken)
	}
	j.results.finish(unit)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func runGoPackage(ctx context.Context, j *job, unit, program string) error {
	args := []string{"-test.v=test2json", "-test.paniconexit0"}
	if j.only != nil {
		var names []string
		for _, t := range j.only {
			if top, _, _ := strings.Cut(t.name, "/"); t.unit == unit {
				names = append(names, regexp.QuoteMeta(top))
			}
		}
		args = append(args, "-test.run=^("+strings.Join(names, "|")+")$")
	}
	spec, err := j.GoProgram(unit, program, args...)
	if err != nil {
		return err
	}
	reader := &goReader{watcher: j.watch(unit), unit: unit, logs: map[string]*process.Tail{}}
	spec.Watch = &lineWriter{take: reader.read}
	outcome, err := reader.run(ctx, spec)
	if err != nil {
		return err
	}
	if reader.flush(); !outcome.Passed() && !j.results.failedWithin(test{unit: unit}) && len(reader.running) == 0 {
		reader.running[test{unit: unit}] = reader.began
	}
	if j.results.failedWithin(test{unit: unit}) && outcome.Exit == 2 { // a panic, which its test has been blamed for
		return nil
	}
	reader.settle(outcome)
	return nil
}

// goReader turns a test binary's output into events.
type goReader struct {
	*watcher
	unit, current string
	logs          map[string]*process.Tail
	// failing waits for the next marked line, since a panic is printed after its test's result.
	failing []string
}

func (r *goReader) read(line string) {
	printed, marked, isMarked := strings.Cut(line, frame)
	if printed != "" {
		if r.logs[r.current] == nil {
			r.logs[r.current] = process.NewTail(32 << 10)
		}
		_, _ = r.logs[r.current].Write([]byte(strings.Trim(printed, "\x0e\x0f") + "\n"))
	}
	words := strings.Fields(marked)
	if !isMarked || len(words) == 0 {
		return
	}
	name := ""
	if len(words) > 2 {
		name = words[2]
	}
	verb := words[min(1, len(words)-1)]
	if verb == "FAIL:" {
		if r.failing = append(r.failing, name); len(r.failing) == 1 {
			r.current = name
		}
		return
	}
	if verb != "NAME" {
		r.flush()
	}
	switch verb {
	case "RUN", "CONT":
		r.current = name
		r.take(event{Event: "start", File: r.unit, Name: name})
	case "NAME":
		if len(r.failing) == 0 || name != "" && !strings.HasPrefix(r.failing[0], name) {
			r.current = name
		}
	case "PAUSE":
		delete(r.running, test{r.unit, name})
	case "PASS:", "SKIP:":
		delete(r.logs, name)
		r.take(event{Event: strings.ToLower(verb[:4]), File: r.unit, Name: name})
	case "PASS", "FAIL":
		r.take(event{Event: "end", File: r.unit})
	}
}

func (r *goReader) flush() {
	for _, name := range r.failing {
		if t := (test{r.unit, name}); r.results.failedWithin(t) { // a parent fails with its part
			delete(r.running, t)
			continue
		}
		log := ""
		if r.logs[name] != nil {
			log = r.logs[name].String()
		}
		message, _, _ := strings.Cut(log, "\ngoroutine ")
		if _, cause, panicked := strings.Cut("\n"+message, "\npanic: "); panicked {
			message = "panic: " + cause
		}
		r.take(event{Event: "fail", File: r.unit, Name: name, Error: message, Trace: log})
	}
	r.failing = nil
}
