package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	confinement "github.com/auditgate/auditgate/internal/sandbox"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"auditgate": main})
}

// isolated keeps a test away from the user's records, model and network.
func isolated(home string) []string {
	return []string{"AUDITGATE_HOME=" + home, "AUDITGATE_MODEL=none"}
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, isolated(filepath.Join(env.WorkDir, ".home"))...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "code-flows": codeFlows},
		Condition: func(name string) (bool, error) {
			if name != "sandbox" {
				return false, errors.New("unknown condition " + name)
			}
			_, err := confinement.SelfTest()
			return err == nil, nil
		},
	})
}

// exits is the script command "exits STATUS PROGRAM ARGS...": exec, with the status checked.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// sandbox is a scratch project with a home of its own, for tests that drive the real binary.
type sandbox struct {
	root, home string
	// env is the program's whole environment. A later entry outranks an earlier one.
	env []string
}

func newSandbox(t *testing.T) *sandbox {
	t.Helper()
	home := filepath.Join(t.TempDir(), "home")
	env := append(isolated(home), "PATH="+os.Getenv("PATH"), "SYSTEMROOT="+os.Getenv("SYSTEMROOT"))
	return &sandbox{root: t.TempDir(), home: home, env: env}
}

// command prepares a run of auditgate in the project, to be killed when ctx ends.
func (s *sandbox) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "auditgate", args...)
	command.Dir, command.Env = s.root, s.env
	return command
}

func (s *sandbox) write(t *testing.T, name, content string) {
	t.Helper()
	path := filepath.Join(s.root, name)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}
