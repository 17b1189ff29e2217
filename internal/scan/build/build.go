// Package build builds a Python, Node, Go or Rust project in a copy of it.
//
// Every step runs in the sandbox. Only those that download dependencies get the network.
package build

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/sandbox"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Options bound a run.
type Options struct {
	// Limit is the time that all the builds have together.
	Limit time.Duration
	// Offline forbids the toolchains to download anything.
	Offline bool
	// Settings may widen the sandbox.
	Settings config.Settings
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
	ctx context.Context, root *workspace.Root, files []string, targets []Target, options Options,
) ([]Result, error) {
	box, err := sandbox.Open(options.Settings, root.Dir())
	if err != nil {
		return nil, err
	}
	defer box.Close()
	ctx, cancel := context.WithTimeoutCause(ctx, options.Limit,
		fmt.Errorf("the time limit of %s ran out", options.Limit))
	defer cancel()
	for _, file := range files {
		info, err := root.Lstat(file)
		if err == nil {
			err = box.CopyFile(root, file, filepath.Join(box.Dir, file), info.Mode().Perm()|0o600)
		}
		if err != nil {
			return nil, err
		}
	}
	var results []Result
	for _, target := range targets {
		results = append(results, target.build(ctx, box, target.steps(root, box.Aside), options.Offline))
	}
	return results, nil
}

func (t Target) build(ctx context.Context, box *sandbox.Box, steps []step, offline bool) Result {
	for _, step := range steps {
		var outcome sandbox.Outcome
		spec, err := step.spec(offline)
		if err == nil {
			spec.Dir = filepath.Join(box.Dir, t.Folder)
			outcome, err = box.Run(ctx, spec)
		}
		result := Result{Target: t, Status: NotRun, Output: lastLines(outcome.Output, 20)}
		switch {
		case err != nil:
		case outcome.Passed():
			continue
		case outcome.Stopped != "":
			err = fmt.Errorf("it passed the sandbox's cap on %s", outcome.Stopped)
		default:
			err = fmt.Errorf("exit status %d", outcome.Exit)
			if step.blames(outcome.Output) {
				result.Status = Failed
			}
		}
		result.Reason = box.Clean(fmt.Sprintf("%s: %v", strings.Join(step.command, " "), err))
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
	finding := Rule.Finding(0, r.Output, fmt.Sprintf("the %s build fails: %s", r.Toolchain, r.Reason),
		"run the command in a fresh clone, and mend what it reports")
	finding.Path = r.Manifest
	return finding
}
