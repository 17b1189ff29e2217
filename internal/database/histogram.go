package database

import (
	"fmt"
	"math"
	"strconv"

	"github.com/auditgate/auditgate/internal/database/engine"
)

const (
	histogramBars   = 10
	commonestValues = 5
)

// askCommonest shows every value of a column that has few, and else the commonest.
func (m *measurement) askCommonest(c *ColumnProfile) {
	bars, order := commonestValues, "2 DESC, 1"
	if c.Distinct <= histogramBars {
		bars = histogramBars
		if c.numbers > 0 {
			order = "1"
		}
	}
	m.statement(func(rows []engine.Row) {
		for _, row := range rows {
			c.Histogram = append(c.Histogram, Bar{Label: c.shown(row[0]).Text, Count: row[1].Int()})
		}
	}, fmt.Sprintf("SELECT %s, count(*) FROM %s WHERE %[1]s IS NOT NULL GROUP BY 1 ORDER BY %[3]s LIMIT %[4]d",
		m.session.Comparable(c.column), m.source, order, bars))
}

// askRanges counts the numbers below each edge, which takes no sorting.
func (c *ColumnProfile) askRanges(numbers *scan) {
	edges := c.edges()
	var counted int64
	for i, edge := range edges {
		label := "below " + formatNumber(edge)
		if i > 0 {
			label = formatNumber(edges[i-1]) + " to " + formatNumber(edge)
		}
		numbers.ask(func(below engine.Value) {
			if i > 0 || below.Int() > 0 {
				c.Histogram = append(c.Histogram, Bar{Label: label, Count: below.Int() - counted})
			}
			counted = below.Int()
			if i == len(edges)-1 && counted < c.numbers {
				c.Histogram = append(c.Histogram,
					Bar{Label: formatNumber(edge) + " and up", Count: c.numbers - counted})
			}
		}, "count(*) FILTER (WHERE x < %s)", engine.Literal(edge))
	}
}

// edges are round numbers that span the values but for outliers, one of which
// would otherwise squeeze all the rest into a single bar.
func (c *ColumnProfile) edges() []float64 {
	low, high := c.Numbers.fences()
	if low == high {
		low, high = c.low, c.high
	}
	low, high = max(low, c.low), min(high, c.high)
	step := roundStep((high - low) / histogramBars)
	// Edges any closer than this could not be told apart in print.
	if !(step > max(math.Abs(low), math.Abs(high))*1e-11) {
		return nil
	}
	var edges []float64
	for i := math.Floor(low / step); i <= math.Floor(high/step)+1; i++ {
		edge, _ := strconv.ParseFloat(formatNumber(i*step), 64)
		edges = append(edges, edge)
	}
	return edges
}

// roundStep is the least of 1, 2 and 5 times a power of ten that is at least step.
func roundStep(step float64) float64 {
	unit := math.Pow(10, math.Floor(math.Log10(step)))
	for _, factor := range []float64{1, 2, 5} {
		if factor*unit >= step {
			return factor * unit
		}
	}
	return 10 * unit
}

// formatNumber drops the last digits, where binary fractions leave noise.
func formatNumber(f float64) string { return strconv.FormatFloat(f, 'g', 13, 64) }
