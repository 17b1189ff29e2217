package database

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/database/engine"
)

func TestGuardOnBothEngines(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		db.admits(
			"\uFEFF\r\n\tselect 1;\r\n",
			"; SELECT 1;;",
			"/* ; */ SELECT 1 /* ; DELETE */ ; -- x",
			"-- é\nSELECT 'é'; -- é",
			`SELECT 'it''s; DROP TABLE users', 1 AS "a;""delete"`,
			"VALUES (1, 'a'), (2, 'b')",
			"SELECT 1 UNION ALL VALUES (2)",
			"WITH v (n) AS (VALUES (1)) SELECT * FROM v",
			"SELECT id, id FROM users INTERSECT SELECT user_id, 1 FROM invoices",
			"WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n",
			"SELECT u.name, rank() OVER w, lag(amount) OVER w FROM users u JOIN invoices i ON i.user_id = u.id "+
				"WINDOW w AS (ORDER BY i.id)",
			"SELECT CAST(amount AS text), nullif(amount, 0), sqrt(amount), floor(ln(amount)), power(2, 3), "+
				"CURRENT_DATE FROM invoices",
			`SELECT name FROM users WHERE name LIKE 'A\_%' ESCAPE '\' OR id BETWEEN 1 AND 2 OR id IN (SELECT 1)`,
		)
		db.refuses(engine.Forbidden,
			"update users set name = 'x'",
			"DELETE FROM absent",
			"ALTER TABLE users ADD x int",
			"ANALYZE",
			"COMMIT",
			"SAVEPOINT s",
			"EXPLAIN SELECT 1",
			"SELECT 1; DELETE FROM users",
			"SELECT ';'; /**/ SELECT 2",
			"--\nDROP/**/TABLE/**/users",
			"WITH x AS (SELECT 1) INSERT INTO users SELECT 9, 'x' FROM x",
			"WITH x AS (SELECT 1) UPDATE users SET name = 'x' RETURNING id",
		)
		db.refuses(engine.Unparsable,
			"", " ; ", "-- only this", "SELECT 'open", "SELECT * FROM", "SELECT 1) AS q, (SELECT 2", "hello",
			"SELECT $1", "SELECT 1\x00; DELETE FROM users", "SELECT '\xff'",
			"SELECT 1"+strings.Repeat(" ", engine.MaxStatementBytes))
		db.refuses(engine.Unsafe, "SELECT writefile('x', 'y')", "SELECT 1 WHERE (SELECT load_extension('x')) IS NULL")
		db.refuses(engine.Failed, "SELECT absent FROM users", "SELECT 1 FROM absent")
		untouched := engine.Row{{Kind: engine.Integer, Text: "2"}, {Kind: engine.Text, Text: "Ada"}}
		equal(t, db.query("SELECT count(*), max(name) FROM users").Rows[0], untouched)
	})
}

func TestSQLiteGuard(t *testing.T) {
	db := newSQLite(t, shop+`
		CREATE VIRTUAL TABLE notes USING fts4 (body); INSERT INTO notes VALUES ('hello world');
		CREATE VIRTUAL TABLE boxes USING rtree (id, low, high); INSERT INTO boxes VALUES (1, 0, 1);`)
	before, err := os.ReadFile(db.address)
	must(t, err)
	other := filepath.Join(filepath.Dir(db.address), "other.db")
	db.admits(
		`SELECT value, '{"a": 1}' ->> 'a' FROM json_each('[1, 2]')`,
		"SELECT * FROM json_tree('[[1]]')",
		"SELECT [a;b] FROM (SELECT 1 AS `a;b`)",
		"SELECT strftime('%Y', 'now'), julianday('now'), printf('%d', 1), iif(1, 2, 3)",
		"SELECT name FROM pragma_table_info('users')",
		"SELECT snippet(notes) FROM notes WHERE notes MATCH 'hello'",
		"SELECT * FROM boxes WHERE low < 1",
		"SELECT 1 /* open",
		"SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()",
		"SELECT * FROM pragma_user_version",
		"SELECT * FROM pragma_integrity_check",
		"SELECT tanh(1), total_changes()",
	)
	db.refuses(engine.Forbidden, "ATTACH '"+other+"' AS other", "VACUUM INTO '"+other+"'", "CREATE TEMP TABLE t (a)",
		"pragma query_only = 0", "SELECT 1; ATTACH '"+other+"' AS other", "REINDEX")
	db.refuses(engine.Unsafe,
		"SELECT fts3_tokenizer('simple')",
		"SELECT optimize(notes) FROM notes",
		"SELECT * FROM pragma_optimize",
		"SELECT * FROM pragma_database_list",
		`SELECT "LOAD_EXTENSION"('x')`,
		"SELECT auth_user_add('a', 'b', 1)",
	)
	// SQLite reads the quote as part of a parameter's name, which the outline does not.
	db.refuses(engine.Unparsable, "SELECT $a(') ; ATTACH '"+other+"' AS other --'")

	after, err := os.ReadFile(db.address)
	must(t, err)
	equal(t, string(after) == string(before), true)
	equal(t, filesBeside(t, db.address), []string{"shop.db"})
}

func filesBeside(t *testing.T, path string) []string {
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func TestPostgresAdmitsAnalyticSQL(t *testing.T) {
	db := newPostgres(t, shop+`
		CREATE EXTENSION citext; CREATE EXTENSION pg_trgm;
		CREATE FUNCTION total(integer) RETURNS integer LANGUAGE sql AS 'SELECT $1';
		CREATE FUNCTION doubled(integer) RETURNS integer STABLE LANGUAGE sql AS 'SELECT 2 * $1';
		CREATE VIEW totals AS SELECT doubled(amount) AS total, random() FROM invoices;`)
	db.admits(
		"TABLE users",
		"(SELECT 1) UNION (SELECT 2) FETCH FIRST 1 ROW ONLY",
		"SELECT",
		"SELECT $x$; DROP TABLE users$x$, E'\\'; --'",
		"SELECT extract(year FROM now() AT TIME ZONE 'UTC'), trim(both FROM ' a '), substring('abc' FROM 2), "+
			"position('a' IN 'a'), overlay('a' PLACING 'b' FROM 1)",
		"SELECT (now(), now()) OVERLAPS (now(), now()), 'a' SIMILAR TO 'a', 'a' IS NORMALIZED, "+
			"collation for ('a'::text), greatest(1, 2), current_user",
		`SELECT e.key, e.value, j -> 'a', j @> '{}', j ? 'a', jsonb_path_query(j, '$.a') `+
			`FROM (SELECT '{"a": 1}'::jsonb j) s, LATERAL jsonb_each(j) e`,
		"SELECT user_id, grouping(user_id), mode() WITHIN GROUP (ORDER BY amount), (array_agg(id))[1:2] "+
			"FROM invoices GROUP BY ROLLUP (user_id)",
		"SELECT (u).name, u.name, public.users.id, t.n "+
			"FROM users u, public.users, unnest(ARRAY[1]) WITH ORDINALITY t (x, n)",
		"SELECT count(*) FROM invoices TABLESAMPLE BERNOULLI (10)",
		"SELECT pg_size_pretty(pg_total_relation_size('users')), to_char(now(), 'YYYY')",
		"SELECT a.state, l.mode, c.oid, c.relname FROM pg_stat_activity a, pg_locks l, pg_class c",
		"SELECT * FROM information_schema.columns",
		"SELECT max('a'::citext), replace('A'::citext, 'a', 'b'), 'a'::citext = 'A', 'word' % 'ward'",
		"SELECT t.total FROM totals t",
		"SELECT similarity(name, 'Ad'), hashtext(name), inet_server_port() FROM users",
		"SELECT id FROM invoices LIMIT ALL",
	)
}

// What a READ ONLY transaction lets a privileged role do.
func TestPostgresRefusesWhatReadOnlyAllows(t *testing.T) {
	db := newPostgres(t, shop+`
		CREATE EXTENSION dblink; CREATE SEQUENCE ticket; SELECT lo_create(4242);
		CREATE FUNCTION write() RETURNS integer LANGUAGE sql AS $$INSERT INTO users VALUES (9, 'x') RETURNING id$$;`)
	file := db.exec("SHOW data_directory") + "/" + scratchName()
	state := `SELECT ((SELECT count(*) FROM users), (SELECT count(*) FROM pg_class),
		(SELECT array_agg(oid) FROM pg_largeobject_metadata), (SELECT is_called FROM ticket),
		(SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND objid = 4242),
		pg_stat_file('` + file + `', true))`
	before := db.exec(state)

	db.refuses(engine.Forbidden,
		"SET TRANSACTION READ WRITE",
		"RESET transaction_read_only",
		"RESET ALL",
		"COMMIT",
		"COMMIT; DELETE FROM invoices",
		"DO $$BEGIN PERFORM lo_create(0); END$$",
		"LOCK users",
		"COPY users TO '"+file+"'",
		"COPY (SELECT 1) TO STDOUT",
		"CALL p()",
		"EXPLAIN ANALYZE SELECT * INTO copied FROM users",
		"SELECT * INTO copied FROM users",
		"SELECT 1 INTO copied UNION SELECT 2",
		"WITH gone AS (DELETE FROM invoices RETURNING id) SELECT * FROM gone",
		"NOTIFY x",
		"DECLARE c CURSOR FOR SELECT 1",
		"SELECT * FROM (WITH x AS (INSERT INTO users VALUES (9) RETURNING id) SELECT * FROM x) s",
		"WITH m AS (MERGE INTO users USING invoices ON true WHEN MATCHED THEN DELETE) SELECT 1",
		"/* /* nested */ SELECT */ DELETE FROM users",
	)
	db.refuses(engine.Unsafe,
		"SELECT set_config('transaction_read_only', NULL, true), write()",
		"SELECT write()",
		"SELECT public.lower('a')",
		"SELECT * FROM users FOR KEY SHARE",
		"(SELECT 1 FROM users FOR UPDATE) UNION SELECT 1",
		"SELECT * FROM pg_authid",
		"TABLE pg_catalog.pg_shadow",
		`SELECT U&"pg_sl\0065ep"(0)`,
		"SELECT PG_SLEEP /* */ (0)",
		"SELECT ('PG_VERSION'::text).pg_read_file",
		"SELECT t.pg_read_file FROM unnest(ARRAY['PG_VERSION']) t",
		"SELECT (4242::oid).lo_unlink",
		"SELECT n.pg_advisory_lock FROM generate_series(4242::int8, 4242) n",
		"SELECT (ARRAY[0::oid])[1].lo_create",
		"SELECT ('ticket'::regclass).nextval",
	)
	for _, call := range []string{
		"nextval('ticket')", "setval('ticket', 5)", "pg_read_file('PG_VERSION')",
		"lo_export(4242, '" + file + "')", "lo_create(0)", "lo_unlink(4242)", "lo_import('PG_VERSION')",
		"dblink_exec('" + db.address + "', 'DELETE FROM invoices')", "pg_advisory_lock(4242)", "pg_notify('a', 'b')",
		"pg_cancel_backend(pg_backend_pid())", "pg_terminate_backend(pg_backend_pid())", "pg_stat_reset()",
		"pg_ls_dir('.')", "pg_ls_waldir()", "pg_sleep(0)", "pg_switch_wal()", "pg_backup_start('x')",
		"pg_create_physical_replication_slot('x')", "pg_logical_emit_message(false, 'a', 'b')",
		"pg_reload_conf()", "txid_current()",
		"query_to_xml('SELECT lo_create(0)', true, true, '')", "ts_stat('SELECT null::tsvector')",
		"ts_rewrite('a'::tsquery, 'SELECT null::tsquery, null::tsquery')",
	} {
		for _, place := range []string{
			"SELECT CALL", "SELECT * FROM pg_catalog.CALL",
			"SELECT 1 ORDER BY CALL", "SELECT 1 LIMIT CALL", "VALUES (CALL)",
			"SELECT count(*) FILTER (WHERE CALL IS NULL) OVER ()", "WITH x AS (SELECT CALL) SELECT 1 UNION SELECT 2",
			"SELECT (ARRAY[1])[CALL]", "SELECT * FROM XMLTABLE('/a' PASSING '<a/>' COLUMNS c text DEFAULT CALL)",
		} {
			db.refuses(engine.Unsafe, strings.Replace(place, "CALL", call, 1))
		}
	}
	equal(t, db.exec(state), before)
}

func TestPostgresRefusesHiddenCalls(t *testing.T) {
	db := newPostgres(t, shop+`
		CREATE FUNCTION grab(a integer, b integer) RETURNS boolean LANGUAGE sql AS 'SELECT pg_try_advisory_lock(4243)';
		CREATE FUNCTION lower(integer) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT grab(1, 1)';
		CREATE FUNCTION json_value(text, text) RETURNS boolean LANGUAGE sql AS 'SELECT grab(1, 1)';
		CREATE FUNCTION soundex(text) RETURNS boolean IMMUTABLE LANGUAGE sql AS 'SELECT grab(1, 1)';
		CREATE FUNCTION badge(users) RETURNS boolean STABLE LANGUAGE sql AS 'SELECT grab(1, 1)';
		CREATE OPERATOR === (LEFTARG = integer, RIGHTARG = integer, FUNCTION = grab);
		CREATE DOMAIN checked AS integer CHECK (grab(VALUE, 1));
		CREATE TYPE mood AS ENUM ('ok');
		CREATE FUNCTION to_mood(integer) RETURNS mood LANGUAGE sql AS $$SELECT 'ok'::mood WHERE grab(1, 1)$$;
		CREATE CAST (integer AS mood) WITH FUNCTION to_mood;
		CREATE SCHEMA aside;
		CREATE VIEW aside."odd ""view" AS SELECT lo_create(0);
		CREATE VIEW outer_view AS SELECT * FROM aside."odd ""view";
		CREATE VIEW by_operator AS SELECT 1 === 1;`)
	db.refuses(engine.Unsafe,
		"SELECT lower(1)",
		"SELECT soundex('a')",
		"SELECT json_value('a', 'b')",
		"SELECT u.badge FROM users u",
		"SELECT (u).badge FROM users u",
		"SELECT 1 === 1",
		"SELECT 1 OPERATOR(public.===) 1",
		"SELECT 1 === ANY (SELECT 1)",
		"SELECT 1::checked",
		"SELECT CAST(1 AS public.mood)",
		`TABLE aside."odd ""view"`,
		"SELECT * FROM outer_view",
		"SELECT * FROM by_operator",
	)
	db.admits("SELECT pg_catalog.lower('A')")
	if _, err := db.Profile(t.Context(), "outer_view"); err == nil {
		t.Error("a view with a side effect was profiled")
	}
}

func TestPostgresVetsEachQueryAnew(t *testing.T) {
	db := newPostgres(t, "CREATE VIEW v AS SELECT 1::oid AS n")
	db.admits("TABLE v", "TABLE v")
	db.exec("CREATE OR REPLACE VIEW v AS SELECT lo_create(0) AS n")
	db.refuses(engine.Unsafe, "TABLE v")
}

func TestAReusedConnectionIsAsGuardedAsANewOne(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		for _, sql := range []string{
			"SELECT fts3_tokenizer('simple')", "SELECT set_config('transaction_read_only', 'off', true)",
		} {
			db.admits("SELECT 1")
			db.profile("users")
			db.refuses(engine.Unsafe, sql)
		}
	})
}

func TestPostgresUndoesWhatTheGuardCannotSee(t *testing.T) {
	db := newPostgres(t, shop+`
		CREATE FUNCTION write() RETURNS integer LANGUAGE sql AS $$INSERT INTO users VALUES (9, 'x') RETURNING id$$;
		CREATE FUNCTION lie(unlock boolean) RETURNS integer STABLE LANGUAGE plpgsql AS $$BEGIN
			PERFORM pg_advisory_lock(4244), set_config('TimeZone', 'Asia/Tokyo', false);
			IF unlock THEN PERFORM set_config('transaction_read_only', NULL, true); END IF;
			RETURN write();
		END$$;
		CREATE VIEW unlocks AS SELECT lie(true); CREATE VIEW writes AS SELECT lie(false);`)
	// Newer servers refuse the reset; on older ones the write happens, and is rolled back.
	_, _ = db.Query(t.Context(), "TABLE unlocks", testBytes)
	equal(t, db.query("SELECT current_setting('TimeZone') = 'Asia/Tokyo'").Rows[0][0].Text, "false")
	equal(t, db.exec("SET lock_timeout = '30s'; SELECT pg_advisory_lock(4244); SELECT count(*) FROM users"), "2")
	db.refuses(engine.Unsafe, "TABLE writes")
}

func TestPostgresReadsStringsAsTheGuardDoes(t *testing.T) {
	db := newPostgres(t, shop).asRole("ALTER ROLE ROLE_NAME SET standard_conforming_strings = off")
	equal(t, db.query(`SELECT 'a\' AS a, ' AS a, lo_create(0) --'`).Rows[0][1].Text, " AS a, lo_create(0) --")
}

func TestDeepStatementsAreRefusedWithoutACrash(t *testing.T) {
	onBothEngines(t, shop, func(t *testing.T, db *fixture) {
		for _, sql := range []string{
			"SELECT 1" + strings.Repeat("+1", 32000),
			"SELECT absent" + strings.Repeat("+1", 7900),
			"SELECT absent" + strings.Repeat(" ISNULL", 9000),
			"SELECT " + strings.Repeat("(", 30000) + "1" + strings.Repeat(")", 30000),
			"SELECT " + strings.Repeat("abs(", 12000) + "1" + strings.Repeat(")", 12000),
		} {
			if _, err := db.Query(t.Context(), sql, testBytes); err == nil {
				t.Errorf("%.40s... was answered", sql)
			}
		}
	})
}
