package flow

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Hole is a value that is placed into a string.
type Hole struct {
	Value  Node
	Before string // the literal text that precedes it
}

// Template is a string as the code builds it.
type Template struct {
	Text  string // the literal parts, with holeMark for each hole
	Holes []Hole
}

const (
	HoleMark        = "\x00"
	longestTemplate = 8 << 10
)

// TemplateOf reads f-strings, template literals, +, %, format and Sprintf alike.
// Any other expression is one hole.
func TemplateOf(n Node) Template {
	var t Template
	t.add(n, shape.MostAncestors)
	return t
}

func (t *Template) literal(text string) {
	if len(t.Text) < longestTemplate {
		t.Text += text[:min(len(text), longestTemplate)]
	}
}

func (t *Template) hole(value Node) {
	if len(t.Holes) < shape.MostUses {
		t.Holes = append(t.Holes, Hole{value.Unwrap(), t.Text})
		t.literal(HoleMark)
	}
}

func (t *Template) add(n Node, depth int) {
	n = n.Unwrap()
	left, operator, right := shape.Operation(n)
	call, _ := n.AsCall()
	receiver, method := call.Callee.Member()
	switch {
	case depth == 0:
	case shape.IsString(n):
		t.addString(n, depth)
	case operator == "+":
		t.add(left, depth-1)
		t.add(right, depth-1)
	case operator == "%" && left.IsText():
		values := []Node{right}
		if right.Is(kind.Tuple, kind.Dictionary) {
			values = slices.Collect(right.Children())
		}
		t.addFormat(left, values)
	case method.Text() == "format" && receiver.IsText():
		t.addFormat(receiver, slices.Collect(n.Field(field.Arguments).Children()))
	case method.Text() == "strip" && !call.Arg(0).Exists():
		t.add(receiver, depth-1)
	case call.Callee.Refers("textwrap.dedent"):
		t.add(call.Arg(0), depth-1)
	case call.Callee.Refers("fmt.Sprintf") && call.Arg(0).Exists():
		t.addFormat(call.Arg(0), slices.Collect(call.Args())[1:])
	default:
		if text, known := n.Constant(); known {
			t.literal(text)
		} else {
			t.hole(n)
		}
	}
}

func (t *Template) addString(n Node, depth int) {
	if text, plain := shape.StringLiteral(n); plain {
		t.literal(text)
		return
	}
	for part := range n.Children() {
		switch part.Kind() {
		case kind.String:
			t.addString(part, depth)
		case kind.Interpolation, kind.TemplateSubstitution:
			t.add(part.Child(0), depth-1)
		case kind.StringContent, kind.StringFragment, kind.EscapeSequence:
			t.literal(part.Text())
		}
	}
}

// placeholder matches %s, %(name)s, {} and {name}, or an escape, at the start of a text.
var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:%(?:\((\w+)\))?[-+#0-9.]*[a-z]|\{(\w*)[^{}]{0,40}\}|%%|\{\{)`)
})

func (t *Template) addFormat(format Node, values []Node) {
	text, _ := format.Constant()
	text = text[:min(len(text), longestTemplate)]
	opening := "%"
	if shape.MethodCalledOn(format).Exists() {
		opening = "{"
	}
	// A constant may be formatted many times, so the work follows the number of values.
	for position, tries := 0, min(2*len(values)+shape.LongestPath, shape.MostUses); tries > 0 && strings.Contains(text, opening); tries-- {
		at := strings.Index(text, opening)
		t.literal(text[:at])
		text = text[at:]
		mark := placeholder().FindStringSubmatch(text)
		if mark == nil || mark[0] == opening+opening {
			t.literal(opening)
			text = strings.TrimPrefix(text[1:], opening)
			continue
		}
		if value := formatValue(values, mark[1]+mark[2], position); value.Exists() && !strings.HasSuffix(mark[0], "d") {
			t.hole(value)
		} else {
			t.literal("0")
		}
		text, position = text[len(mark[0]):], position+1
	}
	t.literal(text)
}

// formatValue returns the argument that a placeholder takes.
func formatValue(values []Node, name string, position int) Node {
	if index, err := strconv.Atoi(name); err == nil {
		position = index
	} else if name != "" {
		for _, pair := range values {
			if key, value := shape.NamedValue(pair); shape.LastName(key) == name {
				return value
			}
		}
		return Node{}
	}
	if position < len(values) {
		return values[position]
	}
	return Node{}
}
