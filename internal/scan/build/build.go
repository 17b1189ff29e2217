// Package build builds a Python, Node, Go or Rust project in a copy of it.
//
// This runs the project's own code with the user's rights. The copy, the time
// limit and the cleared environment keep accidents and keys out; they are no sandbox.
package build

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/process"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Options bound a run.
type Options struct {
	// Limit is the time that all the builds have together.
	Limit time.Duration
	// Offline forbids the toolchains to download anything.
	Offline bool
}

// Status is how a build ended.
type Status string

// The statuses. NotRun says nothing about the project: a tool, a download or the time was lacking.
const (
	Passed Status = "passed"
	Failed Status = "failed"
	NotRun Status = "not run"
)

// Result is the outcome of one target.
type Result struct {
	Target
	Status Status `json:"status"`
	// Reason names the command that did not pass.
	Reason string `json:"reason,omitempty"`
	// Output is the masked end of what that command printed.
	Output string `json:"output,omitempty"`
}

// Run copies the files and builds each target in turn.
func Run(
	ctx context.Context,
	root *workspace.Root,
	files []string,
	targets []Target,
	options Options,
) ([]Result, error) {
	scratch, err := os.MkdirTemp("", "auditgate-build-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	ctx, cancel := context.WithTimeoutCause(
		ctx,
		options.Limit,
		fmt.Errorf("the time limit of %s ran out", options.Limit),
	)
	defer cancel()
	project, home := filepath.Join(scratch, "project"), filepath.Join(scratch, "home")
	if err := os.Mkdir(home, 0o700); err != nil {
		return nil, err
	}
	for _, file := range files {
		if err := copyFile(root, file, filepath.Join(project, file)); err != nil {
			return nil, err
		}
	}
	var results []Result
	for _, target := range targets {
		result := target.build(ctx, filepath.Join(project, target.Folder), environment(home, options.Offline))
		result.Output = strings.ReplaceAll(result.Output, project+string(filepath.Separator), "")
		results = append(results, result)
	}
	return results, nil
}

func copyFile(root *workspace.Root, file, destination string) error {
	info, err := root.Lstat(file)
	if err != nil {
		return err
	}
	source, err := root.OpenFile(file)
	if err != nil {
		return err
	}
	defer source.Close()
	if err := os.MkdirAll(filepath.Dir(destination), 0o700); err != nil {
		return err
	}
	copied, err := os.OpenFile(destination, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	return errors.Join(err, copied.Close())
}

func (t Target) build(ctx context.Context, folder string, env []string) Result {
	for _, step := range t.steps(folder) {
		output := process.NewTail(32 << 10)
		command := process.Command(ctx, 0, step.command[0], step.command[1:]...)
		command.Dir, command.Env, command.Stdout, command.Stderr = folder, env, output, output
		err := command.Run()
		if err == nil {
			continue
		}
		result := Result{Target: t, Status: NotRun}
		result.Output, _ = secrets.Mask(output.String())
		result.Output = lastLines(result.Output, 20)
		_, exited := errors.AsType[*exec.ExitError](err)
		switch {
		case ctx.Err() != nil:
			err = context.Cause(ctx)
		case exited && step.blames(output.String()):
			result.Status = Failed
		}
		result.Reason = fmt.Sprintf("%s: %v", strings.Join(step.command, " "), err)
		return result
	}
	return Result{Target: t, Status: Passed}
}

func lastLines(text string, count int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	lines = lines[max(0, len(lines)-count):]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("%.300s", strings.TrimRight(line, "\r"))
	}
	return strings.Join(lines, "\n")
}

// Rule is the rule under which a failed build is reported.
var Rule = audit.RuleInfo{
	Name:     "build-failed",
	Stage:    "scan",
	Category: audit.Logic,
	Severity: audit.High,
	Doc: audit.Doc{
		What: "Finds a project that does not build from a clean copy.",
		Why:  "It depends on something that only its author's machine has, or it is broken.",
	},
}

// Finding reports a failed build at its manifest.
func (r *Result) Finding() audit.Finding {
	finding := Rule.Finding(
		0,
		r.Output,
		fmt.Sprintf("the %s build fails: %s", r.Toolchain, r.Reason),
		"run the command in a fresh clone, and mend what it reports",
	)
	finding.Path = r.Manifest
	return finding
}
