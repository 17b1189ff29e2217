package store

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
)

// Attempts returns a task's count as it was last saved, however long ago.
func (s *Store) Attempts(_ context.Context, task audit.Task) (audit.Attempts, error) {
	attempts, err := readAttempts(s.db, task)
	return attempts, s.explain("read", err)
}

// SaveAttempt hands a task's count to settle, and stores the record and the
// count that it returns in one transaction. A count of 0 clears the task.
// settle runs under the write lock, so it must be quick and not call the store.
func (s *Store) SaveAttempt(
	ctx context.Context, task audit.Task, settle func(audit.Attempts) (audit.Record, audit.Attempts),
) error {
	return s.save(ctx, func(tx *sql.Tx) ([]audit.Record, error) {
		before, err := readAttempts(tx, task)
		if err != nil {
			return nil, err
		}
		record, after := settle(before)
		switch {
		case after.Spent > 0:
			_, err = tx.Exec("REPLACE INTO attempts VALUES (?, ?, ?, ?, ?)",
				task.Project, task.Name, after.Spent, after.LastAt.UnixMicro(), after.Examples)
		case before.Spent > 0:
			_, err = tx.Exec("DELETE FROM attempts WHERE project = ? AND task = ?", task.Project, task.Name)
		}
		return []audit.Record{record}, err
	})
}

// Reset gives a task its attempts back, or every task of the project if the
// name is empty. It returns how many tasks had spent any.
func (s *Store) Reset(ctx context.Context, task audit.Task) (int, error) {
	count, err := s.exec(ctx, "DELETE FROM attempts WHERE project = ?1 AND (?2 = '' OR task = ?2)",
		task.Project, task.Name)
	return count, s.explain("write", err)
}

func readAttempts(from querier, task audit.Task) (audit.Attempts, error) {
	var spent int
	var at int64
	var examples string
	const query = "SELECT spent, at, examples FROM attempts WHERE project = ? AND task = ?"
	err := from.QueryRow(query, task.Project, task.Name).Scan(&spent, &at, &examples)
	if errors.Is(err, sql.ErrNoRows) {
		return audit.Attempts{}, nil
	}
	return audit.Attempts{Spent: spent, LastAt: time.UnixMicro(at).UTC(), Examples: examples}, err
}
