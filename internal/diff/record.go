package diff

import (
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
	"github.com/auditgate/auditgate/internal/secrets"
	"github.com/auditgate/auditgate/internal/workspace"
)

// maxRecordedFileBytes keeps one generated file from filling a change's record.
const maxRecordedFileBytes = 256 << 10

func patchHeader(f *file) string {
	name := func(prefix, path string) string {
		if path == "" {
			return "/dev/null"
		}
		return prefix + report.OneLine(path)
	}
	return fmt.Sprintf("--- %s\n+++ %s\n", name("a/", f.oldPath), name("b/", f.newPath))
}

// hunks writes the edits as a diff with no context. Each side is masked whole,
// since a hunk can hold the body of a key without the lines that give it away.
func (c *comparison) hunks() string {
	after := workspace.SplitLines(c.masked)
	var before []string
	if _, removed := c.counts(); removed > 0 {
		before = workspace.SplitLines(secrets.Hide(c.oldText))
	}
	var out strings.Builder
	write := func(mark string, lines []string, first, count int, number func(int) int) {
		for line := first; line < first+count && line <= len(lines); line++ {
			if number(line) > 0 && out.Len()+len(lines[line-1]) < maxRecordedFileBytes {
				out.WriteString(mark + lines[line-1] + "\n")
			}
		}
	}
	span := func(first, count int, number func(int) int) string {
		if count == 0 {
			first--
		}
		return fmt.Sprintf("%d,%d", number(first), count)
	}
	grown := 0
	for _, edit := range c.edits {
		if out.Len() > maxRecordedFileBytes {
			break
		}
		oldFirst := edit.Line - grown
		fmt.Fprintf(
			&out,
			"@@ -%s +%s @@\n",
			span(oldFirst, edit.Removed, c.excerpt.oldLine),
			span(edit.Line, edit.Added, c.excerpt.newLine),
		)
		write("-", before, oldFirst, edit.Removed, c.excerpt.oldLine)
		write("+", after, edit.Line, edit.Added, c.excerpt.newLine)
		grown += edit.Added - edit.Removed
	}
	return out.String()
}

func (c *comparison) counts() (added, removed int) {
	for _, edit := range c.edits {
		added, removed = added+edit.Added, removed+edit.Removed
	}
	return added, removed
}

func joinPatches(files []FileReview) string {
	var out strings.Builder
	for i, file := range files {
		if out.Len()+len(file.patch) > audit.MaxSubmissionBytes {
			return out.String() + fmt.Sprintf("(%s left out of the record)\n", report.Count(len(files)-i, "file"))
		}
		out.WriteString(file.patch)
	}
	return out.String()
}
