// Package postgres is the database auditor's PostgreSQL engine.
//
// Every read happens in a READ ONLY transaction that is rolled back. No error
// holds the password.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/pgguard"
)

// idleFor is how long a connection waits for the next call. It is short
// because an open connection stands in the way of DROP DATABASE.
const idleFor = 10 * time.Second

// Engine implements engine.Engine.
type Engine struct {
	config *pgconn.Config
	idle   *engine.Idle[session]
}

// New takes a postgres:// URL or libpq's keyword=value form.
func New(address string) (*Engine, error) {
	config, err := parseConfig(address)
	if err != nil {
		return nil, err
	}
	return &Engine{config: config, idle: engine.NewIdle(idleFor, (*session).close)}, nil
}

// Close ends the idle connection, if there is one.
func (e *Engine) Close() { e.idle.Close() }

// Read implements engine.Engine.
func (e *Engine) Read(ctx context.Context, read func(engine.Session) error) error {
	return e.transact(ctx, nil, func(s *session) error { return read(s) })
}

// transact vets the names, if there are any, before it calls read. It reuses a
// connection only after a clean rollback. Closing any other rolls it back too,
// and frees whatever else it held.
func (e *Engine) transact(ctx context.Context, names *pgguard.Names, read func(*session) error) error {
	s, suspects, err := e.begin(ctx, names)
	if err != nil {
		return err
	}
	if err = refuseSuspects(suspects); err == nil {
		err = read(s)
	}
	if err == nil && s.rollBack(ctx) == nil {
		e.idle.Put(s)
	} else {
		s.close()
	}
	return err
}

func (e *Engine) begin(ctx context.Context, names *pgguard.Names) (s *session, suspects []engine.Row, err error) {
	if s = e.idle.Take(); s != nil {
		if suspects, err = s.begin(ctx, names); err == nil {
			return s, suspects, nil
		}
		s.close() // most likely the server dropped it meanwhile
		if ctx.Err() != nil {
			return nil, nil, err
		}
	}
	conn, err := e.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	s = &session{conn: conn, prepared: map[string]string{}}
	if err = s.readSearchPath(ctx); err == nil {
		suspects, err = s.begin(ctx, names)
	}
	if err != nil {
		s.close()
		return nil, nil, err
	}
	return s, suspects, nil
}

func (e *Engine) connect(ctx context.Context) (*pgconn.PgConn, error) {
	conn, err := pgconn.ConnectConfig(ctx, e.config)
	if err == nil {
		return conn, nil
	}
	// pgconn lists one cause per attempt, with and without TLS; the last is enough.
	cause := err.Error()
	cause = strings.TrimSpace(cause[strings.LastIndexByte(cause, '\n')+1:])
	message := fmt.Sprintf("cannot connect to PostgreSQL at %s:%d: %s", e.config.Host, e.config.Port, cause)
	if e.config.Password != "" {
		message = strings.ReplaceAll(message, e.config.Password, "***")
	}
	return nil, errors.New(message + "\ncheck that the server is running, and the address in --url or DATABASE_URL")
}

// Create implements engine.Engine. The database must exist and hold no table.
func (e *Engine) Create(ctx context.Context, script string) error {
	err := e.Read(ctx, func(s engine.Session) error {
		tables, err := s.List(ctx)
		if len(tables) > 0 {
			return engine.ErrExists
		}
		return err
	})
	if err != nil {
		return err
	}
	conn, err := e.connect(ctx)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	// The statements of one simple query succeed or fail together.
	return conn.Exec(ctx, script).Close()
}

// explain sorts an error into a timeout, the statement's fault, or the connection's.
func explain(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	if _, tooLong := errors.AsType[*pgproto3.ExceededMaxBodyLenErr](err); tooLong {
		return engine.Refuse(engine.Failed, "a row is larger than %d MiB; select a part of it with substr",
			engine.MaxRowBytes>>20)
	}
	fault, fromServer := errors.AsType[*pgconn.PgError](err)
	switch {
	case ctx.Err() != nil, fromServer && fault.Code == "57014":
		return engine.ErrTimeout
	case !fromServer || fault.SeverityUnlocalized != "ERROR":
		return fmt.Errorf("the connection to PostgreSQL was lost: %w", err)
	case fault.Code == "55P03":
		return fmt.Errorf("%w, waiting for a lock that another transaction holds", engine.ErrTimeout)
	case fault.Code == "25006":
		return engine.Refuse(engine.Unsafe, "%s", fault.Message)
	}
	return engine.Refuse(engine.Failed, "%s", strings.TrimSpace(fault.Message+"\n"+fault.Hint))
}
