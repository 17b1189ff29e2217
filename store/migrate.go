package store

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

//go:embed migrations/001_first.sql
var firstMigration string

//go:embed migrations/002_second.sql
var secondMigration string

// migrations lists the steps in order. A database's user_version is the number
// of them that it has had, so a released step is never edited.
func migrations() []string { return []string{firstMigration, secondMigration} }

func (s *Store) migrate(ctx context.Context, steps []string) error {
	if version, err := s.version(len(steps)); err != nil || version == len(steps) {
		return err
	}
	// SQLite does not wait its turn when two processes switch a file to WAL.
	lock := flock.New(filepath.Join(s.home, "migrate.lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return err
	}
	defer lock.Close()
	version, err := s.version(len(steps))
	if err != nil || version == len(steps) {
		return err
	}
	if version == 0 {
		if err := s.initialize(); err != nil {
			return err
		}
	}
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, step := range steps[version:] {
			if _, err := tx.Exec(step); err != nil {
				return err
			}
		}
		if version == 0 {
			if err := s.restoreFromLogs(ctx, tx); err != nil {
				return err
			}
		}
		if version == 1 {
			if err := fillLists(ctx, tx); err != nil {
				return err
			}
		}
		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(steps)))
		return err
	})
}

func (s *Store) version(latest int) (int, error) {
	var version int
	if err := s.db.QueryRow("PRAGMA user_version").Scan(&version); err != nil {
		return 0, err
	}
	switch {
	case version < 0:
		return 0, errForeign
	case version > latest:
		return 0, fmt.Errorf("%w (format %d, and this one reads up to %d)", errNewer, version, latest)
	}
	return version, nil
}

// initialize readies an empty database, and refuses one with anyone's tables in it.
func (s *Store) initialize() error {
	var tables int
	if err := s.db.QueryRow("SELECT count(*) FROM sqlite_schema").Scan(&tables); err != nil {
		return err
	}
	if tables > 0 {
		return errForeign
	}
	// SQLite gives its side files the mode of the database.
	if err := os.Chmod(s.databasePath(), privateFile); err != nil {
		return err
	}
	_, err := s.db.Exec("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
	return err
}
