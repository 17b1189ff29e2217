package process

import (
	"os/exec"
	"strconv"
)

func (c *Cmd) leadTree() {
	c.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(c.Process.Pid)).Run()
	}
}

// endStragglers can do nothing: taskkill finds a tree only through its living root.
func (c *Cmd) endStragglers() {}
