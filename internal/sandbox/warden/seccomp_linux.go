//go:build amd64 || arm64

package warden

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	permit = unix.SECCOMP_RET_ALLOW
	deny   = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
	// absent makes a library fall back on an older call, which the filter can judge.
	absent      = unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)
	unsupported = unix.SECCOMP_RET_ERRNO | uint32(unix.EOPNOTSUPP)
	// ignore does nothing, and says that it worked.
	ignore    = unix.SECCOMP_RET_ERRNO
	askBroker = unix.SECCOMP_RET_USER_NOTIF

	// lastJudged is the newest system call that this filter was written against.
	lastJudged = unix.SYS_MSEAL

	newNamespace = unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWNET | unix.CLONE_NEWPID

	// Requests of ioctl that x/sys does not name.
	fioSetOwn, fsSetXattr, fsSetVersion = 0x8901, 0x401c5820, 0x40087602
)

// filterCalls refuses the system calls that reach past Landlock and the
// namespaces. Without namespaces, it returns where the broker's requests arrive.
func filterCalls(plan *Plan) (requests int, err error) {
	f := newFilter()
	f.always(deny,
		unix.SYS_PTRACE, unix.SYS_PROCESS_VM_READV, unix.SYS_PROCESS_VM_WRITEV, unix.SYS_PIDFD_GETFD,
		unix.SYS_KEYCTL, unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_SYSLOG,
		unix.SYS_BPF, unix.SYS_PERF_EVENT_OPEN, unix.SYS_USERFAULTFD, unix.SYS_FANOTIFY_INIT,
		unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_OPEN_BY_HANDLE_AT,
		unix.SYS_SHMGET) // its memory belongs to no process, so the gauge would miss it
	f.always(absent, unix.SYS_IO_URING_SETUP, unix.SYS_CLONE3)
	f.always(unsupported, unix.SYS_FALLOCATE) // it fills a disk between two looks of the gauge
	f.byArgument(unix.SYS_CLONE, 0, newNamespace, permit, deny, 0)
	f.byArgument(unix.SYS_IOCTL, 1, all, deny, permit,
		unix.TIOCSTI, unix.TIOCLINUX, unix.FS_IOC_SETFLAGS, unix.FS_IOC_ENABLE_VERITY,
		fsSetXattr, fsSetVersion, fioSetOwn, unix.SIOCSPGRP)
	if plan.Namespaces {
		families := []uint32{unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK}
		// On the machine's own network, only Landlock keeps its abstract sockets out of reach.
		if !plan.Network || plan.Landlock >= scopesSince {
			families = append(families, unix.AF_UNIX)
		}
		f.byArgument(unix.SYS_SOCKET, 0, all, permit, deny, families...)
		return f.install(0)
	}
	standInForNamespaces(f, plan)
	return f.install(unix.SECCOMP_FILTER_FLAG_NEW_LISTENER)
}

// standInForNamespaces closes what Landlock leaves open: sockets, other processes, and the attributes of files.
func standInForNamespaces(f *filter, plan *Plan) {
	if plan.Network {
		f.byArgument(unix.SYS_SOCKET, 0, all, permit, deny, unix.AF_INET, unix.AF_INET6, unix.AF_NETLINK)
	} else {
		f.always(deny, unix.SYS_SOCKET)
	}
	// One end of a datagram pair can send to any local socket.
	f.byArgument(unix.SYS_SOCKETPAIR, 1, 0xf, permit, deny, unix.SOCK_STREAM, unix.SOCK_SEQPACKET)
	f.always(deny,
		unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL,
		unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK)
	f.byArgument(unix.SYS_PRLIMIT64, 0, all, permit, deny, 0)
	f.always(ignore,
		unix.SYS_SETPRIORITY, unix.SYS_IOPRIO_SET, unix.SYS_SCHED_SETAFFINITY, unix.SYS_SCHED_SETSCHEDULER,
		unix.SYS_SCHED_SETPARAM, unix.SYS_SCHED_SETATTR, unix.SYS_FCHOWN, unix.SYS_FCHOWNAT)
	f.always(unsupported,
		unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR)
	f.always(absent, unix.SYS_FCHMODAT2)
	f.always(askBroker, unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_UTIMENSAT)
	filterOldCalls(f)
	if plan.Landlock < scopesSince {
		f.always(askBroker,
			unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO)
		f.always(absent, unix.SYS_PIDFD_OPEN, unix.SYS_PIDFD_SEND_SIGNAL)
		f.byArgument(unix.SYS_FCNTL, 1, all, deny, permit, unix.F_SETOWN, unix.F_SETOWN_EX)
	}
}

// filter is a seccomp program in the making. Between rules, it holds the call's number.
type filter struct{ code []unix.SockFilter }

const (
	all = ^uint32(0)

	load      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
	ifEqual   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	ifGreater = unix.BPF_JMP | unix.BPF_JGT | unix.BPF_K
	keepBits  = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
	answer    = unix.BPF_RET | unix.BPF_K

	// Offsets in the kernel's seccomp_data.
	numberAt, architectureAt, argumentsAt = 0, 4, 16
)

// newFilter refuses the calls of another architecture, whose numbers differ, and those newer than the filter.
func newFilter() *filter {
	return &filter{code: []unix.SockFilter{
		{Code: load, K: architectureAt},
		{Code: ifEqual, K: architecture, Jt: 1},
		{Code: answer, K: absent},
		{Code: load, K: numberAt},
		{Code: ifGreater, K: lastJudged, Jf: 1},
		{Code: answer, K: absent},
	}}
}

func (f *filter) always(action uint32, calls ...uint32) {
	for _, call := range calls {
		f.code = append(
			f.code,
			unix.SockFilter{Code: ifEqual, K: call, Jf: 1},
			unix.SockFilter{Code: answer, K: action},
		)
	}
}

// byArgument takes one action if the masked low half of an argument is among the values, and another if not.
func (f *filter) byArgument(call, argument, mask, among, otherwise uint32, values ...uint32) {
	f.code = append(f.code,
		unix.SockFilter{Code: ifEqual, K: call, Jf: uint8(3 + 2*len(values))},
		unix.SockFilter{Code: load, K: argumentsAt + 8*argument},
		unix.SockFilter{Code: keepBits, K: mask})
	f.always(among, values...)
	f.code = append(f.code, unix.SockFilter{Code: answer, K: otherwise})
}

// install applies the filter to the calling thread alone.
func (f *filter) install(flags uintptr) (int, error) {
	f.code = append(f.code, unix.SockFilter{Code: answer, K: permit})
	program := unix.SockFprog{Len: uint16(len(f.code)), Filter: &f.code[0]}
	fd, _, errno := unix.Syscall(
		unix.SYS_SECCOMP,
		unix.SECCOMP_SET_MODE_FILTER,
		flags,
		uintptr(unsafe.Pointer(&program)),
	)
	if errno != 0 {
		return 0, errno
	}
	return int(fd), nil
}
