package database

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/jackc/pgx/v5/pgconn"

	"github.com/auditgate/auditgate/internal/database/engine"
)

const shop = `
CREATE TABLE users (id integer PRIMARY KEY, name text);
CREATE TABLE invoices (id integer PRIMARY KEY, user_id integer REFERENCES users (id), amount integer);
INSERT INTO users VALUES (1, 'Ada'), (2, NULL);
WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1500)
INSERT INTO invoices SELECT i, 1, 100 + i % 10 FROM n;
`

// A fixture is a scratch database, with an auditor and its owner's way in.
type fixture struct {
	*Auditor
	t       *testing.T
	address string
	// exec runs a script, and on PostgreSQL returns the first cell of its last result.
	exec func(script string) string
}

func onBothEngines(t *testing.T, script string, test func(t *testing.T, db *fixture)) {
	t.Run("sqlite", func(t *testing.T) { test(t, newSQLite(t, script)) })
	t.Run("postgres", func(t *testing.T) { test(t, newPostgres(t, script)) })
}

func newSQLite(t *testing.T, script string) *fixture {
	path := filepath.Join(t.TempDir(), "shop.db")
	return newFixture(t, path, script, func(script string) string {
		owner, err := sql.Open("sqlite3", path)
		must(t, err)
		defer owner.Close()
		_, err = owner.Exec(script)
		must(t, err)
		return ""
	})
}

// newPostgres connects as a superuser, whom nothing but the guard holds back.
func newPostgres(t *testing.T, script string) *fixture {
	server := os.Getenv("AUDITGATE_TEST_POSTGRES_URL")
	if server == "" {
		t.Skip("needs PostgreSQL: run the tests under scripts/test-postgres, or set AUDITGATE_TEST_POSTGRES_URL")
	}
	address, err := url.Parse(server)
	must(t, err)
	name := scratchName()
	address.Path = name
	execPostgres(t, server, "CREATE DATABASE "+name)
	t.Cleanup(func() { execPostgres(t, server, "DROP DATABASE "+name+" WITH (FORCE)") })
	return newFixture(t, address.String(), script,
		func(script string) string { return execPostgres(t, address.String(), script) })
}

func scratchName() string { return "auditgate_test_" + strings.ToLower(rand.Text()) }

func execPostgres(t *testing.T, address, script string) string {
	t.Helper()
	ctx := context.Background() // the test's own has ended by clean-up time
	conn, err := pgconn.Connect(ctx, address)
	must(t, err)
	defer conn.Close(ctx)
	results, err := conn.Exec(ctx, script).ReadAll()
	must(t, err)
	if len(results) == 0 || len(results[len(results)-1].Rows) == 0 {
		return ""
	}
	return string(results[len(results)-1].Rows[0][0])
}

func newFixture(t *testing.T, address, script string, exec func(string) string) *fixture {
	if script != "" {
		exec(script)
	}
	auditor, err := Open(address, "")
	must(t, err)
	auditor.timeLimit *= 12 // a busy machine must not fail a test that is not about time
	t.Cleanup(auditor.Close)
	return &fixture{Auditor: auditor, t: t, address: address, exec: exec}
}

// asRole returns a fixture that connects as a new role with those rights.
func (db *fixture) asRole(grants string) *fixture {
	role, password := scratchName(), rand.Text()
	grants = strings.ReplaceAll(grants, "ROLE_NAME", role)
	db.exec("CREATE ROLE " + role + " LOGIN PASSWORD '" + password + "'; " + grants)
	db.t.Cleanup(func() { db.exec("DROP OWNED BY " + role + "; DROP ROLE " + role) })
	address, err := url.Parse(db.address)
	must(db.t, err)
	address.User = url.UserPassword(role, password)
	return newFixture(db.t, address.String(), "", db.exec)
}

const testBytes = 1 << 20

func (db *fixture) query(sql string) *QueryResult {
	db.t.Helper()
	result, err := db.Query(db.t.Context(), sql, testBytes)
	if err != nil {
		db.t.Fatalf("%s: %v", sql, err)
	}
	return result
}

func (db *fixture) admits(statements ...string) {
	db.t.Helper()
	for _, sql := range statements {
		if _, err := db.Query(db.t.Context(), sql, testBytes); err != nil {
			db.t.Errorf("%s: %v", sql, err)
		}
	}
}

func (db *fixture) refuses(reason engine.Reason, statements ...string) {
	db.t.Helper()
	for _, sql := range statements {
		_, err := db.Query(db.t.Context(), sql, testBytes)
		if refusal, ok := errors.AsType[*engine.Refusal](err); !ok || refusal.Reason != reason {
			db.t.Errorf("%.200s: got %v, want a refusal as %s", sql, err, reason)
		}
	}
}

func (db *fixture) profile(table string) *Profile {
	db.t.Helper()
	profile, err := db.Profile(db.t.Context(), table)
	must(db.t, err)
	return profile
}

func (db *fixture) health() *Health {
	db.t.Helper()
	health, err := db.Health(db.t.Context())
	must(db.t, err)
	return health
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, options...); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
