package gate

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/workspace"
)

// dropOld takes out the findings that the earlier version had too.
func (in *Inspection) dropOld(request Request) {
	if request.Before == nil {
		return
	}
	before, err := syntax.Decode(*request.Before, in.Language)
	if err != nil {
		return
	}
	before = audit.LineFeeds(before)
	edits := workspace.Edits(before, audit.LineFeeds(in.unmasked))
	in.changed = workspace.TouchedLines(edits)
	if !in.mayShareFindings(before) {
		return
	}
	request.Content = *request.Before
	old, err := inspect(request)
	if err != nil {
		return
	}
	added, count := workspace.AddedLines(edits), len(in.Findings)
	if !slices.Contains(old.CheckedBy, audit.StageRules) {
		// The rules could not read the earlier version, so its lines must tell.
		in.Findings = slices.DeleteFunc(in.Findings, func(f audit.Finding) bool {
			return f.Source == audit.StageRules && !added.Touches(f.Line, f.Line)
		})
	}
	in.Findings = audit.Introduced(in.identified(), old.identified(), added)
	in.Suppressed += count - len(in.Findings)
}

// mayShareFindings spares most edits a second parse: a finding is surely new if
// the code that it points at is nowhere in the earlier text.
func (in *Inspection) mayShareFindings(before string) bool {
	const worthSearching = 8
	if len(in.Findings) == 0 {
		return false
	}
	// Masks and a notebook's JSON make code read otherwise than its text.
	if len(in.Findings) > worthSearching || in.recorded != in.unmasked || in.Language == audit.Notebook {
		return true
	}
	earlier := unformatted(before, len(before))
	return slices.ContainsFunc(
		in.identified(),
		func(f audit.Finding) bool { return strings.Contains(earlier, strings.TrimSuffix(f.Identity, ",")) },
	)
}

// identified returns the findings, each known by the code that it points at.
func (in *Inspection) identified() []audit.Finding {
	starts := []int{0, 0}
	for line := range strings.Lines(in.Text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	for i := range in.Findings {
		f := &in.Findings[i]
		if f.Identity != "" {
			continue
		}
		code := f.Evidence
		if f.Line+1 < len(starts) {
			if at := strings.Index(in.Text[starts[f.Line]:starts[f.Line+1]], code); at >= 0 {
				code = in.Text[starts[f.Line]+at:]
			}
		}
		f.Identity = unformatted(code, len(f.Evidence))
	}
	return in.Findings
}

// unformatted is the code's first bytes, and more until its brackets close,
// without what a formatter may change: spaces, quote marks and last commas.
func unformatted(code string, least int) string {
	const most = 1000
	var kept []byte
	depth := 0
	for i := 0; i < len(code) && (i < least || depth > 0 && i < most); i++ {
		switch c := code[i]; c {
		case ' ', '\t', '\n', '"', '\'', ';':
		case '(', '[', '{':
			kept, depth = append(kept, c), depth+1
		case ')', ']', '}':
			kept, depth = append(bytes.TrimSuffix(kept, []byte(",")), c), depth-1
		default:
			kept = append(kept, c)
		}
	}
	return string(kept)
}

// baseline returns the file as the policy's baseline has it, or nil.
func baseline(ctx context.Context, request Request) (*string, error) {
	if request.Policy.Baseline == "" || request.Task.Project == "" || !filepath.IsLocal(request.Path) {
		return nil, nil
	}
	root, err := workspace.Open(request.Task.Project)
	if err != nil {
		return nil, err
	}
	content, existed, err := root.FileAt(ctx, request.Policy.Baseline, request.Path)
	if err = errors.Join(err, root.Close()); err != nil {
		return nil, fmt.Errorf("the baseline in %s: %w", config.PolicyFile, err)
	}
	if !existed {
		return nil, nil
	}
	return new(string(content)), nil
}
