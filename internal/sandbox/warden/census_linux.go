//go:build amd64 || arm64

package warden

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// census lists the processes below the warden.
type census struct {
	proc string
	// strangers were there at the last look and are not ours, so they need not be read again.
	strangers map[int]bool
}

func newCensus(plan *Plan) *census {
	if plan.Namespaces {
		return &census{proc: filepath.Join(plan.Stage, "proc")}
	}
	return &census{proc: "/proc"}
}

func (c *census) take() []task {
	var all []task
	strangers := map[int]bool{}
	for _, name := range names(c.proc) {
		pid, err := strconv.Atoi(name)
		if err != nil || pid == os.Getpid() {
			continue
		}
		if c.strangers[pid] {
			strangers[pid] = true
		} else if task, ok := c.read(pid); ok {
			all = append(all, task)
		}
	}
	// A task whose parent ended while the list was read stays in doubt until the next look.
	for _, task := range all {
		if task.parent != os.Getpid() && (task.parent <= 1 || strangers[task.parent]) {
			strangers[task.pid] = true
		}
	}
	c.strangers = strangers
	return descendants(all)
}

func (c *census) read(pid int) (task, bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("%s/%d/stat", c.proc, pid))
	// The fields follow the program's name, which may hold anything.
	fields := strings.Fields(string(stat[strings.LastIndexByte(string(stat), ')')+1:]))
	if len(fields) < 22 {
		return task{}, false
	}
	parent, _ := strconv.Atoi(fields[1])
	threads, _ := strconv.Atoi(fields[17])
	pages, _ := strconv.ParseInt(fields[21], 10, 64)
	return task{pid: pid, parent: parent, threads: threads, resident: pages * int64(os.Getpagesize())}, true
}

// isOurs reports whether a process or thread stands below the warden.
func (c *census) isOurs(pid int) bool {
	for task, ok := c.read(pid); ok; task, ok = c.read(task.parent) {
		if task.parent == os.Getpid() {
			return true
		}
	}
	return false
}

// ownMemory counts shared pages once, and leaves out mapped files. It is slow.
func (c *census) ownMemory(tasks []task) (total int64) {
	for _, task := range tasks {
		rollup, err := os.ReadFile(fmt.Sprintf("%s/%d/smaps_rollup", c.proc, task.pid))
		if err != nil {
			total += task.resident
		}
		for line := range strings.Lines(string(rollup)) {
			if fields := strings.Fields(line); fields[0] == "Pss_Anon:" || fields[0] == "Pss_Shmem:" {
				kilobytes, _ := strconv.ParseInt(fields[1], 10, 64)
				total += kilobytes << 10
			}
		}
	}
	return total
}

// unlinked adds up the open files that have no name.
func (c *census) unlinked(tasks []task) (total int64) {
	seen := map[uint64]bool{}
	for _, task := range tasks {
		folder := fmt.Sprintf("%s/%d/fd/", c.proc, task.pid)
		for _, fd := range names(folder) {
			var stat syscall.Stat_t
			if syscall.Stat(folder+fd, &stat) == nil && stat.Nlink == 0 && !seen[stat.Ino] {
				seen[stat.Ino], total = true, total+stat.Blocks*512
			}
		}
	}
	return total
}

func names(folder string) []string {
	open, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer open.Close()
	found, _ := open.Readdirnames(0)
	return found
}
