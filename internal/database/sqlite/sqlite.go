// Package sqlite is the database auditor's SQLite engine.
//
// The file is opened read-only, and no lock on it outlives a call.
package sqlite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// idleFor is how long a connection waits for the next call. It is short
// because on Windows an open file can be neither deleted nor replaced.
const idleFor = 2 * time.Second

// heapBytes bounds all that SQLite holds in this process, such as what a statement works out on its way to a row.
const heapBytes = 320 << 20

// Engine implements engine.Engine.
type Engine struct {
	path string
	idle *engine.Idle[session]

	mu sync.Mutex
	// readers counts the calls under way. Closing any descriptor of the file
	// drops all their POSIX locks, so its header is read only when there is none.
	readers int
	wal     bool
}

// New takes the absolute path of the database file.
func New(path string) *Engine {
	return &Engine{path: path, idle: engine.NewIdle(idleFor, (*session).close)}
}

// Close ends the idle connection, if there is one.
func (e *Engine) Close() { e.idle.Close() }

// Read implements engine.Engine.
func (e *Engine) Read(ctx context.Context, read func(engine.Session) error) error {
	return e.transact(ctx, func(s *session) error { return read(s) })
}

// transact keeps no connection to a write-ahead-log database, which would stop
// its owner from removing the log.
func (e *Engine) transact(ctx context.Context, read func(*session) error) error {
	file, err := e.stat()
	if err != nil {
		return err
	}
	wal := e.enter()
	defer e.leave()
	// Even a read-only connection would leave -wal and -shm files beside a
	// database that nobody has open. That one is read without locks instead.
	unlocked := wal && !e.hasLog()
	s, err := e.connect(file, wal, unlocked)
	if err != nil {
		return explain(ctx, err)
	}
	if _, err = s.conn.Exec("BEGIN", nil); err == nil {
		err = read(s)
	}
	if err == nil && !wal && ctx.Err() == nil && s.rollBack() == nil {
		e.idle.Put(s)
		return nil
	}
	s.close() // rolls back
	if unlocked {
		if now, _ := e.stat(); !sameVersion(file, now) {
			return errors.New("another program wrote to the database while it was being read\ntry again")
		}
	}
	return err
}

func (e *Engine) connect(file fs.FileInfo, wal, unlocked bool) (*session, error) {
	if s := e.idle.Take(); s != nil {
		if !wal && sameVersion(s.file, file) {
			return s, nil
		}
		s.close()
	}
	options := "mode=ro&_query_only=1&_busy_timeout=2000"
	if unlocked {
		options += "&immutable=1"
	}
	conn, err := e.open(options)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(fmt.Sprintf("PRAGMA hard_heap_limit = %d", heapBytes), nil); err != nil {
		conn.Close()
		return nil, err
	}
	return &session{conn: conn, file: file}, nil
}

func (e *Engine) stat() (fs.FileInfo, error) {
	info, err := os.Stat(e.path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("there is no database at %s\n"+
			"check the path: sqlite:///app.db is relative, and sqlite:////srv/app.db is absolute", e.path)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file\nname the database file itself", e.path)
	}
	return info, err
}

// enter reports whether the database uses a write-ahead log.
func (e *Engine) enter() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.readers++; e.readers == 1 {
		e.wal = usesWAL(e.path)
	}
	return e.wal
}

func (e *Engine) hasLog() bool {
	target, _ := filepath.EvalSymlinks(e.path)
	_, err := os.Stat(target + "-wal")
	return !errors.Is(err, fs.ErrNotExist)
}

func (e *Engine) leave() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.readers--
}

func usesWAL(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var header [20]byte
	_, err = io.ReadFull(file, header[:])
	const readVersionOffset, wal = 19, 2
	return err == nil && header[readVersionOffset] == wal
}

func sameVersion(a, b fs.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

func (e *Engine) open(options string) (*sqlite3.SQLiteConn, error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(e.path), "/"), RawQuery: options}
	conn, err := (&sqlite3.SQLiteDriver{ConnectHook: addMathematics}).Open(address.String())
	if err != nil {
		return nil, err
	}
	return conn.(*sqlite3.SQLiteConn), nil
}

// Create implements engine.Engine. The file must not exist.
func (e *Engine) Create(ctx context.Context, script string) error {
	file, err := os.OpenFile(e.path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return engine.ErrExists
	} else if err != nil {
		return err
	}
	file.Close()
	conn, err := e.open("mode=rw")
	if err == nil {
		_, err = conn.ExecContext(ctx, "BEGIN;\n"+script+"\nCOMMIT", nil)
		conn.Close()
	}
	if err != nil {
		os.Remove(e.path)
	}
	return err
}

// explain sorts an error into a timeout, the statement's fault, or the file's.
func explain(ctx context.Context, err error) error {
	fault, _ := errors.AsType[sqlite3.Error](err)
	_, isExplained := errors.AsType[*engine.Refusal](err)
	switch {
	case err == nil, isExplained:
		return err
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	case ctx.Err() != nil:
		return engine.ErrTimeout
	}
	switch fault.Code {
	case sqlite3.ErrBusy, sqlite3.ErrLocked:
		return fmt.Errorf("%w, waiting for a lock that another program holds", engine.ErrTimeout)
	case sqlite3.ErrNomem, sqlite3.ErrTooBig:
		return engine.Refuse(engine.Failed, "%v; select fewer columns, or a part of a large one with substr", err)
	case sqlite3.ErrError, sqlite3.ErrMismatch, sqlite3.ErrAuth:
		return engine.Refuse(engine.Failed, "%v", err)
	}
	return fmt.Errorf("cannot read the database: %w\ncheck that it is an SQLite file, whole and not encrypted", err)
}
