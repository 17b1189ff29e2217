package sqlite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// List leaves out the tables that SQLite keeps for itself or for a virtual table.
// A table's ID is the name by which its row numbers can be selected, if any.
func (s *session) List(ctx context.Context) ([]*engine.Table, error) {
	rows, err := s.rows(ctx, "PRAGMA main.table_list")
	var tables []*engine.Table
	for _, row := range rows {
		name, kind, withoutRowid := row[1].Text, row[2].Text, row[4].Int() == 1
		if kind == "shadow" || strings.HasPrefix(name, "sqlite_") {
			continue
		}
		table := &engine.Table{Label: name, Schema: "main", Name: name, Kind: engine.TableKind(kind)}
		if kind == "virtual" {
			table.Kind = engine.Virtual
		}
		if table.Kind == engine.Ordinary && !withoutRowid {
			table.ID = "_rowid_"
		}
		tables = append(tables, table)
	}
	slices.SortFunc(tables, func(a, b *engine.Table) int { return strings.Compare(a.Name, b.Name) })
	return tables, err
}

func (s *session) Describe(ctx context.Context, tables []*engine.Table) error {
	definitions, err := s.rows(ctx, "SELECT tbl_name, sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY rowid")
	if err != nil {
		return err
	}
	ddl := map[string][]string{}
	for _, row := range definitions {
		owner := fold(row[0].Text)
		ddl[owner] = append(ddl[owner], row[1].Text+";")
	}
	for _, table := range tables {
		table.DDL = strings.Join(ddl[fold(table.Name)], "\n")
		// One broken view, or a missing extension, must not hide the other tables.
		err := s.describe(ctx, table)
		if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
			table.Problem = refusal.Message
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (s *session) describe(ctx context.Context, table *engine.Table) error {
	results, err := s.Fetch(ctx, pragma("table_xinfo", table.Name), pragma("index_list", table.Name),
		pragma("foreign_key_list", table.Name))
	if err != nil {
		return err
	}
	table.Columns, table.PrimaryKey = readColumns(results[0])
	for _, row := range slices.Backward(results[1]) {
		index := engine.Index{Name: row[1].Text, Unique: row[2].Int() == 1, Partial: row[4].Int() == 1}
		columns, err := s.rows(ctx, pragma("index_info", index.Name))
		if err != nil {
			return err
		}
		for _, column := range columns {
			index.Columns = append(index.Columns, column[2].Text)
		}
		table.Indexes = append(table.Indexes, index)
	}
	table.ForeignKeys = readForeignKeys(results[2])
	for i := range table.ForeignKeys {
		if err := s.resolveParent(ctx, &table.ForeignKeys[i]); err != nil {
			return err
		}
	}
	return nil
}

func pragma(name, argument string) string {
	return fmt.Sprintf("PRAGMA main.%s(%s)", name, engine.Quote(argument))
}

func readColumns(rows []engine.Row) (columns []engine.Column, primaryKey []string) {
	keyed := map[int64]string{}
	for _, row := range rows {
		name, declared, notNull := row[1].Text, row[2].Text, row[3].Int() == 1
		keyPosition, hidden := row[5].Int(), row[6].Int() == 1
		if hidden {
			continue
		}
		columns = append(columns, engine.Column{
			Name: name, Type: declared, Class: classOf(declared), Nullable: !notNull, Default: row[4].Text,
		})
		if keyPosition > 0 {
			keyed[keyPosition] = name
		}
	}
	for position := range int64(len(keyed)) {
		primaryKey = append(primaryKey, keyed[position+1])
	}
	// Only an INTEGER key is implicitly NOT NULL in SQLite.
	for i, column := range columns {
		if len(primaryKey) == 1 && column.Name == primaryKey[0] && strings.EqualFold(column.Type, "INTEGER") {
			columns[i].Nullable = false
		}
	}
	return columns, primaryKey
}

// classOf goes by the words in a declared type, as SQLite's affinity does.
func classOf(declared string) engine.Class {
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(fold(declared), word) })
	}
	switch {
	case declared == "" || fold(declared) == "any":
		return engine.Untyped
	case has("date", "time"):
		return engine.Temporal
	case has("int", "real", "float", "double", "num", "dec", "money") && !has("point", "interval", "enum"):
		return engine.Numeric
	}
	return engine.Categorical
}

// readForeignKeys reads rows that come last key first, with each key's columns in order.
func readForeignKeys(rows []engine.Row) []engine.ForeignKey {
	var keys []engine.ForeignKey
	for _, row := range rows {
		if position := row[1].Int(); position == 0 {
			keys = append(keys, engine.ForeignKey{Parent: row[2].Text, ParentColumns: []string{}})
		}
		key := &keys[len(keys)-1]
		key.Columns = append(key.Columns, row[3].Text)
		key.Operators = append(key.Operators, "=")
		if row[4].Kind != engine.Null {
			key.ParentColumns = append(key.ParentColumns, row[4].Text)
		}
	}
	slices.Reverse(keys)
	return keys
}

// resolveParent spells the parent as its own definition does, and supplies its
// primary key where the reference names no columns. The parent may be missing.
func (s *session) resolveParent(ctx context.Context, key *engine.ForeignKey) error {
	results, err := s.Fetch(ctx, pragma("table_list", key.Parent), pragma("table_xinfo", key.Parent))
	if err != nil {
		return err
	}
	for _, row := range results[0] {
		key.Parent = row[1].Text
	}
	key.ParentSQL = engine.Quote(key.Parent)
	if _, primaryKey := readColumns(results[1]); len(key.ParentColumns) == 0 && primaryKey != nil {
		key.ParentColumns = primaryKey
	}
	return nil
}

// fold lowers ASCII letters only, as SQLite does when it compares names.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// countUpTo is how many rows Estimate counts before it guesses.
const countUpTo = 2_000_000

func (s *session) Estimate(ctx context.Context, table *engine.Table) (int64, error) {
	rows, err := s.rows(ctx, fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s LIMIT %d)", table.SQL(), countUpTo))
	if err == nil && rows[0][0].Int() == countUpTo && table.ID != "" {
		rows, err = s.rows(ctx,
			fmt.Sprintf("SELECT (SELECT max(%s) FROM %s) - (SELECT min(%[1]s) FROM %[2]s) + 1", table.ID, table.SQL()))
	}
	if err != nil {
		return 0, err
	}
	return int64(min(rows[0][0].Float(), 1e18)), nil
}
