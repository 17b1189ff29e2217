// Package diff reads a change from where changes come from: a work tree, an
// index, a range of commits, a pasted patch, or an edit that an agent is about
// to make. The gate judges it.
package diff

import (
	"context"
	"errors"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/workspace"
)

// Source says which change to read.
type Source struct {
	// Rev is what the work tree is compared with, HEAD by default. A..B and
	// A...B compare two commits instead, as they do in git diff.
	Rev string
	// Staged takes the index in place of the work tree.
	Staged bool
	// Patch, if set, is a unified diff, and stands in place of the other two.
	Patch *string
}

// Change is a change whose files are read only when they are needed. The caller closes it.
type Change struct {
	*project.Change
	blobs *workspace.Blobs
}

// Open lists the files that may have changed. A pasted patch is a stranger's code, and is never run.
func Open(ctx context.Context, p *project.Project, source Source, terms project.Terms) (*Change, error) {
	blobs, rest := p.Root.Blobs(ctx), p.Disk(ctx)
	var deltas []*project.Delta
	var err error
	switch {
	case source.Patch == nil:
		deltas, rest, err = gitReader{p, blobs}.read(ctx, source, rest)
	case source.Rev != "" || source.Staged:
		err = errors.New("a pasted diff, and a revision or the index, name two changes; give one of them")
	default:
		deltas, err = patchReader{p, blobs}.read(*source.Patch)
		terms.Run = project.RunOff
	}
	if err != nil {
		return nil, errors.Join(err, blobs.Close())
	}
	if terms.Task.Project == "" {
		terms.Task.Project = p.Dir()
	}
	return &Change{project.NewChange(rest, terms, deltas...), blobs}, nil
}

// Close releases the git process that reads earlier content.
func (c *Change) Close() error { return c.blobs.Close() }

// versions is a file's bytes on both sides of a change. A side that does not exist is empty.
type versions struct {
	before, after string
	// excerpt is set if the two are only parts of the file.
	excerpt *excerpt
}

// excerpt gives the file's line for each line of a fragment, or 0 for a line
// that was put in to make it parse.
type excerpt struct{ oldLines, newLines []int }

// delta makes the two versions files. An empty path is a side that does not exist, and err says why neither has text.
func (v versions) delta(p *project.Project, oldPath, newPath string, err error) *project.Delta {
	file := func(path, content string, numbers []int) *project.File {
		if path == "" {
			return nil
		}
		file := p.NewFile(path, func() (string, error) { return content, err })
		file.Fragment, file.Numbers = v.excerpt != nil, numbers
		return file
	}
	var lines excerpt
	if v.excerpt != nil {
		lines = *v.excerpt
	}
	old := file(oldPath, v.before, lines.oldLines)
	return project.NewDelta(func() *project.File { return old }, file(newPath, v.after, lines.newLines))
}
