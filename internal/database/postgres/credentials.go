package postgres

import (
	"context"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/pgguard"
)

// columnsSQL lists the columns of the relations with these names, in any schema, and a view's query with its first.
const columnsSQL = `SELECT c.oid, a.attnum, a.attname,
	CASE WHEN a.attnum = 1 AND c.relkind IN ('v', 'm') AND c.oid >= 16384 THEN pg_get_viewdef(c.oid) END
FROM unnest($1::name[]) wanted,
	LATERAL (SELECT oid, relkind FROM pg_class
		WHERE relname = wanted AND relkind IN ('r', 'p', 'f', 'v', 'm') OFFSET 0) c,
	LATERAL (SELECT attnum, attname FROM pg_attribute
		WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped ORDER BY attnum) a`

// origin is a column of a table or view, as the server names it in the description of a result.
type origin struct{ table, column int64 }

// tracer follows columns of credentials through views.
type tracer struct {
	session *session
	// harmless has the columns that were seen to be neither credentials nor made from them.
	harmless map[origin]bool
	// views says, for each column of a view, whether it may be made from credentials.
	views map[int64][]bool
}

func (s *session) tracer() *tracer {
	return &tracer{session: s, harmless: map[origin]bool{}, views: map[int64][]bool{}}
}

// readsCredentials errs toward yes. columns are the rows of columnsSQL for the names.
func (t *tracer) readsCredentials(ctx context.Context, names *pgguard.Names, columns []engine.Row) (_ bool, err error) {
	var all, credentials []string
	for _, row := range columns {
		at, name := origin{row[0].Int(), row[1].Int()}, row[2].Text
		if _, known := t.views[at.table]; row[3].Text != "" && !known {
			t.views[at.table] = nil // a view may read another of its name
			if t.views[at.table], err = t.derivedIn(ctx, row[3].Text); err != nil {
				return false, err
			}
		}
		derived := t.views[at.table]
		t.harmless[at] = !engine.HoldsCredentials(name) && !holdsSamples(name) &&
			(int(at.column) > len(derived) || !derived[at.column-1])
		if all = append(all, name); !t.harmless[at] {
			credentials = append(credentials, name)
		}
	}
	reaches := func(name string) bool {
		// A row is a value under its table's name or alias, and as the argument of a function written as a field.
		return slices.Contains(credentials, name) || slices.Contains(names.Relations, name) ||
			slices.Contains(names.Aliases, name) ||
			!slices.Contains(all, name) && slices.Contains(names.Fields, name) && pgguard.Allowed(name)
	}
	return len(credentials) > 0 && (names.AllColumns || slices.ContainsFunc(names.Columns, reaches)), nil
}

// holdsSamples knows the planner's statistics, which quote the values of every column.
func holdsSamples(column string) bool {
	for slot := 1; slot <= 5; slot++ {
		if column == "stavalues"+strconv.Itoa(slot) {
			return true
		}
	}
	return column == "most_common_vals" || column == "histogram_bounds" || column == "most_common_elems"
}

// derivedIn returns nil for a query that reads no credentials. It runs nothing.
func (t *tracer) derivedIn(ctx context.Context, sql string) ([]bool, error) {
	names, err := pgguard.NamesIn(sql)
	if err != nil {
		return nil, err
	}
	columns, err := t.session.lookUp(ctx, columnsSQL, array(names.Relations...))
	if err != nil {
		return nil, err
	}
	if reads, err := t.readsCredentials(ctx, names, columns); err != nil || !reads {
		return nil, err
	}
	described, err := t.session.conn.Prepare(ctx, "", sql, nil)
	if err != nil {
		return nil, explain(ctx, err)
	}
	return t.derived(described.Fields), nil
}

// derived spares only a result that is a harmless column as it is stored.
func (t *tracer) derived(fields []pgconn.FieldDescription) []bool {
	derived := make([]bool, len(fields))
	for i, field := range fields {
		derived[i] = !t.harmless[origin{int64(field.TableOID), int64(field.TableAttributeNumber)}]
	}
	return derived
}

func (s *session) Derived(ctx context.Context, view *engine.Table) ([]string, error) {
	var names, derived []string
	for _, column := range view.Columns {
		names = append(names, column.Name)
	}
	isDerived, err := s.tracer().derivedIn(ctx,
		"SELECT "+engine.QuoteAll(names)+" FROM "+engine.Quote(view.Schema)+"."+engine.Quote(view.Name))
	for i := range isDerived {
		if isDerived[i] {
			derived = append(derived, names[i])
		}
	}
	return derived, err
}
