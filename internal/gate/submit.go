package gate

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/secrets"
)

// Request is a text that is handed in, and how to judge it.
type Request struct {
	audit.Submission
	// Disk is the project that the text belongs to. Without one it stands alone, under the default policy.
	Disk *project.Tree
	// Working marks a file that an agent is at work on. Other files of its change
	// may follow, and what the last commit had too is advice.
	Working  bool
	Run      project.Run
	Progress func(stage audit.Stage, done, total int)
}

// Submit returns the change that a submitted text makes to its project.
func (g *Gate) Submit(ctx context.Context, request Request) *project.Change {
	disk, inProject := request.Disk, filepath.IsLocal(request.Path)
	switch {
	case disk == nil:
		disk = g.Project(nil, config.Policy{}).Disk(ctx)
	case request.Path != "" && !inProject:
		disk = g.Project(nil, disk.Project.Policy).Disk(ctx)
	}
	p := disk.Project
	file := p.FileOf(request.Path, request.Content)
	file.Form = project.Form{
		Submitted: true, Mode: request.Mode, Pasted: request.Pasted,
		Label:  audit.Language(secrets.Hide(string(request.Language))),
		Beside: request.Goal + "\n" + request.Rules + "\n" + request.Examples,
	}
	terms := project.Terms{
		Goal: request.Goal, Rules: request.Rules, Examples: request.Examples, Task: request.Task,
		Partial: request.Working, Standing: !request.Working, ShowOld: request.Working && p.Policy.Baseline == "",
		Run: request.Run, Progress: request.Progress,
	}
	return project.NewChange(disk, terms, project.NewDelta(func() *project.File {
		if p.Root == nil || !inProject || p.Policy.Baseline == "" && !request.Working {
			return nil
		}
		return g.committed(ctx, p, request.Path)
	}, file))
}

// baselineError says that the policy names a revision which cannot be read.
type baselineError struct{ error }

// committed returns the file as the policy's baseline has it, or else the last commit.
func (g *Gate) committed(ctx context.Context, p *project.Project, path string) *project.File {
	var content []byte
	var existed bool
	var err error
	if p.Policy.Baseline == "" {
		content, existed, err = g.commits.fileAt(ctx, p.Root, path)
	} else if content, existed, err = p.Root.FileAt(ctx, p.Policy.Baseline, path); err != nil {
		failure := baselineError{fmt.Errorf("the baseline in %s: %w", config.PolicyFile, err)}
		return p.NewFile(path, func() (string, error) { return "", failure })
	}
	if err != nil || !existed { // with no repository or no commit, all of it is new
		return nil
	}
	return p.FileOf(path, string(content))
}
