package sqlite

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// dialect implements engine.Dialect.
type dialect struct{}

// sampleRuns is how many evenly spaced places a sample is taken from.
const sampleRuns = 499

// Sample reads a short run of rows at each place, so its cost does not grow with the table.
func (dialect) Sample(table *engine.Table, _, want int64) (string, bool) {
	if table.ID == "" {
		return fmt.Sprintf("(SELECT * FROM %s LIMIT %d)", table.SQL(), want), false
	}
	return fmt.Sprintf(`(SELECT * FROM %[1]s WHERE %[2]s IN (
WITH RECURSIVE
	ends (low, high) AS (SELECT (SELECT min(%[2]s) FROM %[1]s), (SELECT max(%[2]s) FROM %[1]s)),
	runs (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM runs WHERE n + 1 < %[3]d)
SELECT picked.%[2]s FROM ends CROSS JOIN runs CROSS JOIN %[1]s AS picked WHERE picked.%[2]s IN (
	SELECT t.%[2]s FROM %[1]s AS t WHERE t.%[2]s >= ends.low + (ends.high * 1.0 - ends.low) * runs.n / %[3]d
	ORDER BY t.%[2]s LIMIT %[4]d)))`, table.SQL(), table.ID, sampleRuns, want/sampleRuns+1), true
}

// Comparable names a collation because the column's own may be the application's.
func (dialect) Comparable(column engine.Column) string {
	return engine.Quote(column.Name) + " COLLATE BINARY"
}

// Number leaves out text and blobs too, which SQLite sorts above every number.
// The plus keeps the column's affinity from turning the bounds into text.
func (dialect) Number(column engine.Column) string {
	return fmt.Sprintf("CASE WHEN +%s COLLATE BINARY BETWEEN -%s AND %[2]s THEN %[1]s * 1.0 END",
		engine.Quote(column.Name), engine.MaxMeasurable)
}

// Spread sorts once, and interpolates between neighbours as percentile_cont does.
func (dialect) Spread(source string, count int64, mean float64) string {
	var figures []string
	for _, fraction := range []float64{0.25, 0.5, 0.75} {
		below, beyond := math.Modf(fraction * float64(count-1))
		const quantile = "(SELECT min(x) + (max(x) - min(x)) * %g FROM (SELECT x FROM sorted LIMIT 2 OFFSET %.0f))"
		figures = append(figures, fmt.Sprintf(quantile, beyond, below))
	}
	figures = append(figures,
		fmt.Sprintf("(SELECT sqrt(total((x - %s) * (x - %[1]s)) / %d) FROM sorted)", engine.Literal(mean), count-1))
	const query = "WITH sorted (x) AS MATERIALIZED (SELECT x FROM %s WHERE x NOT NULL ORDER BY 1 LIMIT -1) SELECT %s"
	return fmt.Sprintf(query, source, strings.Join(figures, ", "))
}

func (dialect) AddIndex(table *engine.Table, columns []string) string {
	name := table.Name + "_" + strings.Join(columns, "_") + "_idx"
	for slices.ContainsFunc(table.Indexes, func(index engine.Index) bool { return fold(index.Name) == fold(name) }) {
		name += "1"
	}
	return fmt.Sprintf("CREATE INDEX %s ON %s (%s);",
		engine.Quote(name), engine.Quote(table.Name), engine.QuoteAll(columns))
}
