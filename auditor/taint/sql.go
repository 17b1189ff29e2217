package taint

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// opensSQL reports whether the first word of a string's source is that of a statement.
func opensSQL(source string) bool {
	source = strings.TrimLeft(source, "\"' \t\n\\(")
	end := strings.IndexAny(source[:min(len(source), len("truncate "))], " \t\n")
	return end > 0 && slices.ContainsFunc([]string{
		"select", "delete", "insert", "replace", "merge", "update", "with", "create", "drop", "alter", "truncate",
		"pragma",
	}, func(keyword string) bool { return len(keyword) == end && strings.EqualFold(keyword, source[:end]) })
}

// startsAsSQL wants a statement's first two keywords, since "select a file" is no SQL.
func startsAsSQL(text string) bool {
	const keywordsWithin = 1 << 10
	text = strings.TrimLeft(text, " \t\n(")
	text = text[:min(len(text), keywordsWithin)]
	first, rest := text, ""
	if space := strings.IndexAny(text, " \t\n"); space > 0 {
		first, rest = text[:space], text[space:]
	}
	switch strings.ToLower(first) {
	case "select": // a long list of columns may push the rest out of reach
		return words.Has(rest, "from") || len(text) == keywordsWithin
	case "delete":
		return words.Has(rest, "from")
	case "insert", "replace", "merge":
		return words.Has(rest, "into")
	case "update":
		return words.Has(rest, "set")
	case "with":
		return words.Has(rest, "select")
	case "create", "drop", "alter", "truncate":
		return words.Has(rest, "table", "index", "view", "database", "schema", "user")
	}
	return strings.EqualFold(first, "pragma")
}

// isDatabase reports whether a call runs SQL, going by what it is called on.
func isDatabase(call *flow.Invocation) bool {
	if !words.Has(call.Method, "execute", "executemany", "executescript", "query", "exec", "raw", "prepare") {
		return false
	}
	receiver := shape.CallAt(call.Node).Receiver
	name := shape.LastName(receiver) + " " + shape.CallAt(receiver).Method
	// A prepared statement takes only values.
	if words.Has(call.Receiver.Name()+" "+name, "stmt", "statement", "prepare", "preparex", "prepared") {
		return false
	}
	isDriver := words.Has(call.Name, "sqlite", "psycopg", "pymysql", "mysql", "asyncpg", "aiosqlite", "pg", "pgx",
		"pgxpool", "sql", "sqlx", "pyodbc", "oracledb", "knex", "sequelize", "mssql", "duckdb")
	// An ORM's query and execute take objects, and other clients' take documents.
	return isDriver || words.Has(name, "cursor", "cur") ||
		words.Has(name, "db", "database", "conn", "connection", "con", "pool", "tx", "objects") &&
			call.Method != "query" ||
		words.OneOf(strings.TrimSpace(name), "db", "pool", "connection", "conn") && call.Arg(0).Sort() == flow.TextSort
}

// statementOf returns the argument of a database's call that is the statement, and not a value to bind.
func statementOf(call *flow.Invocation) *flow.Value {
	first := shape.LastName(shape.CallAt(call.Node).Arg(0)) + " " + shape.CallAt(shape.CallAt(call.Node).Arg(0)).Method
	if words.Has(first, "ctx", "context", "background") || strings.HasSuffix(call.Method, "Context") {
		return call.Arg(1)
	}
	return call.Arg(0)
}

// takesSQLValue reports whether what follows this much of a statement is a value, which could have been bound.
func takesSQLValue(before string) bool {
	if words.Has(before[:min(len(before), len("pragma"))], "pragma", "alter", "create") { // which bind nothing
		return false
	}
	before = strings.TrimRight(before, " \n\t")
	last := before[strings.LastIndexAny(before, " \n\t")+1:]
	return strings.Count(before, "'")%2 == 1 || strings.EqualFold(last, "like") ||
		strings.TrimRight(last, "=<>") != last
}
