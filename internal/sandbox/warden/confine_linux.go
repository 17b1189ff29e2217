//go:build amd64 || arm64

package warden

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Program is what to start as the warden. It is this binary even after an upgrade has replaced the file.
func Program() (string, error) { return "/proc/self/exe", nil }

// Modes lists the ways to confine that may work here, best first.
func Modes() []Mode {
	version := landlockVersion()
	if version < 2 { // the first version forbids every move between folders
		return []Mode{{Namespaces: true}}
	}
	if version < 3 { // the second lets any file be truncated
		return []Mode{{Namespaces: true, Landlock: version}}
	}
	return []Mode{{Namespaces: true, Landlock: version}, {Landlock: version}}
}

func (m Mode) String() string {
	switch {
	case !m.Namespaces:
		return "Landlock and seccomp"
	case m.Landlock == 0:
		return "namespaces and seccomp"
	}
	return "namespaces, Landlock and seccomp"
}

// Attributes says how to start a warden.
func Attributes(mode Mode, network bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Setsid: true}
	if !mode.Namespaces {
		return attributes
	}
	attributes.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	if !network {
		attributes.Cloneflags |= unix.CLONE_NEWNET
	}
	attributes.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attributes.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	attributes.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SYS_CHROOT}
	return attributes
}

// prepare does what needs no plan, so that a spare warden has it done.
func prepare() error {
	// If the machine runs out of memory, this tree goes first.
	_ = os.WriteFile("/proc/self/oom_score_adj", []byte("1000"), 0)
	// The program must get none of the descriptors that auditgate's own parent left open.
	for _, name := range names("/proc/self/fd") {
		if fd, _ := strconv.Atoi(name); fd > resultsFD {
			syscall.CloseOnExec(fd)
		}
	}
	return errors.Join(
		unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0),
		unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0))
}

func start(plan *Plan) (program int, err error) {
	if plan.Namespaces {
		if err := furnish(plan); err != nil {
			return 0, err
		}
	}
	if err := limitFiles(plan); err != nil {
		return 0, err
	}
	tasks := tasksAllowed(plan)
	// Landlock, seccomp and capabilities belong to a thread. This one hands them
	// to the program and ends, which leaves the warden outside and out of reach.
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread()
		if err = confineThread(plan); err != nil {
			return
		}
		program, err = syscall.ForkExec(plan.Program, plan.Args,
			&syscall.ProcAttr{Dir: plan.Dir, Env: plan.Env, Files: inherited()})
		if err != nil {
			err = fmt.Errorf("cannot start %s: %w", plan.Program, err)
		}
	}()
	<-done
	if err == nil {
		// A backstop between two looks of the gauge. The program may have ended, or have a lower limit.
		_ = unix.Prlimit(program, unix.RLIMIT_NPROC, &unix.Rlimit{Cur: tasks, Max: tasks}, nil)
	}
	return program, err
}

// tasksAllowed allows for the user's other threads, which the kernel counts too.
func tasksAllowed(plan *Plan) uint64 {
	load, _ := os.ReadFile("/proc/loadavg")
	_, after, _ := strings.Cut(string(load), "/")
	count, _, _ := strings.Cut(after, " ")
	running, _ := strconv.Atoi(count)
	return uint64(running + 2*threadsPerProcess*plan.Processes)
}

func confineThread(plan *Plan) error {
	read, write := plan.Read, plan.Write
	if plan.Namespaces {
		if err := errors.Join(unix.Unshare(unix.CLONE_FS), unix.Chroot(plan.Stage), unix.Chdir("/")); err != nil {
			return fmt.Errorf("chroot: %w", err)
		}
		read, write = []string{"/"}, append(privateFolders(), write...)
	}
	var none [2]unix.CapUserData
	if err := errors.Join(
		unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0),
		unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0]),
	); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	if plan.Landlock > 0 {
		if err := restrictFiles(plan.Landlock, read, write); err != nil {
			return fmt.Errorf("landlock: %w", err)
		}
	}
	requests, err := filterCalls(plan)
	if err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	if !plan.Namespaces {
		go broker(plan, requests)
	}
	return nil
}

func endAll(plan *Plan) {
	for hasChildren() {
		if plan.Namespaces && os.Getpid() == 1 {
			_ = syscall.Kill(-1, syscall.SIGKILL) // every process of the warden's own namespace
		} else {
			killDescendants(plan)
		}
		time.Sleep(time.Millisecond)
	}
}

func devices() []string {
	return []string{"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"}
}
