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

// foreignCall evaluates a call of what is not the project's own code.
func (m *Machine) foreignCall(function *Value, call *Invocation) *Value {
	entry := m.entryOf(call.Name, call.Method)
	if call.Sinks = entry.Sinks; m.watched() {
		m.Watcher.Call(call)
	}
	result := m.tabled(entry, function, call)
	if result == nil && call.Receiver != nil && !call.Receiver.isModule {
		result = m.method(call)
	}
	if result != nil {
		return result
	}
	m.runCallbacks(call, unknown)
	if call.Receiver.IsOutside() && len(call.Sinks) == 0 {
		if isReading(call.Method) {
			return m.readInput(function, call)
		}
		if IsValidator(call.Method) {
			m.known = m.known.and(proving(call.Receiver, library.Doubted))
		}
		return derived(call.Receiver).unread()
	}
	result = unknown
	if len(call.Sinks) == 0 || call.Method != "" && call.Sinks[0].When != "" && !isLookup(call.Method) {
		result = m.unseen(cmp.Or(call.Method, call.Name, shape.LastName(call.Node.Child(0))), call)
	}
	return m.madeBy(call, result)
}

// isReading reports whether a method of outside input is known to give that input, or a part of it.
func isReading(method string) bool {
	return words.Has(method, "get", "getlist", "getall", "getone", "getfirst", "getvalue", "read", "readline",
		"readlines", "to", "json", "text", "dict", "dump", "copy", "clone", "pop", "shift", "group", "groups",
		"groupdict", "query", "hostname", "geturl", "path", "uri", "open", "buffer", "value", "values", "next",
		"filter", "flat", "concat", "reverse", "sort", "call", "args", "arguments")
}

// madeBy names a result after the library's function that gave it.
func (m *Machine) madeBy(call *Invocation, result *Value) *Value {
	if call.Name == "" || len(call.Name) > longestName {
		return result
	}
	return result.with(func(v *Value) {
		v.name, v.made = m.canonical(call.Name+"()"), call
		v.present = call.Node.Is(kind.NewExpression) || strings.HasPrefix(call.Name, "zod") && !vouchesFor(call)
	})
}

// runCallbacks runs the functions among a call's arguments, but for handlers, which have runs of their own.
func (m *Machine) runCallbacks(call *Invocation, argument *Value) {
	for _, v := range slices.Concat(call.Args, call.values) {
		if len(v.refs) != 1 || v.refs[0].function == nil {
			continue
		}
		parameters := v.refs[0].function.Parameters
		switch {
		case len(parameters) > 0 && words.OneOf(parameters[0].Target.Text(), "req", "request", "ctx", "w"):
		case words.OneOf(call.Method, "to_thread", "run_in_executor", "submit", "add_task") ||
			strings.HasSuffix(call.Name, "run_in_threadpool"):
			m.callBack(v, call.Node, call.Args[min(slices.Index(call.Args, v)+1, len(call.Args)):]...)
		case v.refs[0].closure != nil && v.refs[0].closure.function != nil || argument.IsOutside():
			m.callBack(v, call.Node, argument)
		}
	}
}

// readInput evaluates a method of outside input, or a function that gives it.
func (m *Machine) readInput(function *Value, call *Invocation) *Value {
	if converter := call.Argument(2, "type").Name(); converter == "int" || converter == "float" {
		return anyNumber
	}
	input := derived(function)
	named := call.Arg(0)
	if strings.HasPrefix(named.Name(), "<") { // as in URLParam(request, "a")
		named = call.Arg(1)
	}
	if key, exact := named.Constant(); exact && !strings.HasPrefix(strings.ToLower(call.Method), "on") {
		if call.Receiver.IsOutside() { // args.get("a") is args["a"]
			input = call.Receiver
		}
		return input.item(key)
	}
	return input.underKey(named)
}

// tabled evaluates a call as the tables say, or returns nil.
func (m *Machine) tabled(entry library.Entry, function *Value, call *Invocation) *Value {
	first := call.Arg(0)
	if call.Receiver != nil && !call.Receiver.isModule && (first == nil || call.Receiver.name == "pathlib.Path()") {
		first = call.Receiver
	}
	first = cmp.Or(first, cmp.Or(append(call.values, call.spread, own)...))
	if folded := m.foldedFunction(call); folded != nil {
		return folded
	}
	switch entry.Verb {
	case library.Input:
		if !function.IsOutside() {
			function = m.readEntry(function, entry, call.Node)
		}
		m.runCallbacks(call, derived(function))
		return m.readInput(function, call)
	case library.Escape:
		if quotes, known := call.Argument(1, "quote").Truth(); call.Name == "html.escape" && known && !quotes {
			entry.Safety = library.Without("<>")
		}
		escaped := m.asText(first).Escaped(entry.Safety).blurred()
		if entry.Safety != library.Resolved {
			escaped = derived(m.flattenAll(call.Args), escaped).Escaped(entry.Safety)
			escaped.sort = TextSort
		} else if strings.HasPrefix(first.Text(), "/"+Hole) { // nothing is above the root
			escaped = escaped.Escaped(library.NoParent)
		}
		return m.madeBy(call, escaped)
	case library.Check:
		return test(proving(first, entry.Safety), nil)
	case library.Reject:
		// To go on with what is known to be rejected is to mean it, as with a path that must be absolute.
		return test(proving(first, library.Doubted), proving(first, entry.Safety).and(first.ifTrue))
	case library.Method:
		rewritten := *call
		rewritten.Method, rewritten.Receiver, rewritten.Args = entry.Word, first, call.Args[min(1, len(call.Args)):]
		rewritten.receiverNode = call.NodeOf(first)
		if result := m.function(&rewritten); result != nil {
			return result
		}
		return cmp.Or(m.method(&rewritten), m.flattenAll(call.Args))
	case library.Fill:
		return m.fill(call, entry.Word)
	case library.Parse:
		return m.parsed(call, first)
	case library.Number:
		return m.counted(call, first)
	case library.Ends:
		m.raise()
		return unknown
	case library.Print:
		return m.print(call)
	}
	return m.converted(entry.Verb, call, first)
}

// converted evaluates the calls that only make one value of others.
func (m *Machine) converted(verb library.Verb, call *Invocation, first *Value) *Value {
	switch verb {
	case library.Carry:
		made := m.flattenAll(call.all())
		if strings.Contains(call.Name, "common") {
			made.name, made.ifTrue = commonPathName, provingResolved(made)
			return made
		}
		return m.madeBy(call, made.indirect())
	case library.Text:
		if encoding, _ := call.Arg(1).Constant(); words.OneOf(encoding, "base64", "base64url", "hex") {
			return decoded(first)
		}
		return m.asText(first)
	case library.Same:
		return first
	case library.Collect:
		if call.Name == "filter" || call.Name == "Array.from" && call.Arg(1) != nil {
			return m.someOf(m.elements(cmp.Or(call.Arg(1), first)))
		}
		return m.someOf(m.iterate(first))
	case library.Decode:
		if maker := first.made; maker != nil && first.name != "" &&
			m.library.Named(maker.Name).Safety.Has(library.Serialized) &&
			maker.Arg(0).IsObject() { // there and back
			return maker.Arg(0)
		}
		return decoded(m.Flatten(first)).indirect()
	case library.Own:
		return own
	case library.Opaque:
		return m.madeBy(call, unknown)
	case library.Failure:
		return &Value{present: true, marks: unknown.marks}
	case library.Join, library.Rejoin:
		return m.path(call, verb == library.Rejoin)
	case library.Format:
		return m.formatCall(first, '%', call, 1)
	case library.Pattern:
		return patternOf(first, strings.Contains(call.Arg(1).Text(), "g"))
	case library.List, library.Map:
		return m.newContainer(call, verb == library.List)
	}
	return nil
}

func (m *Machine) flattenAll(values []*Value) *Value {
	all := &Value{}
	for _, v := range values {
		all.marks = joinMarks(all.marks, m.Flatten(v).marks)
	}
	return all
}

func (m *Machine) path(call *Invocation, restarts bool) *Value {
	parts := call.Args
	if call.Receiver != nil && !call.Receiver.isModule {
		parts = slices.Concat([]*Value{call.Receiver}, parts)
	}
	if call.spread != nil {
		parts = append(slices.Clip(parts), call.spread)
	}
	path := m.joinPath(parts, restarts)
	if !m.isPython() {
		// Below a root, a path that has been cleaned cannot climb.
		path = path.Escaped(library.Resolved)
	}
	return m.madeBy(call, path)
}

// parsed evaluates a conversion that fails on anything but a number, a date or the like.
func (m *Machine) parsed(call *Invocation, first *Value) *Value {
	proved := proving(m.flattenAll(call.Args), library.Harmless)
	if !m.isGo() {
		m.known = m.known.and(proved)
	}
	number, err := strconv.ParseFloat(first.Text(), 64)
	if first.exact && err == nil && number == float64(int(number)) {
		return numberOf(number)
	}
	return &Value{sort: NumberSort, ifTrue: proved}
}

func (m *Machine) counted(call *Invocation, first *Value) *Value {
	items, certain := m.Items(first)
	text, exact := first.Constant()
	switch {
	case call.Name == "range":
		if count, exact := first.position(); exact && len(call.Args) == 1 && count <= 1 {
			return m.buffer(rangeName, slices.Repeat([]*Value{numberOf(0)}, max(count, 0))...)
		}
		return m.someOf(anyNumber)
	case call.Name == "len" && certain && len(items) > 0:
		return numberOf(float64(len(items)))
	case call.Name == "len" && exact:
		return numberOf(float64(len(text)))
	case call.Name == "len":
		return m.length(first)
	case call.Name == "Number": // unlike parseInt, it reads the whole text
		return &Value{sort: NumberSort, ifTrue: proving(first, library.Harmless)}
	}
	return anyNumber
}

const rangeName = "<range>"

func (m *Machine) newContainer(call *Invocation, isList bool) *Value {
	made := &object{isList: isList}
	isBuffer := words.ContainsAny(call.Name, "IO", "Buffer")
	if first := call.Arg(0); first != nil && isBuffer {
		made.push(first)
	} else if first != nil && len(first.marks)+len(m.objectsOf(first)) > 0 &&
		!words.ContainsAny(call.Name, "default", "create") {
		m.pour(made, first)
	}
	for i, name := range call.keywords {
		made.put(textOf(name), call.values[i])
	}
	v := m.allocate(made)
	if isBuffer || strings.HasSuffix(call.Name, "Parser") {
		v.name = call.Name + "()"
	}
	return v
}

// print evaluates Go's Fprintf and its like, as a call of the writer's Write.
func (m *Machine) print(call *Invocation) *Value {
	if len(call.Args) < 2 {
		return unknown
	}
	text := m.formatCall(call.Args[1], '%', call, 2)
	if !strings.HasSuffix(call.Name, "f") {
		text = m.joined(m.newList(call.Args[1:]...), textOf(" "), call.NodeOf(call.Args[1]))
	}
	writer := call.Args[0]
	m.apply(m.member(writer, "Write", Node{}), &Invocation{
		Node: call.Node, Method: "Write", Receiver: writer, Args: []*Value{text},
	})
	return unknown
}

// fill evaluates a call that decodes into one of its arguments.
func (m *Machine) fill(call *Invocation, position string) *Value {
	i, _ := strconv.Atoi(position)
	source := cmp.Or(call.Receiver, own)
	if i > 0 {
		source = call.Arg(0)
	}
	if words.OneOf(source.Name(), library.Request, library.Context, "<tool>") {
		source = m.Input("request.body", call.Node)
	}
	if target := call.Arg(i); target != nil {
		m.overwrite(target, call.NodeOf(target), derived(unknown, decoded(source)).passing(call.Node, "is decoded"))
	}
	return unknown
}

func (m *Machine) overwrite(target *Value, pointer Node, with *Value) {
	if !target.IsObject() {
		if pointer.HasToken("&") && target.sort != NumberSort {
			m.assign(pointer.Child(0), with)
		}
		return
	}
	m.change(target, func(o *object) {
		*o = object{class: o.class, isList: o.isList, elementType: o.elementType, loose: true, rest: with}
		if o.elementType.Exists() {
			o.rest = nil
			o.push(m.Typed(o.elementType, with.part(eachItem)))
		}
	})
}

// unseen evaluates a call of code that cannot be read, going by its name.
func (m *Machine) unseen(name string, call *Invocation) *Value {
	for _, argument := range call.Args {
		if at := call.NodeOf(argument); m.isGo() && at.Is(kind.UnaryExpression) && !m.isOutside(argument) {
			m.overwrite(argument, at, unknown)
		}
	}
	if isCleaner(name) {
		return own
	}
	given := m.flattenAll(call.all())
	doubt := proving(given, library.Doubted)
	if IsValidator(name) || vouchesFor(call) || !isLookup(name) && isTried(call.Node) {
		m.known = m.known.and(doubt)
	}
	result := &Value{marks: unknown.marks, ifTrue: doubt.and(call.Receiver.vouches())}
	if words.Has(name, "is", "has", "invalid", "bad", "forbidden", "unsafe", "blocked", "denied", "private",
		"dangerous", "validate", "check", "verify") {
		result.ifFalse = doubt
	}
	if isLookup(name) || !given.IsOutside() {
		return result
	}
	given.marks = slices.DeleteFunc(slices.Clone(given.marks), func(mark Mark) bool { return mark.From != Outside })
	result.marks = given.unread().passing(call.Node, "goes through "+name+", which was not read").marks
	return result
}

// isLookup reports whether a function's name says that its arguments choose its result, and are no part of it.
func isLookup(name string) bool {
	return words.Has(name, "get", "find", "fetch", "query", "filter", "select", "load", "read", "lookup", "list",
		"search", "create", "insert", "update", "delete", "save", "execute", "exec", "where", "count", "exists", "is",
		"has", "open", "send", "post", "request", "authenticate", "login", "hash", "sign", "encrypt", "generate",
		"render", "response", "error", "exception", "json", "status", "first", "all", "run", "verify", "paginate",
		"redirect", "exclude")
}

// vouchesFor reports whether a call holds its argument to a schema, a signature or the rows of a table.
func vouchesFor(call *Invocation) bool {
	return call.Method == "safeParse" || words.Has(call.Name, "hmac") ||
		strings.HasSuffix(cmp.Or(call.Method, call.Name), "_or_404") ||
		words.Has(call.Method, "parse") && words.Has(call.Name+" "+call.receiverNode.Quote(), "zod", "schema")
}

// isCleaner reports whether a function's name says that it makes its argument safe.
func isCleaner(name string) bool {
	return words.Has(name, "quote", "escape", "sanitize", "sanitise", "identifier", "placeholders", "safe", "secure",
		"slugify") && !words.Has(name, "is", "mark", "parse")
}
