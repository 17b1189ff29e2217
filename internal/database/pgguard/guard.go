// Package pgguard decides, with PostgreSQL's own parser, whether a statement is
// one read-only query. It does no I/O.
//
// Syntax does not show every call: a view, an operator, a cast, an overload or
// a field name may stand for a function. Check lists those names, and the
// caller must look them up in the catalog before it runs the statement.
package pgguard

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/pganalyze/pg_query_go/v6/parser"

	"github.com/auditgate/auditgate/internal/database/engine"
)

// A Statement is an admitted query.
type Statement struct {
	// SQL is the query without its closing semicolon.
	SQL string
	// HasLimit is set if the outermost query has a LIMIT or FETCH.
	HasLimit bool
	Names    Names
}

// Names are the unqualified names in a statement that may hide a call.
type Names struct {
	Functions, Operators, Relations, Types []string
	// Fields follow a dot, where a function of one argument may stand too.
	Fields []string
	// ScalarFields is set if what precedes such a dot may be other than a row.
	ScalarFields bool
	// Schemas qualify any of the others.
	Schemas []string
	// Columns are the last parts of references, which may name a whole row too. Aliases are those of FROM items.
	Columns, Aliases []string
	// AllColumns is set if columns are read without their names: by *, or under new ones.
	AllColumns bool
}

// maxOperators keeps a chain such as 1+1+1... from overflowing the C stack:
// pg_query recurses once per link, and does not check its depth.
const maxOperators = 8000

// Check admits a statement or returns an *engine.Refusal.
func Check(sql string) (*Statement, error) {
	if err := engine.CheckText(sql); err != nil {
		return nil, err
	}
	if countOperators(sql) > maxOperators {
		return nil, engine.Refuse(engine.Unparsable,
			"the statement has more than %d operator signs; simplify it", maxOperators)
	}
	parsed, err := parser.ParseToJSON(sql)
	if err != nil {
		return nil, engine.Refuse(engine.Unparsable, "%v", err)
	}
	nodes := readTree(parsed)
	statements := nodes.children(nodes.child(0, "stmts"))
	if err := engine.CheckCount(len(statements)); err != nil {
		return nil, err
	}
	root := nodes.child(statements[0], "stmt") + 1
	walk := walker{nodes: nodes}
	for at := root; at < nodes[root].end; at++ {
		if err := walk.visit(at); err != nil {
			return nil, err
		}
	}
	if nodes[root].key != "SelectStmt" {
		return nil, engine.RefuseCommand(commandName(nodes[root].key))
	}
	start, _ := strconv.Atoi(nodes.text(statements[0], "stmt_location"))
	sql = sql[start:]
	if length, err := strconv.Atoi(nodes.text(statements[0], "stmt_len")); err == nil {
		sql = sql[:length]
	}
	return &Statement{SQL: sql, HasLimit: nodes.child(root, "limitCount") >= 0, Names: walk.names}, nil
}

// NamesIn returns the names in a query that the database holds, such as a view's, and refuses nothing that it does.
func NamesIn(sql string) (*Names, error) {
	parsed, err := parser.ParseToJSON(sql)
	if err != nil {
		return nil, engine.Refuse(engine.Unparsable, "a view cannot be read: %v", err)
	}
	walk := walker{nodes: readTree(parsed)}
	for at := range walk.nodes {
		_ = walk.visit(at)
	}
	return &walk.names, nil
}

func countOperators(sql string) int {
	count := 0
	for _, c := range []byte(sql) {
		if strings.IndexByte("+-*/<>=~!@#%^&|`?:", c) >= 0 {
			count++
		}
	}
	return count
}

// commandName turns a node's name, such as AlterTableStmt, into ALTER TABLE.
func commandName(nodeName string) string {
	switch nodeName {
	case "VariableSetStmt":
		return "SET"
	case "VariableShowStmt":
		return "SHOW"
	case "IndexStmt", "ViewStmt", "RuleStmt":
		nodeName = "Create" + nodeName
	case "TransactionStmt":
		return "transaction control"
	}
	var name strings.Builder
	for i, letter := range strings.TrimSuffix(nodeName, "Stmt") {
		if i > 0 && unicode.IsUpper(letter) {
			name.WriteByte(' ')
		}
		name.WriteRune(unicode.ToUpper(letter))
	}
	return name.String()
}

type walker struct {
	nodes tree
	names Names
}

// visit goes by key. A node's type is its key only where the grammar allows
// several types, so a part that may also appear untyped is found by its field.
func (w *walker) visit(at int) error {
	switch key := w.nodes[at].key; key {
	case "SelectStmt":
	case "intoClause":
		return engine.Refuse(engine.Forbidden, "SELECT INTO creates a table; leave out INTO")
	case "lockingClause":
		return engine.Refuse(engine.Unsafe, "FOR UPDATE and FOR SHARE lock rows; leave the clause out")
	case "ParamRef":
		return engine.Refuse(engine.Unparsable, "the statement has a parameter; write its value in")
	case "funcname":
		return w.call(w.nodes.names(at))
	case "RangeTableSample":
		return w.call(w.nodes.names(w.nodes.child(at, "method")))
	case "RangeVar":
		return w.relation(at)
	case "RangeFunction":
		w.names.ScalarFields = true
	case "indirection":
		w.names.ScalarFields = true
		w.names.Fields = append(w.names.Fields, w.nodes.names(at)...)
	case "fields":
		parts := w.nodes.names(at)
		if len(parts) > 1 {
			w.names.Fields = append(w.names.Fields, parts[1:]...)
		}
		w.names.Columns = append(w.names.Columns, parts[max(len(parts)-1, 0):]...)
	case "aliasname":
		w.names.Aliases = append(w.names.Aliases, unescape(w.nodes[at].text))
	case "A_Star", "colnames":
		w.names.AllColumns = true
	case "A_Expr":
		w.note(&w.names.Operators, w.nodes.child(at, "name"))
	case "operName", "useOp":
		w.note(&w.names.Operators, at)
	case "names":
		w.note(&w.names.Types, at)
	default:
		return w.other(key)
	}
	return nil
}

func (w *walker) other(key string) error {
	if strings.HasSuffix(key, "Stmt") {
		return engine.RefuseCommand(commandName(key))
	}
	// What this parser reads as SQL/JSON syntax is a plain call to an older server.
	if strings.HasPrefix(key, "Json") || key == "MergeSupportFunc" {
		w.names.Functions = append(w.names.Functions,
			"json", "json_array", "json_arrayagg", "json_exists", "json_object", "json_objectagg",
			"json_query", "json_scalar", "json_serialize", "json_value", "merge_action")
	}
	return nil
}

func (w *walker) call(parts []string) error {
	name := parts[len(parts)-1]
	if len(parts) > 1 && parts[len(parts)-2] != "pg_catalog" || !Allowed(name) {
		return engine.RefuseFunction(strings.Join(parts, "."))
	}
	if len(parts) == 1 {
		w.names.Functions = append(w.names.Functions, name)
	}
	return nil
}

func (w *walker) relation(at int) error {
	name, schema := w.nodes.text(at, "relname"), w.nodes.text(at, "schemaname")
	if holdsCredentials(name) {
		return engine.Refuse(engine.Unsafe, "%s may hold passwords; pg_roles lists the roles without them", name)
	}
	w.names.Relations = append(w.names.Relations, name)
	if schema != "" {
		w.names.Schemas = append(w.names.Schemas, schema)
	}
	return nil
}

// note records the last part of a dotted name, and the schema before it.
func (w *walker) note(into *[]string, list int) {
	parts := w.nodes.names(list)
	if last := len(parts) - 1; last >= 0 {
		*into = append(*into, parts[last])
		w.names.Schemas = append(w.names.Schemas, parts[:last]...)
	}
}

func holdsCredentials(relation string) bool {
	return slices.Contains([]string{
		"pg_authid", "pg_shadow", "pg_user_mapping", "pg_user_mappings", "user_mapping_options", "_pg_user_mappings",
		"pg_subscription", "pg_hba_file_rules", "pg_ident_file_mappings", "pg_file_settings",
	}, relation)
}
