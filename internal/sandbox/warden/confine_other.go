//go:build !darwin && !(linux && (amd64 || arm64))

package warden

import (
	"errors"
	"syscall"
)

// Program fails: this system offers nothing that an unprivileged program can rely on.
func Program() (string, error) { return "", errors.ErrUnsupported }

// Modes is empty.
func Modes() []Mode { return nil }

func (Mode) String() string { return "nothing" }

// Attributes is nil.
func Attributes(Mode, bool) *syscall.SysProcAttr { return nil }
