package workspace

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestHeadAgreesWithGit(t *testing.T) {
	dir, linked := t.TempDir(), filepath.Join(t.TempDir(), "linked")
	run := func(in, command string) string {
		t.Helper()
		args := strings.Fields("-c user.name=a -c user.email=a@example.test -c commit.gpgSign=false " + command)
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", in}, args...)...).Output()
		if err != nil {
			t.Fatal(command, err)
		}
		return strings.TrimSpace(string(out))
	}
	run(dir, "init -q")
	for _, step := range []struct{ in, command string }{
		{dir, "commit --allow-empty -m one"},
		{dir, "pack-refs --all"},
		{dir, "commit --allow-empty -m two"},
		{dir, "worktree add -b side " + linked + " HEAD~1"},
		{linked, "commit --allow-empty -m three"},
		{linked, "pack-refs --all"},
		{dir, "checkout --detach HEAD~1"},
	} {
		run(step.in, step.command)
		root := Root{dir: step.in, realDir: func() string { return Resolve(step.in) }}
		if id, found := root.Head(); !found || id != run(step.in, "rev-parse HEAD") {
			t.Errorf("after %s, Head() = %q, %v", step.command, id, found)
		}
	}
}
