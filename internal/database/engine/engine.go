// Package engine is what the database auditor asks of a database, and the
// words that the answers come in. Packages postgres and sqlite implement it.
package engine

import (
	"context"
	"strings"
)

// An Engine is one database. It is safe for concurrent use, and connects only
// when it is asked something. A context's deadline stops the running statement.
type Engine interface {
	// Query runs a statement that nobody has vouched for, or returns a *Refusal.
	Query(ctx context.Context, sql string, maxBytes int) (*Result, error)
	// Read calls read inside a read-only transaction, and rolls it back.
	Read(ctx context.Context, read func(Session) error) error
	// Create runs a script in a database that does not exist yet or is empty.
	// It is the only method that writes.
	Create(ctx context.Context, script string) error
	Close()
}

// A Session runs the auditor's own statements against one snapshot.
// After an error it is of no further use.
type Session interface {
	Dialect
	// List returns every table and view, with only its names and kind set.
	List(ctx context.Context) ([]*Table, error)
	// Describe fills in the rest of tables that List returned.
	Describe(ctx context.Context, tables []*Table) error
	// Admit returns a *Refusal if reading the table may have side effects.
	Admit(ctx context.Context, table *Table) error
	// Derived returns the columns of a view that may be made from a column of credentials.
	Derived(ctx context.Context, view *Table) ([]string, error)
	// Estimate guesses a table's rows without reading all of a large one.
	Estimate(ctx context.Context, table *Table) (int64, error)
	// Fetch returns the rows of each statement, in one round trip.
	Fetch(ctx context.Context, statements ...string) ([][]Row, error)
	// Warnings are what the user should know about the connection itself.
	Warnings() []string
}

// A Dialect writes the SQL in which the engines differ.
type Dialect interface {
	// Sample is a FROM item holding about want of a table's rows, the same
	// ones each time. spread is false if they are merely the first ones.
	Sample(table *Table, rows, want int64) (source string, spread bool)
	// Comparable is the column as something that can be sorted and grouped.
	Comparable(column Column) string
	// Number is the column as a float, or NULL where it holds anything else
	// or something beyond MaxMeasurable.
	Number(column Column) string
	// Spread selects one row: the three quartiles and the sample standard
	// deviation of the FROM item's column x, which has count values and that mean.
	Spread(source string, count int64, mean float64) string
	// AddIndex is the statement that would index those columns.
	AddIndex(table *Table, columns []string) string
}

// MaxMeasurable bounds the numbers that enter statistics, so that no sum of
// squares overflows.
const MaxMeasurable = "1e100"

// Quote makes any name an SQL identifier.
func Quote(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// QuoteAll makes names a comma-separated list of identifiers.
func QuoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Quote(name)
	}
	return strings.Join(quoted, ", ")
}
