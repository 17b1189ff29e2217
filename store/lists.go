package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/report"
)

// joinList sorts the items and puts a line feed around each, so that SQL can find one by its whole name or its start.
func joinList[T ~string](items []T) string {
	var list strings.Builder
	for _, item := range slices.Compact(slices.Sorted(slices.Values(items))) {
		if item != "" {
			list.WriteString("\n" + report.OneLine(string(item)))
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return list.String() + "\n"
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == '\n' })
}

// listsOf returns the columns other_paths, blocked_paths and rejected_by.
func listsOf(r *audit.Record) (otherPaths, blockedPaths, rejectedBy string) {
	var blocked []string
	for i := range r.Findings {
		if r.Findings[i].Blocking {
			blocked = append(blocked, cmp.Or(r.Findings[i].Path, r.Path))
		}
	}
	paths := r.Paths
	if paths == nil && r.Category == audit.RecordChange {
		paths = pathsInPatch(r.SubmittedContent)
	}
	// A change can break a file that it does not touch.
	others := slices.DeleteFunc(slices.Concat(paths, blocked), func(path string) bool { return path == r.Path })
	return joinList(others), joinList(blocked), joinList(r.RejectedBy())
}

// pathsInPatch serves a change of format 1, whose record names its files only in its diff.
func pathsInPatch(patch string) (paths []string) {
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "--- a/") || strings.HasPrefix(line, "+++ b/") {
			paths = append(paths, strings.TrimSpace(line[len("--- a/"):]))
		}
	}
	return paths
}

// fillLists works the lists out for the rows of format 1. It leaves each record as it was written.
func fillLists(ctx context.Context, tx *sql.Tx) error {
	rows, err := column[int64](ctx, tx, "SELECT seq FROM audits WHERE blocking > 0 OR category = ?", audit.RecordChange)
	if err != nil {
		return err
	}
	for _, seq := range rows {
		var document []byte
		if err := tx.QueryRow("SELECT record FROM audits WHERE seq = ?", seq).Scan(&document); err != nil {
			return err
		}
		record, err := decode(document)
		if err != nil {
			continue // one damaged record must not lock the others away
		}
		others, blocked, stages := listsOf(&record)
		const update = "UPDATE audits SET other_paths = ?, blocked_paths = ?, rejected_by = ? WHERE seq = ?"
		if _, err := tx.Exec(update, others, blocked, stages, seq); err != nil {
			return err
		}
	}
	return nil
}
