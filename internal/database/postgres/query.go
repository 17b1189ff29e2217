package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/pgguard"
)

// errFull drops a connection that is still sending rows, which stops the query.
var errFull = errors.New("the result is full")

// Query implements engine.Engine.
func (e *Engine) Query(ctx context.Context, sql string, maxBytes int) (*engine.Result, error) {
	statement, err := pgguard.Check(sql)
	if err != nil {
		return nil, err
	}
	var result *engine.Result
	err = e.transact(ctx, &statement.Names, func(s *session) (err error) {
		result, err = s.run(ctx, statement, maxBytes)
		return err
	})
	if err != nil && !errors.Is(err, errFull) {
		return nil, err
	}
	return result, nil
}

// run uses the extended protocol, in which the server takes one statement only.
func (s *session) run(ctx context.Context, statement *pgguard.Statement, maxBytes int) (*engine.Result, error) {
	trace := s.tracer()
	readsCredentials, err := trace.readsCredentials(ctx, &statement.Names, s.columns)
	if err != nil {
		return nil, err
	}
	failure := func(err error) error {
		// A fault at a place in the statement's text quotes no stored value.
		fault, fromServer := errors.AsType[*pgconn.PgError](err)
		explained := explain(ctx, err)
		if _, refused := errors.AsType[*engine.Refusal](explained); refused && readsCredentials && fromServer &&
			(fault.Position == 0 && fault.Code != "42501") {
			return engine.ErrWithheld
		}
		return explained
	}
	maxRows := engine.RowLimit(statement.HasLimit)
	path := engine.QuoteAll(append(append([]string{"pg_catalog"}, s.schemas...), "pg_temp"))
	var batch pgconn.Batch
	batch.ExecParams("SET LOCAL search_path = "+path, nil, nil, nil, nil)
	// One row more than is wanted shows whether any were left out.
	limited := fmt.Sprintf("SELECT * FROM (\n%s\n) AS query LIMIT %d", statement.SQL, maxRows+1)
	batch.ExecParams(limited, nil, nil, nil, nil)
	addRollBack(&batch)

	results := s.conn.ExecBatch(ctx, &batch)
	if results.NextResult() {
		_, _ = results.ResultReader().Close() // results.Close reports its error
	}
	if !results.NextResult() {
		return nil, failure(results.Close())
	}
	rows := results.ResultReader()
	result := engine.NewResult(columnNames(rows), maxRows, maxBytes)
	result.Notes = s.Warnings()
	if readsCredentials {
		derived := trace.derived(rows.FieldDescriptions())
		result.MayDerive = func(column int, _ engine.Value) bool { return derived[column] }
	}
	for rows.NextRow() {
		if !result.Add(readRow(rows)) && result.RowCount < maxRows {
			s.conn.Conn().Close()
			_ = results.Close() // fails, as the socket is closed
			return result, errFull
		}
	}
	return result, failure(results.Close())
}

func columnNames(rows *pgconn.ResultReader) []string {
	names := []string{}
	for _, field := range rows.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names
}
