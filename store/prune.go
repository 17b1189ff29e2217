package store

import (
	"context"
	"database/sql"
	"os"
	"time"
)

// pruneBatch bounds how long a prune keeps other processes from saving.
const pruneBatch = 500

// Pruned counts what a prune removes.
type Pruned struct {
	Audits  int `json:"audits"`
	Reviews int `json:"cached_reviews"`
}

// Prunable counts what Prune would remove.
func (s *Store) Prunable(_ context.Context, before time.Time) (Pruned, error) {
	var count Pruned
	const query = "SELECT (SELECT count(*) FROM audits WHERE at < ?1), " +
		"(SELECT count(*) FROM review_cache WHERE at < ?1)"
	err := s.db.QueryRow(query, before.UnixMicro()).Scan(&count.Audits, &count.Reviews)
	return count, s.explain("read", err)
}

// Prune removes both records of each audit made before a time, and the reviews
// cached before it, then gives the space back. It may be interrupted at any point.
func (s *Store) Prune(ctx context.Context, before time.Time) (Pruned, error) {
	pruned, err := s.prune(ctx, before)
	return pruned, s.explain("prune", err)
}

func (s *Store) prune(ctx context.Context, before time.Time) (pruned Pruned, err error) {
	for removed := pruneBatch; removed == pruneBatch; pruned.Audits += removed {
		if removed, err = s.pruneOldest(ctx, before); err != nil {
			return pruned, err
		}
	}
	if pruned.Reviews, err = s.exec(ctx, "DELETE FROM review_cache WHERE at < ?", before.UnixMicro()); err != nil {
		return pruned, err
	}
	// A count from the last day may be live, and pruning must not hand out attempts.
	idle := min(before.UnixMicro(), time.Now().AddDate(0, 0, -1).UnixMicro())
	if _, err := s.exec(ctx, "DELETE FROM attempts WHERE at < ?", idle); err != nil {
		return pruned, err
	}
	if err := s.pruneStrayLogs(before); err != nil {
		return pruned, err
	}
	return pruned, s.shrink(ctx)
}

// pruneOldest removes one batch. Files go back to staging before their rows go,
// so that after a crash they follow their rows either way.
func (s *Store) pruneOldest(ctx context.Context, before time.Time) (int, error) {
	var ids []string
	err := s.write(ctx, func(tx *sql.Tx) (err error) {
		if err := s.settleStaged(tx); err != nil {
			return err
		}
		ids, err = column[string](ctx, tx, "SELECT id FROM audits WHERE at < ? ORDER BY at LIMIT ?",
			before.UnixMicro(), pruneBatch)
		if err != nil {
			return err
		}
		for _, id := range ids {
			if err := ignoreMissing(os.Rename(s.logPath(id), s.stagedPath(id))); err != nil {
				return err
			}
			if _, err := tx.Exec("DELETE FROM audits WHERE id = ?", id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		s.settleAfterFailure(ctx)
		return 0, err
	}
	for _, id := range ids {
		if err := ignoreMissing(os.Remove(s.stagedPath(id))); err != nil {
			return 0, err
		}
	}
	return len(ids), nil
}

// pruneStrayLogs removes old records that are a file with no row, which a power
// cut or a restored backup can leave.
func (s *Store) pruneStrayLogs(before time.Time) error {
	ids, err := s.idsIn(logsName, logSuffix)
	if err != nil {
		return err
	}
	for _, id := range ids {
		found, err := hasRow(s.db, id)
		if err != nil {
			return err
		}
		if found {
			continue
		}
		if record, _, err := s.readLog(id); err == nil && record.Timestamp.Before(before) {
			if err := ignoreMissing(os.Remove(s.logPath(id))); err != nil {
				return err
			}
		}
	}
	return nil
}

// shrink returns free pages to the file system, a few megabytes per hold of the lock.
func (s *Store) shrink(ctx context.Context) error {
	for more := true; more; {
		more = false
		err := s.write(ctx, func(tx *sql.Tx) error {
			// The pragma yields a row for each page that it frees.
			return eachRow(ctx, tx, "PRAGMA incremental_vacuum(2000)", nil, func(*sql.Rows) error {
				more = true
				return nil
			})
		})
		if err != nil {
			return err
		}
	}
	_, err := s.db.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	return err
}
