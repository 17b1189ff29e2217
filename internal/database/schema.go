package database

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/secrets"
)

// A Schema describes tables and how they refer to each other.
type Schema struct {
	Tables        []*engine.Table `json:"tables"`
	Relationships []Relationship  `json:"relationships"`
	Mermaid       string          `json:"mermaid"`
	Notes         []string        `json:"notes,omitempty"`
	ElapsedMS     float64         `json:"elapsed_ms"`
}

// A Relationship is an edge of the graph: one foreign key of Table.
type Relationship struct {
	Table string `json:"table"`
	engine.ForeignKey
}

// Schema describes the named table or, if name is empty, all of them. A
// partitioned table stands for its partitions.
func (a *Auditor) Schema(ctx context.Context, name string) (*Schema, error) {
	began := time.Now()
	schema := &Schema{Tables: []*engine.Table{}, Relationships: []Relationship{}}
	err := a.read(ctx, a.timeLimit, func(ctx context.Context, session engine.Session) error {
		tables, err := session.List(ctx)
		if err != nil {
			return err
		}
		if name == "" {
			tables = slices.DeleteFunc(tables, func(t *engine.Table) bool { return t.Kind == engine.Partition })
		} else {
			table, err := find(tables, name)
			if err != nil {
				return err
			}
			tables = []*engine.Table{table}
		}
		schema.Tables, schema.Notes = append(schema.Tables, tables...), session.Warnings()
		return session.Describe(ctx, tables)
	})
	if err != nil {
		return nil, err
	}
	for _, table := range schema.Tables {
		maskDefinition(table)
		for _, key := range table.ForeignKeys {
			schema.Relationships = append(schema.Relationships, Relationship{Table: table.Label, ForeignKey: key})
		}
	}
	schema.Mermaid = mermaid(schema.Tables)
	schema.ElapsedMS = millisecondsSince(began)
	return schema, nil
}

func maskDefinition(table *engine.Table) {
	for i, column := range table.Columns {
		if masked := engine.MaskDefault(column); masked != column.Default {
			table.Columns[i].Default = masked
			table.DDL = strings.ReplaceAll(table.DDL, column.Default, masked)
		}
	}
	table.DDL = secrets.Hide(table.DDL)
}

// find picks a table from the catalog's list, so a caller's text never enters SQL.
// The exact spelling comes first, then any that leaves no doubt.
func find(tables []*engine.Table, name string) (*engine.Table, error) {
	for _, equal := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		var matches []*engine.Table
		for _, table := range tables {
			if slices.ContainsFunc(spellings(table), func(spelling string) bool { return equal(spelling, name) }) {
				matches = append(matches, table)
			}
		}
		if len(matches) > 1 {
			byLabel := slices.DeleteFunc(slices.Clone(matches), func(t *engine.Table) bool {
				return !equal(t.Label, name) && !equal(engine.Quote(t.Label), name)
			})
			if len(byLabel) != 1 {
				return nil, fmt.Errorf("%q could be several tables\nname one of: %s",
					name, listOf(matches, (*engine.Table).SQL))
			}
			matches = byLabel
		}
		if len(matches) == 1 {
			return matches[0], nil
		}
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("there is no table %q: the database is empty", name)
	}
	return nil, fmt.Errorf("there is no table %q\nname one of: %s",
		name, listOf(tables, func(t *engine.Table) string { return t.Label }))
}

func spellings(t *engine.Table) []string {
	quoted := engine.Quote(t.Name)
	return []string{
		t.Name,
		quoted,
		t.Schema + "." + t.Name,
		t.Schema + "." + quoted,
		engine.Quote(t.Schema) + "." + t.Name,
		t.SQL(),
	}
}

func listOf(tables []*engine.Table, spell func(*engine.Table) string) string {
	const most = 30
	var names []string
	for _, table := range tables[:min(len(tables), most)] {
		names = append(names, spell(table))
	}
	if len(tables) > most {
		names = append(names, fmt.Sprintf("and %d more", len(tables)-most))
	}
	return strings.Join(names, ", ")
}

// A Key is the part that a column plays in its table's keys.
type Key string

// The parts, as an entity-relationship diagram abbreviates them.
const (
	PrimaryKey Key = "PK"
	ForeignKey Key = "FK"
	UniqueKey  Key = "UK"
)

func keysOf(table *engine.Table, column string) []Key {
	var keys []Key
	if slices.Contains(table.PrimaryKey, column) {
		keys = append(keys, PrimaryKey)
	} else if isUnique(table, []string{column}) {
		keys = append(keys, UniqueKey)
	}
	hasColumn := func(key engine.ForeignKey) bool { return slices.Contains(key.Columns, column) }
	if slices.ContainsFunc(table.ForeignKeys, hasColumn) {
		keys = append(keys, ForeignKey)
	}
	return keys
}

func isUnique(table *engine.Table, columns []string) bool {
	return sameSet(table.PrimaryKey, columns) || slices.ContainsFunc(table.Indexes, func(index engine.Index) bool {
		return index.Unique && !index.Partial && sameSet(index.Columns, columns)
	})
}

func sameSet(a, b []string) bool {
	return len(a) == len(b) && slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func joinKeys(keys []Key) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = string(key)
	}
	return strings.Join(names, ", ")
}
