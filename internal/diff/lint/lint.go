// Package lint checks one file with no model: the sentinel, the rules, and ruff
// where it is installed. The project's own ruff settings are never read.
package lint

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/config"
	"github.com/auditgate/auditgate/internal/gate"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/workspace"
)

// pageFindings keeps a report within what MCP clients pass on.
const pageFindings = 20

// Report is a page of a file's findings. It is no verdict, since no review ran.
type Report struct {
	Path      string          `json:"path"`
	CheckedBy []audit.Stage   `json:"checked_by"`
	Findings  []audit.Finding `json:"findings"`
	Total     int             `json:"total"`
	// NextOffset is 0 on the last page.
	NextOffset int `json:"next_offset,omitempty"`
	// NotChecked says why a check did not run.
	NotChecked string `json:"not_checked,omitempty"`
}

// File checks a file under the root.
func File(ctx context.Context, root *workspace.Root, policy config.Policy, path string, offset int) (Report, error) {
	path, err := root.Rel(path)
	if err != nil {
		return Report{}, err
	}
	content, err := root.ReadFile(path, audit.MaxSubmissionBytes)
	if err != nil {
		return Report{}, err
	}
	found := Report{Path: path, CheckedBy: []audit.Stage{}, Findings: []audit.Finding{}}
	g := gate.New(gate.Options{})
	change := g.Submit(ctx, gate.Request{
		Submission: audit.Submission{Content: string(content), Path: path, Mode: audit.ModeCode},
		Disk:       g.Project(root, policy).Disk(ctx),
	})
	file := change.Submitted()
	if _, err := file.Content().Route(); err != nil {
		return Report{}, fmt.Errorf("cannot check %q: %w", path, err)
	}
	if file.Content().IsBlank() {
		found.NotChecked = "the file is empty"
		return found, nil
	}
	inspected, err := g.Inspect(ctx, change, gate.ToProject)
	if err != nil {
		return Report{}, err
	}
	found.CheckedBy, found.NotChecked = inspected.CheckedBy(), inspected.Reason()
	found.Findings = append(found.Findings, inspected.Findings...)
	if file.Language() == audit.Python {
		if findings, err := runRuff(ctx, root, path, file.Text()); err != nil {
			found.NotChecked = err.Error()
		} else {
			found.CheckedBy = append(found.CheckedBy, stageRuff)
			found.Findings = append(found.Findings, slices.DeleteFunc(findings, policy.Allows)...)
		}
	}
	found.cut(offset)
	return found, nil
}

// cut keeps one page of the findings, which put what blocks first.
func (r *Report) cut(offset int) {
	audit.SortFindings(r.Findings)
	advice := slices.DeleteFunc(slices.Clone(r.Findings), func(f audit.Finding) bool { return f.Blocking })
	all := append(slices.DeleteFunc(r.Findings, func(f audit.Finding) bool { return !f.Blocking }), advice...)
	start := min(max(offset, 0), len(all))
	end := min(start+pageFindings, len(all))
	if r.Findings, r.Total = all[start:end], len(all); end < len(all) {
		r.NextOffset = end
	}
}

func (r *Report) String() string {
	var out strings.Builder
	for _, f := range r.Findings {
		weight := "advice"
		if f.Blocking {
			weight = "blocking"
		}
		fmt.Fprintf(&out, "%s [%s] %s: %s; %s\n",
			report.Place(f), f.Rule, weight, report.OneLine(f.Message), report.OneLine(f.Fix))
	}
	fmt.Fprintf(&out, "%s, checked by %v", report.Count(r.Total, "finding"), r.CheckedBy)
	if r.NextOffset > 0 {
		fmt.Fprintf(&out, "; go on with offset %d", r.NextOffset)
	}
	if r.NotChecked != "" {
		out.WriteString("; " + r.NotChecked)
	}
	return out.String()
}
