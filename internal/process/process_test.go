//go:build unix

package process_test

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/process"
)

func TestOutputKeepsBothStreamsAndTheStatus(t *testing.T) {
	stdout, stderr, err := process.Command(t.Context(), time.Minute, "sh", "-c", "echo a; echo b >&2; exit 3").Output()
	exit, ok := errors.AsType[*exec.ExitError](err)
	if string(stdout) != "a\n" || stderr != "b\n" || !ok || exit.ExitCode() != 3 {
		t.Errorf("got %q, %q, %v", stdout, stderr, err)
	}
}

func TestTheWholeTreeEnds(t *testing.T) {
	for script, want := range map[string]error{"sleep 20 & wait": process.ErrTimeLimit, "sleep 20 &": nil} {
		held, holder, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		cmd := process.Command(t.Context(), 500*time.Millisecond, "sh", "-c", script)
		cmd.Stdout = holder
		if err := cmd.Run(); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", script, err, want)
		}
		holder.Close()
		_ = held.SetReadDeadline(time.Now().Add(5 * time.Second))
		if _, err := io.ReadAll(held); err != nil {
			t.Errorf("%s: a child outlived the run: %v", script, err)
		}
		held.Close()
	}
}

func TestTooMuchOutputIsAnError(t *testing.T) {
	cmd := process.Command(t.Context(), time.Minute, "head", "-c", "100000", "/dev/zero")
	cmd.MaxOutput = 1000
	if _, _, err := cmd.Output(); err == nil || !strings.Contains(err.Error(), "more than 1000 bytes") {
		t.Errorf("got %v", err)
	}
}

func TestTailKeepsWholeLines(t *testing.T) {
	tail := process.NewTail(12)
	for range 10 {
		_, _ = io.WriteString(tail, "one two\n")
	}
	if tail.String() != "one two\n" || !tail.Cut() {
		t.Errorf("got %q", tail)
	}
}
