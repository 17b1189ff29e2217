package patch

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/workspace"
)

func TestWhatGitWritesRebuildsTheFiles(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(3, 4)), t.TempDir()
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	git := func(args string) string {
		cmd := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.test "+args)...)
		cmd.Dir, cmd.Env = dir, []string{"GIT_CONFIG_NOSYSTEM=1", "PATH=" + os.Getenv("PATH")}
		out, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(out)
	}
	commit := func(files map[string]string) {
		git("rm -rqf --ignore-unmatch .")
		for name, content := range files {
			file := filepath.Join(dir, name)
			_ = os.MkdirAll(filepath.Dir(file), 0o755) // the write fails if this did
			if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		git("add -A")
		git("commit -qm Change")
	}
	line := func() string {
		return pick("a", "b", "", " ", "\tc", "-- a/x", "++ b/x", "- ", "--", "@@ -1 +1 @@", "```", `\ d`,
			"diff --git a/x b/x", "*** Add File: x", "é\r")
	}
	name := func(n int) string { return fmt.Sprint(pick("", "a/", "b/", "my b/"), n, pick(".py", " b.py", "é.py")) }
	before, after := map[string]string{}, map[string]string{}
	for n := range 300 {
		var old, changed []string
		for range 1 + random.IntN(30) {
			if old = append(old, line()); random.IntN(10) > 0 {
				changed = append(changed, old[len(old)-1])
			}
			if random.IntN(10) == 0 {
				changed = append(changed, line())
			}
		}
		oldName := name(n)
		before[oldName] = fmt.Sprintln(n) + strings.Join(old, "\n") + pick("\n", "\n", "")
		after[pick(oldName, oldName, name(n))] = fmt.Sprintln(n) + strings.Join(changed, "\n") + pick("\n", "\n", "")
	}
	git("init -q")
	commit(before)
	commit(after)
	for _, command := range []string{
		"diff HEAD~", "diff -U0 HEAD~", "diff -U9 --no-renames HEAD~", "diff --no-prefix HEAD~", "diff --color HEAD~",
		"-c diff.mnemonicPrefix=true -c diff.suppressBlankEmpty=true -c core.quotePath=false diff HEAD~",
		"show --stat -p", "format-patch -1 --stdout",
	} {
		files, err := Parse(git(command))
		want := strings.Count(git(strings.Replace(command, "--color", "", 1)), "\ndiff --git ")
		if err != nil || len(files) < want {
			t.Fatalf("git %s: %d files of %d, %v", command, len(files), want, err)
		}
		for _, file := range files {
			got, fit := Apply(before[file.OldPath], file.Hunks)
			want, exists := after[file.NewPath]
			if fit != Exact || file.CutShort || exists == (file.NewPath == "") ||
				!slices.Equal(workspace.SplitLines(got), workspace.SplitLines(want)) {
				t.Errorf("git %s: %q to %q fits as %d:\n got %q\nwant %q",
					command, file.OldPath, file.NewPath, fit, got, want)
			}
		}
	}
}
