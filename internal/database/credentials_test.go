package database

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/database/engine"
)

const accounts = `
CREATE TABLE accounts (id integer PRIMARY KEY, name text, api_key text);
INSERT INTO accounts VALUES (1, 'Ada', 'plumkettle'), (2, 'Bo', 'plumkettle');
CREATE VIEW renamed AS SELECT name, api_key AS k FROM accounts;
CREATE VIEW deeper AS SELECT name, k || '' AS j FROM renamed;
CREATE VIEW mixed AS
	SELECT name FROM accounts UNION ALL SELECT api_key FROM accounts UNION ALL SELECT name FROM accounts;
CREATE VIEW over_mixed AS SELECT name FROM mixed;
CREATE VIEW harmless AS SELECT upper(name) AS name FROM accounts;
`

func TestNoStatementUnmasksAColumn(t *testing.T) {
	shared := []string{
		"SELECT api_key AS k FROM accounts",
		"SELECT upper(api_key) FROM accounts",
		"SELECT substr(api_key, 1, 4) FROM accounts",
		"SELECT (SELECT api_key FROM accounts LIMIT 1) AS name",
		"SELECT k FROM (SELECT api_key AS k FROM accounts) q",
		"WITH q (a, b, c) AS (SELECT * FROM accounts) SELECT c FROM q",
		"SELECT k FROM renamed",
		"SELECT * FROM deeper",
		"SELECT name FROM accounts UNION SELECT api_key FROM accounts UNION SELECT name FROM accounts",
		"SELECT name FROM mixed",
		"SELECT name FROM over_mixed",
		"SELECT string_agg(api_key, ',') FROM accounts",
		"SELECT coalesce(NULL, api_key, name) FROM accounts",
		"VALUES ((SELECT min(api_key) FROM accounts))",
		"WITH RECURSIVE q (v, n) AS " +
			"(SELECT name, 1 FROM accounts UNION SELECT api_key, 2 FROM q, accounts) SELECT v FROM q",
	}
	own := map[bool][]string{
		false: {"SELECT hex(api_key) FROM main.accounts", "SELECT json_extract('{}', api_key) FROM accounts",
			"SELECT value FROM accounts, json_each(json_array(api_key))"},
		true: {
			"SELECT a FROM accounts a",
			"SELECT to_json(accounts) FROM public.accounts",
			"SELECT a.row_to_json FROM accounts a",
			"SELECT c FROM accounts q (a, b, c)",
			"SELECT api_key::int FROM accounts",
			"SELECT api_key::regclass FROM accounts",
			"SELECT (a).api_key AS k FROM accounts a",
			"TABLE renamed",
			"SELECT x FROM accounts, unnest(ARRAY[api_key]) x",
			"SELECT most_common_vals FROM pg_stats WHERE tablename = 'accounts'",
			"SELECT k FROM stored",
		},
	}
	onBothEngines(t, accounts, func(t *testing.T, db *fixture) {
		isPostgres := strings.HasPrefix(db.address, "postgres")
		if isPostgres {
			db.exec("ANALYZE accounts; CREATE MATERIALIZED VIEW stored AS SELECT k FROM renamed")
		}
		check := func(what string, answer any, err error) {
			encoded, _ := json.Marshal(answer)
			shown := strings.ToLower(fmt.Sprint(string(encoded), err))
			if strings.Contains(shown, "plum") || strings.Contains(shown, hex.EncodeToString([]byte("plum"))) ||
				!strings.Contains(shown, "masked") && !strings.Contains(shown, engine.ErrWithheld.Message) {
				t.Errorf("%s: %s", what, shown)
			}
		}
		for _, sql := range append(own[isPostgres], shared...) {
			result, err := db.Query(t.Context(), sql, 1<<20)
			check(sql, result, err)
		}
		for _, table := range []string{"accounts", "renamed", "deeper", "mixed"} {
			check(table, db.profile(table), nil)
		}
		for sql, want := range map[string]string{
			"SELECT * FROM accounts": "Ada", "SELECT * FROM deeper": "Ada", "SELECT name FROM harmless": "ADA",
			"SELECT name AS n FROM accounts WHERE api_key IS NOT NULL": "Ada",
			"SELECT upper(name) FROM accounts":                         "ADA",
			"SELECT count(DISTINCT api_key) + 40 FROM accounts":        "41",
		} {
			contains(t, db.query(sql).Markdown(), want)
		}
	})
}
