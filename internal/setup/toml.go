package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// A tomlTable has the user's keys, which no struct could list.
type tomlTable = map[string]any

// A tomlDocument is a TOML file in which one table may be edited. If it is,
// that table alone is written anew, and every comment stays.
type tomlDocument struct {
	original string
	editable []string
	values   tomlTable
	edited   bool
}

func parseTOML(text string, editable []string) (*tomlDocument, error) {
	d := &tomlDocument{original: text, editable: editable, values: tomlTable{}}
	err := toml.Unmarshal([]byte(text), &d.values)
	if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := fault.Position()
		return nil, fmt.Errorf("it is not valid TOML: line %d: %w", line, err)
	}
	return d, err
}

func lookUp(table tomlTable, path []string) any {
	var at any = table
	for _, key := range path {
		parent, _ := at.(tomlTable)
		at = parent[key]
	}
	return at
}

func (d *tomlDocument) get(path []string, into any) (bool, error) {
	found := lookUp(d.values, path)
	if found == nil {
		return false, nil
	}
	if encoded, err := json.Marshal(found); err != nil || json.Unmarshal(encoded, into) != nil {
		return true, shapeError(path)
	}
	return true, nil
}

func (d *tomlDocument) set(path []string, value any) error {
	if holds(d, path, value) {
		return nil
	}
	table := d.values
	for i, key := range path[:len(path)-1] {
		if table[key] == nil {
			table[key] = tomlTable{}
		}
		var isTable bool
		if table, isTable = table[key].(tomlTable); !isTable {
			return fmt.Errorf("%s is not a table", strings.Join(path[:i+1], "."))
		}
	}
	table[path[len(path)-1]], d.edited = value, true
	return nil
}

func (d *tomlDocument) remove(path []string) {
	if lookUp(d.values, path) != nil {
		delete(lookUp(d.values, path[:len(path)-1]).(tomlTable), path[len(path)-1])
		d.edited = true
	}
}

func (d *tomlDocument) text() (string, error) {
	if !d.edited {
		return d.original, nil
	}
	table, err := d.encodeTable()
	if err != nil {
		return "", err
	}
	before, after := d.around()
	switch {
	case table == "" && after == "" && strings.HasSuffix(before, "\n\n"):
		before = strings.TrimSuffix(before, "\n")
	case table != "" && lookUpIn(d.original, d.editable) == nil && before != "":
		before = strings.TrimSuffix(before, "\n") + "\n\n"
	}
	text := before + table + after
	if d.original != "" && !strings.HasSuffix(d.original, "\n") {
		text = strings.TrimSuffix(text, "\n")
	}
	// An inline table can be neither extended nor cut this way.
	if (lookUpIn(text, d.editable) == nil) != (table == "") || toml.Unmarshal([]byte(text), &tomlTable{}) != nil {
		return "", fmt.Errorf("%s is written inline; give each server a [%[1]s.NAME] table", d.editable[0])
	}
	return text, nil
}

func lookUpIn(text string, path []string) any {
	var values tomlTable
	_ = toml.Unmarshal([]byte(text), &values) // then there is nothing to find
	return lookUp(values, path)
}

// encodeTable leaves out the parent's header, which the file may already have.
func (d *tomlDocument) encodeTable() (string, error) {
	table := lookUp(d.values, d.editable)
	if table == nil {
		return "", nil
	}
	encoded, err := toml.Marshal(tomlTable{d.editable[0]: tomlTable{d.editable[1]: table}})
	return strings.TrimPrefix(string(encoded), "["+d.editable[0]+"]\n"), err
}

// around returns the file without the editable table, split where its header stood or at the end.
func (d *tomlDocument) around() (before, after string) {
	var parts [2]strings.Builder
	side := 0
	for _, e := range expressions(d.original) {
		if len(e.key) < len(d.editable) || !slices.Equal(e.key[:len(d.editable)], d.editable) {
			parts[side].WriteString(e.text)
			continue
		}
		parts[side].WriteString(e.comments)
		if e.header {
			side = 1
		}
	}
	before, after = parts[0].String(), parts[1].String()
	if strings.HasPrefix(after, "[") && lookUp(d.values, d.editable) != nil {
		after = "\n" + after
	}
	return before, after
}

// An expression is a header, a key with its value, or a comment, from the start
// of its line to the next one's. key is in full, and nil for a comment.
type expression struct {
	text, comments string
	key            []string
	header         bool
}

func expressions(text string) []expression {
	parser := unstable.Parser{KeepComments: true}
	parser.Reset([]byte(text))
	all, start := []expression{{}}, 0
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		next, offset := expression{
			header: node.Kind == unstable.Table || node.Kind == unstable.ArrayTable,
		}, node.Raw.Offset
		if node.Kind != unstable.Comment {
			var parts []string
			for keys := node.Key(); keys.Next(); {
				parts, offset = append(parts, string(keys.Node().Data)), keys.Node().Raw.Offset
			}
			if next.key = slices.Concat(table, parts); next.header {
				next.key, table = parts, parts
			}
			next.comments = commentsIn(node)
		}
		line := strings.LastIndexByte(text[:offset], '\n') + 1
		all[len(all)-1].text = text[start:line]
		all, start = append(all, next), line
	}
	all[len(all)-1].text = text[start:]
	return all
}

// commentsIn lists the comments inside and after a node, one a line.
func commentsIn(node *unstable.Node) string {
	var comments string
	for ; node != nil && node.Valid(); node = node.Next() {
		if node.Kind == unstable.Comment {
			comments += string(node.Data) + "\n"
		}
		comments += commentsIn(node.Child())
	}
	return comments
}
