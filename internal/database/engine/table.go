package engine

// A TableKind tells tables from the other things that can be selected from.
type TableKind string

// The kinds of table.
const (
	Ordinary     TableKind = "table"
	Partition    TableKind = "partition"
	View         TableKind = "view"
	Materialized TableKind = "materialized view"
	Foreign      TableKind = "foreign table"
	Virtual      TableKind = "virtual table"
)

// A Table is a table or a view.
type Table struct {
	// Label is the name, after its schema unless that is the default one.
	Label       string       `json:"label"`
	Schema      string       `json:"schema"`
	Name        string       `json:"name"`
	Kind        TableKind    `json:"kind"`
	Columns     []Column     `json:"columns"`
	PrimaryKey  []string     `json:"primary_key,omitempty"`
	ForeignKeys []ForeignKey `json:"foreign_keys,omitempty"`
	Indexes     []Index      `json:"indexes,omitempty"`
	DDL         string       `json:"ddl"`
	// Problem says why the table could not be described.
	Problem string `json:"problem,omitempty"`
	// RowSecurity is set if a policy hides rows from this connection.
	RowSecurity bool `json:"row_security,omitempty"`
	// ID is the engine's own handle on the table.
	ID string `json:"-"`
}

// SQL is the table's qualified, quoted name.
func (t *Table) SQL() string { return Quote(t.Schema) + "." + Quote(t.Name) }

// A Class says which statistics suit a column.
type Class string

// Untyped is SQLite's column with no declared type, judged by what it holds.
const (
	Numeric     Class = "numeric"
	Temporal    Class = "temporal"
	Categorical Class = "categorical"
	Untyped     Class = "untyped"
)

// A Column is one column of a table.
type Column struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Class    Class  `json:"class"`
	Nullable bool   `json:"nullable"`
	Default  string `json:"default,omitempty"`
	// Concealed is set, for a profile, on a column whose values may be credentials.
	Concealed bool `json:"-"`
}

// A ForeignKey ties Columns to as many ParentColumns.
type ForeignKey struct {
	Columns       []string `json:"columns"`
	Parent        string   `json:"parent"` // the parent's Label
	ParentColumns []string `json:"parent_columns"`
	// ParentSQL and Operators (parent's column on the left) write the join.
	ParentSQL string   `json:"-"`
	Operators []string `json:"-"`
}

// An Index lists its key columns in order; an expression is "".
type Index struct {
	Name    string   `json:"name"`
	Columns []string `json:"columns"`
	Unique  bool     `json:"unique"`
	// Partial is set if the index does not hold every row.
	Partial bool `json:"partial,omitempty"`
}
