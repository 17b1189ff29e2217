// Package warden is the process that stands between auditgate and confined code.
//
// Any binary that imports it becomes a warden when it is started under Name. The
// warden reads one Plan, confines and starts the program, holds it to its caps,
// ends all that it started, and writes one Report. If the plan's pipe closes, as
// it does when auditgate dies, the program is ended at once.
//
// It imports nothing else of the project's, so it starts before the rest is set up.
package warden

// The names under which the binary is a warden, and the self-test's probe.
const (
	Name      = "auditgate-warden"
	ProbeName = "auditgate-probe"
)

// The descriptors that follow the standard three. The program inherits only the first.
const (
	resultsFD = 3 + iota
	planFD
	reportFD
)

// Mode is a way to confine. It means nothing outside Linux.
type Mode struct {
	// Namespaces gives the program its own files, processes and loopback.
	Namespaces bool
	// Landlock is the version of Landlock to use, or 0 for none.
	Landlock int
}

// Plan is one program to run. Every path is absolute.
type Plan struct {
	Mode
	Program   string
	Args, Env []string
	Dir       string
	// Read and Write are all the files that the program can reach.
	Read, Write []string
	// Stage is an empty folder on which the program's view of the files is put together.
	Stage   string
	Network bool
	// Memory and Disk are in bytes.
	Memory, Disk int64
	Processes    int
}

// Cap is a limit that can end a run.
type Cap string

// The caps that the warden watches.
const (
	Memory    Cap = "memory"
	Processes Cap = "processes"
	Disk      Cap = "disk"
)

// Report is how a run ended.
type Report struct {
	// Exit is the program's status, or 128 and the number of the signal that ended it.
	Exit    int
	Stopped Cap
	// Error says why the program was not started.
	Error string
}

// Targets are what the self-test has made outside the sandbox, for the probe to try.
type Targets struct {
	File, Socket     string
	TCPPort, UDPPort int
	Process          int
}
