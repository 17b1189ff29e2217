// Package linter runs an installed program, such as ruff, that reads source and writes a report.
//
// PATH may lead into the project, as it does with its .venv active. A program
// from there is the project's own code, so it runs in the sandbox or not at all.
package linter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/workspace"
)

// ReportFile is where a program must be told to write, in its working folder.
const ReportFile = "out.json"

const maxReportBytes = 1 << 30

// Linter is a program with an empty folder to work in.
type Linter struct {
	name, program, dir string
	project            *workspace.Root
	// box is nil for a program from outside the project.
	box *sandbox.Box
}

// Open finds a program on PATH, and prefers one from outside the project.
// The error wraps exec.ErrNotFound if there is none.
func Open(project *workspace.Root, name string) (*Linter, error) {
	l := &Linter{name: name, project: project}
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		program, err := exec.LookPath(filepath.Join(folder, name))
		switch {
		case err != nil || !filepath.IsAbs(folder):
		case !toolchain.Within(project.Dir(), folder) && !toolchain.Within(project.Dir(), program):
			l.program = program
			l.dir, err = os.MkdirTemp("", "auditgate-"+name+"-")
			return l, err
		case l.program == "":
			l.program = program
		}
	}
	if l.program == "" {
		return nil, &exec.Error{Name: name, Err: exec.ErrNotFound}
	}
	box, err := sandbox.Open(config.Settings{}, project.Dir())
	if err != nil {
		return nil, fmt.Errorf("%s was not run, since it lies in the project and %w; install %s outside the project",
			l.program, err, name)
	}
	l.box, l.dir = box, box.Aside
	return l, nil
}

// Close deletes the working folder.
func (l *Linter) Close() error {
	if l.box != nil {
		return l.box.Close()
	}
	return os.RemoveAll(l.dir)
}

// Put writes a file in the working folder. It is for before the first run.
func (l *Linter) Put(name, content string) error {
	return os.WriteFile(filepath.Join(l.dir, name), []byte(content), 0o600)
}

// Offer returns the path by which the program can read a root-relative file.
func (l *Linter) Offer(file string) (string, error) {
	if l.box == nil {
		return filepath.Join(l.project.Dir(), file), nil
	}
	copied := filepath.Join(l.box.Dir, file)
	return copied, l.box.CopyFile(l.project, file, copied, 0o600)
}

// Report runs the program, and returns what it wrote to ReportFile. Status 1 is taken to mean findings.
func (l *Linter) Report(ctx context.Context, limit time.Duration, stdin io.Reader, args ...string) ([]byte, error) {
	folder, err := os.OpenRoot(l.dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	_ = folder.Remove(ReportFile) // that of the last run, if there was one
	reader, err := workspace.Open(l.dir)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	run := l.runPlain
	if l.box != nil {
		run = l.runConfined
	}
	printed, err := run(ctx, limit, stdin, args)
	if err != nil {
		return nil, fmt.Errorf("%w: %.300s", err, strings.TrimSpace(printed))
	}
	report, err := reader.ReadFile(ReportFile, maxReportBytes)
	if err != nil {
		return nil, fmt.Errorf("it wrote no report (%w): %.300s", err, strings.TrimSpace(printed))
	}
	return report, nil
}

func (l *Linter) runPlain(ctx context.Context, limit time.Duration, stdin io.Reader, args []string) (string, error) {
	command := process.Command(ctx, limit, l.program, args...)
	command.Dir, command.Stdin, command.Env = l.dir, stdin, l.environment()
	stdout, stderr, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		err = nil
	}
	return string(stdout) + stderr, err
}

// environment leaves out the program's own settings, and the ways by which it could load the project's code.
func (l *Linter) environment() (variables []string) {
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		if strings.EqualFold(name, "PATH") || name == "PYTHONPATH" {
			folders := slices.DeleteFunc(filepath.SplitList(value), func(folder string) bool {
				return !filepath.IsAbs(folder) || toolchain.Within(l.project.Dir(), folder)
			})
			variable = name + "=" + strings.Join(folders, string(filepath.ListSeparator))
		}
		if !strings.HasPrefix(name, strings.ToUpper(l.name)+"_") {
			variables = append(variables, variable)
		}
	}
	return variables
}

func (l *Linter) runConfined(ctx context.Context, limit time.Duration, stdin io.Reader, args []string) (string, error) {
	spec := sandbox.Spec{
		Command: append([]string{l.program}, args...), Dir: l.dir, Stdin: stdin, Limit: limit,
		Read: toolchain.FoldersOf(l.program),
	}
	// Where its path is long, an installer starts the Python beside it through a shell.
	if python := toolchain.PythonAt(filepath.Join(filepath.Dir(l.program), "python")); python != nil {
		spec.Read = append(spec.Read, python.Folders...)
	}
	outcome, err := l.box.Run(ctx, spec)
	switch {
	case err != nil:
	case outcome.Stopped != "":
		err = fmt.Errorf("it passed the sandbox's cap on %s", outcome.Stopped)
	case outcome.Exit > 1:
		err = fmt.Errorf("exit status %d", outcome.Exit)
	}
	return outcome.Output, err
}
