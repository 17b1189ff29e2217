package sqlite

import (
	"slices"
	"strings"
	"sync"

	"github.com/mattn/go-sqlite3"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// sqliteRecursive is SQLITE_RECURSIVE, which the driver does not export.
const sqliteRecursive = 33

// An authorizer is asked by SQLite about each thing that a statement would do.
// It denies all but reading, and remembers why.
type authorizer struct {
	refusal error
	// blanks makes each column of credentials read as NULL. blanked says that one was read.
	blanks, blanked bool
	// read are the tables and views that the statement reads.
	read []string
}

func (a *authorizer) authorize(action int, first, second, _ string) int {
	switch action {
	case sqlite3.SQLITE_READ:
		if a.read = append(a.read, first); a.blanks && engine.HoldsCredentials(second) {
			a.blanked = true
			return sqlite3.SQLITE_IGNORE
		}
		return sqlite3.SQLITE_OK
	case sqlite3.SQLITE_SELECT, sqliteRecursive:
		return sqlite3.SQLITE_OK
	case sqlite3.SQLITE_FUNCTION:
		if _, found := slices.BinarySearch(allowedFunctions(), strings.ToLower(second)); found {
			return sqlite3.SQLITE_OK
		}
		a.refusal = engine.RefuseFunction(second)
	case sqlite3.SQLITE_PRAGMA:
		if onlyReads(first, second) {
			return sqlite3.SQLITE_OK
		}
		a.refusal = engine.RefuseFunction("pragma_" + first)
	default:
		a.refusal = engine.Refuse(engine.Forbidden, "the statement does more than read")
	}
	return sqlite3.SQLITE_DENY
}

// onlyReads admits the pragmas behind pragma_table_info and its like. Some read
// a figure that an argument would set.
func onlyReads(pragma, argument string) bool {
	switch pragma {
	case "table_info", "table_xinfo", "table_list", "index_list", "index_info", "index_xinfo", "foreign_key_list",
		"foreign_key_check", "integrity_check", "quick_check",
		"function_list", "module_list", "collation_list", "compile_options":
		return true
	case "page_count", "page_size", "freelist_count", "user_version", "schema_version", "application_id", "encoding":
		return argument == ""
	}
	return false
}

var allowedFunctions = sync.OnceValue(func() []string {
	return slices.Sorted(strings.FieldsSeq(`
abs char coalesce concat concat_ws format glob hex if ifnull iif instr length like likelihood likely lower ltrim max min
nullif octet_length printf quote random randomblob replace round rtrim sign sqlite_version substr substring trim typeof
unhex unicode unistr unistr_quote unlikely upper zeroblob
avg count group_concat string_agg sum total
cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank row_number
current_date current_time current_timestamp date datetime julianday strftime time timediff unixepoch
-> ->> json json_array json_array_insert json_array_length json_error_position json_extract json_group_array
json_group_object json_insert json_object json_patch json_pretty json_quote json_remove json_replace json_set json_type
json_valid jsonb jsonb_array jsonb_array_insert jsonb_extract jsonb_group_array jsonb_group_object jsonb_insert
jsonb_object jsonb_patch jsonb_remove jsonb_replace jsonb_set
match matchinfo offsets snippet
acos asin atan atan2 ceil ceiling cos degrees exp floor ln log log10 log2 mod pi pow power radians sin sqrt tan trunc
acosh asinh atanh cosh sinh tanh
changes last_insert_rowid sqlite_compileoption_get sqlite_compileoption_used sqlite_source_id total_changes
`))
})
