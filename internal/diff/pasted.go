package diff

import (
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/diff/patch"
	"github.com/auditgate/auditgate/internal/language/languages"
	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

// MaxPatchBytes is the size of the largest patch that is read.
const MaxPatchBytes = 16 << 20

// ErrPatchTooLarge is the error for a patch past MaxPatchBytes.
var ErrPatchTooLarge = fmt.Errorf("the diff has over %d MiB: review it in parts, or from its repository",
	MaxPatchBytes>>20)

// patchReader reads a change from a unified diff.
type patchReader struct {
	project *project.Project
	blobs   *workspace.Blobs
}

// read takes the whole file as the context where the root holds one that the
// diff fits, applied already or not. Elsewhere the hunks stand alone.
func (r patchReader) read(text string) ([]*project.Delta, error) {
	if len(text) > MaxPatchBytes {
		return nil, ErrPatchTooLarge
	}
	// PowerShell saves a diff as UTF-16. One that does not decode is read as bytes, file by file.
	if decoded, err := syntax.Decode(text, ""); err == nil {
		text = decoded
	}
	if strings.TrimSpace(text) == "" {
		return nil, errors.New("the diff is empty: check that the command which makes it printed one")
	}
	files, err := patch.Parse(text)
	if err != nil {
		return nil, err
	}
	all := seriesOf(files)
	deltas := make([]*project.Delta, len(all))
	parallel.Each(all, func(i int, f series) {
		v, err := r.versionsOf(&f)
		deltas[i] = v.delta(r.project, f.OldPath, f.NewPath, err)
		deltas[i].CutShort = f.CutShort
	})
	return deltas, nil
}

func (r patchReader) versionsOf(f *series) (versions, error) {
	switch {
	case f.Mode != "" && !workspace.IsRegularMode(f.Mode):
		return versions{}, workspace.ErrNotRegular
	case f.Binary && languages.OfPath(f.NewPath) != "":
		return versions{}, errors.New("the diff calls it binary and does not show it: make the diff with --text")
	case f.Binary:
		return versions{}, syntax.ErrBinary
	case f.OldPath == "" && f.CutShort:
		return fragmentOf(languages.OfPath(f.NewPath), f.Hunks), nil
	case f.NewPath == "":
		return wholeOf(f.steps[len(f.steps)-1]), nil
	case f.OldPath == "":
		if after, fit := applyAll(wholeOf(f.steps[0]).after, f.steps[1:]); fit != patch.NoFit {
			return versions{after: after}, nil
		}
		return fragmentOf(languages.OfPath(f.NewPath), f.Hunks), nil
	}
	if v, ok := r.inContext(f); ok {
		return v, nil
	}
	language := languages.OfPath(f.NewPath)
	if len(f.Hunks) == 0 && language != "" && language != languages.OfPath(f.OldPath) {
		return versions{}, errors.New("it became source code, and the diff does not show it: " +
			"review the change in its repository")
	}
	return fragmentOf(language, f.Hunks), nil
}

// wholeOf reads the hunks of a file that is added or deleted, which show all of it.
func wholeOf(hunks []patch.Hunk) versions {
	var before, after []string
	for _, hunk := range hunks {
		after = append(after, hunk.New()...)
		for _, line := range hunk.Lines {
			if line.Mark == patch.Removed {
				before = append(before, line.Text)
			}
		}
	}
	return versions{before: joinLines(before), after: joinLines(after)}
}

func joinLines(lines []string) string { return strings.Join(append(lines, ""), "\n") }

// inContext finds the whole file: in the work tree, before or after the
// patch, or in git by the id that the patch gives.
func (r patchReader) inContext(f *series) (versions, bool) {
	var forward, backward versions
	var forwardFit, backwardFit patch.Fit
	if current, err := readWorkTree(r.project.Root, f.OldPath); err == nil {
		forward.before = current
		forward.after, forwardFit = applyAll(current, f.steps)
	}
	if current, err := readWorkTree(r.project.Root, f.NewPath); err == nil {
		backward.after = current
		backward.before, backwardFit = applyAll(current, f.undoing())
	}
	if max(forwardFit, backwardFit) != patch.Exact {
		if stored, err := r.blobs.Read(f.OldBlob, workspace.MaxTextBytes); err == nil {
			if after, fit := applyAll(string(stored), f.steps); fit == patch.Exact {
				return versions{before: string(stored), after: after}, true
			}
		}
	}
	// Where both fit, the side that matched more lines is the surer.
	if backwardFit > forwardFit || backwardFit == forwardFit && grows(f.Hunks) {
		return backward, backwardFit != patch.NoFit
	}
	return forward, forwardFit != patch.NoFit
}

func grows(hunks []patch.Hunk) bool {
	growth := 0
	for _, hunk := range hunks {
		growth += len(hunk.New()) - len(hunk.Old())
	}
	return growth > 0
}
