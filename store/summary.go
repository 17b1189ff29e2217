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
	Branch     string   `json:"branch"`
	Client     string   `json:"client"`
	// Paths are the files that were judged, and those where a finding blocks.
	Paths []string `json:"paths"`
	// RejectedBy names the stages whose findings block.
	RejectedBy []string `json:"rejected_by"`
}

const summaryColumns = "id, at, status, category, project, task, path, language, model, " +
	"attempt, findings, blocking, rules, duration_ms, branch, client, other_paths, rejected_by"

// List returns the audits that the filter selects, newest first.
func (s *Store) List(ctx context.Context, filter Filter) ([]Summary, error) {
	summaries := []Summary{}
	clauses, args := filter.clauses()
	err := eachRow(ctx, s.db, "SELECT "+summaryColumns+" FROM audits"+clauses, args, func(rows *sql.Rows) error {
		var a Summary
		var at int64
		var rules, otherPaths, stages string
		err := rows.Scan(&a.ID, &at, &a.Status, &a.Category, &a.Project, &a.Task, &a.Path, &a.Language, &a.Model,
			&a.Attempt, &a.Findings, &a.Blocking, &rules, &a.DurationMS, &a.Branch, &a.Client, &otherPaths, &stages)
		a.Paths, a.RejectedBy = splitList(a.Path+otherPaths), splitList(stages)
		a.Timestamp, a.Rules = time.UnixMicro(at).UTC(), splitRules(rules)
		summaries = append(summaries, a)
		return err
	})
	return summaries, s.explain("read", err)
}

// Measure is the part of an audit that statistics are made from.
type Measure struct {
	Timestamp                time.Time
	Status                   audit.Status
	Attempt                  int
	Rules                    []string
	DurationMS               float64
	Category, Branch, Client string
	// RejectedBy and BlockedPaths are the stages and the files of the findings that block.
	RejectedBy, BlockedPaths []string
}

// EachMeasure visits the audits that the filter selects, newest first.
func (s *Store) EachMeasure(ctx context.Context, filter Filter, visit func(Measure)) error {
	const columns = "at, status, attempt, rules, duration_ms, category, branch, client, rejected_by, blocked_paths"
	var m Measure
	var at, attempt int64
	var status, rules, stages, paths string
	clauses, args := filter.clauses()
	read := func(rows *sql.Rows) error {
		err := rows.Scan(&at, &status, &attempt, &rules, &m.DurationMS,
			&m.Category, &m.Branch, &m.Client, &stages, &paths)
		if err != nil {
			return err
		}
		m.Timestamp, m.Status, m.Attempt = time.UnixMicro(at), audit.Status(status), int(attempt)
		m.Rules, m.RejectedBy, m.BlockedPaths = splitRules(rules), splitList(stages), splitList(paths)
		visit(m)
		return nil
	}
	return s.explain("read", eachRow(ctx, s.db, "SELECT "+columns+" FROM audits"+clauses, args, read))
}

func splitRules(rules string) []string {
	if rules == "" {
		return []string{}
	}
	return strings.Split(rules, ",")
}
