//go:build unix

package process

import "syscall"

// leadTree gives the program a process group, which one signal ends.
func (c *Cmd) leadTree() {
	if c.SysProcAttr == nil {
		c.SysProcAttr = &syscall.SysProcAttr{}
	}
	c.SysProcAttr.Setpgid = !c.SysProcAttr.Setsid // a new session is a new group too
	c.Cancel = func() error { return syscall.Kill(-c.Process.Pid, syscall.SIGKILL) }
}

func (c *Cmd) endStragglers() {
	if c.Process != nil {
		_ = c.Cancel() // most often there are none
	}
}
