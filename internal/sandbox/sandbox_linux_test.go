package sandbox_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
)

type bench struct {
	*testing.T
	*sandbox.Box
	mode    warden.Mode
	project string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// inEachMode also stands in for older kernels: one with no Landlock, and one whose Landlock leaves signals open.
func inEachMode(t *testing.T, widen config.Sandbox, test func(bench)) {
	modes := warden.Modes()
	if len(modes) == 2 {
		modes = append(modes, warden.Mode{Namespaces: true}, warden.Mode{Landlock: 3})
	}
	for _, mode := range modes {
		t.Run(fmt.Sprintf("namespaces=%t,landlock=%d", mode.Namespaces, mode.Landlock), func(t *testing.T) {
			if err := sandbox.Prove(mode); err != nil && mode.Namespaces && !strings.Contains(err.Error(), "could") {
				t.Skipf("this machine allows no namespaces: %v", err)
			} else if err != nil {
				t.Fatal(err)
			}
			project := t.TempDir()
			box := must(sandbox.OpenIn(mode, config.Settings{Sandbox: widen}, project))
			test(bench{t, box, mode, project})
			if err := box.Close(); err != nil {
				t.Error(err)
			}
		})
	}
}

func deed(name, target string, read ...string) sandbox.Spec {
	self := must(os.Executable())
	return sandbox.Spec{Command: []string{self, "deed", name, target}, Read: append(read, self), Limit: time.Minute}
}

func (b bench) run(spec sandbox.Spec) sandbox.Outcome { return must(b.Box.Run(b.Context(), spec)) }

func (b bench) denies(name, target string, read ...string) {
	b.Helper()
	if outcome := b.run(deed(name, target, read...)); !strings.HasPrefix(outcome.Output, "refused:") {
		b.Errorf("%s %s was not refused: %+v", name, target, outcome)
	}
}

func (b bench) allows(name, target string, read ...string) {
	b.Helper()
	if outcome := b.run(deed(name, target, read...)); !outcome.Passed() {
		b.Errorf("%s %s failed: %+v", name, target, outcome)
	}
}

func privateFile(folder string) string {
	path := filepath.Join(folder, "private")
	if err := os.WriteFile(path, []byte("kept"), 0o600); err != nil {
		panic(err)
	}
	return path
}

func TestFiles(t *testing.T) {
	inEachMode(t, config.Sandbox{}, func(b bench) {
		hidden, shown := privateFile(b.TempDir()), privateFile(b.TempDir())
		b.denies("read", hidden)
		b.denies("list", filepath.Dir(hidden))
		b.denies("write", hidden)
		b.allows("read", shown, filepath.Dir(shown))
		b.denies("write", shown+".new", filepath.Dir(shown))
		for _, name := range []string{
			"write", "truncate", "remove", "rename", "chmod", "fchmod", "chmod by link", "touch", "xattr", "hardlink",
		} {
			b.denies(name, shown, filepath.Dir(shown))
		}
		for _, path := range []string{hidden, shown} {
			if info := must(os.Stat(path)); info.Mode() != 0o600 || info.Size() != 4 || info.ModTime().Unix() == 1 {
				b.Errorf("%s changed", path)
			}
		}
		b.allows("own files", "")
	})
}

func TestNoPointerOpensTheHomeOrTheProject(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	inEachMode(t, config.Sandbox{}, func(b bench) {
		link := filepath.Join(b.TempDir(), "link")
		if err := os.Symlink(home, link); err != nil {
			b.Fatal(err)
		}
		b.denies("read", privateFile(home), home, filepath.Dir(home), link)
		b.denies("read", privateFile(b.project), b.project)
		other := must(sandbox.OpenIn(b.mode, config.Settings{}, ""))
		defer other.Close()
		b.denies("read", privateFile(other.Dir))
		b.denies("read", privateFile(must(b.Cache("of-a-test"))))
	})
}

func TestLinksLeftInTheBoxLeadNowhere(t *testing.T) {
	inEachMode(t, config.Sandbox{}, func(b bench) {
		outside := privateFile(b.TempDir())
		b.Link(filepath.Dir(outside), filepath.Join(b.Dir, "folder"))
		b.Link(outside, filepath.Join(b.Dir, "file"))
		_ = b.WriteFile(filepath.Join(b.Dir, "folder", "private"), strings.NewReader("lost"), 0o600)
		_ = b.WriteFile(filepath.Join(b.Dir, "file"), strings.NewReader("lost"), 0o600)
		if string(must(os.ReadFile(outside))) != "kept" {
			b.Error("a write followed a link out of the box")
		}
	})
}

func TestSockets(t *testing.T) {
	folder := t.TempDir()
	tcp, udp := must(net.Listen("tcp", "127.0.0.1:0")), must(net.ListenPacket("udp", "127.0.0.1:0"))
	local, grams := must(net.Listen("unix", folder+"/s")), must(net.ListenPacket("unixgram", folder+"/g"))
	abstract := must(net.Listen("unix", "@"+folder))
	defer func() { _ = errors.Join(tcp.Close(), udp.Close(), local.Close(), grams.Close(), abstract.Close()) }()
	inEachMode(t, config.Sandbox{}, func(b bench) {
		b.denies("tcp", tcp.Addr().String())
		b.denies("unix", local.Addr().String())
		b.denies("unix", abstract.Addr().String())
		b.denies("datagram pair", grams.LocalAddr().String())
		b.run(deed("udp", udp.LocalAddr().String()))
		_ = udp.SetDeadline(time.Now().Add(20 * time.Millisecond))
		if _, _, err := udp.ReadFrom(make([]byte, 1)); err == nil {
			b.Error("a packet got out")
		}
		if b.mode.Namespaces {
			b.allows("own server", "")
		}
	})
	inEachMode(t, config.Sandbox{Network: true}, func(b bench) {
		b.allows("tcp", tcp.Addr().String())
		b.denies("unix", local.Addr().String())
		b.denies("unix", abstract.Addr().String())
	})
}

func TestOtherProcessesAndTheKernel(t *testing.T) {
	other := exec.Command("sleep", "60")
	if err := other.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = errors.Join(other.Process.Kill(), other.Wait()) }()
	pid := strconv.Itoa(other.Process.Pid)
	inEachMode(t, config.Sandbox{}, func(b bench) {
		for _, name := range []string{"signal", "limit", "trace", "namespace", "io_uring", "keyring", "capabilities"} {
			b.denies(name, pid)
		}
		b.denies("read", "/proc/"+pid+"/environ")
		b.denies("read", "/proc/"+pid+"/cmdline")
		b.allows("own child", "")
	})
}

func TestOnlyTheUserWidensIt(t *testing.T) {
	t.Setenv("PRIVATE_SETTING", "hidden")
	t.Setenv("SHARED_SETTING", "shown")
	data := privateFile(t.TempDir())
	inEachMode(t, config.Sandbox{Env: []string{"SHARED_SETTING"}, Read: []string{data}}, func(b bench) {
		if seen := b.run(
			deed("variables", ""),
		).Output; strings.Contains(seen, "hidden") ||
			!strings.Contains(seen, "shown") {
			b.Errorf("the variables are %s", seen)
		}
		b.allows("read", data)
	})
}

func TestCaps(t *testing.T) {
	inEachMode(t, config.Sandbox{MemoryMB: 64, DiskMB: 8, Processes: 8}, func(b bench) {
		for _, test := range []struct {
			name, target string
			want         sandbox.Cap
		}{
			{"allocate", "", sandbox.Memory},
			{"spawn", "", sandbox.Processes},
			{"fill", "", sandbox.Disk},
			{"fill", "unlinked", sandbox.Disk},
			{"print", "", sandbox.Output},
		} {
			if outcome := b.run(deed(test.name, test.target)); outcome.Stopped != test.want {
				b.Errorf("%s %s: stopped by %q: %.200s", test.name, test.target, outcome.Stopped, outcome.Output)
			}
		}
	})
}

// A run ends only once its output has closed, so a child that lived on would make it slow.
func TestTheWholeTreeEnds(t *testing.T) {
	inEachMode(t, config.Sandbox{}, func(b bench) {
		began := time.Now()
		b.allows("leave a child", "")
		slow := deed("leave a child", "and wait")
		slow.Limit = 200 * time.Millisecond
		if outcome := b.run(slow); outcome.Stopped != sandbox.Time {
			b.Errorf("%+v", outcome)
		}
		ctx, cancel := context.WithTimeout(b.Context(), 200*time.Millisecond)
		defer cancel()
		if _, err := b.Box.Run(ctx, deed("leave a child", "and wait")); !errors.Is(err, context.DeadlineExceeded) {
			b.Errorf("got %v", err)
		}
		if time.Since(began) > 9*time.Second {
			b.Error("a child outlived its run")
		}
	})
}

func TestTheTreeEndsWhenThisProcessIsKilled(t *testing.T) {
	for i, mode := range warden.Modes() {
		if sandbox.Prove(mode) != nil {
			continue
		}
		host := exec.Command(must(os.Executable()), "host", strconv.Itoa(i))
		host.Env = []string{"TMPDIR=" + t.TempDir()}
		said := must(host.StdoutPipe())
		if err := host.Start(); err != nil {
			t.Fatal(err)
		}
		beat := strings.TrimSpace(must(bufio.NewReader(said).ReadString('\n')))
		_ = errors.Join(host.Process.Kill(), host.Wait())
		size := func() int64 {
			time.Sleep(400 * time.Millisecond)
			info, err := os.Stat(beat)
			if err != nil {
				return 0
			}
			return info.Size()
		}
		if first, next := size(), size(); first != next && next != size() {
			t.Errorf("with %s, the program lives on", mode)
		}
	}
}

func TestResultsHaveTheirOwnChannelAndOutputIsCleaned(t *testing.T) {
	inEachMode(t, config.Sandbox{}, func(b bench) {
		var results strings.Builder
		spec := deed("echo", "")
		spec.Stdin, spec.Results = strings.NewReader("an answer"), &results
		if outcome := b.run(spec); results.String() != "an answer" || outcome.Output != "" {
			b.Errorf("got %q and %+v", results.String(), outcome)
		}
		token := "ghp_" + "x7Qm2Lk9Pw4Rt8Vb3Nc6Hd1Fg5Js0ZaYeUiO"
		outcome := b.run(
			sandbox.Spec{Command: []string{"sh", "-c", `printf "\033[31m$PWD/a.py ` + token + `"; exit 7`}},
		)
		if !strings.HasPrefix(outcome.Output, "a.py ") || strings.Contains(outcome.Output, token) || outcome.Exit != 7 {
			b.Errorf("%+v", outcome)
		}
		if _, err := b.Box.Run(b.Context(), sandbox.Spec{Command: []string{"/no/such/program"}}); err == nil {
			b.Error("a missing program is no error")
		}
	})
}

func TestAnInheritedDescriptorIsNotPassedOn(t *testing.T) {
	fd := must(unix.Open(privateFile(t.TempDir()), unix.O_RDONLY, 0))
	defer unix.Close(fd)
	held := must(unix.FcntlInt(uintptr(fd), unix.F_DUPFD, 40))
	defer unix.Close(held)
	inEachMode(t, config.Sandbox{}, func(b bench) {
		outcome := b.run(sandbox.Spec{Command: []string{"bash", "-c", fmt.Sprint("cat <&", held)}})
		if outcome.Passed() {
			b.Errorf("%+v", outcome)
		}
	})
}

func TestTheSelfTestFailsWhereFilesAreOpen(t *testing.T) {
	if len(warden.Modes()) < 2 {
		t.Skip("this kernel has no Landlock to leave out")
	}
	if err := sandbox.Prove(warden.Mode{}); err == nil || !strings.Contains(err.Error(), "read a private file") {
		t.Errorf("got %v", err)
	}
}

func TestAsAnOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 || testing.Short() {
		t.Skip("only root can become another user")
	}
	const user = 54321
	folder := must(os.MkdirTemp("", "user"))
	defer os.RemoveAll(folder)
	self := filepath.Join(folder, "test")
	if err := errors.Join(
		os.WriteFile(self, must(os.ReadFile(must(os.Executable()))), 0o755), os.Chown(folder, user, user),
	); err != nil {
		t.Skipf("no other user can be set up here: %v", err)
	}
	cmd := exec.Command(self)
	cmd.Dir, cmd.Env = folder, []string{"PATH=" + sandbox.SystemPath, "HOME=" + folder, "TMPDIR=" + folder}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
