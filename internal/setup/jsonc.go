package setup

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// A jsonDocument is JSON with comments and trailing commas. An edit touches no
// byte that it need not. A path's step into an array is a decimal index.
type jsonDocument struct {
	root     hujson.Value
	original string
	// indent is one level of the file's indentation.
	indent string
	// disposable is set if the file may go once nothing is left in it.
	disposable bool
	edited     bool
}

func parseJSON(text string, disposable bool) (*jsonDocument, error) {
	source := text
	if _, err := hujson.Parse([]byte(text + "\n{}")); err == nil {
		source = strings.TrimLeft(strings.TrimSpace(text)+"\n{}\n", "\n") // it is empty but for comments
	} else if strings.Contains(text[strings.LastIndexByte(text, '}')+1:], "//") && !strings.HasSuffix(text, "\n") {
		source += "\n" // hujson wants a last comment to end
	}
	root, err := hujson.Parse([]byte(source))
	if err != nil {
		return nil, fmt.Errorf("it is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if _, isObject := root.Value.(*hujson.Object); !isObject {
		return nil, errors.New("it is not a JSON object")
	}
	d := &jsonDocument{root: root, original: text, indent: "  ", disposable: disposable}
	if members := entries(&root); len(members) > 0 {
		_, margin := splitMargin(members[0].first.BeforeExtra)
		d.indent = cmp.Or(strings.TrimLeft(margin, "\r\n"), d.indent)
	}
	return d, nil
}

func (d *jsonDocument) text() (string, error) {
	if !d.edited {
		return d.original, nil
	}
	text := d.root.String()
	if d.disposable && isHollow(text) {
		return "", nil
	}
	return text, nil
}

// isHollow reports what is left of a file that setup made. An empty file in any other layout is the user's.
func isHollow(text string) bool {
	return text == "{}\n" ||
		slices.ContainsFunc([]string{`"mcpServers": {}`, `"servers": {}`, `"version": 1`}, func(member string) bool {
			return text == "{\n  "+member+"\n}\n"
		})
}

// indexOf finds a step in a container. Of repeated keys the last one counts, as it does for clients.
func indexOf(container *hujson.Value, step string) int {
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i, member := range slices.Backward(c.Members) {
			if member.Name.Value.(hujson.Literal).String() == step {
				return i
			}
		}
	case *hujson.Array:
		if i, err := strconv.Atoi(step); err == nil && i < len(c.Elements) {
			return i
		}
	}
	return -1
}

func (d *jsonDocument) find(path []string) *hujson.Value {
	at := &d.root
	for _, step := range path {
		i := indexOf(at, step)
		if i < 0 {
			return nil
		}
		at = entries(at)[i].value
	}
	return at
}

func (d *jsonDocument) isEmpty(path []string) bool {
	container := d.find(path)
	return len(entries(container)) == 0 && len(bytes.TrimSpace(*closing(container))) == 0
}

func (d *jsonDocument) get(path []string, into any) (bool, error) {
	found := d.find(path)
	if found == nil {
		return false, nil
	}
	plain := found.Clone()
	plain.Standardize()
	if err := json.Unmarshal(plain.Pack(), into); err != nil {
		return true, shapeError(path)
	}
	return true, nil
}

func (d *jsonDocument) set(path []string, value any) error {
	if holds(d, path, value) {
		return nil
	}
	if found := d.find(path); found != nil {
		found.Value, d.edited = d.encode(value, 0, true), true
		return nil
	}
	parent, name := path[:len(path)-1], path[len(path)-1]
	if err := d.ensure(parent, struct{}{}); err != nil {
		return err
	}
	object, isObject := d.find(parent).Value.(*hujson.Object)
	if !isObject {
		return fmt.Errorf("%s is not an object", strings.Join(parent, "."))
	}
	d.add(parent, value, func() {
		object.Members = append(object.Members, hujson.ObjectMember{
			Name: hujson.Value{Value: hujson.String(name)}, Value: hujson.Value{BeforeExtra: hujson.Extra(" ")},
		})
	})
	return nil
}

// push appends to the array at path.
func (d *jsonDocument) push(path []string, value any) error {
	if err := d.ensure(path, []string{}); err != nil {
		return err
	}
	array, isArray := d.find(path).Value.(*hujson.Array)
	if !isArray {
		return fmt.Errorf("%s is not an array", strings.Join(path, "."))
	}
	d.add(path, value, func() { array.Elements = append(array.Elements, hujson.Value{}) })
	return nil
}

// ensure puts an empty container where there is nothing, or null.
func (d *jsonDocument) ensure(path []string, empty any) error {
	found := d.find(path)
	if found == nil {
		return d.set(path, empty)
	}
	if found.Value.Kind() == 'n' {
		found.Value = d.encode(empty, 0, true)
	}
	return nil
}

func (d *jsonDocument) encode(value any, depth int, oneLine bool) hujson.ValueTrimmed {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if _, isList := value.([]string); !oneLine && !isList {
		encoder.SetIndent(strings.Repeat(d.indent, depth), d.indent)
	}
	_ = encoder.Encode(value) // only strings, numbers and structs of them come here
	parsed, _ := hujson.Parse(text.Bytes())
	return parsed.Value
}
