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
	maxRows := engine.RowLimit(statement.HasLimit)
	path := engine.QuoteAll(append(append([]string{"pg_catalog"}, s.schemas...), "pg_temp"))
	var batch pgconn.Batch
	batch.ExecParams("SET LOCAL search_path = "+path, nil, nil, nil, nil)
	// One row more than is wanted shows whether any were left out.
	batch.ExecParams(
		fmt.Sprintf("SELECT * FROM (\n%s\n) AS query LIMIT %d", statement.SQL, maxRows+1),
		nil,
		nil,
		nil,
		nil,
	)
	addRollBack(&batch)

	results := s.conn.ExecBatch(ctx, &batch)
	if results.NextResult() {
		_, _ = results.ResultReader().Close() // results.Close reports its error
	}
	if !results.NextResult() {
		return nil, explain(ctx, results.Close())
	}
	rows := results.ResultReader()
	result := engine.NewResult(columnNames(rows), maxRows, maxBytes)
	result.Notes = s.Warnings()
	for rows.NextRow() {
		if !result.Add(readRow(rows)) && result.RowCount < maxRows {
			s.conn.Conn().Close()
			_ = results.Close() // fails, as the socket is closed
			return result, errFull
		}
	}
	return result, explain(ctx, results.Close())
}

func columnNames(rows *pgconn.ResultReader) []string {
	names := []string{}
	for _, field := range rows.FieldDescriptions() {
		names = append(names, field.Name)
	}
	return names
}
