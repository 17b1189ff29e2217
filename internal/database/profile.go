package database

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// A Profile describes what a table holds.
type Profile struct {
	Table string `json:"table"`
	Rows  int64  `json:"rows"`
	// Sampled is set if the table was too large for the time limit.
	Sampled bool `json:"sampled"`
	// SampleRows is how many rows the figures describe, if Sampled.
	SampleRows int64 `json:"sample_rows,omitempty"`
	// RowsEstimated is set if not even Rows, nulls, minima and maxima could
	// be taken from the whole table.
	RowsEstimated bool             `json:"rows_estimated,omitempty"`
	Columns       []*ColumnProfile `json:"columns"`
	Anomalies     []Anomaly        `json:"anomalies"`
	Notes         []string         `json:"notes,omitempty"`
	ElapsedMS     float64          `json:"elapsed_ms"`
}

// A ColumnProfile describes what a column holds.
type ColumnProfile struct {
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Keys     []Key   `json:"keys,omitempty"`
	Nulls    int64   `json:"nulls"`
	NullRate float64 `json:"null_rate"`
	Distinct int64   `json:"distinct"`
	// NonNumbers counts NaN, infinities and text among a column's numbers.
	NonNumbers int64        `json:"non_numbers,omitempty"`
	Min        engine.Value `json:"min,omitzero"`
	Max        engine.Value `json:"max,omitzero"`
	// Numbers is left out for keys, whose size means nothing.
	Numbers *Distribution `json:"numbers,omitempty"`
	// Histogram holds ranges of numbers, or else the commonest values.
	Histogram []Bar `json:"histogram,omitempty"`

	column  engine.Column
	unique  bool
	masked  bool
	numbers int64 // how many values are measurable numbers
	mean    float64
	// low and high are the least and greatest of those.
	low, high float64
}

// A Distribution describes a column's numbers.
type Distribution struct {
	Mean   float64 `json:"mean"`
	StdDev float64 `json:"stddev"`
	Q1     float64 `json:"q1"`
	Median float64 `json:"median"`
	Q3     float64 `json:"q3"`
	// IQROutliers lie more than 1.5 interquartile ranges beyond a quartile.
	IQROutliers int64 `json:"iqr_outliers"`
	// ZOutliers lie more than 3 standard deviations from the mean.
	ZOutliers int64 `json:"z_outliers"`
	// Outliers are the few that lie farthest from the median.
	Outliers []engine.Value `json:"outliers,omitempty"`
}

// A Bar is one line of a histogram.
type Bar struct {
	Label string `json:"label"`
	Count int64  `json:"count"`
}

// A table with up to exactCells cells is profiled whole at the first try. A
// sample has about sampleCells, and no fewer than minSampleRows rows.
const (
	exactCells    = 400_000
	sampleCells   = 150_000
	minSampleRows = 1000
)

// profiler holds one call's state across its transactions.
type profiler struct {
	*Auditor
	deadline time.Time
	table    *engine.Table
	estimate int64
	warnings []string
}

// Profile describes a table or view within the time limit: all of it if that
// is possible, and otherwise a sample.
func (a *Auditor) Profile(ctx context.Context, name string) (*Profile, error) {
	began := time.Now()
	// A tenth of the time is kept for stopping a statement that ran over.
	p := &profiler{Auditor: a, deadline: began.Add(a.timeLimit * 9 / 10)}
	profile, err := p.small(ctx, name)
	if profile == nil && p.table != nil && (err == nil || errors.Is(err, engine.ErrTimeout)) {
		profile, err = p.large(ctx)
	}
	if errors.Is(err, engine.ErrTimeout) {
		return nil, fmt.Errorf("the profile was %w\nquery the columns that matter instead", err)
	} else if err != nil {
		return nil, err
	}
	profile.Anomalies = anomaliesOf(profile)
	if slices.ContainsFunc(profile.Columns, func(c *ColumnProfile) bool { return c.masked }) {
		profile.Notes = append(profile.Notes, engine.MaskedNote)
	}
	if p.table.RowSecurity {
		profile.Notes = append(profile.Notes,
			"Row-level security applies: the figures cover only the rows that this role may see.")
	}
	profile.Notes = append(profile.Notes, p.warnings...)
	profile.ElapsedMS = millisecondsSince(began)
	return profile, nil
}

// small finds the table, and profiles it if it is small.
func (p *profiler) small(ctx context.Context, name string) (profile *Profile, err error) {
	err = p.read(ctx, p.timeLimit/2, func(ctx context.Context, session engine.Session) error {
		table, err := readable(ctx, session, name)
		if err != nil {
			return err
		}
		p.table, p.warnings = table, session.Warnings()
		if p.estimate, err = session.Estimate(ctx, table); err != nil || p.estimate > p.rowsIn(exactCells) {
			return err
		}
		profile, err = measure(ctx, session, table, table.SQL())
		return err
	})
	return profile, err
}

func (p *profiler) rowsIn(cells int) int64 {
	return int64(max(cells/max(len(p.table.Columns), 1), minSampleRows))
}

func readable(ctx context.Context, session engine.Session, name string) (*engine.Table, error) {
	tables, err := session.List(ctx)
	if err != nil {
		return nil, err
	}
	table, err := find(tables, name)
	if err != nil {
		return nil, err
	}
	if err := session.Describe(ctx, []*engine.Table{table}); err != nil {
		return nil, err
	}
	if table.Problem != "" {
		return nil, engine.Refuse(engine.Failed, "%s", table.Problem)
	}
	if err := session.Admit(ctx, table); err != nil {
		return nil, err
	}
	var derived []string
	if table.Kind == engine.View || table.Kind == engine.Materialized {
		derived, err = session.Derived(ctx, table)
	}
	for i, column := range table.Columns {
		table.Columns[i].Concealed = engine.HoldsCredentials(column.Name) || slices.Contains(derived, column.Name)
	}
	return table, err
}

// large goes from cheap to thorough, and keeps the last step that finished: a
// sample, one pass over the table, the whole profile. The sample's time tells
// whether the last is worth starting.
func (p *profiler) large(ctx context.Context) (*Profile, error) {
	began := time.Now()
	profile, err := p.sample(ctx)
	if err != nil {
		return nil, err
	}
	perRow := time.Since(began).Seconds() / float64(max(profile.SampleRows, 1))
	err = p.sweep(ctx, profile)
	if err == nil && perRow*float64(profile.Rows) < time.Until(p.deadline).Seconds() {
		err = p.whole(ctx, profile)
	}
	if err != nil && !errors.Is(err, engine.ErrTimeout) {
		return nil, err
	}
	if profile.RowsEstimated {
		profile.Notes = append(profile.Notes, "The row count is an estimate, and every other figure is the sample's.")
	}
	return profile, nil
}

func (p *profiler) sample(ctx context.Context) (profile *Profile, err error) {
	want := p.rowsIn(sampleCells)
	if p.estimate <= p.rowsIn(exactCells) {
		want = minSampleRows // it looked small, yet ran out of time
	}
	err = p.read(ctx, time.Until(p.deadline), func(ctx context.Context, session engine.Session) error {
		source, spread := session.Sample(p.table, max(p.estimate, 1), want)
		if profile, err = measure(ctx, session, p.table, source); err != nil {
			return err
		}
		which := "the first %d rows"
		if spread {
			which = "%d rows from across it"
		}
		profile.Notes = []string{
			fmt.Sprintf("The table is too large for the time limit, so it was sampled: "+which+".", profile.Rows),
		}
		profile.Sampled, profile.SampleRows = true, profile.Rows
		profile.RowsEstimated, profile.Rows = true, max(p.estimate, profile.Rows)
		return nil
	})
	return profile, err
}

func (p *profiler) whole(ctx context.Context, profile *Profile) error {
	return p.read(ctx, time.Until(p.deadline), func(ctx context.Context, session engine.Session) error {
		exact, err := measure(ctx, session, p.table, p.table.SQL())
		if err == nil {
			*profile = *exact
		}
		return err
	})
}

// sweep reads the whole table once, so that a single wild value or null key,
// which a sample would miss, is still seen.
func (p *profiler) sweep(ctx context.Context, profile *Profile) error {
	return p.read(ctx, time.Until(p.deadline), func(ctx context.Context, session engine.Session) error {
		m := newMeasurement(session, p.table.SQL(), profile)
		for _, column := range profile.Columns {
			m.askExtent(column)
		}
		if err := m.run(ctx); err != nil {
			return err
		}
		for _, column := range profile.Columns {
			column.noteExtremes()
		}
		profile.RowsEstimated = false
		profile.Notes = append(profile.Notes,
			"The row count, nulls, minima and maxima are the whole table's; the other figures are the sample's.")
		return nil
	})
}
