package sentinel

func goDanger(name string) danger {
	process := danger{
		rule:    &processRule,
		instead: "do the work in Go, with os, io/fs, net/http or the tool's own package",
	}
	switch name {
	case "os/exec.Command", "golang.org/x/sys/execabs.Command", "os.StartProcess",
		"syscall.Exec", "syscall.ForkExec", "syscall.StartProcess", "golang.org/x/sys/unix.Exec":
		process.command = argument(0)
	case "os/exec.CommandContext", "golang.org/x/sys/execabs.CommandContext":
		process.command = argument(1)
	case "os/exec.Cmd": // as a composite literal, not as a type
		process.when = always
	case "syscall.CreateProcess", "syscall.CreateProcessAsUser", "golang.org/x/sys/windows.CreateProcess",
		"golang.org/x/sys/windows.ShellExecute", "C.system", "C.popen":
	default:
		return danger{}
	}
	return process
}
