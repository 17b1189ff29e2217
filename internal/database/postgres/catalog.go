package postgres

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"

	"github.com/auditgate/auditgate/internal/database/engine"
)

const listSQL = `SELECT c.oid, n.nspname, c.relname, CASE
	WHEN c.relispartition THEN 'partition' WHEN c.relkind = 'v' THEN 'view'
	WHEN c.relkind = 'm' THEN 'materialized view' WHEN c.relkind = 'f' THEN 'foreign table' ELSE 'table' END
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.oid >= 16384 AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND c.relpersistence <> 't'
	AND n.nspname NOT IN ('pg_catalog', 'information_schema')
ORDER BY 2, 3`

//go:embed describe.sql
var describeSQL string

func (s *session) List(ctx context.Context) ([]*engine.Table, error) {
	rows, err := s.lookUp(ctx, listSQL)
	tables := make([]*engine.Table, len(rows))
	for i, row := range rows {
		schema, name := row[1].Text, row[2].Text
		tables[i] = &engine.Table{
			ID:     row[0].Text,
			Label:  s.label(schema, name),
			Schema: schema,
			Name:   name,
			Kind:   engine.TableKind(row[3].Text),
		}
	}
	return tables, err
}

func (s *session) label(schema, name string) string {
	if len(s.schemas) > 0 && schema == s.schemas[0] {
		return name
	}
	return schema + "." + name
}

// A description is one of describe.sql's documents.
type description struct {
	RowSecurity         bool
	Query, PartitionKey string
	Columns             []column
	Constraints         []constraint
	Indexes             []struct {
		engine.Index
		Definition string
	}
}

type column struct {
	engine.Column
	Identity, Generated string
}

type constraint struct {
	Name, Type, Definition            string
	ParentSchema, ParentName          string
	Columns, ParentColumns, Operators []string
}

func (s *session) Describe(ctx context.Context, tables []*engine.Table) error {
	byID := make(map[string]*engine.Table, len(tables))
	ids := make([]string, len(tables))
	for i, table := range tables {
		byID[table.ID], ids[i] = table, table.ID
	}
	rows, err := s.lookUp(ctx, describeSQL, array(ids...))
	if err != nil {
		return err
	}
	for _, row := range rows {
		var described description
		if err := json.Unmarshal([]byte(row[1].Text), &described); err != nil {
			return fmt.Errorf("reading the catalog: %w", err)
		}
		s.fill(byID[row[0].Text], described)
	}
	return nil
}

func (s *session) fill(table *engine.Table, described description) {
	table.RowSecurity = described.RowSecurity
	table.DDL = described.ddl(table)
	for _, c := range described.Columns {
		table.Columns = append(table.Columns, c.Column)
	}
	for _, index := range described.Indexes {
		table.Indexes = append(table.Indexes, index.Index)
	}
	for _, c := range described.Constraints {
		switch c.Type {
		case "p":
			table.PrimaryKey = c.Columns
		case "f":
			parent := engine.Table{Schema: c.ParentSchema, Name: c.ParentName}
			table.ForeignKeys = append(table.ForeignKeys, engine.ForeignKey{
				Columns: c.Columns, Parent: s.label(parent.Schema, parent.Name), ParentColumns: c.ParentColumns,
				ParentSQL: parent.SQL(), Operators: c.Operators,
			})
		}
	}
}

// Estimate asks the planner, which also knows about views and partitions.
func (s *session) Estimate(ctx context.Context, table *engine.Table) (int64, error) {
	results, err := s.Fetch(ctx, "EXPLAIN (FORMAT JSON) SELECT FROM "+table.SQL())
	if err != nil {
		return 0, err
	}
	var plans [1]struct {
		Plan struct {
			Rows float64 `json:"Plan Rows"`
		}
	}
	err = json.Unmarshal([]byte(results[0][0][0].Text), &plans)
	return int64(min(plans[0].Plan.Rows, 1e18)), err
}
