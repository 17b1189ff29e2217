package database

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/report"
)

// An Anomaly is something in a column that deserves a look.
type Anomaly struct {
	Column string `json:"column"`
	// Kind is null-key, mostly-null, outliers or non-numbers.
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

const (
	outlierExamples = 5
	mostlyNull      = 0.5
)

// fences are Tukey's.
func (d *Distribution) fences() (low, high float64) {
	reach := 1.5 * (d.Q3 - d.Q1)
	return d.Q1 - reach, d.Q3 + reach
}

// zBounds have no width where every value is the same but for rounding, and then exclude nothing.
func (d *Distribution) zBounds() (low, high float64) {
	if d.StdDev <= math.Abs(d.Mean)*1e-14 {
		return -math.MaxFloat64, math.MaxFloat64
	}
	return d.Mean - 3*d.StdDev, d.Mean + 3*d.StdDev
}

// usual is the range outside which a value is an outlier. Where half of the
// values are equal the fences would mark all the others, so they are not used.
func (d *Distribution) usual() (low, high float64) {
	low, high = d.zBounds()
	if d.Q3 > d.Q1 {
		fenceLow, fenceHigh := d.fences()
		return max(low, fenceLow), min(high, fenceHigh)
	}
	return low, high
}

func (m *measurement) askOutliers(c *ColumnProfile) {
	d := c.Numbers
	if d == nil {
		return
	}
	numbers := m.scan(m.numbers(c))
	if c.Histogram == nil {
		c.askRanges(numbers)
	}
	outside := func(low, high float64) string {
		if low <= c.low && c.high <= high {
			return ""
		}
		return fmt.Sprintf("x NOT BETWEEN %s AND %s", engine.Literal(low), engine.Literal(high))
	}
	if condition := outside(d.fences()); condition != "" {
		numbers.ask(func(v engine.Value) { d.IQROutliers = v.Int() }, "count(*) FILTER (WHERE %s)", condition)
	}
	if condition := outside(d.zBounds()); condition != "" {
		numbers.ask(func(v engine.Value) { d.ZOutliers = v.Int() }, "count(*) FILTER (WHERE %s)", condition)
	}
	if condition := outside(d.usual()); condition != "" {
		m.statement(func(rows []engine.Row) {
			for _, row := range rows {
				d.Outliers = append(d.Outliers, row[0])
			}
		}, fmt.Sprintf("SELECT stored, max(abs(x - %s)) FROM %s WHERE %s GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT %d",
			engine.Literal(d.Median), numbers.source, condition, outlierExamples))
	}
}

// noteExtremes adds the whole table's minimum and maximum to a sample's outliers.
func (c *ColumnProfile) noteExtremes() {
	d := c.Numbers
	if d == nil {
		return
	}
	low, high := d.usual()
	if c.low == c.high {
		low, high = c.low, c.high
	}
	for _, extreme := range []engine.Value{c.Min, c.Max} {
		if f := extreme.Float(); extreme.IsNumber() && !(low <= f && f <= high) &&
			!slices.Contains(d.Outliers, extreme) {
			d.Outliers = append(d.Outliers, extreme)
		}
	}
	slices.SortStableFunc(d.Outliers, func(a, b engine.Value) int {
		return cmp.Compare(math.Abs(b.Float()-d.Median), math.Abs(a.Float()-d.Median))
	})
	d.Outliers = d.Outliers[:min(len(d.Outliers), outlierExamples)]
}

func anomaliesOf(profile *Profile) []Anomaly {
	anomalies := []Anomaly{}
	inSample, nullsInSample := "", ""
	if profile.Sampled {
		inSample = " in the sample"
	}
	if profile.RowsEstimated {
		nullsInSample = inSample
	}
	for _, c := range profile.Columns {
		add := func(kind, format string, args ...any) {
			anomalies = append(anomalies, Anomaly{Column: c.Name, Kind: kind, Message: fmt.Sprintf(format, args...)})
		}
		switch nulls := report.Count(int(c.Nulls), "null") + nullsInSample; {
		case c.Nulls > 0 && c.has(PrimaryKey):
			add("null-key", "%s in the primary key", nulls)
		case c.Nulls > 0 && c.has(ForeignKey):
			add("null-key", "%s in a foreign key (%s)", nulls, percent(c.NullRate))
		case c.NullRate > mostlyNull:
			add("mostly-null", "%s of the values are null", percent(c.NullRate))
		}
		if c.NonNumbers > 0 {
			add("non-numbers", "%s%s left out of the statistics: NaN, infinite, beyond %s or not a number",
				report.Count(int(c.NonNumbers), "value"), inSample, engine.MaxMeasurable)
		}
		if d := c.Numbers; d != nil && len(d.Outliers) > 0 {
			var farthest []string
			for _, value := range d.Outliers {
				farthest = append(farthest, value.Text)
			}
			add("outliers", "outliers, farthest first: %s (%d by IQR and %d by Z-score%s; the median is %s)",
				strings.Join(farthest, ", "), d.IQROutliers, d.ZOutliers, inSample, formatNumber(d.Median))
		}
	}
	return anomalies
}
