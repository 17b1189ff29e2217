package warden

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

const sandboxExec = "/usr/bin/sandbox-exec"

// basicProfile denies all but what any program needs. Paths come as parameters, so none is ever parsed.
const basicProfile = `(version 1)
(deny default)
(allow process-exec process-fork file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read)
(deny sysctl-read (sysctl-name-prefix "kern.procargs"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom"))
(allow file-read* file-write-data (literal "/dev/null") (literal "/dev/zero") (subpath "/dev/fd"))
`

const networkProfile = `(allow network* (remote ip) (local ip))
(allow network-outbound (literal "/private/var/run/mDNSResponder"))
(allow system-socket)
(allow mach-lookup (global-name "com.apple.trustd.agent") (global-name "com.apple.SystemConfiguration.configd"))
`

// Program is what to start as the warden.
func Program() (string, error) { return os.Executable() }

// Modes lists the ways to confine that may work here.
func Modes() []Mode { return []Mode{{}} }

func (Mode) String() string { return "sandbox-exec" }

// Attributes says how to start a warden.
func Attributes(Mode, bool) *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func prepare() error {
	for fd := planFD; fd < 256; fd++ {
		syscall.CloseOnExec(fd)
	}
	return nil
}

func start(plan *Plan) (int, error) {
	if err := limitFiles(plan); err != nil {
		return 0, err
	}
	profile, args := basicProfile, []string{sandboxExec}
	if plan.Network {
		profile += networkProfile
	}
	for rights, paths := range map[string][]string{"": plan.Read, "file-write*": plan.Write} {
		for _, path := range paths {
			if target, err := filepath.EvalSymlinks(path); err == nil {
				name := fmt.Sprintf("PATH%d", len(args))
				args = append(args, "-D", name+"="+target)
				profile += fmt.Sprintf("(allow file-read* file-map-executable %s (subpath (param %q)))\n", rights, name)
			}
		}
	}
	// The shell gives the program the name that the plan asks for.
	args = append(args, "-p", profile, "/bin/bash", "-c", `exec -a "$0" "$@"`, plan.Args[0], plan.Program)
	return syscall.ForkExec(sandboxExec, append(args, plan.Args[1:]...),
		&syscall.ProcAttr{Dir: plan.Dir, Env: plan.Env, Files: inherited()})
}

// endAll ends the descendants. Orphans do not fall to the warden here; auditgate ends its process group.
func endAll(plan *Plan) {
	if hasChildren() {
		killDescendants(plan)
	}
}

// census lists the processes below the warden. Only ps may read another process's size.
type census struct{}

func newCensus(*Plan) *census { return &census{} }

func (*census) take() []task {
	ps := exec.Command("/bin/ps", "-A", "-o", "pid=,ppid=,pgid=,rss=")
	listing, _ := ps.Output() // the warden's own reaping may take its status
	if ps.Process == nil {
		return nil
	}
	var all []task
	for line := range strings.Lines(string(listing)) {
		found, group := task{threads: 1}, 0
		_, err := fmt.Sscan(line, &found.pid, &found.parent, &group, &found.resident)
		if err != nil || found.pid == ps.Process.Pid || found.pid == os.Getpid() {
			continue
		}
		if found.resident <<= 10; group == os.Getpid() {
			found.parent = group
		}
		all = append(all, found)
	}
	return descendants(all)
}

func (*census) ownMemory(tasks []task) (total int64) {
	for _, task := range tasks {
		total += task.resident
	}
	return total
}

func (*census) unlinked([]task) int64 { return 0 }
