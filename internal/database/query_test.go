package database

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/auditgate/auditgate/internal/database/engine"
)

func TestRowLimits(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		for _, c := range []struct {
			sql       string
			rows      int
			truncated bool
		}{
			{"SELECT id FROM invoices -- LIMIT 500", 100, true},
			{"SELECT id FROM invoices WHERE id <= 100", 100, false},
			{"SELECT 'LIMIT' FROM (SELECT id FROM invoices LIMIT 500) s", 100, true},
			{"SELECT id FROM invoices limit 0", 0, false},
			{"SELECT id FROM invoices LIMIT 1000", 1000, false},
			{"SELECT id FROM invoices LIMIT 1000 + 1;", 1000, true},
			{"SELECT id FROM invoices UNION ALL SELECT 1 LIMIT 300 OFFSET 1400", 101, false},
		} {
			if result := db.query(c.sql); len(result.Rows) != c.rows || result.Truncated != c.truncated {
				t.Errorf("%s: %d rows, truncated %t", c.sql, len(result.Rows), result.Truncated)
			}
		}
		equal(t, db.query("SELECT id FROM invoices ORDER BY id DESC").Rows[99][0].Text, "1401")
	})
}

func TestByteLimit(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		for _, width := range []int{300, 5000} {
			result, err := db.Query(t.Context(), "SELECT id, '"+strings.Repeat("é", width)+"' FROM invoices", 4096)
			must(t, err)
			if !result.Truncated || result.Bytes > 4096 || len(result.Rows) == 0 {
				t.Fatalf("truncated %t, %d bytes, %d rows", result.Truncated, result.Bytes, len(result.Rows))
			}
			equal(t, strings.HasSuffix(result.Rows[0][1].Text, "é…"), width == 5000)
		}
		db.admits("SELECT 1")
	})
}

func rowsAsJSON(t *testing.T, result *QueryResult) string {
	encoded, err := json.Marshal(result.Rows)
	must(t, err)
	return string(encoded)
}

func TestSQLiteValuesAreExact(t *testing.T) {
	db := newSQLite(t, `CREATE TABLE t (a date, b timestamp, c datetime, d boolean);
		INSERT INTO t VALUES ('2024-02-29', 'soon', 1700000000, 2)`)
	values := db.query("SELECT *, 9007199254740993, -7, 0.1 + 0.2, 2.0, 1e999, " +
		"NULL, x'00ff', CAST(x'ff' AS text), '' FROM t")
	equal(t, rowsAsJSON(t, values), `[["2024-02-29","soon",1700000000,2,"9007199254740993",-7,0.30000000000000004,`+
		`2.0,"Infinity",null,"\\x00ff","\\xff",""]]`)

	computed := db.query("SELECT floor(-1.5), ceil(9007199254740993), sqrt(NULL), ln(0), log(2, 8), " +
		"pow(NULL, 0), sqrt('4')")
	equal(t, rowsAsJSON(t, computed), `[[-2.0,"9007199254740993",null,null,3.0,null,2.0]]`)
}

func TestPostgresValuesAreExact(t *testing.T) {
	db := newPostgres(t, "").asRole(`ALTER ROLE ROLE_NAME SET DateStyle = German;
		ALTER ROLE ROLE_NAME SET extra_float_digits = -5;
		ALTER ROLE ROLE_NAME SET bytea_output = escape`)
	result := db.query(`SELECT 9007199254740993, 12345678901234567890.10, 0.1::float8 + 0.2,
		'NaN'::float8, '-Infinity'::float4, 'NaN'::numeric, NULL, '', true, date '2024-02-29',
		'infinity'::timestamp, '\x00ff'::bytea, ARRAY[1, NULL], '{"n": 1e400}'::json`)
	const want = `[["9007199254740993","12345678901234567890.10",0.30000000000000004,"NaN","-Infinity","NaN",` +
		`null,"",true,"2024-02-29","infinity","\\x00ff","{1,NULL}","{\"n\": 1e400}"]]`
	equal(t, rowsAsJSON(t, result), want)
	equal(t, result.Notes, nil)
}

func TestCellsStayText(t *testing.T) {
	db := newSQLite(t, shop)
	result := db.query(`SELECT 'a|b' AS "<b>", NULL AS b, 'NULL' AS c, '*NULL*' AS d,
		'x' || char(10, 27) || '# y' AS e, '' AS f, '[a](b)' AS g`)
	contains(t, strings.Join(strings.Fields(result.Markdown()), " "),
		`| \<b\> | b |`, `| a\|b | *NULL* | NULL | \*NULL\* | "x\\n\\x1b\# y" | "" | \[a\](b) |`, "1 row, ")
}

const endless = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT count(*) FROM n"

func TestAnEndlessQueryIsStopped(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		db.admits("SELECT 1")
		usual := db.timeLimit
		db.timeLimit = 500 * time.Millisecond
		if _, err := db.Query(t.Context(), endless, testBytes); !errors.Is(err, engine.ErrTimeout) {
			t.Errorf("got %v, want a timeout", err)
		}
		db.timeLimit = usual
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(200*time.Millisecond, cancel)
		if _, err := db.Query(ctx, endless, testBytes); err == nil {
			t.Error("a cancelled query was answered")
		}
		if strings.HasPrefix(db.address, "postgres") {
			const countRunning = "SELECT count(*) FROM pg_stat_activity " +
				"WHERE datname = current_database() AND state = 'active' AND application_name = 'auditgate'"
			equal(t, db.exec(countRunning), "0")
		}
		db.admits("SELECT 1")
	})
}

func TestConcurrentCalls(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		var group sync.WaitGroup
		for range 6 {
			group.Go(func() {
				db.admits("SELECT count(*) FROM invoices", "SELECT 2")
				db.refuses(engine.Failed, "SELECT absent")
			})
		}
		group.Wait()
	})
}

func TestPostgresReconnects(t *testing.T) {
	db := newPostgres(t, shop)
	first := db.query("SELECT pg_backend_pid()")
	contains(t, first.Markdown(), "superuser")
	equal(t, db.query("SELECT pg_backend_pid()").Rows, first.Rows)
	db.exec("SELECT pg_terminate_backend(" + first.Rows[0][0].Text + ", 30000)")
	db.admits("SELECT 1")
}

func TestWriteAheadLog(t *testing.T) {
	db := newSQLite(t, "PRAGMA journal_mode = WAL;"+shop)
	equal(t, db.query("SELECT count(*) FROM users").Rows[0][0].Text, "2")
	equal(t, filesBeside(t, db.address), []string{"shop.db"})

	err := db.engine.Read(t.Context(), func(engine.Session) error {
		db.exec("CREATE TABLE more AS SELECT * FROM invoices")
		return nil
	})
	if err == nil {
		t.Error("a write during a read without locks went unnoticed")
	}

	owner, err := sql.Open("sqlite3", db.address)
	must(t, err)
	defer owner.Close()
	_, err = owner.Exec("INSERT INTO users VALUES (3, 'only in the log')")
	must(t, err)
	equal(t, db.query("SELECT count(*) FROM users").Rows[0][0].Text, "3")
}

func TestAKeptConnectionFollowsTheFile(t *testing.T) {
	db := newSQLite(t, shop)
	users := func() string { return db.query("SELECT count(*) FROM users").Rows[0][0].Text }
	equal(t, users(), "2")
	db.exec("INSERT INTO users VALUES (3, 'x')")
	equal(t, users(), "3")
	db.exec("PRAGMA journal_mode = WAL; INSERT INTO users VALUES (4, 'x')")
	equal(t, users(), "4")
	equal(t, filesBeside(t, db.address), []string{"shop.db"})

	db.exec("PRAGMA journal_mode = DELETE")
	equal(t, users(), "4")
	if runtime.GOOS != "windows" { // where an open file cannot be replaced
		must(t, os.Rename(newSQLite(t, shop).address, db.address))
		equal(t, users(), "2")
	}
}

func TestSecretsAreMasked(t *testing.T) {
	token, opaque := "ghp"+"_R7mQ2xVb9LkT4wZc8NpH3sYd6FgJ1aUe5KoW", "q8Zr2LmX"+"9vTb4NcK7wPd3HsY"
	script := strings.NewReplacer("TOKEN", token, "OPAQUE", opaque).Replace(`
		CREATE TABLE accounts (note text DEFAULT 'TOKEN', api_key text, token_address text);
		INSERT INTO accounts VALUES ('use TOKEN', 'OPAQUE', 'k5Vn8QwE2rTy6UiO9pLs'), ('use TOKEN', 'OPAQUE', NULL)`)
	onBothEngines(t, script, func(t *testing.T, db *fixture) {
		schema, err := db.Schema(t.Context(), "")
		must(t, err)
		cut, err := db.Query(t.Context(), "SELECT note || ' "+strings.Repeat("-", 300)+"' FROM accounts", 256)
		must(t, err)
		result := db.query("SELECT * FROM accounts")
		for _, report := range []Report{result, cut, db.profile("accounts"), schema} {
			encoded, err := json.Marshal(report)
			must(t, err)
			shown := report.Markdown() + string(encoded)
			if !strings.Contains(shown, "MASKED") || strings.Contains(shown, token[4:12]) ||
				strings.Contains(shown, opaque) {
				t.Error(shown)
			}
		}
		contains(t, result.Markdown(), "k5Vn8QwE2rTy6UiO9pLs", engine.MaskedNote)
	})
}

func TestFileAddresses(t *testing.T) {
	db := newSQLite(t, shop)
	dir := filepath.Dir(db.address)
	const name = "my shop #1 é.db"
	must(t, os.Rename(db.address, filepath.Join(dir, name)))
	for _, address := range []string{
		name, filepath.Join(dir, name), "sqlite:///" + name,
		"SQLite+aiosqlite:///./" + name + "?mode=rwc", "file:./" + name,
		"sqlite:///" + filepath.ToSlash(filepath.Join(dir, name)), "sqlite:///my%20shop%20%231%20é.db",
	} {
		auditor, err := Open(address, dir)
		must(t, err)
		if _, err := auditor.Query(t.Context(), "SELECT name FROM users", testBytes); err != nil {
			t.Errorf("%s: %v", address, err)
		}
	}
}

func TestNoErrorHoldsThePassword(t *testing.T) {
	// A socket in an empty folder: nothing listens there.
	socket := "host=" + filepath.ToSlash(t.TempDir())
	for _, address := range []string{
		"postgresql+psycopg://u:SECRET@/db?" + socket, "postgres://u:a@SECRET@/db?" + socket,
		"postgres:///db?password=SECRET&" + socket, "postgres://u:1/SECRET@/db?" + socket,
		"postgres://u:1?SECRET@/db", "postgres://u:SECRET%zz@/db?" + socket, "postgres://u:SECRET@:port/db",
		socket + " password=SECRET", socket + " password='SECRET",
		"mysql://u:SECRET@h/db", "postgres:/u:SECRET@h/db", "u:SECRET@h/db", "Server=h;Password=SECRET",
	} {
		auditor, err := Open(address, t.TempDir())
		if err == nil {
			_, err = auditor.Health(t.Context())
		}
		if err == nil || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
