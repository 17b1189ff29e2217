package pgguard

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestNames(t *testing.T) {
	const sql = ` SELECT lower(u.name), pg_catalog.abs(1 OPERATOR(ops.+) 2)::kinds.cents FROM "a""\b".users u LIMIT 1`
	statement, err := Check(";" + sql + "; -- end")
	if err != nil {
		t.Fatal(err)
	}
	want := &Statement{
		SQL:      sql,
		HasLimit: true,
		Names: Names{
			Functions: []string{"lower"},
			Operators: []string{"+"},
			Relations: []string{"users"},
			Types:     []string{"cents"},
			Fields:    []string{"name"},
			Columns:   []string{"name"}, Aliases: []string{"u"},
			Schemas: []string{"ops", "kinds", `a"\b`},
		},
	}
	if diff := cmp.Diff(want, statement); diff != "" {
		t.Error(diff)
	}
}

// Text that looks like the parser's own JSON must neither hide a call nor pass for one.
func TestQuotedTextIsOnlyText(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		`"`, `\`, `'`, `":`, `}`, `]`, `,`, `{"funcname":[`, "DeleteStmt", "\n", "\x01", "é", "<", ";", "--",
	})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(piece, 1, 8).Draw(t, "text"), "")
		literal, name := strings.ReplaceAll(text, "'", "''"), strings.ReplaceAll(text, `"`, `""`)
		harmless := "SELECT '" + literal + `' AS "` + name + `"`
		if _, err := Check(harmless); err != nil {
			t.Fatal(err)
		}
		if _, err := Check(harmless + ", pg_sleep(1)"); err == nil {
			t.Fatal("the call was not seen")
		}
	})
}
