//go:build darwin || (linux && (amd64 || arm64))

package warden

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	threadsPerProcess = 16
	// A file costs a block, however little it holds.
	leastFileSize = 4096
)

// task is one process below the warden.
type task struct {
	pid, parent, threads int
	resident             int64
}

// gauge measures a run against its caps. Limits of address space would break Go
// and Node, which reserve far more than they use, so memory is watched instead.
type gauge struct {
	plan   *Plan
	census *census
	began  time.Time
	// free is the disk's free space at the last look, and filled what it has lost since the last walk.
	free, filled int64
	walked       time.Time
}

func newGauge(plan *Plan) *gauge {
	now := time.Now()
	// Files are stamped by a coarser clock.
	return &gauge{plan: plan, census: newCensus(plan), began: now.Add(-time.Second / 50), walked: now, free: free(plan)}
}

// passed returns the cap that the run has passed, if any.
func (g *gauge) passed() Cap {
	tasks := g.census.take()
	var resident int64
	threads := 0
	for _, task := range tasks {
		resident, threads = resident+task.resident, threads+task.threads
	}
	switch {
	case len(tasks) > g.plan.Processes || threads > threadsPerProcess*g.plan.Processes:
		return Processes
	case resident > g.plan.Memory && g.census.ownMemory(tasks) > g.plan.Memory:
		return Memory
	case g.overfills(tasks):
		return Disk
	}
	return ""
}

// overfills walks the writable folders only once the disk has lost some space.
func (g *gauge) overfills(tasks []task) bool {
	now := free(g.plan)
	g.filled, g.free = g.filled+max(0, g.free-now), now
	if g.filled > g.plan.Disk/4 {
		g.filled = 0
		return g.written()+g.census.unlinked(tasks) > g.plan.Disk
	}
	if time.Since(g.walked) > time.Second/4 { // files that live in memory take no disk
		g.walked = time.Now()
		return g.census.unlinked(tasks) > g.plan.Disk
	}
	return false
}

// written adds up the files that changed during the run.
func (g *gauge) written() (total int64) {
	for _, folder := range g.plan.Write {
		_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrPermission) { // a closed folder could hide any amount
				total += g.plan.Disk / 4
			}
			var stat unix.Stat_t
			if unix.Lstat(path, &stat) == nil && time.Unix(stat.Ctim.Unix()).After(g.began) {
				total += max(stat.Blocks*512, leastFileSize)
			}
			return nil
		})
	}
	return total
}

func free(plan *Plan) int64 {
	var disk syscall.Statfs_t
	_ = syscall.Statfs(plan.Write[0], &disk)      // no figure reads as a full disk, which leads to a walk
	return int64(disk.Bavail) * int64(disk.Bsize) //nolint:unconvert // the types differ between systems
}

// descendants keeps the tasks that stand below this process.
func descendants(all []task) []task {
	children := map[int][]task{}
	for _, task := range all {
		children[task.parent] = append(children[task.parent], task)
	}
	found := children[os.Getpid()]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i].pid]...)
		delete(children, found[i].pid)
	}
	return found
}
