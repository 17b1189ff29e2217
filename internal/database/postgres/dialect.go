package postgres

import (
	"fmt"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// dialect implements engine.Dialect.
type dialect struct{}

// Sample picks whole pages, so its cost does not grow with the table.
func (dialect) Sample(table *engine.Table, rows, want int64) (string, bool) {
	if table.Kind == engine.View || table.Kind == engine.Foreign {
		return fmt.Sprintf("(SELECT * FROM %s LIMIT %d) AS sample", table.SQL(), want), false
	}
	percent := min(100, 100*float64(want)/float64(rows))
	return fmt.Sprintf("%s TABLESAMPLE SYSTEM (%g) REPEATABLE (1)", table.SQL(), percent), true
}

// Comparable goes through text because some types, such as json, have no equality.
func (dialect) Comparable(column engine.Column) string {
	if column.Class == engine.Categorical {
		return engine.Quote(column.Name) + `::text COLLATE "C"`
	}
	return engine.Quote(column.Name)
}

// Number leaves out NaN too, which PostgreSQL sorts above every number.
func (dialect) Number(column engine.Column) string {
	name := engine.Quote(column.Name)
	switch column.Type {
	case "smallint", "integer", "bigint":
		return name + "::float8"
	}
	return fmt.Sprintf("CASE WHEN %s BETWEEN -%s AND %[2]s THEN %[1]s::float8 END", name, engine.MaxMeasurable)
}

func (dialect) Spread(source string, _ int64, _ float64) string {
	return fmt.Sprintf("SELECT q[1], q[2], q[3], deviation FROM ("+
		"SELECT percentile_cont('{0.25,0.5,0.75}'::float8[]) WITHIN GROUP (ORDER BY x) AS q, "+
		"stddev_samp(x) AS deviation FROM %s) AS spread", source)
}

func (dialect) AddIndex(table *engine.Table, columns []string) string {
	return fmt.Sprintf("CREATE INDEX ON %s (%s);", table.SQL(), engine.QuoteAll(columns))
}
