package sqlite

import (
	"context"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// traceCredentials returns nil for a statement that reads no column of credentials. Another is first run with NULL
// in their place. A cell cannot be made from one if that run gives it too, or if it is plainly another column's.
func (s *session) traceCredentials(
	ctx context.Context, sql string, columns description, maxRows int,
) func(int, engine.Value) bool {
	if !columns.readsCredentials {
		return nil
	}
	type cell struct {
		column int
		text   uint64
	}
	seed, harmless, count := maphash.MakeSeed(), map[cell]bool{}, 0
	// If this run fails, less is known to be harmless.
	_ = s.guarded(ctx, &authorizer{blanks: true}, sql, func(rows *sqlite3.SQLiteRows) error {
		return eachRow(rows, func(row engine.Row) bool {
			for i, value := range row {
				harmless[cell{i, maphash.String(seed, value.Text)}] = true
			}
			count++
			return count < maxRows
		})
	})
	return func(column int, value engine.Value) bool {
		return !columns.isPlain[column] && !harmless[cell{column, maphash.String(seed, value.Text)}]
	}
}

// description is what SQLite tells of a statement's results before it runs.
type description struct {
	readsCredentials bool
	// isPlain says which results are a harmless column as it is stored: only those have a declared type.
	isPlain []bool
}

func (s *session) describeResults(ctx context.Context, sql string) (description, error) {
	guard := authorizer{blanks: true}
	var d description
	// The driver asks for the first row at once.
	err := s.guarded(ctx, &guard, "SELECT * FROM (\n"+sql+"\n) LIMIT 0", func(rows *sqlite3.SQLiteRows) error {
		for _, declared := range rows.DeclTypes() {
			d.isPlain = append(d.isPlain, declared != "")
		}
		return nil
	})
	if d.readsCredentials = guard.blanked; err != nil || !guard.blanked {
		return d, explain(ctx, err)
	}
	views, err := s.rows(ctx, "SELECT name, sql FROM sqlite_schema WHERE type = 'view'")
	isCompoundView := func(view engine.Row) bool {
		return slices.Contains(guard.read, view[0].Text) && isCompound(view[1].Text)
	}
	if isCompound(sql) || slices.ContainsFunc(views, isCompoundView) {
		clear(d.isPlain) // the declared type is that of one branch
	}
	return d, err
}

func isCompound(sql string) bool {
	for sql != "" {
		token, _ := nextToken(sql)
		switch sql = sql[len(token):]; strings.ToUpper(token) {
		case "UNION", "INTERSECT", "EXCEPT", "VALUES":
			return true
		}
	}
	return false
}

func (s *session) Derived(ctx context.Context, view *engine.Table) ([]string, error) {
	var names, derived []string
	for _, column := range view.Columns {
		names = append(names, column.Name)
	}
	sql := "SELECT " + engine.QuoteAll(names) + " FROM " + engine.Quote(view.Name)
	if err := s.compile(ctx, sql); err != nil {
		return nil, err
	}
	columns, err := s.describeResults(ctx, sql)
	for i, isPlain := range columns.isPlain {
		if columns.readsCredentials && !isPlain {
			derived = append(derived, names[i])
		}
	}
	return derived, err
}
