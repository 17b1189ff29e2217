package database

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/auditgate/auditgate/internal/database/engine"
)

func series(count int, insert string) string {
	return fmt.Sprintf("WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) %s FROM n;",
		count, insert)
}

func anomalyKinds(profile *Profile) []string {
	var kinds []string
	for _, anomaly := range profile.Anomalies {
		kinds = append(kinds, anomaly.Column+" "+anomaly.Kind)
	}
	return kinds
}

func TestProfileFigures(t *testing.T) {
	script := "CREATE TABLE t (id integer PRIMARY KEY, n integer, word text, same double precision, void integer);" +
		series(20, "INSERT INTO t (id, n, word, same) "+
			"SELECT i, CASE WHEN i = 20 THEN 1000 ELSE i END, CASE WHEN i > 5 THEN 'w' || (i % 2) END, 0.1")
	onBothEngines(t, script, func(t *testing.T, db *fixture) {
		profile := db.profile("t")
		n, word := profile.Columns[1], profile.Columns[2]
		// The figures are those of Python's statistics module, with inclusive quantiles.
		want := &Distribution{
			Mean: 59.5, StdDev: 221.43848, Q1: 5.75, Median: 10.5, Q3: 15.25,
			IQROutliers: 1, ZOutliers: 1, Outliers: []engine.Value{{Kind: engine.Integer, Text: "1000"}},
		}
		equal(t, n.Numbers, want, cmpopts.EquateApprox(1e-6, 0))
		equal(t, n.Histogram, []Bar{
			{"0 to 5", 4}, {"5 to 10", 5}, {"10 to 15", 5}, {"15 to 20", 5},
			{"20 to 25", 0}, {"25 to 30", 0}, {"30 and up", 1},
		})
		equal(t, []float64{float64(word.Nulls), word.NullRate, float64(word.Distinct)}, []float64{5, 0.25, 2})
		equal(t, word.Histogram, []Bar{{"w0", 8}, {"w1", 7}})
		equal(t, anomalyKinds(profile), []string{"n outliers", "void mostly-null"})
	})
}

func TestProfileOfOddTables(t *testing.T) {
	var wide []string
	for i := range 300 {
		wide = append(wide, fmt.Sprintf("c%d integer DEFAULT %d", i, i))
	}
	script := `CREATE TABLE empty (a integer, b text);
		CREATE TABLE wide (` + strings.Join(wide, ", ") + `); INSERT INTO wide (c0) VALUES (1), (2);
		CREATE TABLE "it's ""odd"" %s; --" ("select" integer, "a.b|%d" text, x double precision, "sorted" bigint);
		INSERT INTO "it's ""odd"" %s; --"
			VALUES (1, 'a', 1e308, 9223372036854775807), (2, 'a', -1e308, 9223372036854775806), (3, NULL, 1e-300, 1);
		CREATE TABLE sorted (x integer); INSERT INTO sorted VALUES (5); CREATE VIEW v AS SELECT x + 1 AS y FROM sorted;`
	onBothEngines(t, script, func(t *testing.T, db *fixture) {
		for name, rows := range map[string]int64{"empty": 0, "WIDE": 2, `it's "odd" %s; --`: 3, `"sorted"`: 1, "v": 1} {
			profile := db.profile(name)
			equal(t, profile.Rows, rows)
			_, err := json.Marshal(profile)
			must(t, err)
			if text := profile.Markdown(); strings.Contains(text, "%!") {
				t.Error(text)
			}
		}
		equal(t, db.profile("v").Columns[0].Numbers.Median, 6)
		if _, err := db.Profile(t.Context(), `empty"; DROP TABLE empty; --`); err == nil {
			t.Error("an unknown table was profiled")
		}
	})
}

func TestProfileOfSQLiteLooseTypes(t *testing.T) {
	db := newSQLite(t, `CREATE TABLE t (code text PRIMARY KEY, price real, anything, label); INSERT INTO t VALUES
		(NULL, 1, 1, 'a'), (NULL, 'n/a', 3, 'a'), ('c', 1e999, x'00', 'b')`)
	profile := db.profile("t")
	equal(t, anomalyKinds(profile), []string{"code null-key", "price non-numbers", "anything non-numbers"})
	equal(t, profile.Columns[2].Numbers.Mean, 2)
}

func TestProfileOfPostgresTypes(t *testing.T) {
	db := newPostgres(t, `CREATE DOMAIN cents AS bigint; CREATE TYPE mood AS ENUM ('ok');
		CREATE TABLE t (f float8, d numeric, c cents, j json, p point, u uuid, b boolean, a integer[], m mood,
			i interval, y bytea, z timetz, o money, r real);
		INSERT INTO t SELECT f, f, -9223372036854775808, '{}', '(1,1)', gen_random_uuid(), true, '{1}', 'ok',
			'1 day', 'x', now(), 1, f FROM unnest('{1,3,NaN,Infinity}'::float8[]) f;
		CREATE TABLE no_columns (); INSERT INTO no_columns DEFAULT VALUES`)
	profile := db.profile("t")
	equal(t, anomalyKinds(profile), []string{"f non-numbers", "d non-numbers", "r non-numbers"})
	equal(t, profile.Columns[1].Numbers.Mean, 2)
	equal(t, profile.Columns[3].Histogram, []Bar{{"{}", 4}})
	equal(t, db.profile("no_columns").Rows, 1)
}

// The steps are called one by one, since Profile chooses between them by the clock.
func TestASampleIsCompletedByOnePass(t *testing.T) {
	const insert = "INSERT INTO big " +
		"SELECT i, CASE WHEN i = 77777 THEN 999999999 ELSE i END, CASE WHEN i <> 5 THEN 'x' END"
	script := "CREATE TABLE big (id integer PRIMARY KEY, n integer, note text);" + series(140_000, insert) + "ANALYZE"
	onBothEngines(t, script, func(t *testing.T, db *fixture) {
		p := &profiler{Auditor: db.Auditor, deadline: time.Now().Add(db.timeLimit)}
		profile, err := p.small(t.Context(), "big")
		if profile != nil || err != nil {
			t.Fatalf("the table was taken for small: %v", err)
		}
		profile, err = p.sample(t.Context())
		must(t, err)
		if median := profile.Columns[1].Numbers.Median; profile.SampleRows > 70_000 ||
			math.Abs(median-70_000) > 14_000 {
			t.Errorf("%d rows, with median %v, are no fair sample", profile.SampleRows, median)
		}
		contains(t, profile.Markdown(), "was sampled", "about 140000 rows")

		must(t, p.sweep(t.Context(), profile))
		equal(t, []int64{profile.Rows, profile.Columns[2].Nulls}, []int64{140_000, 1})
		equal(t, profile.Columns[1].Numbers.Outliers[0].Text, "999999999")

		must(t, p.whole(t.Context(), profile))
		equal(t, profile.Sampled, false)
		equal(t, profile.Columns[1].Distinct, 140_000)
	})
}

func TestAnEndlessViewIsSampled(t *testing.T) {
	db := newSQLite(t,
		"CREATE VIEW v AS WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n")
	p := &profiler{Auditor: db.Auditor, deadline: time.Now().Add(db.timeLimit)}
	_, err := p.small(t.Context(), "v")
	must(t, err)
	profile, err := p.sample(t.Context())
	must(t, err)
	namesTheLimit := func(note string) bool { return strings.Contains(note, "the first 150000 rows") }
	equal(t, slices.ContainsFunc(profile.Notes, namesTheLimit), true)
}
