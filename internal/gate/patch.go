package gate

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// maxRecordedFileBytes keeps one generated file from filling a change's record.
const maxRecordedFileBytes = 256 << 10

// patchOf writes a change as a masked diff with no context, for its record.
func patchOf(change *project.Change) string {
	var out strings.Builder
	for i, delta := range change.Files {
		patch := fmt.Sprintf("--- %s\n+++ %s\n", patchName("a/", delta.Old()), patchName("b/", delta.New))
		if delta.New != nil && delta.New.Content().Err == nil {
			patch += hunksOf(delta)
		}
		if out.Len()+len(patch) > audit.MaxSubmissionBytes {
			fmt.Fprintf(&out, "(%s left out of the record)\n", report.Count(len(change.Files)-i, "file"))
			break
		}
		out.WriteString(patch)
	}
	return out.String()
}

func patchName(prefix string, file *project.File) string {
	if file == nil {
		return "/dev/null"
	}
	return prefix + report.OneLine(secrets.Hide(file.Path))
}

// hunksOf takes its lines from each side masked whole, since a hunk can hold the
// body of a key without the lines that give it away.
func hunksOf(delta *project.Delta) string {
	before, after := sideOf(delta.Old(), "-"), sideOf(delta.New, "+")
	var out strings.Builder
	for _, edit := range delta.Edits() {
		if out.Len() > maxRecordedFileBytes {
			break
		}
		fmt.Fprintf(&out, "@@ -%s +%s @@\n", before.span(edit.OldLine, edit.Removed), after.span(edit.Line, edit.Added))
		before.write(&out, edit.OldLine, edit.Removed)
		after.write(&out, edit.Line, edit.Added)
	}
	return out.String()
}

// side is one version of a file, as a diff shows it.
type side struct {
	file  *project.File
	mark  string
	lines []string
}

func sideOf(file *project.File, mark string) side {
	return side{file, mark, workspace.SplitLines(file.Text())}
}

func (s side) span(first, count int) string {
	if count == 0 {
		first--
	}
	return fmt.Sprintf("%d,%d", s.file.WholeLine(first), count)
}

func (s side) write(out *strings.Builder, first, count int) {
	for line := first; line < first+count && line <= len(s.lines); line++ {
		if s.file.WholeLine(line) > 0 && out.Len()+len(s.lines[line-1]) < maxRecordedFileBytes {
			out.WriteString(s.mark + s.lines[line-1] + "\n")
		}
	}
}
