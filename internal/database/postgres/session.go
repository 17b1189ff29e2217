package postgres

import (
	"cmp"
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/pgguard"
)

// A session is one connection. It implements engine.Session.
type session struct {
	dialect
	conn *pgconn.PgConn
	// prepared maps the auditor's catalog statements to their names on the server.
	prepared map[string]string
	// schemas is the role's own search path, as it was on connecting.
	schemas []string
	// columns are the rows of columnsSQL for the names that the transaction began with.
	columns []engine.Row
}

const beginSQL = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY"

// readSearchPath opens a new connection's first transaction, so that its
// statements are prepared under the auditor's own search path.
func (s *session) readSearchPath(ctx context.Context) error {
	results, err := s.conn.Exec(ctx, beginSQL+`;
		SELECT pg_catalog.to_json(pg_catalog.current_schemas(false));
		SET LOCAL search_path = pg_catalog, pg_temp`).ReadAll()
	if err != nil {
		return explain(ctx, err)
	}
	return json.Unmarshal(results[1].Rows[0][0], &s.schemas)
}

// The settings are local to the transaction, which suits a connection pooler.
// The search path keeps a user's functions out of the auditor's statements.
// Without standard_conforming_strings the server would end a string elsewhere
// than the guard did. The next three make values print in one exact way.
const settingsSQL = `SELECT
	pg_catalog.set_config('search_path', 'pg_catalog, pg_temp', true),
	pg_catalog.set_config('standard_conforming_strings', 'on', true),
	pg_catalog.set_config('DateStyle', 'ISO', true),
	pg_catalog.set_config('extra_float_digits', '3', true),
	pg_catalog.set_config('bytea_output', 'hex', true),
	pg_catalog.set_config('jit', 'off', true),
	pg_catalog.set_config('plan_cache_mode', 'force_generic_plan', true),
	pg_catalog.set_config('lock_timeout', '2s', true),
	pg_catalog.set_config('statement_timeout', $1, true)`

// begin gives the server the deadline, so that it stops even if this process
// dies. In the same round trip it finds what the names, if any, may call and read.
func (s *session) begin(ctx context.Context, names *pgguard.Names) (suspects []engine.Row, err error) {
	var limit int64
	if deadline, ok := ctx.Deadline(); ok {
		limit = max(time.Until(deadline).Milliseconds(), 1)
	}
	var batch pgconn.Batch
	if s.conn.TxStatus() == 'I' {
		batch.ExecParams(beginSQL, nil, nil, nil, nil)
	}
	if err := s.addPrepared(ctx, &batch, settingsSQL, strconv.FormatInt(limit, 10)); err != nil {
		return nil, err
	}
	if names == nil {
		_, err := s.send(ctx, &batch)
		return nil, err
	}
	columnsErr := s.addPrepared(ctx, &batch, columnsSQL, array(names.Relations...))
	vetErr := s.addPrepared(ctx, &batch, vetSQL, s.vetArguments(names)...)
	if err := cmp.Or(columnsErr, vetErr); err != nil {
		return nil, err
	}
	all, err := s.send(ctx, &batch)
	if err != nil {
		return nil, err
	}
	s.columns = all[len(all)-2]
	return all[len(all)-1], nil
}

// addRollBack also frees advisory locks, which outlive a transaction.
func addRollBack(batch *pgconn.Batch) {
	batch.ExecParams("ROLLBACK", nil, nil, nil, nil)
	batch.ExecParams("SELECT pg_catalog.pg_advisory_unlock_all()", nil, nil, nil, nil)
}

func (s *session) rollBack(ctx context.Context) error {
	if s.conn.TxStatus() == 'I' {
		return nil // a query sends its own along
	}
	var batch pgconn.Batch
	addRollBack(&batch)
	return s.conn.ExecBatch(ctx, &batch).Close()
}

func (s *session) close() {
	ctx, cancel := context.WithTimeout(context.Background(), cancelGrace)
	defer cancel()
	s.conn.Close(ctx)
}

func (s *session) Warnings() []string {
	if s.conn.ParameterStatus("is_superuser") != "on" {
		return nil
	}
	return []string{"This connection is a superuser's. Use a role that has only SELECT rights."}
}

func (s *session) Fetch(ctx context.Context, statements ...string) ([][]engine.Row, error) {
	var batch pgconn.Batch
	for _, sql := range statements {
		batch.ExecParams(sql, nil, nil, nil, nil)
	}
	return s.send(ctx, &batch)
}

func (s *session) send(ctx context.Context, batch *pgconn.Batch) ([][]engine.Row, error) {
	results := s.conn.ExecBatch(ctx, batch)
	var all [][]engine.Row
	for results.NextResult() {
		all = append(all, readAll(results.ResultReader()))
	}
	return all, explain(ctx, results.Close())
}

// lookUp runs one of the auditor's catalog statements.
func (s *session) lookUp(ctx context.Context, sql string, args ...string) ([]engine.Row, error) {
	batch := new(pgconn.Batch)
	if err := s.addPrepared(ctx, batch, sql, args...); err != nil {
		return nil, err
	}
	all, err := s.send(ctx, batch)
	if err != nil {
		return nil, err
	}
	return all[len(all)-1], nil
}

// addPrepared has the statement planned once per connection.
func (s *session) addPrepared(ctx context.Context, batch *pgconn.Batch, sql string, args ...string) error {
	name, known := s.prepared[sql]
	if !known {
		name = "auditgate_" + strconv.Itoa(len(s.prepared))
		if _, err := s.conn.Prepare(ctx, name, sql, nil); err != nil {
			return explain(ctx, err)
		}
		s.prepared[sql] = name
	}
	values := make([][]byte, len(args))
	for i, arg := range args {
		values[i] = []byte(arg)
	}
	batch.ExecPrepared(name, values, nil, nil)
	return nil
}
