package database

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/report"
)

// A measurement gathers questions about one source of rows, and has the
// database answer them together.
type measurement struct {
	session engine.Session
	source  string
	profile *Profile

	// columns is the first round's scan, which all columns share.
	columns    *scan
	scans      []*scan
	statements []question[[]engine.Row]
}

// A scan is one pass over a FROM item, for any number of aggregates.
type scan struct {
	source     string
	aggregates []question[engine.Value]
}

type question[Answer any] struct {
	sql    string
	answer func(Answer)
}

// aggregatesPerScan stays well under both engines' limits on a select list.
const aggregatesPerScan = 400

// measure takes three round trips however many columns there are, since each
// round's questions depend on the answers of the one before.
func measure(ctx context.Context, session engine.Session, table *engine.Table, source string) (*Profile, error) {
	profile := &Profile{Table: table.Label, Columns: []*ColumnProfile{}}
	for _, column := range table.Columns {
		profile.Columns = append(profile.Columns, &ColumnProfile{
			Name: column.Name, Type: column.Type, Keys: keysOf(table, column.Name),
			column: column, unique: isUnique(table, []string{column.Name}),
		})
	}
	m := newMeasurement(session, source, profile)
	for _, ask := range []func(*ColumnProfile){m.askTotals, m.askSpread, m.askOutliers} {
		for _, column := range profile.Columns {
			ask(column)
		}
		if err := m.run(ctx); err != nil {
			return nil, err
		}
	}
	return profile, nil
}

// newMeasurement starts by asking for the number of rows.
func newMeasurement(session engine.Session, source string, profile *Profile) *measurement {
	m := &measurement{session: session, source: source, profile: profile}
	m.columns = m.scan(source)
	m.columns.ask(func(v engine.Value) { profile.Rows = v.Int() }, "count(*)")
	return m
}

func (m *measurement) scan(source string) *scan {
	s := &scan{source: source}
	m.scans = append(m.scans, s)
	return s
}

// numbers is a FROM item with the column's numbers as x. Its OFFSET keeps the
// planner from converting each value again for every aggregate.
func (m *measurement) numbers(c *ColumnProfile) string {
	return fmt.Sprintf("(SELECT %s AS x, %s AS stored FROM %s LIMIT %d OFFSET 0) AS numbers",
		m.session.Number(c.column), m.session.Comparable(c.column), m.source, int64(math.MaxInt64))
}

func (s *scan) ask(answer func(engine.Value), format string, args ...any) {
	s.aggregates = append(s.aggregates, question[engine.Value]{fmt.Sprintf(format, args...), answer})
}

func (m *measurement) statement(answer func([]engine.Row), sql string) {
	m.statements = append(m.statements, question[[]engine.Row]{sql, answer})
}

// run gives the answers in the order of asking, and none unless it has them all.
func (m *measurement) run(ctx context.Context) error {
	for _, s := range m.scans {
		for chunk := range slices.Chunk(s.aggregates, aggregatesPerScan) {
			m.statement(func(rows []engine.Row) {
				for i, q := range chunk {
					q.answer(rows[0][i])
				}
			}, "SELECT "+strings.Join(texts(chunk), ", ")+" FROM "+s.source)
		}
	}
	statements := m.statements
	m.scans, m.statements = nil, nil
	if len(statements) == 0 {
		return nil
	}
	answers, err := m.session.Fetch(ctx, texts(statements)...)
	if err != nil {
		return err
	}
	for i, q := range statements {
		q.answer(answers[i])
	}
	return nil
}

func texts[Answer any](questions []question[Answer]) []string {
	sql := make([]string, len(questions))
	for i, q := range questions {
		sql[i] = q.sql
	}
	return sql
}

// askExtent asks for the figures that need no sorting.
func (m *measurement) askExtent(c *ColumnProfile) {
	m.columns.ask(func(v engine.Value) {
		c.Nulls = m.profile.Rows - v.Int()
		c.NullRate = float64(c.Nulls) / float64(max(m.profile.Rows, 1))
	}, "count(%s)", countable(c.column))
	if c.column.Class != engine.Categorical {
		m.columns.ask(func(v engine.Value) { c.Min = c.shown(v) }, "min(%s)", m.session.Comparable(c.column))
		m.columns.ask(func(v engine.Value) { c.Max = c.shown(v) }, "max(%s)", m.session.Comparable(c.column))
	}
}

// countable lets a NOT NULL column be counted without being read.
func countable(column engine.Column) string {
	if !column.Nullable {
		return "*"
	}
	return engine.Quote(column.Name)
}

func (m *measurement) askTotals(c *ColumnProfile) {
	m.askExtent(c)
	if c.unique {
		m.columns.ask(func(v engine.Value) { c.Distinct = v.Int() }, "count(%s)", countable(c.column))
	} else {
		m.columns.ask(func(v engine.Value) { c.Distinct = v.Int() }, "count(DISTINCT %s)",
			m.session.Comparable(c.column))
	}
	if c.has(PrimaryKey) || c.has(ForeignKey) || c.column.Class != engine.Numeric && c.column.Class != engine.Untyped {
		return
	}
	numbers := m.scan(m.numbers(c))
	numbers.ask(func(v engine.Value) {
		if c.numbers = v.Int(); c.numbers > 0 || c.column.Class == engine.Numeric {
			c.NonNumbers = m.profile.Rows - c.Nulls - c.numbers
		}
	}, "count(x)")
	numbers.ask(func(v engine.Value) { c.mean = v.Float() }, "avg(x)")
	numbers.ask(func(v engine.Value) { c.low = v.Float() }, "min(x)")
	numbers.ask(func(v engine.Value) { c.high = v.Float() }, "max(x)")
}

func (m *measurement) askSpread(c *ColumnProfile) {
	if c.numbers > 0 {
		m.statement(func(rows []engine.Row) {
			row := rows[0]
			c.Numbers = &Distribution{
				Mean:   c.mean,
				Q1:     row[0].Float(),
				Median: row[1].Float(),
				Q3:     row[2].Float(),
				StdDev: row[3].Float(),
			}
		}, m.session.Spread(m.numbers(c), c.numbers, c.mean))
	}
	repeats := c.Distinct < m.profile.Rows-c.Nulls
	if repeats && (c.numbers == 0 || c.Distinct <= histogramBars) {
		m.askCommonest(c)
	}
}

func (c *ColumnProfile) has(key Key) bool { return slices.Contains(c.Keys, key) }

// longestValue bounds a value shown in a profile, in characters.
const longestValue = 60

func (c *ColumnProfile) shown(value engine.Value) engine.Value {
	c.masked = c.column.Concealed && engine.Conceal(&value) || engine.Mask(&value) || c.masked
	if value.Kind == engine.Text {
		value.Text = report.Shorten(value.Text, longestValue)
	}
	return value
}
