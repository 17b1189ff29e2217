package sqlite

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mattn/go-sqlite3"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/parallel"
)

// interruptGrace is how long SQLite has to notice an interrupt. It does so
// between steps, but not inside one call, such as instr on two huge strings.
const interruptGrace = 500 * time.Millisecond

// Query implements engine.Engine.
func (e *Engine) Query(ctx context.Context, sql string, maxBytes int) (*engine.Result, error) {
	statement, err := readOutline(sql)
	if err != nil {
		return nil, err
	}
	var result *engine.Result
	done := make(chan error, 1)
	go func() {
		done <- parallel.Safely(func() error {
			return e.transact(ctx, func(s *session) (err error) {
				result, err = s.run(ctx, statement, maxBytes)
				return err
			})
		})
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		select {
		case err = <-done:
		case <-time.After(interruptGrace):
			return nil, explain(ctx, ctx.Err())
		}
	}
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (s *session) run(ctx context.Context, statement outline, maxBytes int) (*engine.Result, error) {
	s.conn.SetLimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
	if err := s.compile(ctx, statement.sql); err != nil {
		return nil, err
	}
	columns, err := s.describeResults(ctx, statement.sql)
	if err != nil {
		return nil, err
	}
	// The driver copies a whole row, so its cells share the room.
	usual := s.conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH,
		min(engine.MaxRowBytes, 2*engine.MaxRowBytes/len(columns.isPlain)))
	defer s.conn.SetLimit(sqlite3.SQLITE_LIMIT_LENGTH, usual)
	maxRows, sql := engine.RowLimit(statement.hasLimit), statement.sql
	// Reading stops at the limit anyway; saying so spares SQLite a full sort.
	// VALUES takes no LIMIT.
	if !statement.hasLimit && !statement.hasValues {
		sql += fmt.Sprintf(" LIMIT %d", maxRows+1)
	}
	mayDerive := s.traceCredentials(ctx, sql, columns, maxRows)
	var result *engine.Result
	err = s.guarded(ctx, &authorizer{}, sql, func(rows *sqlite3.SQLiteRows) error {
		result = engine.NewResult(rows.Columns(), maxRows, maxBytes)
		result.MayDerive = mayDerive
		return eachRow(rows, result.Add)
	})
	if fault, _ := errors.AsType[sqlite3.Error](err); mayDerive != nil && fault.Code == sqlite3.ErrError {
		return nil, engine.ErrWithheld
	}
	return result, explain(ctx, err)
}

func (s *session) guarded(
	ctx context.Context, guard *authorizer, sql string, read func(*sqlite3.SQLiteRows) error,
) error {
	s.conn.RegisterAuthorizer(guard.authorize)
	defer s.conn.RegisterAuthorizer(nil)
	err := s.query(ctx, sql, read)
	if err != nil && guard.refusal != nil {
		return guard.refusal
	}
	return err
}

// compile prepares the statement as written, and does not run it. That also
// connects its virtual tables, which prepare writes of their own that the
// authorizer would take for the statement's.
func (s *session) compile(ctx context.Context, sql string) error {
	statement, err := s.conn.Prepare(sql)
	if err != nil {
		return explainCompile(ctx, err)
	}
	defer statement.Close()
	if !statement.(*sqlite3.SQLiteStmt).Readonly() {
		return engine.RefuseCommand("a WITH that writes")
	}
	if statement.NumInput() > 0 {
		return engine.Refuse(engine.Unparsable, "the statement has a parameter; write its value in")
	}
	return nil
}

// explainCompile goes by the message, as SQLite has one code for all of these.
func explainCompile(ctx context.Context, err error) error {
	message := err.Error()
	if name, unknown := strings.CutPrefix(message, "no such function: "); unknown {
		return engine.RefuseFunction(name)
	}
	if strings.HasSuffix(message, "syntax error") || message == "incomplete input" ||
		strings.HasPrefix(message, "unrecognized token") {
		return engine.Refuse(engine.Unparsable, "%s", message)
	}
	return explain(ctx, err)
}
