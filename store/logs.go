package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A JSON file enters and leaves the log through the staging folder, and is put
// there only under the database's write lock. So whoever holds that lock knows
// the fate of every staged file: with a row it is whole and belongs in the log,
// and without one it is garbage. That one rule heals a crash at any point of a
// save or a prune, and never needs a listing of the log itself.

const (
	stagedSuffix = ".tmp"
	logSuffix    = ".json"
)

// recentLogs is how far back heal looks once the newest file proves to be lost.
const recentLogs = 1000

// StagingDir returns a folder that stays small, and that changes just after
// each audit becomes readable. It is the one to watch for new audits.
func (s *Store) StagingDir() string { return filepath.Join(s.home, stagingName) }

func (s *Store) stagedPath(id string) string {
	return filepath.Join(s.home, stagingName, id+stagedSuffix)
}

func (s *Store) logPath(id string) string { return filepath.Join(s.home, logsName, id+logSuffix) }

// stage writes a record's file. The caller holds the write lock.
func (s *Store) stage(id string, document []byte) error {
	err := intoFolder(s.stagedPath(id), func(path string) error { return os.WriteFile(path, document, privateFile) })
	if err != nil {
		os.Remove(s.stagedPath(id))
	}
	return err
}

// publish moves a staged file into the log, unless another process already has.
func (s *Store) publish(id string) error {
	moveTo := func(path string) error { return os.Rename(s.stagedPath(id), path) }
	return ignoreMissing(intoFolder(s.logPath(id), moveTo))
}

// intoFolder calls create, and again if the folder was deleted under a running server.
func intoFolder(path string, create func(path string) error) error {
	if err := create(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Mkdir(filepath.Dir(path), privateFolder); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return create(path)
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// heal takes the write lock only when there is something to mend.
func (s *Store) heal(ctx context.Context) error {
	staged, err := s.stagedIDs()
	if err != nil {
		return err
	}
	lost, err := s.lostLogs(ctx, s.db, 1)
	if err != nil || len(staged)+len(lost) == 0 {
		return err
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		if err := s.settleStaged(tx); err != nil {
			return err
		}
		// Most often the newest file was only in staging, on its way from another process.
		if lost, err := s.lostLogs(ctx, tx, 1); err != nil || len(lost) == 0 {
			return err
		}
		return s.rewriteLostLogs(ctx, tx)
	})
}

func (s *Store) stagedIDs() ([]string, error) { return s.idsIn(stagingName, stagedSuffix) }

// idsIn lists, in order, the ids that name the files of a folder.
func (s *Store) idsIn(folder, suffix string) ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.home, folder))
	var ids []string
	for _, entry := range entries {
		if id, ok := strings.CutSuffix(entry.Name(), suffix); ok && entry.Type().IsRegular() {
			ids = append(ids, id)
		}
	}
	return ids, ignoreMissing(err)
}

func hasRow(from querier, id string) (found bool, err error) {
	err = from.QueryRow("SELECT EXISTS (SELECT 1 FROM audits WHERE id = ?)", id).Scan(&found)
	return found, err
}

// settleStaged empties the staging folder. tx must not have changed any row yet.
func (s *Store) settleStaged(tx *sql.Tx) error {
	ids, err := s.stagedIDs()
	if err != nil {
		return err
	}
	for _, id := range ids {
		committed, err := hasRow(tx, id)
		if err != nil {
			return err
		}
		if committed {
			err = s.publish(id)
		} else {
			err = ignoreMissing(os.Remove(s.stagedPath(id)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lostLogs returns those of the newest audits whose file is missing or empty,
// as a power cut leaves it.
func (s *Store) lostLogs(ctx context.Context, from querier, newest int) ([]string, error) {
	ids, err := column[string](ctx, from, "SELECT id FROM audits ORDER BY seq DESC LIMIT ?", newest)
	var lost []string
	for _, id := range ids {
		if info, err := os.Stat(s.logPath(id)); err != nil || info.Size() == 0 {
			lost = append(lost, id)
		}
	}
	return lost, err
}

func (s *Store) rewriteLostLogs(ctx context.Context, tx *sql.Tx) error {
	lost, err := s.lostLogs(ctx, tx, recentLogs)
	if err != nil {
		return err
	}
	for _, id := range lost {
		var document []byte
		if err := tx.QueryRow("SELECT record FROM audits WHERE id = ?", id).Scan(&document); err != nil {
			return err
		}
		// The row exists, so under its own name a half-written file would pass for whole.
		scratch := id + ".rewrite"
		if err := s.stage(scratch, document); err != nil {
			return err
		}
		if err := os.Rename(s.stagedPath(scratch), s.logPath(id)); err != nil {
			return err
		}
	}
	return nil
}

// settleAfterFailure undoes the staging of a transaction that was rolled back.
func (s *Store) settleAfterFailure(ctx context.Context) {
	_ = s.write(ctx, s.settleStaged) // if this fails too, the next Open does it
}
