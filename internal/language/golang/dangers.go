package golang

import (
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const insteadOfProcess = "do the work in Go, with os, io/fs, net/http or the tool's own package"

func (golang) Danger(name string) language.Danger {
	process := language.Danger{Threat: language.StartsProcess, Instead: insteadOfProcess}
	switch name {
	case "os/exec.Command", "golang.org/x/sys/execabs.Command", "os.StartProcess",
		"syscall.Exec", "syscall.ForkExec", "syscall.StartProcess", "golang.org/x/sys/unix.Exec":
		process.Direct = language.Always
	case "os/exec.CommandContext", "golang.org/x/sys/execabs.CommandContext":
		process.Runs, process.Direct = language.Argument(1), language.Always
	case "os/exec.Cmd": // as a composite literal, not as a type
		process.When, process.Runs = language.Always, pathOf
	case "syscall.CreateProcess", "syscall.CreateProcessAsUser", "golang.org/x/sys/windows.CreateProcess",
		"golang.org/x/sys/windows.ShellExecute":
		process.Runs = func(call syntax.Call) syntax.Node { return call.Field(field.Arguments) }
	case "C.system", "C.popen":
		process.Shell = true
	default:
		return language.Danger{}
	}
	return process
}

// pathOf returns the Path that an exec.Cmd literal sets, or else all of its fields.
func pathOf(literal syntax.Call) syntax.Node {
	body := literal.Field(field.Body)
	for element := range body.Children() {
		if element.Child(0).Text() == "Path" {
			return element.LastChild()
		}
	}
	return body
}

// Sightings finds command.Path = ..., by which code chooses the program of an
// exec.Cmd without a call, or replaces one that the policy allows.
func (golang) Sightings(file *syntax.File) []language.Sighting {
	var sightings []language.Sighting
	for assignment := range file.Nodes() {
		if assignment.Kind() != kind.AssignmentStatement {
			continue
		}
		for target := range assignment.Field(field.Left).Children() {
			object, name := target.Member()
			if name.Text() != "Path" ||
				!object.Refers("os/exec.Cmd()", "os/exec.Command()", "os/exec.CommandContext()") {
				continue
			}
			sightings = append(sightings, language.Sighting{
				Threat:  language.StartsProcess,
				Start:   target.Start(),
				End:     target.End(),
				Subject: "os/exec.Cmd.Path",
				Message: "setting the Path of an os/exec.Cmd chooses a program to start",
				Fix:     insteadOfProcess,
				Runs:    assignment.Field(field.Right).Quote(),
			})
		}
	}
	return sightings
}
