package database

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/report"
)

// Markdown implements Report.
func (r *QueryResult) Markdown() string {
	var p page
	rows := make([][]string, 1, 1+len(r.Rows))
	for _, name := range r.Columns {
		rows[0] = append(rows[0], text(name))
	}
	for _, row := range r.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = cell(value)
		}
		rows = append(rows, cells)
	}
	if len(r.Columns) > 0 {
		p.table(rows)
	}
	summary := report.Count(r.RowCount, "row")
	if r.Truncated {
		summary += " (truncated)"
	}
	return p.footer(r.Notes, summary+", "+report.Count(r.Bytes, "byte"), r.ElapsedMS)
}

// Markdown implements Report.
func (s *Schema) Markdown() string {
	var p page
	p.block("# Schema")
	for _, table := range s.Tables {
		p.describe(table)
	}
	if len(s.Tables) > 0 {
		p.block("## Relationships")
		var edges []string
		for _, relationship := range s.Relationships {
			edges = append(edges, relationship.String())
		}
		p.list(edges)
		p.code("mermaid", s.Mermaid)
	}
	return p.footer(s.Notes,
		report.Count(len(s.Tables), "table")+", "+report.Count(len(s.Relationships), "foreign key"), s.ElapsedMS)
}

func (p *page) describe(table *engine.Table) {
	p.block("## %s (%s)", text(table.Label), table.Kind)
	if table.Problem != "" {
		p.block("Its columns cannot be read: %s", text(table.Problem))
	} else {
		rows := [][]string{{"Column", "Type", "Null", "Key", "Default"}}
		for _, c := range table.Columns {
			nullable := "no"
			if c.Nullable {
				nullable = "yes"
			}
			keys, initial := joinKeys(keysOf(table, c.Name)), report.MarkdownText(c.Default)
			rows = append(rows, []string{text(c.Name), report.MarkdownText(c.Type), nullable, keys, initial})
		}
		p.table(rows)
	}
	p.code("sql", table.DDL)
}

func (r Relationship) String() string {
	return fmt.Sprintf("%s (%s) → %s (%s)",
		r.Table, strings.Join(r.Columns, ", "), r.Parent, strings.Join(r.ParentColumns, ", "))
}

// Markdown implements Report.
func (profile *Profile) Markdown() string {
	var p page
	p.block("# Profile of %s", text(profile.Table))
	p.list(profile.Notes)
	p.block("## Anomalies")
	var anomalies []string
	for _, anomaly := range profile.Anomalies {
		anomalies = append(anomalies, anomaly.Column+": "+anomaly.Message)
	}
	p.listOrNone(anomalies)
	p.block("## Columns")
	rows := [][]string{{"Column", "Type", "Key", "Nulls", "Distinct", "Min", "Max"}}
	for _, c := range profile.Columns {
		low, high := "", ""
		if c.Min.Kind != engine.Null {
			low, high = cell(c.Min), cell(c.Max)
		}
		nulls := fmt.Sprintf("%d (%s)", c.Nulls, percent(c.NullRate))
		keys, distinct := joinKeys(c.Keys), strconv.FormatInt(c.Distinct, 10)
		rows = append(rows, []string{text(c.Name), report.MarkdownText(c.Type), keys, nulls, distinct, low, high})
	}
	p.table(rows)
	for _, c := range profile.Columns {
		p.distribution(c)
	}
	summary := report.Count(int(profile.Rows), "row")
	if profile.RowsEstimated {
		summary = "about " + summary
	}
	if profile.Sampled {
		summary += fmt.Sprintf(" (%d sampled)", profile.SampleRows)
	}
	return p.footer(nil, summary, profile.ElapsedMS)
}

func (p *page) distribution(c *ColumnProfile) {
	if c.Numbers == nil && len(c.Histogram) == 0 {
		return
	}
	p.block("### %s", text(c.Name))
	if d := c.Numbers; d != nil {
		p.block("Mean %.8g, standard deviation %.8g, quartiles %s, %s and %s. Outliers: %d by IQR, %d by Z-score.",
			d.Mean, d.StdDev, formatNumber(d.Q1), formatNumber(d.Median), formatNumber(d.Q3),
			d.IQROutliers, d.ZOutliers)
	} else if int64(len(c.Histogram)) < c.Distinct {
		p.block("The commonest of %d values:", c.Distinct)
	}
	if len(c.Histogram) > 0 {
		p.code("text", chart(c.Histogram))
	}
}

func chart(bars []Bar) string {
	const longestBar = 30
	width, most := 0, int64(1)
	for _, bar := range bars {
		width, most = max(width, utf8.RuneCountInString(visible(bar.Label))), max(most, bar.Count)
	}
	var out strings.Builder
	for _, bar := range bars {
		length := (bar.Count*longestBar + most - 1) / most
		line := fmt.Sprintf("%-*s  %*d %s",
			width, visible(bar.Label), len(strconv.FormatInt(most, 10)), bar.Count, strings.Repeat("█", int(length)))
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return out.String()
}

// Markdown implements Report.
func (h *Health) Markdown() string {
	var p page
	p.block("# Database health")
	var found, statements []string
	for _, key := range h.UnindexedForeignKeys {
		found, statements = append(found, key.String()), append(statements, key.Fix)
	}
	p.findings("Foreign keys with no index", found, slices.Compact(statements))
	found, statements = nil, nil
	for _, orphans := range h.Orphans {
		found = append(found, orphans.String()+": "+report.Count(int(orphans.Rows), "row"))
		statements = append(statements, orphans.Query)
	}
	p.findings("Orphan rows", found, statements)
	p.findings("Tables with no primary key", h.NoPrimaryKey, nil)
	if len(h.NotChecked) > 0 {
		p.findings("Not checked", h.NotChecked, nil)
	}
	p.block("## Row counts")
	rows := [][]string{{"Table", "Rows"}}
	for _, size := range h.Tables {
		rows = append(rows, []string{text(size.Table), size.count()})
	}
	p.table(rows)
	return p.footer(h.Notes, report.Count(len(h.Tables), "table"), h.ElapsedMS)
}

func (s *TableSize) count() string {
	switch {
	case s.Rows == nil:
		return "unknown"
	case s.Estimated:
		return fmt.Sprintf("about %d", *s.Rows)
	}
	return strconv.FormatInt(*s.Rows, 10)
}

func (p *page) findings(title string, found, statements []string) {
	p.block("## %s", title)
	p.listOrNone(found)
	if len(statements) > 0 {
		p.code("sql", strings.Join(statements, "\n"))
	}
}

func (p *page) listOrNone(items []string) {
	if len(items) == 0 {
		p.block("None found.")
	}
	p.list(items)
}
