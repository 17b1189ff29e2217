package store

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/audit"
)

// Summary is an audit without its submission and the text of its findings.
type Summary struct {
	ID        string       `json:"id"`
	Timestamp time.Time    `json:"timestamp"`
	Status    audit.Status `json:"status"`
	Category  string       `json:"category"`
	Project   string       `json:"project"`
	// Task is the first 256 bytes of the task's name.
	Task     string         `json:"task"`
	Path     string         `json:"path"`
	Language audit.Language `json:"language"`
	Model    string         `json:"model"`
	Attempt  int            `json:"attempt"`
	Findings int            `json:"finding_count"`
	Blocking int            `json:"blocking_count"`
	// Rules names each rule that fired once, those that block first.
	Rules      []string `json:"rules"`
	DurationMS float64  `json:"duration_ms"`
}

const summaryColumns = "id, at, status, category, project, task, path, language, model, attempt, findings, blocking, rules, duration_ms"

// List returns the audits that the filter selects, newest first.
func (s *Store) List(ctx context.Context, filter Filter) ([]Summary, error) {
	summaries := []Summary{}
	clauses, args := filter.clauses()
	err := eachRow(ctx, s.db, "SELECT "+summaryColumns+" FROM audits"+clauses, args, func(rows *sql.Rows) error {
		var a Summary
		var at int64
		var rules string
		err := rows.Scan(&a.ID, &at, &a.Status, &a.Category, &a.Project, &a.Task, &a.Path, &a.Language, &a.Model,
			&a.Attempt, &a.Findings, &a.Blocking, &rules, &a.DurationMS)
		a.Timestamp, a.Rules = time.UnixMicro(at).UTC(), splitRules(rules)
		summaries = append(summaries, a)
		return err
	})
	return summaries, s.explain("read", err)
}

// Measure is the part of an audit that statistics are made from.
type Measure struct {
	Timestamp  time.Time
	Status     audit.Status
	Attempt    int
	Rules      []string
	DurationMS float64
}

// EachMeasure visits the audits that the filter selects, newest first.
func (s *Store) EachMeasure(ctx context.Context, filter Filter, visit func(Measure)) error {
	var at, attempt int64
	var status, rules string
	var duration float64
	clauses, args := filter.clauses()
	return s.explain(
		"read",
		eachRow(ctx, s.db, "SELECT at, status, attempt, rules, duration_ms FROM audits"+clauses, args,
			func(rows *sql.Rows) error {
				if err := rows.Scan(&at, &status, &attempt, &rules, &duration); err != nil {
					return err
				}
				visit(Measure{time.UnixMicro(at), audit.Status(status), int(attempt), splitRules(rules), duration})
				return nil
			}),
	)
}

func splitRules(rules string) []string {
	if rules == "" {
		return []string{}
	}
	return strings.Split(rules, ",")
}
