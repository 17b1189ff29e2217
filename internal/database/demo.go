package database

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/database/sqlite"
)

//go:embed demo.sql
var demoSQL string

// DemoFile is where the demo goes if no database is named.
const DemoFile = "auditgate-demo.db"

// A Demo lists the faults planted in a new demo database.
type Demo struct {
	Planted []Planted `json:"planted"`
}

// Planted is one fault, and the db subcommand that finds it.
type Planted struct {
	Anomaly string `json:"anomaly"`
	FoundBy string `json:"found_by"`
}

// Demo seeds a new SQLite file, or a PostgreSQL database that has no tables.
func (a *Auditor) Demo(ctx context.Context) (*Demo, error) {
	// To plant orphans: SQLite does not enforce a key, and PostgreSQL can add one unchecked.
	inline := ""
	afterwards := "ALTER TABLE transactions ADD FOREIGN KEY (invoice_id) REFERENCES invoices (id) NOT VALID;"
	if _, isFile := a.engine.(*sqlite.Engine); isFile {
		inline, afterwards = " REFERENCES invoices (id)", ""
	}
	err := a.engine.Create(ctx, strings.Replace(demoSQL, " /*key*/", inline, 1)+afterwards)
	if errors.Is(err, engine.ErrExists) {
		return nil, fmt.Errorf("%w, and the demo never writes into one\n"+
			"give --url a new file, or a PostgreSQL database with no tables", err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot make the demo database: %w", err)
	}
	return &Demo{Planted: []Planted{
		{"invoices.user_id has no index", "health"},
		{"5 transactions belong to no invoice", "health"},
		{"audit_events has no primary key", "health"},
		{"3 invoices have wild amounts", "profile invoices"},
		{"4 users belong to no tenant", "profile users"},
		{"users.phone is mostly null", "profile users"},
	}}, nil
}

// Markdown implements Report.
func (d *Demo) Markdown() string {
	var p page
	p.block("Made a demo database of tenants, users, invoices, transactions and audit events.")
	rows := [][]string{{"Planted", "Found by"}}
	for _, planted := range d.Planted {
		rows = append(rows, []string{planted.Anomaly, "`auditgate db " + planted.FoundBy + "`"})
	}
	p.table(rows)
	return p.String()
}
