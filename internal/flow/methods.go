package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/words"
)

// method evaluates a method of a string, a pattern or a container, or returns nil.
func (m *Machine) method(call *Invocation) *Value {
	v := call.Receiver
	if folded := foldedMethod(call); folded != nil {
		return folded
	}
	if v.sort == PatternSort || strings.HasPrefix(call.Name, "re.") || strings.HasPrefix(call.Name, "regexp.") {
		return m.patternMethod(call)
	}
	if all := m.objectsOf(v); len(all) > 0 && all[0].class.Exists() {
		if words.OneOf(call.Method, "dict", "model_dump", "model_copy", "copy", "_asdict") {
			return v
		}
		return nil
	}
	// A library's object may give any of these names another meaning.
	if v.name != "" && !v.IsObject() && !v.IsOutside() && v.sort != TextSort && len(v.marks) > 0 &&
		!words.OneOf(call.Method, "then", "catch", "finally", "includes", "has", "bind", "format", "startswith",
			"startsWith") {
		return nil
	}
	for _, family := range [...]func(*Invocation) *Value{
		m.testMethod, m.textMethod, m.changingMethod, m.readingMethod, m.visitingMethod,
	} {
		if result := family(call); result != nil {
			return result
		}
	}
	return nil
}

func (m *Machine) patternMethod(call *Invocation) *Value {
	pattern, first := call.Receiver, cmp.Or(call.Arg(0), own)
	switch call.Method {
	case "match", "fullmatch":
		return m.matching(pattern, first, call.Method)
	case "search", "findall", "exec", "FindString", "FindStringSubmatch":
		return m.matching(pattern, first, "search")
	case "test", "MatchString", "Match":
		match := m.matching(pattern, first, "search")
		return test(match.ifTrue, match.ifFalse)
	case "sub":
		return m.replaced(cmp.Or(call.Arg(1), own), patternOf(pattern, true), first, true)
	case "ReplaceAllString", "ReplaceAllLiteralString", "ReplaceAll":
		return m.replaced(first, pattern, call.Arg(1), true)
	}
	return m.flattenAll(call.Args)
}

func (m *Machine) testMethod(call *Invocation) *Value {
	v, first := call.Receiver, cmp.Or(call.Arg(0), own)
	switch call.Method {
	case "isalnum", "isalpha", "isdigit", "isdecimal", "isnumeric", "isidentifier":
		return test(proving(v, library.Harmless), nil)
	case "startswith", "startsWith":
		return m.startsWith(v, first)
	case "endswith", "endsWith":
		if slices.ContainsFunc(v.marks, func(mark Mark) bool {
			return namesHost(strings.ToLower(mark.ID[strings.LastIndexByte(mark.ID, '.')+1:]))
		}) && (!first.exact || strings.HasPrefix(first.text, ".")) {
			return test(proving(v, library.Host|library.Redirect), nil)
		}
		return anyTruth
	case "includes", "has", "Has", "hasOwnProperty", "__contains__":
		return m.contains(v, first)
	case "includesAny":
		return test(nil, proving(v, library.Without(first.text)))
	case "equals":
		return m.equal(v, first)
	case "indexOf", "find", "lastIndexOf":
		if len(first.refs) > 0 {
			return nil
		}
		found := m.contains(v, first)
		return &Value{sort: NumberSort, name: positionName, ifTrue: found.ifTrue, ifFalse: found.ifFalse}
	case "issubset":
		return test(m.within(m.iterate(v), first), nil)
	case "issuperset":
		return test(m.within(m.iterate(first), v), nil)
	case "is_relative_to":
		return test(provingResolved(v), nil)
	case "relative_to": // which raises otherwise
		m.known = m.known.and(provingResolved(v))
		return v
	case "IsAbs":
		return test(nil, proving(v, library.Doubted))
	case "match":
		return m.matching(first, v, "search")
	case "count", "index", "rfind", "charCodeAt", "codePointAt", "Len", "getint", "getfloat", "getboolean":
		return anyNumber
	}
	if v.IsOutside() && words.HasAnyPrefix(call.Method, "is", "Is") {
		if words.OneOf(call.Method, "isascii", "isspace", "islower", "isupper", "isprintable", "is_file", "is_dir") {
			return anyTruth
		}
		return test(proving(v, library.Doubted), proving(v, library.Doubted))
	}
	return nil
}

func (m *Machine) textMethod(call *Invocation) *Value {
	v, first := call.Receiver, call.Arg(0)
	changed := func(change func(string) string) *Value {
		text := m.asText(v)
		if first != nil {
			return text.blurred()
		}
		return text.with(func(v *Value) { v.text = change(v.text) })
	}
	switch call.Method {
	case "lower", "toLowerCase", "casefold", "toLocaleLowerCase":
		return changed(strings.ToLower)
	case "upper", "toUpperCase":
		return changed(strings.ToUpper)
	case "strip", "trim":
		if strings.Contains(first.Text(), "/") {
			v = v.Escaped(library.NotRooted | library.NotHosted)
		}
		return changed(strings.TrimSpace)
	case "toString", "String", "getvalue", "Bytes", "encode", "decode", "as_posix", "as_string", "absolute",
		"expanduser":
		if encoding, _ := first.Constant(); words.OneOf(encoding, "base64", "base64url", "hex") {
			return m.asText(v).Escaped(library.Harmless).blurred()
		}
		return m.asText(v).with(func(text *Value) {
			if v.name == "pathlib.Path()" {
				text.name = v.name
			}
		})
	case "lstrip", "rstrip", "trimStart", "trimEnd", "title", "capitalize", "swapcase", "removeprefix", "removesuffix",
		"zfill", "ljust", "rjust", "center", "padStart", "padEnd", "repeat", "normalize", "expandtabs":
		if strings.Contains(first.Text(), "/") && call.Method == "lstrip" {
			v = v.Escaped(library.NotRooted | library.NotHosted)
		}
		return m.asText(v).blurred()
	case "with_suffix", "with_name":
		return m.madeBy(call, concat(m.asText(v), m.asText(cmp.Or(first, own))))
	case "translate":
		return m.asText(v).Escaped(library.Doubted).blurred()
	case "Encode": // a query
		return m.asText(v).Escaped(library.Harmless &^ library.SQL)
	case "replace", "replaceAll":
		return m.replaced(v, first, call.Arg(1), m.isPython() && call.Arg(2) == nil || call.Method == "replaceAll")
	case "format":
		return m.formatCall(v, '{', call, 0)
	case "format_map", "substitute", "safe_substitute":
		return concat(m.asText(v), m.placed(m.flattenAll(call.all()), call.Node))
	case "join":
		if m.isPython() {
			return m.joined(cmp.Or(first, own), v, call.NodeOf(first))
		}
		return m.joined(v, cmp.Or(first, textOf(",")), call.receiverNode)
	case "slice", "substring":
		return m.slice(v, first, call.Arg(1))
	case "substr":
		return m.slice(v, anyNumber, anyNumber)
	case "split", "rsplit", "splitlines", "partition", "rpartition":
		return m.split(call)
	}
	return nil
}

// partsName is the name of the parts of a string that was split.
const partsName = "<parts>"

func (m *Machine) split(call *Invocation) *Value {
	v := m.asText(call.Receiver)
	separator, known := call.Arg(0).Constant()
	isPlain := call.Method == "split" && known && separator != "" && call.Arg(1) == nil
	if isPlain && v.exact {
		var parts []*Value
		for part := range strings.SplitSeq(v.text, separator) {
			parts = append(parts, textOf(part))
		}
		return m.newList(parts...)
	}
	parts := derived(v).indirect()
	if separator != "." { // to test the extension is known to leave the rest free
		parts = parts.cutFrom()
	}
	last := parts.part("last").Escaped(lacking(separator))
	switch limit, _ := call.Arg(1).position(); {
	case isPlain: // no part holds the separator, until they are joined again
		return parts.Escaped(lacking(separator)).with(func(v *Value) { v.name = partsName })
	case call.Method == "rsplit" && limit == 1:
		return m.newList(parts.part("0"), last)
	case call.Method == "rpartition":
		return m.newList(parts.part("0"), own, last)
	}
	return parts
}

// changingMethod evaluates the methods that change a container.
func (m *Machine) changingMethod(call *Invocation) *Value {
	v, first := call.Receiver, cmp.Or(call.Arg(0), call.spread, own)
	change := func(isList bool, alter func(*object)) *Value {
		if v.IsObject() || v.name == "" && m.passesOutside(call) {
			m.change(m.mutable(call.receiverNode, v, isList), alter)
		}
		return v
	}
	if !v.IsObject() && !words.OneOf(call.Method, "append", "push", "extend", "WriteString") {
		return nil
	}
	switch call.Method {
	case "append", "push", "add", "put", "write", "WriteString", "Write", "WriteByte", "WriteRune", "Add", "set", "Set",
		"setdefault":
		if all := m.objectsOf(v); len(all) > 0 && !all[0].isList && call.Arg(1) != nil {
			return m.put(call)
		}
		return change(true, func(o *object) {
			for _, item := range call.Args {
				if v.name != "" {
					item = m.placed(item, call.NodeOf(item))
				}
				o.push(item.passing(call.Node, "is added to "+call.receiverNode.Quote()))
			}
			if call.spread != nil {
				m.pour(o, m.someOf(call.spread))
			}
		})
	case "insert", "unshift", "appendleft":
		position, item := numberOf(0), first
		if call.Method == "insert" {
			position, item = first, cmp.Or(call.Arg(1), own)
		}
		return change(true, func(o *object) {
			if i, exact := bound(position, 0, len(o.items)); exact && o.isList && len(o.items) < mostItems {
				o.items = slices.Insert(o.items, i, item)
			} else {
				o.put(own, item)
			}
		})
	case "extend", "update", "writelines", "assign", "read_dict", "read_string":
		return change(true, func(o *object) {
			for _, other := range call.Args {
				m.pour(o, other)
			}
			for i, name := range call.keywords {
				o.put(textOf(name), call.values[i])
			}
		})
	case "pop", "shift", "popleft", "delete":
		key := cmp.Or(call.Arg(0), numberOf(map[bool]float64{true: -1}[call.Method == "pop"]))
		taken := join(m.index(v, key), call.Arg(1))
		m.remove(v, key)
		return taken
	case "remove", "discard":
		return change(true, func(o *object) {
			i := slices.IndexFunc(o.items,
				func(item *Value) bool { return item.exact && first.exact && item.equals(first) })
			if o.loose = o.loose || i < 0; i >= 0 && o.isList {
				o.items = slices.Delete(o.items, i, i+1)
			}
		})
	case "reverse":
		return change(true, func(o *object) { slices.Reverse(o.items[len(o.keys):]) })
	case "sort", "splice":
		return change(true, func(o *object) { o.loose = true })
	case "fill":
		return m.someOf(first)
	case "clear", "Reset":
		return change(true, func(o *object) { *o = object{isList: o.isList} })
	}
	return nil
}

// put evaluates map.set(key, value), and a config parser's set(section, key, value).
func (m *Machine) put(call *Invocation) *Value {
	target, key, item := call.Receiver, call.Arg(0), call.Arg(1)
	if call.Arg(2) != nil {
		section := m.index(target, key)
		if !section.IsObject() {
			section = m.allocate(&object{})
			m.change(target, func(o *object) { o.put(key, section) })
		}
		target, key, item = section, item, call.Arg(2)
	}
	if call.Method == "setdefault" {
		m.change(target, func(o *object) {
			if _, isThere := o.find(key); isThere && !o.loose && len(target.refs) == 1 {
				item = nil
			}
			item = join(o.get(key), item)
		})
	}
	m.change(target, func(o *object) { o.put(key, item.passing(call.Node, "is kept in "+call.receiverNode.Quote())) })
	if call.Method == "setdefault" {
		return item
	}
	return call.Receiver
}

func (m *Machine) remove(container, key *Value) {
	m.change(container, func(o *object) {
		i, found := o.find(key)
		if !found {
			o.loose = true
			return
		}
		if o.items = slices.Delete(o.items, i, i+1); !o.isList {
			o.keys = slices.Delete(slices.Clone(o.keys), i, i+1)
		}
	})
}

// pour adds all that a container has to an object.
func (m *Machine) pour(into *object, from *Value) {
	all := m.objectsOf(from)
	if len(all) != 1 || from.IsOutside() || into.isList && !all[0].isList {
		if into.loose = true; into.isList {
			into.push(m.iterate(from))
		} else {
			from = m.Flatten(from)
			into.rest = join(into.rest, from)
			for i, key := range into.keys { // which it may replace
				into.items[i] = join(into.items[i], from.item(key).indirect())
			}
		}
		return
	}
	for i, item := range all[0].items {
		switch {
		case into.isList:
			into.push(item)
		case all[0].isList: // of pairs
			into.put(m.index(item, numberOf(0)), m.index(item, numberOf(1)))
		default:
			into.put(textOf(all[0].keys[i]), item)
		}
	}
	into.loose = into.loose || all[0].loose
	into.rest, into.restKeys = join(into.rest, all[0].rest), join(into.restKeys, all[0].restKeys)
}

func (m *Machine) merged(containers ...*Value) *Value {
	made := &object{isList: !slices.ContainsFunc(containers, func(v *Value) bool {
		return slices.ContainsFunc(m.objectsOf(v), func(o *object) bool { return !o.isList })
	})}
	for _, v := range containers {
		m.pour(made, v)
	}
	return m.allocate(made)
}

// readingMethod evaluates the methods that give a container's parts.
func (m *Machine) readingMethod(call *Invocation) *Value {
	v, first := call.Receiver, call.Arg(0)
	if !v.IsObject() && !v.IsOutside() && (len(v.marks) > 0 && v.marks[0].From == Unseen && call.Method != "get") {
		return nil
	}
	switch call.Method {
	case "get", "Get", "at", "charAt":
		return m.get(call)
	case "read", "readline":
		if v.IsObject() {
			return m.asText(v)
		}
	case "keys":
		return m.someOf(m.keys(v))
	case "values":
		return m.someOf(m.values(v))
	case "items", "entries", "lists", "multi_items":
		if all := m.objectsOf(v); len(all) == 1 && !all[0].isList && all[0].rest == nil && len(all[0].keys) > 0 {
			var pairs []*Value
			for i, key := range all[0].keys {
				pairs = append(pairs, m.newList(textOf(key), all[0].items[i]))
			}
			return m.newList(pairs...)
		}
		return m.someOf(m.newList(m.keys(v), m.values(v)))
	case "copy", "flat", "toSorted", "union":
		if v.IsObject() {
			return m.merged(v)
		}
	case "concat":
		if v.IsObject() {
			return m.merged(slices.Concat([]*Value{v}, call.Args)...)
		}
		return m.joined(m.newList(slices.Concat([]*Value{v}, call.Args)...), textOf(""), call.NodeOf(first))
	}
	return nil
}

func (m *Machine) get(call *Invocation) *Value {
	v, key, fallback := call.Receiver, call.Arg(0), call.Argument(1, "default")
	switch {
	case key == nil:
		return m.elements(v)
	case !v.IsObject() && v.IsOutside():
		return join(m.readInput(v.part(eachValue), call), m.Flatten(fallback))
	case !v.IsObject() && len(call.Sinks) > 0:
		return nil
	case strings.HasSuffix(v.name, "Parser()") && fallback != nil:
		return m.index(m.index(v, key), fallback)
	}
	found := m.index(v, key)
	if all := m.objectsOf(v); len(all) == 1 && fallback != nil {
		if _, sure := all[0].find(key); sure && !all[0].loose {
			return found
		}
		if isEach(fallback) { // table.get(character, character)
			fallback = fallback.Escaped(library.Without(m.characters(v)))
		}
	}
	return join(found, fallback)
}

// visitingMethod evaluates the methods that call a function with a container's elements, or with a promise's value.
func (m *Machine) visitingMethod(call *Invocation) *Value {
	v, visit := call.Receiver, call.Arg(0)
	if visit == nil || len(visit.refs) == 0 && visit.name == "" {
		return nil
	}
	switch call.Method {
	case "then":
		return m.callBack(visit, call.Node, v)
	case "catch", "finally":
		m.callBack(visit, call.Node, unknown)
		return v
	case "reduce":
		return m.callBack(visit, call.Node, cmp.Or(call.Arg(1), m.elements(v)), m.elements(v))
	case "map", "flatMap", "forEach", "filter", "find", "some", "every":
	default:
		return nil
	}
	items := m.fewItems(v)
	certain := items != nil
	if !certain {
		items = []*Value{m.elements(v)}
	}
	results := &object{isList: true, loose: !certain}
	for _, item := range items {
		result := m.callBack(visit, call.Node, item, anyNumber)
		if call.Method == "filter" || call.Method == "find" {
			result, results.loose = item.under(result.ifTrue), true
		}
		results.push(result)
	}
	switch list := m.allocate(results); call.Method {
	case "some", "every":
		return m.quantified(list, call.Method == "every")
	case "find":
		return m.elements(list).blurred()
	default:
		return list
	}
}

// resolveName is the name of the function that settles a promise, which collects what it is given.
const resolveName = "<resolve>"

// function evaluates a built-in function whose first argument is the call's receiver, or returns nil.
func (m *Machine) function(call *Invocation) *Value {
	v, first := call.Receiver, cmp.Or(call.Arg(0), own)
	switch call.Method {
	case "all", "any":
		return m.quantified(v, call.Method == "all")
	case "truth":
		return negated(negated(v))
	case "splitPath":
		return m.newList(v.part("0"), v.part("1").Escaped(library.Without("/")))
	case "relativePath":
		return derived(v, first).Escaped(library.Resolved)
	case "zip":
		left, right := m.fewItems(v), m.fewItems(first)
		if left == nil || right == nil || len(call.Args) > 1 {
			row := []*Value{m.iterate(v)}
			for _, other := range call.Args {
				row = append(row, m.iterate(other))
			}
			return m.someOf(m.newList(row...))
		}
		pairs := make([]*Value, min(len(left), len(right)))
		for i := range pairs {
			pairs[i] = m.newList(left[i], right[i])
		}
		return m.newList(pairs...)
	case "fold":
		return m.callBack(v, call.Node, join(call.Arg(1), m.iterate(first)), m.iterate(first))
	case "partial", "record": // apply reads their arguments when the result is called
		return &Value{name: "<" + call.Method + ">", made: call, marks: unknown.marks}
	case "duplicate":
		if all := m.objectsOf(v); len(all) == 1 && len(v.refs) == 1 {
			return v.with(func(copied *Value) { copied.refs = m.allocate(all[0].clone()).refs })
		}
		return v
	case "second":
		return first
	case "next":
		return join(m.iterate(v), call.Arg(0))
	case "enumerate":
		return m.someOf(m.newList(anyNumber, m.iterate(v)))
	case "map":
		return m.someOf(m.callBack(v, call.Node, m.iterate(first)))
	case "appended":
		made := m.merged(v)
		m.changingMethod(&Invocation{Node: call.Node, Method: "append", Receiver: made, Args: call.Args,
			spread: call.spread, receiverNode: call.receiverNode})
		return made
	case "getattr":
		if name, exact := first.Constant(); exact {
			return join(m.member(v, name, call.Node), call.Arg(1))
		}
		return m.madeBy(call, unknown)
	case "setattr":
		m.change(v, func(o *object) { o.put(first, cmp.Or(call.Arg(1), own)) })
		return nothing
	case "promise":
		resolve := m.buffer(resolveName)
		m.callBack(v, call.Node, resolve, unknown)
		return m.elements(resolve)
	case "parameters": // a query that is being built is encoded, and one that is being read is decoded
		if v.IsObject() {
			return own
		}
		return decoded(v)
	}
	return nil
}
