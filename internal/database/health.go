package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// healthLimits is how many time limits a whole health report may take.
const healthLimits = 6

// Health lists a database's structural faults.
type Health struct {
	Tables               []*TableSize   `json:"tables"`
	UnindexedForeignKeys []UnindexedKey `json:"unindexed_foreign_keys"`
	Orphans              []Orphans      `json:"orphans"`
	NoPrimaryKey         []string       `json:"no_primary_key"`
	// NotChecked says what was left out, and why.
	NotChecked []string `json:"not_checked"`
	Notes      []string `json:"notes,omitempty"`
	ElapsedMS  float64  `json:"elapsed_ms"`
}

// A TableSize is a table's row count, which is nil if it could not be read.
type TableSize struct {
	Table     string `json:"table"`
	Rows      *int64 `json:"rows"`
	Estimated bool   `json:"estimated,omitempty"`
}

// An UnindexedKey makes each join from its parent, and each delete there, scan the table.
type UnindexedKey struct {
	Relationship
	Fix string `json:"fix"`
}

// Orphans are rows whose foreign key matches no parent.
type Orphans struct {
	Relationship
	Rows int64 `json:"rows"`
	// Query lists them.
	Query string `json:"query"`
}

// A check is one question of a health report. One that fails does not stop the others.
type check struct {
	about string
	run   func(context.Context, engine.Session) error
}

// exactCountRows is the size up to which rows are counted, not estimated.
const exactCountRows = 5_000_000

// Health checks every table. What it cannot read, or not in time, is listed as not checked.
func (a *Auditor) Health(ctx context.Context) (*Health, error) {
	began := time.Now()
	health := &Health{
		Tables:               []*TableSize{},
		UnindexedForeignKeys: []UnindexedKey{},
		Orphans:              []Orphans{},
		NoPrimaryKey:         []string{},
		NotChecked:           []string{},
	}
	var checks []check
	err := a.read(ctx, a.timeLimit, func(ctx context.Context, session engine.Session) error {
		tables, err := session.List(ctx)
		if err != nil {
			return err
		}
		tables = slices.DeleteFunc(tables, func(t *engine.Table) bool { return t.Kind != engine.Ordinary })
		if err := session.Describe(ctx, tables); err != nil {
			return err
		}
		health.Notes = session.Warnings()
		checks = health.plan(session, tables)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if err := a.runChecks(ctx, health, checks, began.Add(healthLimits*a.timeLimit)); err != nil {
		return nil, err
	}
	health.ElapsedMS = millisecondsSince(began)
	return health, nil
}

// plan records what the catalog shows, and returns the checks that read rows, cheapest first.
func (h *Health) plan(dialect engine.Dialect, tables []*engine.Table) []check {
	var counts, joins []check
	hidden := map[string]bool{}
	for _, table := range tables {
		hidden[table.Label] = table.RowSecurity
	}
	for _, table := range tables {
		counts = append(counts, h.countCheck(table))
		if table.RowSecurity {
			h.NotChecked = append(h.NotChecked,
				fmt.Sprintf("the rows of %s that row-level security hides, and references to that table", table.Label))
		}
		if len(table.PrimaryKey) == 0 && table.Problem == "" {
			h.NoPrimaryKey = append(h.NoPrimaryKey, table.Label)
		}
		for _, key := range table.ForeignKeys {
			relationship := Relationship{Table: table.Label, ForeignKey: key}
			if !isIndexed(table, key.Columns) {
				h.UnindexedForeignKeys = append(h.UnindexedForeignKeys,
					UnindexedKey{relationship, dialect.AddIndex(table, key.Columns)})
			}
			if !hidden[key.Parent] {
				joins = append(joins, h.orphanCheck(table, relationship))
			}
		}
	}
	return append(counts, joins...)
}

// isIndexed looks for an index that starts with the columns, in any order, or
// for a unique one on some of them.
func isIndexed(table *engine.Table, columns []string) bool {
	serves := func(index engine.Index) bool {
		leading := index.Columns[:min(len(index.Columns), len(columns))]
		inKey := !slices.ContainsFunc(leading, func(name string) bool { return !slices.Contains(columns, name) })
		return !index.Partial && len(leading) > 0 && inKey && (len(leading) == len(columns) || index.Unique)
	}
	return serves(engine.Index{Columns: table.PrimaryKey, Unique: true}) || slices.ContainsFunc(table.Indexes, serves)
}

func (h *Health) countCheck(table *engine.Table) check {
	size := &TableSize{Table: table.Label}
	h.Tables = append(h.Tables, size)
	return check{"the row count of " + table.Label, func(ctx context.Context, session engine.Session) error {
		estimate, err := session.Estimate(ctx, table)
		if err != nil {
			return err
		}
		size.Rows, size.Estimated = &estimate, true
		if estimate > exactCountRows {
			return nil
		}
		rows, err := countRows(ctx, session, table.SQL())
		if err == nil {
			size.Rows, size.Estimated = &rows, false
		}
		return err
	}}
}

// orphanCheck does not trust a declared key: SQLite enforces none by default,
// and a PostgreSQL restore or replica may have skipped it.
func (h *Health) orphanCheck(table *engine.Table, key Relationship) check {
	about := fmt.Sprintf("orphans in %s (%s)", table.Label, strings.Join(key.Columns, ", "))
	return check{about, func(ctx context.Context, session engine.Session) error {
		if len(key.ParentColumns) != len(key.Columns) {
			return engine.Refuse(engine.Failed, "%s is missing, or has no matching primary key", key.Parent)
		}
		var present, matching []string
		for i, column := range key.Columns {
			child := "child." + engine.Quote(column)
			present = append(present, child+" IS NOT NULL")
			matching = append(matching,
				fmt.Sprintf("parent.%s %s %s", engine.Quote(key.ParentColumns[i]), key.Operators[i], child))
		}
		source := fmt.Sprintf("%s AS child WHERE %s AND NOT EXISTS (SELECT 1 FROM %s AS parent WHERE %s)",
			table.SQL(), strings.Join(present, " AND "), key.ParentSQL, strings.Join(matching, " AND "))
		rows, err := countRows(ctx, session, source)
		if rows > 0 {
			query := "SELECT * FROM " + strings.ReplaceAll(source, " OPERATOR(pg_catalog.=) ", " = ") + ";"
			h.Orphans = append(h.Orphans, Orphans{Relationship: key, Rows: rows, Query: query})
		}
		return err
	}}
}

func countRows(ctx context.Context, session engine.Session, source string) (int64, error) {
	results, err := session.Fetch(ctx, "SELECT count(*) FROM "+source)
	if err != nil {
		return 0, err
	}
	return results[0][0][0].Int(), nil
}

// runChecks keeps to one transaction until a check fails, which ends it.
func (a *Auditor) runChecks(ctx context.Context, health *Health, checks []check, deadline time.Time) error {
	for len(checks) > 0 && time.Now().Before(deadline) {
		err := a.read(ctx, time.Until(deadline), func(ctx context.Context, session engine.Session) error {
			for ; len(checks) > 0; checks = checks[1:] {
				ctx, cancel := context.WithTimeout(ctx, a.timeLimit)
				err := checks[0].run(ctx, session)
				cancel()
				if err != nil {
					return err
				}
			}
			return nil
		})
		if refusal, ok := errors.AsType[*engine.Refusal](err); ok {
			err = errors.New(refusal.Message)
		} else if !errors.Is(err, engine.ErrTimeout) {
			return err
		}
		health.NotChecked = append(health.NotChecked, fmt.Sprintf("%s: %v", checks[0].about, err))
		checks = checks[1:]
	}
	for _, left := range checks {
		health.NotChecked = append(health.NotChecked, left.about+": no time was left")
	}
	return nil
}
