package database

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/database/engine"
)

func spell[T fmt.Stringer](items []T) []string {
	var lines []string
	for _, item := range items {
		lines = append(lines, item.String())
	}
	return lines
}

func TestDemoAnomaliesAreFound(t *testing.T) {
	onBothEngines(t, "", func(t *testing.T, db *fixture) {
		_, err := db.Demo(t.Context())
		must(t, err)
		health := db.health()
		equal(t, spell(health.UnindexedForeignKeys), []string{"invoices (user_id) → users (id)"})
		equal(t, spell(health.Orphans), []string{"transactions (invoice_id) → invoices (id)"})
		equal(t, []int{int(health.Orphans[0].Rows), len(db.query(health.Orphans[0].Query).Rows)}, []int{5, 5})
		equal(t, health.NoPrimaryKey, []string{"audit_events"})
		equal(t, db.profile("invoices").Columns[2].Numbers.IQROutliers, 3)
		equal(t, anomalyKinds(db.profile("users")), []string{"tenant_id null-key", "phone mostly-null"})
		equal(t, anomalyKinds(db.profile("audit_events")), nil)

		db.exec(health.UnindexedForeignKeys[0].Fix)
		equal(t, len(db.health().UnindexedForeignKeys), 0)
		if _, err := db.Demo(t.Context()); !errors.Is(err, engine.ErrExists) {
			t.Errorf("a second demo gave %v", err)
		}
	})
}

const composite = `
CREATE TABLE "order" (region text, "No." integer, PRIMARY KEY ("No.", region));
CREATE TABLE served (id integer PRIMARY KEY, r text, n integer, FOREIGN KEY (n, r) REFERENCES "order");
CREATE INDEX served_ix ON served (r, n, id);
CREATE TABLE unserved (id integer PRIMARY KEY, r text, n integer,
	FOREIGN KEY (n, r) REFERENCES "order" ("No.", region));
CREATE INDEX late ON unserved (id, n, r);
CREATE INDEX part ON unserved (n, r) WHERE n > 0;
CREATE INDEX computed ON unserved (lower(r), n);
CREATE TABLE extra (id integer PRIMARY KEY REFERENCES served);
CREATE VIEW recent AS SELECT id FROM served;
INSERT INTO served VALUES (1, 'half a key is no orphan', NULL);
`

func TestCompositeKeys(t *testing.T) {
	onBothEngines(t, composite, func(t *testing.T, db *fixture) {
		health := db.health()
		equal(t, spell(health.UnindexedForeignKeys), []string{"unserved (n, r) → order (No., region)"})
		equal(t, len(health.Orphans)+len(health.NoPrimaryKey)+len(health.NotChecked), 0)

		schema, err := db.Schema(t.Context(), "")
		must(t, err)
		equal(t, spell(schema.Relationships), []string{
			"extra (id) → served (id)",
			"served (n, r) → order (No., region)",
			"unserved (n, r) → order (No., region)",
		})
		equal(t, schema.Tables[1].PrimaryKey, []string{"No.", "region"})
		equal(t, schema.Tables[2].Kind, engine.View)
		contains(t, schema.Mermaid, `t2["order"] {`, " No_ PK\n", `t4 ||--o| t1 : "id"`, `t2 |o--o{ t4 : "n, r"`)

		// The DDL builds the same schema again.
		var ddl string
		for _, i := range []int{1, 3, 4, 0, 2} {
			ddl += schema.Tables[i].DDL
		}
		db.exec(`DROP VIEW recent; DROP TABLE extra; DROP TABLE served; DROP TABLE unserved; DROP TABLE "order";` + ddl)
		rebuilt, err := db.Schema(t.Context(), "")
		must(t, err)
		rebuilt.ElapsedMS = schema.ElapsedMS
		equal(t, rebuilt.Markdown(), schema.Markdown())
	})
}

func TestSQLiteWithBrokenParts(t *testing.T) {
	db := newSQLite(t, `CREATE TABLE Parent (id integer PRIMARY KEY);
		CREATE TABLE gone (a); CREATE VIEW broken AS SELECT a FROM gone; DROP TABLE gone;
		CREATE TABLE child (id integer PRIMARY KEY, lost REFERENCES gone, p REFERENCES PARENT);
		INSERT INTO child VALUES (1, 1, 7)`)
	health := db.health()
	equal(t, spell(health.Orphans), []string{"child (p) → Parent (id)"})
	contains(t, strings.Join(health.NotChecked, "\n"), "orphans in child (lost): gone is missing")
	schema, err := db.Schema(t.Context(), "")
	must(t, err)
	contains(t, schema.Markdown(), "Its columns cannot be read: no such table", "## child (table)")
}

func TestPostgresSchemasAndRights(t *testing.T) {
	owner := newPostgres(t, shop+`
		CREATE SCHEMA "Sales"; CREATE SCHEMA hr; CREATE TABLE hr.notes (); CREATE TABLE "Sales".notes ();
		CREATE TABLE "Sales".users (id integer PRIMARY KEY, owner integer REFERENCES public.users)
			PARTITION BY RANGE (id);
		CREATE TABLE "Sales".early PARTITION OF "Sales".users DEFAULT; INSERT INTO "Sales".users VALUES (1, 1);
		CREATE TABLE calls (id integer PRIMARY KEY REFERENCES "Sales".users);
		ALTER TABLE users ENABLE ROW LEVEL SECURITY;`)
	equal(t, owner.profile("users").Rows, 2)
	equal(t, owner.profile("sales.users").Rows, 1)
	equal(t, owner.profile(`"Sales".early`).Rows, 1)
	if _, err := owner.Profile(t.Context(), "notes"); err == nil || !strings.Contains(err.Error(), `"hr"."notes"`) {
		t.Errorf("an ambiguous name gave %v", err)
	}
	schema, err := owner.Schema(t.Context(), "")
	must(t, err)
	equal(t, spell(schema.Relationships), []string{
		"Sales.users (owner) → users (id)",
		"calls (id) → Sales.users (id)",
		"invoices (user_id) → users (id)",
	})

	health := owner.asRole("GRANT SELECT ON users, invoices TO ROLE_NAME").health()
	equal(t, len(health.Orphans), 0)
	contains(t, health.Markdown(), "the row count of calls: permission denied", "row-level security", "1500", "unknown")
}
