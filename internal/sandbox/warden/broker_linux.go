//go:build amd64 || arm64

package warden

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"unsafe"

	"golang.org/x/sys/unix"
)

// request and response are the kernel's seccomp_notif and seccomp_notif_resp.
type request struct {
	id        uint64
	thread    uint32
	_         uint32
	call      int32
	_         uint32
	_         uint64
	arguments [6]uint64
}

type response struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// broker judges the calls that Landlock does not: it lets a file's mode and times
// be set only where the program may write, and signals go only to its own tree.
func broker(plan *Plan, requests int) {
	for {
		var r request
		errno := control(requests, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&r))
		if errno == unix.EINTR || errno == unix.ENOENT && !isHungUp(requests) {
			continue
		}
		if errno != 0 {
			return
		}
		reply := response{id: r.id}
		var err error
		switch r.call {
		case sysChmod, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT:
			// The broker makes the change itself: after a mere check, the program could swap the path.
			err = r.setAttributes(plan.Write)
		default:
			target := int(int32(r.arguments[0]))
			if newCensus(plan).isOurs(max(target, -target)) {
				reply.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
			} else {
				err = unix.ESRCH
			}
		}
		if err != nil {
			code := unix.EPERM
			errors.As(err, &code)
			reply.errno = -int32(code)
		}
		_ = control(requests, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&reply)) // the caller may have ended
	}
}

func control(fd int, operation uintptr, argument unsafe.Pointer) unix.Errno {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), operation, uintptr(argument))
	return errno
}

func isHungUp(fd int) bool {
	state := []unix.PollFd{{Fd: int32(fd)}}
	_, _ = unix.Poll(state, 0)
	return state[0].Revents&unix.POLLHUP != 0
}

func (r *request) setAttributes(writable []string) error {
	// value is the mode, or the address of the times.
	folder, path, value, flags := int32(r.arguments[0]), r.arguments[1], r.arguments[2], 0
	switch r.call {
	case sysChmod:
		folder, path, value = unix.AT_FDCWD, r.arguments[0], r.arguments[1]
	case unix.SYS_FCHMOD:
		path, value = 0, r.arguments[1]
	case unix.SYS_UTIMENSAT:
		if r.arguments[3]&unix.AT_SYMLINK_NOFOLLOW != 0 && path != 0 {
			flags = unix.O_NOFOLLOW
		}
	}
	fd, err := unix.Open(r.name(folder, path), unix.O_PATH|unix.O_CLOEXEC|flags, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	held := fmt.Sprintf("/proc/self/fd/%d", fd)
	place, _ := os.Readlink(held)
	if !slices.ContainsFunc(writable, func(folder string) bool { return place != folder && within(place, folder) }) {
		return unix.EPERM
	}
	if r.call != unix.SYS_UTIMENSAT {
		return unix.Chmod(held, uint32(value)&0o1777)
	}
	times := [2]unix.Timespec{{Nsec: unix.UTIME_NOW}, {Nsec: unix.UTIME_NOW}}
	if value != 0 {
		copy(unsafe.Slice((*byte)(unsafe.Pointer(&times)), unsafe.Sizeof(times)), r.memory(value))
	}
	return unix.UtimesNanoAt(fd, "", times[:], unix.AT_EMPTY_PATH)
}

// name returns a path by which the warden reaches what the caller means.
func (r *request) name(folder int32, address uint64) string {
	caller := fmt.Sprintf("/proc/%d/", r.thread)
	base := caller + "cwd"
	if folder != unix.AT_FDCWD {
		base = fmt.Sprintf("%sfd/%d", caller, folder)
	}
	if address == 0 {
		return base
	}
	text, _, _ := bytes.Cut(r.memory(address), []byte{0})
	path := string(text)
	if own, ok := strings.CutPrefix(path, "/proc/self/"); ok {
		return caller + own
	}
	if path == "" || path[0] == '/' {
		return path
	}
	return base + "/" + path
}

// memory returns what can be read of the caller's memory at an address.
func (r *request) memory(address uint64) []byte {
	file, err := os.Open(fmt.Sprintf("/proc/%d/mem", r.thread))
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, unix.PathMax)
	size, _ := file.ReadAt(data, int64(address))
	return data[:size]
}
