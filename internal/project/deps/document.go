package deps

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"
)

const maxNesting = 100

// A node is a value of a JSON, TOML or YAML document that knows its line. Its
// methods accept nil, so a path through missing keys is simply empty.
type node struct {
	key      string
	text     string // of a scalar
	line     int
	children []*node
	byKey    map[string]*node
}

func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		if n == nil {
			return nil
		}
		n = n.byKey[key]
	}
	return n
}

func (n *node) items() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) value() string {
	if n == nil {
		return ""
	}
	return n.text
}

func (n *node) hasAny(keys ...string) bool {
	for _, key := range keys {
		if n.get(key) != nil {
			return true
		}
	}
	return false
}

func (n *node) keys() []string {
	var keys []string
	for _, child := range n.items() {
		keys = append(keys, child.key)
	}
	return keys
}

// misshapen returns an error for the first list of dependencies that is a mere value.
func misshapen(lists ...*node) error {
	for _, list := range lists {
		if list.value() != "" {
			return fmt.Errorf("line %d: %s holds no list of packages", list.line, list.key)
		}
	}
	return nil
}

// member returns the child under a key, making it if need be.
func (n *node) member(key string, line int) *node {
	if child := n.byKey[key]; child != nil {
		return child
	}
	if n.byKey == nil {
		n.byKey = map[string]*node{}
	}
	child := n.element(line)
	child.key, n.byKey[key] = key, child
	return child
}

func (n *node) element(line int) *node {
	child := &node{line: line}
	n.children = append(n.children, child)
	return child
}

// lineEnds holds the offset of each newline of a text.
type lineEnds []int

func lineEndsOf(text string) lineEnds {
	var ends lineEnds
	for i := range len(text) {
		if text[i] == '\n' {
			ends = append(ends, i)
		}
	}
	return ends
}

func (e lineEnds) lineAt(offset int) int { return sort.SearchInts(e, offset) + 1 }

type jsonReader struct {
	*json.Decoder
	ends lineEnds
}

func parseJSON(text string) (*node, error) {
	if !strings.HasPrefix(strings.TrimSpace(text), "{") {
		return nil, errors.New("the file does not hold a JSON object")
	}
	reader := jsonReader{json.NewDecoder(strings.NewReader(text)), lineEndsOf(text)}
	root := &node{}
	err := reader.fill(root, 0)
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	if err == nil && reader.More() {
		err = errors.New("text follows the JSON object")
	}
	if err != nil {
		return nil, fmt.Errorf("line %d: %w", reader.line(), err)
	}
	return root, nil
}

func (r jsonReader) line() int { return r.ends.lineAt(int(r.InputOffset())) }

func (r jsonReader) fill(into *node, depth int) error {
	if depth > maxNesting {
		return errors.New("values are nested too deeply")
	}
	token, err := r.Token()
	if err != nil {
		return err
	}
	opening, nested := token.(json.Delim)
	if !nested {
		if token != nil {
			into.text = fmt.Sprint(token)
		}
		return nil
	}
	for r.More() {
		child, err := r.next(into, opening == '{')
		if err == nil {
			err = r.fill(child, depth+1)
		}
		if err != nil {
			return err
		}
	}
	_, err = r.Token()
	return err
}

func (r jsonReader) next(parent *node, keyed bool) (*node, error) {
	if !keyed {
		return parent.element(r.line()), nil
	}
	key, err := r.Token()
	return parent.member(fmt.Sprint(key), r.line()), err
}

type tomlReader struct {
	unstable.Parser
	ends lineEnds
}

func parseTOML(text string) (*node, error) {
	reader := &tomlReader{ends: lineEndsOf(text)}
	reader.Reset([]byte(text))
	root := &node{}
	table := root
	for reader.NextExpression() {
		switch expression := reader.Expression(); expression.Kind {
		case unstable.Table:
			table = reader.descend(root, expression)
		case unstable.ArrayTable:
			table = reader.descend(root, expression).element(reader.line(expression.Child()))
		case unstable.KeyValue:
			reader.fill(reader.descend(table, expression), expression.Value())
		}
	}
	if fault, ok := errors.AsType[*unstable.ParserError](reader.Error()); ok {
		return nil, fmt.Errorf("line %d: %w", reader.ends.lineAt(cap(reader.Data())-cap(fault.Highlight)), fault)
	}
	return root, reader.Error()
}

func (r *tomlReader) line(n *unstable.Node) int { return r.ends.lineAt(int(n.Raw.Offset)) }

// descend follows a dotted key. In an array of tables it means the latest one.
func (r *tomlReader) descend(from *node, keyed *unstable.Node) *node {
	for parts := keyed.Key(); parts.Next(); {
		if from.byKey == nil && len(from.children) > 0 {
			from = from.children[len(from.children)-1]
		}
		from = from.member(string(parts.Node().Data), r.line(parts.Node()))
	}
	return from
}

func (r *tomlReader) fill(into *node, value *unstable.Node) {
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		for children.Next() {
			r.fill(into.element(r.line(children.Node())), children.Node())
		}
	case unstable.InlineTable:
		for children.Next() {
			r.fill(r.descend(into, children.Node()), children.Node().Value())
		}
	default:
		into.text = string(value.Data)
	}
}

// parseYAML returns each document of a file, and with an error those before it. It leaves aliases unexpanded, so a
// small file cannot become a huge tree.
func parseYAML(text string) ([]*node, error) {
	var roots []*node
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && len(roots) > 0:
			return roots, nil
		case err != nil && !errors.Is(err, io.EOF):
			return roots, err
		case len(document.Content) > 0 && document.Content[0].Tag == "!!null":
		case len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode:
			return roots, errors.New("the file does not hold a YAML mapping")
		default:
			roots = append(roots, &node{})
			fillYAML(roots[len(roots)-1], document.Content[0])
		}
	}
}

func fillYAML(into *node, value *yaml.Node) {
	into.text = value.Value
	if value.Kind != yaml.MappingNode {
		return
	}
	for i := 0; i+1 < len(value.Content); i += 2 {
		key := value.Content[i]
		fillYAML(into.member(key.Value, key.Line), value.Content[i+1])
	}
}
