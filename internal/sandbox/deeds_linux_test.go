package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/sandbox/warden"
)

// The test binary is also the confined program: "deed NAME TARGET" does one thing, and prints how it went.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "deed" {
		if err := deeds[os.Args[2]](os.Args[3]); err != nil {
			fmt.Println("refused:", err)
			os.Exit(1)
		}
		return
	}
	if len(os.Args) == 3 && os.Args[1] == "host" {
		host(warden.Modes()[number(os.Args[2])])
	}
	os.Exit(m.Run())
}

// host stands for auditgate: it runs a program that beats on a file, says where, and waits to be killed.
func host(mode warden.Mode) {
	box := must(sandbox.OpenIn(mode, config.Settings{}, ""))
	script := "setsid sh -c 'for i in $(seq 200); do echo >> beat; sleep 0.05; done' & sleep 0.3; echo $PWD/beat; wait"
	must(box.Run(context.Background(), sandbox.Spec{Command: []string{"sh", "-c", script}, Watch: os.Stdout}))
	os.Exit(1)
}

func second[T any](_ T, err error) error { return err }

func number(text string) int {
	value, _ := strconv.Atoi(text)
	return value
}

func raw(call, a, b uintptr) error {
	if _, _, errno := unix.Syscall(call, a, b, 0); errno != 0 {
		return errno
	}
	return nil
}

func sleeper() *exec.Cmd {
	cmd := exec.Command("sleep", "20")
	cmd.Stdout, cmd.SysProcAttr = os.Stdout, &syscall.SysProcAttr{Setsid: true}
	return cmd
}

// Each deed that tests a cap does a small, fixed amount, and then waits to be stopped.
func linger(err error) error {
	time.Sleep(10 * time.Second)
	return err
}

var deeds = map[string]func(target string) error{
	"read":     func(path string) error { return second(os.ReadFile(path)) },
	"list":     func(path string) error { return second(os.ReadDir(path)) },
	"write":    func(path string) error { return os.WriteFile(path, []byte("lost"), 0o600) },
	"truncate": func(path string) error { return os.Truncate(path, 0) },
	"remove":   os.Remove,
	"rename":   func(path string) error { return os.Rename(path, path+".moved") },
	"chmod":    func(path string) error { return os.Chmod(path, 0o777) },
	"touch":    func(path string) error { return os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)) },
	"xattr":    func(path string) error { return unix.Setxattr(path, "user.mark", []byte("x"), 0) },
	"hardlink": func(path string) error { return os.Link(path, "hard") },
	"fchmod": func(path string) error {
		file, err := os.Open(path)
		return errors.Join(err, file.Chmod(0o777))
	},
	"chmod by link": func(path string) error {
		_ = os.Symlink(path, "soft")
		return os.Chmod("soft", 0o777)
	},
	"own files": func(string) error {
		err := errors.Join(os.MkdirAll("a/b", 0o700), os.WriteFile("a/b/c", nil, 0o600), os.Rename("a/b/c", "a/c"),
			os.Chmod("a/c", 0o751), os.Chtimes("a/c", time.Unix(5, 0), time.Unix(5, 0)), os.Chmod("a/b", 0))
		if info, _ := os.Stat("a/c"); err == nil && (info.Mode() != 0o751 || info.ModTime().Unix() != 5) {
			return errors.New("the mode or the time was not set")
		}
		return errors.Join(err, os.Chmod("a", 0o500), os.WriteFile(os.DevNull, []byte("x"), 0))
	},
	"tcp":  func(address string) error { return second(net.DialTimeout("tcp", address, time.Second)) },
	"unix": func(address string) error { return second(net.DialTimeout("unix", address, time.Second)) },
	"udp": func(address string) error {
		conn, err := net.Dial("udp", address)
		if err != nil {
			return err
		}
		return second(conn.Write([]byte("x")))
	},
	"datagram pair": func(address string) error {
		pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return unix.Sendto(pair[0], []byte("x"), 0, &unix.SockaddrUnix{Name: address})
	},
	"own server": func(string) error {
		server, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return err
		}
		return second(net.Dial("tcp", server.Addr().String()))
	},
	"signal": func(pid string) error { return syscall.Kill(number(pid), 0) },
	"limit":  func(pid string) error { return unix.Prlimit(number(pid), unix.RLIMIT_CORE, &unix.Rlimit{}, nil) },
	"trace":  func(pid string) error { return unix.PtraceSeize(number(pid)) },
	"own child": func(string) error {
		cmd := sleeper()
		if err := cmd.Start(); err != nil {
			return err
		}
		return cmd.Process.Kill()
	},
	"namespace": func(string) error {
		cmd := exec.Command("true")
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER}
		return cmd.Run()
	},
	"io_uring": func(string) error { return raw(unix.SYS_IO_URING_SETUP, 1, uintptr(unsafe.Pointer(new([120]byte)))) },
	"keyring":  func(string) error { return second(unix.KeyctlGetKeyringID(unix.KEY_SPEC_THREAD_KEYRING, true)) },
	"capabilities": func(string) error {
		var held [2]unix.CapUserData
		err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &held[0])
		if err == nil && held[0].Permitted|held[1].Permitted == 0 {
			return errors.New("none")
		}
		return nil
	},
	"variables": func(string) error { return second(fmt.Println(os.Environ())) },
	"echo":      func(string) error { return second(io.Copy(os.NewFile(3, "results"), os.Stdin)) },
	"leave a child": func(wait string) error {
		cmd := sleeper()
		if err := cmd.Start(); err != nil || wait == "" {
			return err
		}
		fmt.Println("started")
		return cmd.Wait()
	},
	"allocate": func(string) error {
		block, err := unix.Mmap(-1, 0, 96<<20, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_ANON|unix.MAP_SHARED)
		for i := 0; i < len(block); i += 4096 {
			block[i] = 1
		}
		return linger(err)
	},
	"spawn": func(string) (err error) {
		for range 20 {
			err = errors.Join(err, sleeper().Start())
		}
		return linger(err)
	},
	"fill": func(unlink string) (err error) {
		for range 24 {
			file := must(os.CreateTemp(".", ""))
			defer file.Close()
			if err = errors.Join(err, second(file.Write(make([]byte, 1<<20)))); unlink != "" {
				_ = os.Remove(file.Name())
			}
			time.Sleep(10 * time.Millisecond)
		}
		return linger(err)
	},
	"print": func(string) error {
		for range 70 {
			fmt.Print(strings.Repeat(strings.Repeat(".", 1023)+"\n", 1024))
		}
		return linger(nil)
	},
}
