//go:build unix

package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A limit on file size stands in for a full disk, since mounting a small one takes privileges.
func TestFullDiskGivesNoVerdictAndLosesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		blocks string
		lines  int
	}{
		"to open the database": {"1", 1},
		"for the JSON file":    {"100", 30_000},
		"to commit":            {"100", 4000},
	} {
		t.Run("no room "+name, func(t *testing.T) {
			box := newRecordsBox(t)
			answered := box.audit()
			box.write(t, "big/app.py", strings.Repeat("LIMIT = 1\n", c.lines))
			command := exec.CommandContext(t.Context(), "sh", "-c",
				"ulimit -f "+c.blocks+" && exec auditgate audit big")
			command.Dir, command.Env = box.root, box.env
			box.wantRefusal(command, "free some space")
			if recorded := box.wantRecorded(append(answered, box.audit()...)); recorded != 2 {
				t.Errorf("%d audits are recorded", recorded)
			}
		})
	}
}

func TestReadOnlyHomeGivesNoVerdict(t *testing.T) {
	box := newRecordsBox(t)
	answered := box.audit()
	command := box.command(t.Context(), "audit", "app.py")
	if os.Getuid() == 0 {
		box.dropRoot(command)
	}
	box.setModes(0o500, 0o400)
	t.Cleanup(func() { box.setModes(0o700, 0o600) })
	box.wantRefusal(command, "a folder that you can write to")
	box.setModes(0o700, 0o600)
	box.wantRecorded(answered)
}

func (b recordsBox) setModes(folder, file fs.FileMode) {
	b.check(filepath.WalkDir(b.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() {
			return os.Chmod(path, folder)
		}
		return os.Chmod(path, file)
	}))
}

// dropRoot hands the sandbox and the command to an ordinary user, since root ignores modes.
func (b recordsBox) dropRoot(command *exec.Cmd) {
	const nobody = 65534
	program, err := os.ReadFile(command.Path)
	b.check(err)
	command.Path = filepath.Join(b.root, "auditgate")
	// A process started meanwhile would inherit the open file, and make it "busy".
	syscall.ForkLock.Lock()
	err = os.WriteFile(command.Path, program, 0o755)
	syscall.ForkLock.Unlock()
	b.check(err)
	giveAway := func(path string, _ fs.DirEntry, _ error) error { return os.Chown(path, nobody, nobody) }
	b.check(filepath.WalkDir(filepath.Dir(b.root), giveAway))
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
}
