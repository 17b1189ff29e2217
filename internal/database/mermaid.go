package database

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/auditgate/auditgate/internal/database/engine"
	"github.com/auditgate/auditgate/internal/report"
)

// mermaid draws the tables as an entity-relationship diagram. Entities get
// made-up identifiers, so that no table's name can be read as a keyword.
func mermaid(tables []*engine.Table) string {
	var out strings.Builder
	out.WriteString("erDiagram\n")
	ids := map[string]string{}
	declare := func(label string) string {
		ids[label] = fmt.Sprintf("t%d", len(ids)+1)
		return fmt.Sprintf("    %s[%s]", ids[label], mermaidLabel(label))
	}
	for _, table := range tables {
		out.WriteString(declare(table.Label) + " {\n")
		for _, column := range table.Columns {
			kind, keys := mermaidWord(cmp.Or(column.Type, "any")), joinKeys(keysOf(table, column.Name))
			line := kind + " " + mermaidWord(column.Name) + " " + keys
			out.WriteString("        " + strings.TrimSpace(line) + "\n")
		}
		out.WriteString("    }\n")
	}
	for _, table := range tables {
		for _, key := range table.ForeignKeys {
			if ids[key.Parent] == "" {
				out.WriteString(declare(key.Parent) + "\n")
			}
			fmt.Fprintf(&out, "    %s %s %s : %s\n", ids[key.Parent], cardinality(table, key), ids[table.Label],
				mermaidLabel(strings.Join(key.Columns, ", ")))
		}
	}
	return out.String()
}

func cardinality(table *engine.Table, key engine.ForeignKey) string {
	parent, child := "||", "o{"
	isOptional := func(c engine.Column) bool { return c.Nullable && slices.Contains(key.Columns, c.Name) }
	if slices.ContainsFunc(table.Columns, isOptional) {
		parent = "|o"
	}
	if isUnique(table, key.Columns) {
		child = "o|"
	}
	return parent + "--" + child
}

func mermaidLabel(text string) string {
	// Mermaid finds a "direction" statement even inside quotes.
	return `"` + strings.ReplaceAll(cmp.Or(report.MermaidText(text), " "), "direction ", "direction#32;") + `"`
}

// mermaidWord is the nearest thing to text that an attribute's grammar allows.
func mermaidWord(text string) string {
	const notFirst = "0123456789()[]"
	word := strings.Map(func(r rune) rune {
		if strings.ContainsRune(notFirst, r) || unicode.IsLetter(r) && (r < unicode.MaxASCII || r >= 'À') {
			return r
		}
		return '_'
	}, text)
	if word == "" || strings.ContainsRune(notFirst, rune(word[0])) || startsLikeKey(word) {
		return "_" + word
	}
	return word
}

// startsLikeKey reports PK, FK or UK up to where Mermaid sees a word's end, which is at any non-ASCII letter too.
func startsLikeKey(word string) bool {
	end := strings.IndexFunc(word+"(",
		func(r rune) bool { return r > unicode.MaxASCII || strings.ContainsRune("()[]", r) })
	return slices.Contains([]Key{PrimaryKey, ForeignKey, UniqueKey}, Key(strings.ToUpper(word[:end])))
}
