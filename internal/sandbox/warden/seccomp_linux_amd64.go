package warden

import "golang.org/x/sys/unix"

const (
	architecture = unix.AUDIT_ARCH_X86_64
	sysChmod     = unix.SYS_CHMOD
)

// filterOldCalls covers the calls that newer architectures do without.
func filterOldCalls(f *filter) {
	f.always(askBroker, sysChmod)
	f.always(ignore, unix.SYS_CHOWN, unix.SYS_LCHOWN)
	f.always(deny, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT)
}
