package flow

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// asText returns the value as a string.
func (m *Machine) asText(v *Value) *Value {
	if items, _ := m.Items(v); v.name != "" && items != nil { // a buffer
		return m.joined(v, textOf(""), Node{})
	}
	if all := m.objectsOf(v); len(all) == 1 && all[0].class.Exists() && m.isOutside(v) {
		for _, name := range []string{"__str__", "toString", "String"} {
			declared, _, _ := m.lookUp(all[0].class, name, 0)
			if method := declared.method; method != nil && !m.isRunning(method) {
				v = derivedText(m.invoke(ref{function: method, self: v}, &Invocation{Node: method.Node}))
				break
			}
		}
	}
	if v = m.Flatten(v); v.sort == TextSort && v.name == "" {
		return v
	}
	return &Value{sort: TextSort, text: v.Text(), marks: v.marks, exact: v.exact && v.sort <= NumberSort}
}

// placed returns the value as the part of a string that an expression gives.
func (m *Machine) placed(v *Value, at Node) *Value {
	v = m.asText(v)
	if !at.Exists() || !slices.ContainsFunc(v.marks, func(mark Mark) bool { return !mark.Placed.Exists() }) {
		return v
	}
	return v.eachMark(func(mark *Mark) {
		if !mark.Placed.Exists() {
			mark.Placed = at.Unwrap()
		}
	})
}

func (m *Machine) stringOf(n Node) *Value {
	if !n.ChildOfKind(kind.Interpolation, kind.TemplateSubstitution, kind.String).Exists() {
		text, _ := shape.StringLiteral(n)
		return textOf(text)
	}
	built := textOf("")
	for part := range n.Children() {
		switch part.Kind() {
		case kind.String:
			built = concat(built, m.stringOf(part))
		case kind.Interpolation, kind.TemplateSubstitution:
			v := m.placed(m.eval(part.Child(0)), part.Child(0))
			if format := part.ChildOfKind(kind.FormatSpecifier).Text(); isNumberFormat(format) {
				v = anyNumber
			} else if part.Child(1).Exists() {
				v = v.blurred()
			}
			built = concat(built, v)
		case kind.StringContent, kind.StringFragment, kind.EscapeSequence:
			text := part.Text()
			if strings.ContainsAny(text, `\{}`) {
				text = strings.NewReplacer(`\'`, `'`, `\"`, `"`, `\n`, "\n", `\t`, "\t", "{{", "{", "}}", "}").
					Replace(text)
			}
			built = concat(built, textOf(text))
		}
	}
	return built
}

func isNumberFormat(format string) bool {
	return format != "" && strings.ContainsAny(format[len(format)-1:], "dfxXeg")
}

// operand is a value that a format takes, with the expression that gave it.
type operand struct {
	*Value
	at Node
}

// percent evaluates Python's format % values.
func (m *Machine) percent(format, values *Value, at Node) *Value {
	items, _ := m.Items(values)
	return m.format(format, '%', func(position int, name string) operand {
		switch at := at.Unwrap(); {
		case name != "":
			return operand{m.index(values, textOf(name)), at}
		case position < len(items):
			return operand{items[position], cmp.Or(at.Child(position), at)}
		}
		return operand{values, at}
	})
}

// formatCall fills a format from a call's arguments, the first few of which are not for it.
func (m *Machine) formatCall(format *Value, opening byte, call *Invocation, skipped int) *Value {
	return m.format(format, opening, func(position int, name string) operand {
		name, path, nested := strings.Cut(strings.ReplaceAll(name, "[", "."), ".")
		if index, err := strconv.Atoi(name); err == nil {
			position, name = index, ""
		}
		found := operand{call.Arg(position + skipped), call.NodeOf(call.Arg(position + skipped))}
		if name != "" {
			found = operand{call.Keyword(name), call.NodeOf(call.Keyword(name))}
		}
		if found.Value == nil {
			found = operand{cmp.Or(call.spread, unknown), call.Node}
			if name != "" {
				found.Value = m.index(found.Value, textOf(name))
			}
		}
		for key := range strings.SplitSeq(strings.ReplaceAll(path, "]", ""), ".") {
			if index, err := strconv.Atoi(key); err == nil {
				found.Value = m.index(found.Value, numberOf(float64(index)))
			} else if nested {
				found.Value = m.index(found.Value, textOf(key))
			}
		}
		return found
	})
}

// format fills the marks of a format that open with % or with {.
func (m *Machine) format(format *Value, opening byte, operandAt func(position int, name string) operand) *Value {
	const mostOperands = 64
	built, text := &Value{sort: TextSort, exact: format.exact, marks: format.marks}, format.Text()
	if !strings.Contains(text, string(opening)) && !format.exact { // the marks are in what is not known
		first := operandAt(0, "")
		if text == Hole && !format.IsOutside() && first.IsOutside() { // nothing shows that it is used, or how
			first.Value = first.Escaped(library.Doubted)
		}
		return concat(m.asText(format), m.placed(first.Value, first.at))
	}
	for position := 0; position < mostOperands; {
		before, rest, found := strings.Cut(text, string(opening))
		if !found {
			break
		}
		built = appendLiteral(built, before)
		name, verb, length := readMark(rest, opening)
		if text = rest[length:]; verb == "" {
			built = appendLiteral(built, string(opening))
			m.fuel--
			continue
		}
		if taken := operandAt(position, name); isNumberFormat(verb) || verb == "%t" {
			built = concat(built, anyNumber)
		} else {
			built = concat(built, m.placed(taken.Value, taken.at))
		}
		position++
	}
	return appendLiteral(built, text)
}

func appendLiteral(built *Value, text string) *Value {
	return built.with(func(v *Value) {
		v.text = (v.text + text)[:min(len(v.text)+len(text), longestText)]
		v.exact = v.exact && len(v.text) < longestText
	})
}

// readMark reads what follows the % or { of a format's mark. verb is "" for an escape.
func readMark(rest string, opening byte) (name, verb string, length int) {
	if strings.HasPrefix(rest, string(opening)) {
		return "", "", 1
	}
	if opening == '{' {
		inside, _, closed := strings.Cut(rest, "}")
		if !closed {
			return "", "", 0
		}
		name, verb, _ = strings.Cut(inside, ":")
		name, _, _ = strings.Cut(name, "!")
		return name, ":" + verb, len(inside) + 1
	}
	if inside, _, closed := strings.Cut(rest, ")"); closed && rest[0] == '(' {
		name, length = inside[1:], len(inside)+1
	}
	length = len(rest) - len(strings.TrimLeft(rest[length:], "-+#0123456789."))
	if length == len(rest) || rest[length] < 'a' && rest[length] != 'X' {
		return "", "", 0
	}
	return name, "%" + rest[length:length+1], length + 1
}

// joined returns a list's items with a separator between them.
func (m *Machine) joined(list, separator *Value, at Node) *Value {
	items, certain := m.Items(list)
	if list.name == partsName {
		list = list.eachMark(func(mark *Mark) { mark.escaped &^= lacking(separator.Text()) })
	}
	if all := m.objectsOf(list); len(all) != 1 || !all[0].isList || list.IsOutside() || all[0].rest != nil {
		items = append(slices.Clip(items), m.iterate(list))
	}
	built := textOf("")
	for i, item := range items {
		if i > 0 {
			built = concat(built, m.asText(separator))
		}
		built = concat(built, m.placed(derivedText(m.Flatten(item)), at))
	}
	m.fuel -= len(items)
	built.exact = built.exact && certain
	return built
}

// derivedText returns the value without the objects that it may be.
func derivedText(v *Value) *Value {
	if len(v.refs) == 0 {
		return v
	}
	return v.with(func(v *Value) { v.refs = nil })
}

func (m *Machine) joinPath(parts []*Value, restarts bool) *Value {
	var path *Value
	for _, part := range parts {
		if part = m.asText(part); path == nil {
			path = part
			continue
		}
		path = concat(concat(path, textOf("/")), part.eachMark(func(mark *Mark) {
			mark.Restarts = restarts && mark.Before == ""
		}))
	}
	return cmp.Or(path, own).with(func(v *Value) { v.exact = false })
}

// slice returns container[start:end], where a bound may be nil.
func (m *Machine) slice(container, start, end *Value) *Value {
	items, certain := m.Items(container)
	length := len(items)
	if container.sort == TextSort {
		length = len(container.text)
	}
	from, knownFrom := bound(start, 0, length)
	to, knownTo := bound(end, length, length)
	known := knownFrom && knownTo && from <= to
	switch {
	case certain && known:
		return m.newList(items[from:to]...)
	case container.IsObject():
		return m.someOf(m.elements(container))
	case container.exact && known && len([]rune(container.text)) == length:
		return textOf(container.text[from:to])
	}
	// A slice within the literal start of a string leaves out all that follows.
	literal := strings.IndexAny(container.text, Hole+OwnHole)
	if last, exact := end.position(); exact && known && 0 <= last && last <= literal && len(container.marks) > 0 &&
		!slices.ContainsFunc(container.marks, func(mark Mark) bool { return len(mark.Before) < last }) {
		return textOf(container.text[from:to]).blurred()
	}
	cut := container.cutFrom().part(sliceKey)
	if first, _ := start.position(); first < 0 && end == nil { // to test the ending is known to leave the rest free
		cut = container.part("ending")
	}
	if container.name == partsName {
		cut.name = partsName
	}
	if cut.sort = container.sort; start == nil || knownFrom && from == 0 && start.number == 0 {
		cut.text = container.text
		for i := range cut.marks {
			cut.marks[i].Before = container.marks[i].Before
		}
	}
	return cut
}

func bound(v *Value, otherwise, length int) (int, bool) {
	if v == nil {
		return otherwise, true
	}
	i, exact := v.position()
	if i < 0 {
		i += length
	}
	return max(0, min(i, length)), exact
}

// replaced returns text with each old part, or only the first, replaced.
func (m *Machine) replaced(text, old, replacement *Value, each bool) *Value {
	if old == nil || replacement == nil {
		return text
	}
	whole, exact := text.Constant()
	from, isLiteral := old.Constant()
	if to, known := replacement.Constant(); exact && isLiteral && known && from != "" && len(to) < longestName {
		return textOf(strings.Replace(whole, from, to, map[bool]int{true: -1, false: 1}[each]))
	}
	var gone library.Safety
	switch e := m.expressionOf(old); {
	case isLiteral && each && from != "../": // taking ../ out of ....// leaves one
		gone = lacking(from)
	case isLiteral:
	case words.OneOf(old.text, `^/+`, `^\/+`, `^[/\\]+`, `^[\\/]+`):
		gone = library.NotRooted | library.NotHosted
	case e == nil:
		gone = library.Doubted
	case each || old.number == 1:
		gone = e.finds
		if strings.Contains(old.text, `\.\./`) || strings.Contains(old.text, `\.\.\/`) {
			gone &^= library.NoParent
		}
		if strings.HasPrefix(old.text, "<") { // tags are being taken out, perhaps not all
			gone |= library.Doubted
		}
	}
	changed := m.asText(text).Escaped(gone).blurred()
	if replacement = m.Flatten(replacement); len(replacement.refs) == 0 && len(replacement.marks) > 0 {
		before, _, _ := strings.Cut(changed.Text(), from)
		changed.marks = joinMarks(changed.marks, concat(textOf(before), m.asText(replacement)).marks)
	}
	return changed
}

func decoded(v *Value) *Value {
	return derived(v).eachMark(func(mark *Mark) {
		mark.escaped, mark.Before = mark.escaped&(library.Doubted|library.Mixed), ""
	})
}
