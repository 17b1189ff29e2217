// Package database lets an agent question a PostgreSQL or SQLite database that
// it cannot change.
//
// A statement's fault is an *engine.Refusal, and a time limit is
// engine.ErrTimeout. No error or report holds the address's password. What package
// secrets recognises in a cell or in DDL is masked.
package database

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// TimeLimit bounds a query, a profile and a reading of the schema.
const TimeLimit = 5 * time.Second

// An Auditor questions one database. It is safe for concurrent use.
type Auditor struct {
	engine    engine.Engine
	timeLimit time.Duration
}

// A Report is any of the auditor's answers. It also marshals as JSON.
type Report interface{ Markdown() string }

// Open reads the address and does no I/O. A relative file name starts at dir.
func Open(address, dir string) (*Auditor, error) {
	opened, err := openEngine(address, dir)
	if err != nil {
		return nil, err
	}
	return &Auditor{engine: opened, timeLimit: TimeLimit}, nil
}

// Close releases the connection.
func (a *Auditor) Close() { a.engine.Close() }

// A QueryResult is the answer to a query.
type QueryResult struct {
	*engine.Result
	ElapsedMS float64 `json:"elapsed_ms"`
}

// Query runs one read-only statement. Its cells take maxBytes at most.
func (a *Auditor) Query(ctx context.Context, sql string, maxBytes int) (*QueryResult, error) {
	began := time.Now()
	ctx, cancel := context.WithTimeout(ctx, a.timeLimit)
	defer cancel()
	if err := engine.CheckText(sql); err != nil {
		return nil, err
	}
	result, err := a.engine.Query(ctx, strings.TrimPrefix(sql, "\uFEFF"), maxBytes)
	if errors.Is(err, engine.ErrTimeout) {
		return nil, fmt.Errorf("the query was %w\nit has %s: filter it, or join on indexed columns", err, a.timeLimit)
	} else if err != nil {
		return nil, err
	}
	return &QueryResult{Result: result, ElapsedMS: millisecondsSince(began)}, nil
}

// read is one transaction that may take that long.
func (a *Auditor) read(
	ctx context.Context, limit time.Duration, read func(context.Context, engine.Session) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return a.engine.Read(ctx, func(session engine.Session) error { return read(ctx, session) })
}

func millisecondsSince(began time.Time) float64 {
	return float64(time.Since(began).Microseconds()) / 1000
}
