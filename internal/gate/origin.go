package gate

import (
	"cmp"
	"context"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
)

type clientKey struct{}

// WithClient names the agent that the verdicts are recorded for. Without it, that is the command line.
func WithClient(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, clientKey{}, name)
}

func clientOf(ctx context.Context) string {
	name, _ := ctx.Value(clientKey{}).(string)
	return cmp.Or(report.Shorten(report.OneLine(secrets.Hide(name)), 60), "cli")
}

func branchOf(p *project.Project) string {
	if p.Root == nil {
		return ""
	}
	return report.OneLine(secrets.Hide(p.Root.Branch()))
}

// describe gives the record of a change its branch and, unless it is of one submitted text, its files and its diff.
func describe(record *audit.Record, change *project.Change) {
	record.Branch = branchOf(change.Project)
	if record.Category == audit.RecordChange || record.Category == audit.RecordEdit {
		record.SubmittedContent = patchOf(change)
		for _, delta := range change.Files {
			record.Paths = append(record.Paths, secrets.Hide(delta.Path))
		}
	}
}

// Denial returns the record of an edit to one file that was refused for what the report holds.
func Denial(change *project.Change, found audit.Report) audit.Record {
	record := newRecord(change.Terms, audit.Decide(audit.ModeCode, found))
	record.Category, record.Path = audit.RecordEdit, secrets.Hide(onlyPath(change))
	record.Language = change.Files[0].New.Language()
	describe(&record, change)
	return record
}

// Record stores the records that Denial has made.
func (g *Gate) Record(ctx context.Context, denials []audit.Record) error {
	return g.conclude(ctx, denials)
}
