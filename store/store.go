// Package store keeps every audit as one SQLite row and one JSON file, beside
// the attempt counts, the review cache and the feed's cursor.
//
// Any number of goroutines and processes on one machine may share a home. Once
// Save returns, both records survive the death of the process, and a JSON file
// is never visible half-written. Nothing is synced per audit, so a power cut can
// lose the latest ones, though it cannot damage the database.
//
// Single reads and writes ignore cancellation: they are shorter than the cost
// of making them interruptible, and a verdict that was reached must be kept.
package store

import (
	"context"
	"database/sql"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"
)

const (
	databaseName = "audit_history.db"
	logsName     = "audit_logs"
	stagingName  = "staging"

	privateFolder fs.FileMode = 0o700
	privateFile   fs.FileMode = 0o600

	// The journal mode is stored in the file, and naming it here would rewrite
	// a database that Open is about to refuse.
	connectionOptions = "_busy_timeout=30000&_txlock=immediate&_synchronous=NORMAL" +
		"&_secure_delete=fast&_stmt_cache_size=16"
)

// Store is an open home. It is safe for concurrent use.
type Store struct {
	home string
	db   *sql.DB
	// writing queues this process's writers, which SQLite would make sleep and poll.
	writing sync.Mutex
}

// Open opens the records in home. It creates the folder, makes it private,
// migrates an older database and finishes what a killed process left undone.
// A damaged database, or one from a newer version, is refused untouched.
func Open(ctx context.Context, home string) (*Store, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	s := &Store{home: home}
	if err := makePrivate(home); err != nil {
		return nil, s.explain("open", err)
	}
	if s.db, err = sql.Open("sqlite3", "file:"+url.PathEscape(s.databasePath())+"?"+connectionOptions); err != nil {
		return nil, s.explain("open", err)
	}
	if err := s.prepare(ctx); err != nil {
		s.db.Close()
		return nil, s.explain("open", err)
	}
	return s, nil
}

func (s *Store) prepare(ctx context.Context) error {
	if err := s.migrate(ctx, migrations()); err != nil {
		return err
	}
	for _, name := range []string{logsName, stagingName} {
		if err := os.MkdirAll(filepath.Join(s.home, name), privateFolder); err != nil {
			return err
		}
	}
	return s.heal(ctx)
}

// Close releases the database.
func (s *Store) Close() error {
	return s.explain("close", s.db.Close())
}

// Home returns the absolute path of the folder that holds the records.
func (s *Store) Home() string { return s.home }

func (s *Store) databasePath() string { return filepath.Join(s.home, databaseName) }

func makePrivate(home string) error {
	if err := os.MkdirAll(home, privateFolder); err != nil {
		return err
	}
	info, err := os.Stat(home)
	if err != nil {
		return err
	}
	// A sticky folder such as /tmp belongs to everyone; what we put in it is private by itself.
	if mode := info.Mode(); mode&0o077 != 0 && mode&fs.ModeSticky == 0 {
		return os.Chmod(home, mode&^0o077)
	}
	return nil
}

// write runs change in a transaction that holds the write lock of every process.
func (s *Store) write(ctx context.Context, change func(*sql.Tx) error) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	tx, err := s.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // after a commit there is nothing to roll back
	if err := change(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// exec runs one writing statement, and returns how many rows it changed.
func (s *Store) exec(ctx context.Context, statement string, args ...any) (int, error) {
	s.writing.Lock()
	defer s.writing.Unlock()
	result, err := s.db.ExecContext(context.WithoutCancel(ctx), statement, args...)
	if err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// querier is the database or a transaction.
type querier interface {
	Query(query string, args ...any) (*sql.Rows, error)
	QueryRow(query string, args ...any) *sql.Row
}

// eachRow checks for cancellation between rows. Given the context, the driver
// would start a goroutine for each of them.
func eachRow(ctx context.Context, from querier, query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := from.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the one column that a query selects.
func column[T any](ctx context.Context, from querier, query string, args ...any) ([]T, error) {
	var values []T
	err := eachRow(ctx, from, query, args, func(rows *sql.Rows) error {
		var value T
		err := rows.Scan(&value)
		values = append(values, value)
		return err
	})
	return values, err
}
