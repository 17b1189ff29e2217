package warden

import "golang.org/x/sys/unix"

const (
	architecture = unix.AUDIT_ARCH_AARCH64
	sysChmod     = -1
)

func filterOldCalls(*filter) {}
