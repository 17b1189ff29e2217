package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
)

// Save stores the records in one transaction: all of them, or none. Each needs
// a Timestamp and an ID of its own, made of lower-case letters, digits and hyphens.
func (s *Store) Save(ctx context.Context, records ...audit.Record) error {
	return s.save(ctx, func(*sql.Tx) ([]audit.Record, error) { return records, nil })
}

// save stores the records that produce returns, in the transaction that it ran in.
func (s *Store) save(ctx context.Context, produce func(*sql.Tx) ([]audit.Record, error)) error {
	var staged []string
	err := s.write(ctx, func(tx *sql.Tx) error {
		records, err := produce(tx)
		if err != nil {
			return err
		}
		var document bytes.Buffer
		for i := range records {
			if err := s.insert(tx, &records[i], &document); err != nil {
				return err
			}
			staged = append(staged, records[i].ID)
		}
		return nil
	})
	if err != nil {
		if len(staged) > 0 {
			s.settleAfterFailure(ctx)
		}
		return s.explain("write", err)
	}
	for _, id := range staged {
		if err := s.publish(id); err != nil {
			return s.explain("write", err)
		}
	}
	return nil
}

// insert overwrites document.
func (s *Store) insert(tx *sql.Tx, r *audit.Record, document *bytes.Buffer) error {
	if r.ID == "" || strings.Trim(r.ID, "abcdefghijklmnopqrstuvwxyz0123456789-") != "" {
		return fmt.Errorf("the id %q cannot name a file", r.ID)
	}
	document.Reset()
	encoder := json.NewEncoder(document)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	if err := insertRow(tx, r, document.Bytes()); err != nil {
		return err
	}
	return s.stage(r.ID, document.Bytes())
}

func insertRow(tx *sql.Tx, r *audit.Record, document []byte) error {
	otherPaths, blockedPaths, rejectedBy := listsOf(r)
	const insert = `INSERT INTO audits (` + summaryColumns + `, blocked_paths, record)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS TEXT))`
	_, err := tx.Exec(insert,
		r.ID, r.Timestamp.UnixMicro(), string(r.Status), r.Category, r.Project, taskKey(r.Name), r.Path,
		string(r.Language), r.Model, r.Attempt, len(r.Findings), audit.CountBlocking(r.Findings), ruleNames(r.Findings),
		r.DurationMS, r.Branch, r.Client, otherPaths, rejectedBy, blockedPaths, document)
	return err
}

// ruleNames lists each rule once, those that block first, separated by commas.
func ruleNames(findings []audit.Finding) string {
	var names []string
	for _, blocking := range []bool{true, false} {
		for i := range findings {
			if f := &findings[i]; f.Blocking == blocking && !slices.Contains(names, f.Rule) {
				names = append(names, f.Rule)
			}
		}
	}
	return strings.Join(names, ",")
}
