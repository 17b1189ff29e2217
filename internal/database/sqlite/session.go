package sqlite

import (
	"context"
	"database/sql/driver"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-sqlite3"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// A session is one connection. It implements engine.Session.
type session struct {
	dialect
	conn *sqlite3.SQLiteConn
	// file is the database as it was when conn was opened.
	file fs.FileInfo
}

func (s *session) close() { s.conn.Close() }

func (s *session) rollBack() error {
	_, err := s.conn.Exec("ROLLBACK", nil)
	return err
}

func (*session) Warnings() []string { return nil }

// Admit admits all: an SQLite view can call nothing that has a side effect.
func (*session) Admit(context.Context, *engine.Table) error { return nil }

func (s *session) Fetch(ctx context.Context, statements ...string) ([][]engine.Row, error) {
	all := make([][]engine.Row, len(statements))
	for i, sql := range statements {
		var err error
		if all[i], err = s.rows(ctx, sql); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (s *session) rows(ctx context.Context, sql string) ([]engine.Row, error) {
	var all []engine.Row
	err := s.query(ctx, sql, func(rows *sqlite3.SQLiteRows) error {
		return eachRow(rows, func(row engine.Row) bool {
			all = append(all, row)
			return true
		})
	})
	return all, explain(ctx, err)
}

// query prepares the text itself, because the driver's Query would run every statement in it.
func (s *session) query(ctx context.Context, sql string, read func(*sqlite3.SQLiteRows) error) error {
	statement, err := s.conn.Prepare(sql)
	if err != nil {
		return err
	}
	defer statement.Close()
	rows, err := statement.(*sqlite3.SQLiteStmt).QueryContext(ctx, nil)
	if err != nil {
		return err
	}
	defer rows.Close()
	return read(rows.(*sqlite3.SQLiteRows))
}

func eachRow(rows *sqlite3.SQLiteRows, take func(engine.Row) bool) error {
	// The driver rewrites what is stored in DATE, TIMESTAMP and BOOLEAN columns,
	// and zeroes what it cannot parse. It goes by this very slice.
	declared := rows.DeclTypes()
	clear(declared)
	cells := make([]driver.Value, len(declared))
	for {
		if err := rows.Next(cells); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		row := make(engine.Row, len(cells))
		for i, cell := range cells {
			row[i] = valueOf(cell)
		}
		if !take(row) {
			return nil
		}
	}
}

// longestBlob is more than any answer shows.
const longestBlob = 1 << 20

func valueOf(cell driver.Value) engine.Value {
	switch cell := cell.(type) {
	case int64:
		return engine.Value{Kind: engine.Integer, Text: strconv.FormatInt(cell, 10)}
	case float64:
		return engine.Value{Kind: engine.Float, Text: formatFloat(cell)}
	case []byte:
		return engine.Value{Kind: engine.Text, Text: `\x` + hex.EncodeToString(cell[:min(len(cell), longestBlob)])}
	case string:
		if !utf8.ValidString(cell) {
			return valueOf([]byte(cell[:min(len(cell), longestBlob)]))
		}
		return engine.Value{Kind: engine.Text, Text: cell}
	}
	return engine.Value{}
}

// formatFloat writes the shortest text that reads back as f, and as a float.
func formatFloat(f float64) string {
	switch size := math.Abs(f); {
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case size >= 1e15, size > 0 && size < 1e-4:
		return strconv.FormatFloat(f, 'e', -1, 64)
	}
	text := strconv.FormatFloat(f, 'f', -1, 64)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}
