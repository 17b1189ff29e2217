package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Invocation is a call, with the values of its parts.
type Invocation struct {
	Node Node
	// Name is the callee's qualified name, or "". Method is its last name, if it is called on Receiver.
	Name, Method string
	Receiver     *Value
	// Sinks are what the tables forbid it.
	Sinks []library.Sink
	Args  []*Value

	receiverNode Node
	// keywords are the names of values. spread is what the arguments that cannot be listed may be.
	keywords []string
	values   []*Value
	spread   *Value
	nodes    map[*Value]Node
}

// Arg returns a positional argument, or nil.
func (c *Invocation) Arg(i int) *Value {
	if c == nil || i >= len(c.Args) {
		return nil
	}
	return c.Args[i]
}

// Keyword returns a keyword argument, or nil.
func (c *Invocation) Keyword(name string) *Value {
	if c == nil || !slices.Contains(c.keywords, name) {
		return nil
	}
	return c.values[slices.Index(c.keywords, name)]
}

// Argument returns an argument that may be given by position or by keyword, or nil.
func (c *Invocation) Argument(position int, keyword string) *Value {
	return cmp.Or(c.Keyword(keyword), c.Arg(position))
}

// Spreads reports whether the call has arguments that cannot be listed.
func (c *Invocation) Spreads() bool { return c.spread != nil }

// NodeOf returns the expression that gave an argument.
func (c *Invocation) NodeOf(argument *Value) Node { return cmp.Or(c.nodes[argument], c.Node) }

// Option returns a keyword argument, or in JavaScript a property of an object among the arguments, or nil.
func (m *Machine) Option(call *Invocation, name string) *Value {
	if call == nil || !m.isScript() {
		return call.Keyword(name)
	}
	for _, argument := range call.Args {
		for _, o := range m.objectsOf(argument) {
			if i := slices.Index(o.keys, name); i >= 0 {
				return o.items[i]
			}
		}
	}
	return nil
}

func (c *Invocation) all() []*Value {
	return slices.Concat(c.Args, c.values, []*Value{cmp.Or(c.spread, own)})
}

func (m *Machine) call(n Node) *Value {
	call := &Invocation{Node: n, nodes: map[*Value]Node{}}
	callee := n.Child(0).Unwrap()
	if callee.Is(kind.AwaitExpression) { // how the grammar reads await f<T>(x)
		callee = callee.Child(0)
	}
	if made := m.builtIn(n, callee); made != nil {
		return made
	}
	if isLogging(n, callee) {
		m.arguments(call, n.Field(field.Arguments))
		return nothing
	}
	var function *Value
	switch owner, name := callee.Member(); {
	case callee.Is(kind.Super):
		function = m.super("constructor")
	case owner.Is(kind.Super) || owner.Is(kind.Call) && owner.Child(0).Text() == "super":
		function = m.super(name.Text())
	case owner.Exists():
		call.Receiver, call.receiverNode, call.Method = m.eval(owner), owner, name.Text()
		function = m.member(call.Receiver, call.Method, callee)
	default:
		function = m.eval(callee)
	}
	arguments := n.Field(field.Arguments)
	if m.arguments(call, arguments); arguments.Is(kind.TemplateString) { // a tag binds or escapes its values
		return own
	}
	if !m.live {
		return unknown
	}
	return m.apply(function, call)
}

// isLogging reports whether a statement only writes to a log, through however much of the project's own code.
func isLogging(call, callee Node) bool {
	owner, name := callee.Member()
	level := strings.TrimSuffix(strings.ToLower(name.Text()), "f")
	return words.OneOf(level, "trace", "debug", "info", "warn", "warning", "error", "exception") &&
		words.Has(shape.Brief(owner), "log", "logger", "logging", "slog") && shape.IsDiscarded(call)
}

// builtIn evaluates the calls whose arguments are not values, and returns nil for any other.
func (m *Machine) builtIn(n, callee Node) *Value {
	first := n.Field(field.Arguments).Child(0)
	switch name := callee.Text(); {
	case callee.Symbol() != nil:
	case m.isGo() && (name == "make" || name == "new"):
		return m.zero(first)
	case m.isScript() && (name == "require" || name == "import"):
		if module, ok := shape.StringLiteral(first); ok {
			return m.module(m.UnitOf(n), strings.TrimPrefix(module, "node:"))
		}
	}
	return nil
}

func (m *Machine) arguments(call *Invocation, list Node) {
	if list.Is(kind.GeneratorExpression, kind.TemplateString) {
		call.Args = []*Value{m.eval(list)}
		return
	}
	for n := range list.Children() {
		switch n.Kind() {
		case kind.KeywordArgument:
			v := m.eval(n.LastChild())
			call.keywords, call.values = append(call.keywords, n.Child(0).Text()), append(call.values, v)
			call.nodes[v] = n.LastChild()
		case kind.ListSplat, kind.SpreadElement, kind.VariadicArgument:
			v := m.eval(n.Child(0))
			if items, certain := m.Items(v); certain {
				call.Args = append(call.Args, items...)
			} else {
				call.spread = join(call.spread, m.elements(v))
			}
		case kind.DictionarySplat:
			v := m.eval(n.Child(0))
			if all := m.objectsOf(v); len(all) == 1 && !all[0].isList {
				call.keywords, call.values = append(call.keywords, all[0].keys...), append(call.values, all[0].items...)
				v = all[0].rest
			}
			call.spread = join(call.spread, v)
		default:
			v := m.eval(n)
			call.Args, call.nodes[v] = append(call.Args, v), n
		}
	}
}

// apply calls each function that a value may be.
func (m *Machine) apply(function *Value, call *Invocation) *Value {
	if function.isModule && m.isScript() {
		function = cmp.Or(m.exported(function.home, function.name, "default"), function)
	}
	switch maker := function.made; function.name {
	case "<partial>":
		whole := *call
		whole.Receiver, whole.Method, whole.Args = nil, "", slices.Concat(maker.Args, call.Args)
		whole.keywords = slices.Concat(call.keywords, maker.keywords)
		whole.values = slices.Concat(call.values, maker.values)
		if m.fuel--; m.fuel > 0 && maker.Receiver.name != function.name {
			return m.apply(maker.Receiver, &whole)
		}
	case "<record>":
		return m.record(maker.Arg(0), call)
	}
	targets := function.refs
	if len(targets) == 0 {
		targets = m.implementations(call)
	}
	if len(targets) == 0 {
		call.Name = function.name
		return m.foreignCall(function, call)
	}
	before, after := m.state, state{}
	var result *Value
	for _, r := range targets {
		m.state = before
		switch {
		case r.class.Exists():
			result = join(result, m.construct(r.class, call))
		case r.function != nil:
			result = join(result, m.invoke(r, call))
		case function.name == resolveName:
			m.change(function, func(o *object) { o.push(cmp.Or(call.Arg(0), nothing)) })
		}
		after = m.meet(after, m.state)
	}
	m.state = after
	return result
}

// implementations returns the methods that a call on an interface, or on what a factory gave, may run.
func (m *Machine) implementations(call *Invocation) (all []ref) {
	if call.Receiver == nil || call.Receiver.home == nil || call.Receiver.isModule || call.Receiver.IsOutside() ||
		!m.isGo() && isCommonMethod(call.Method) || !m.passesOutside(call) {
		return nil
	}
	for _, method := range m.methodsNamed(call.Receiver.home, call.Method) {
		if len(all) < mostRefs && !m.isRunning(method) && (!m.isGo() || len(method.Parameters) == len(call.Args)) {
			all = append(all, ref{function: method, self: m.unknownSelf(method)})
		}
	}
	return all
}

func isCommonMethod(name string) bool {
	return words.OneOf(name, "get", "set", "add", "update", "delete", "execute", "query", "write", "read", "append",
		"push")
}

func (m *Machine) passesOutside(call *Invocation) bool {
	return slices.ContainsFunc(call.all(), m.leadsOutside)
}

// passesUnchecked reports whether a call is given outside input that nothing has cleaned or put in doubt.
func (m *Machine) passesUnchecked(call *Invocation, self *Value) bool {
	return slices.ContainsFunc(append(call.all(), cmp.Or(self, own)), func(v *Value) bool {
		return slices.ContainsFunc(m.flatten(v, 0).marks, func(mark Mark) bool {
			return mark.From == Outside && !mark.Safety().Has(library.Doubted) &&
				!mark.Safety().Has(library.Harmless) &&
				!m.IsVetted(mark)
		})
	})
}

// leadsOutside reports whether a value is, holds or can give outside input.
func (m *Machine) leadsOutside(v *Value) bool {
	if v == nil {
		return false
	}
	isRequest := func(v *Value) bool { return strings.HasPrefix(v.name, "<") && m.library.Knows(v.name) }
	return isRequest(v) || m.isOutside(v) || slices.ContainsFunc(m.objectsOf(v), func(o *object) bool {
		return slices.ContainsFunc(o.items, isRequest)
	})
}

func (m *Machine) isRunning(function *syntax.Function) bool {
	for f := m.frame; f != nil; f = f.caller {
		if f.function == function {
			return true
		}
	}
	return false
}

// invoke runs a function of the project.
func (m *Machine) invoke(r ref, call *Invocation) *Value {
	function := r.function
	m.fuel -= len(call.Args)
	isClosure := r.closure != nil && r.closure.function != nil
	matters := isClosure || m.leadsOutside(r.self) || m.passesOutside(call)
	callee := &frame{
		function: function, cells: map[*syntax.Symbol]cell{}, closure: r.closure, self: r.self,
		caller: m.frame, call: call.Node, depth: m.frame.depth + 1, aside: m.frame.aside,
	}
	if !matters {
		callee.aside++
	}
	if m.frame == m.entry {
		clear(m.entered)
	}
	skip := func() *Value { return m.declared(soleResult(function), m.unseen(function.Name, call)) }
	if m.isRunning(function) || callee.aside > m.Reach && m.lazy == 0 ||
		!matters && !isWorthRunning(function) || isAbstract(function) ||
		callee.depth > deepestInDoubt && !isClosure && !m.passesUnchecked(call, r.self) {
		return skip()
	}
	return m.summarised(callee, call, func() *Value {
		if m.entered[function]++; callee.depth > deepestCalls || m.entered[function] > mostEntries {
			m.gaveUp = m.gaveUp || callee.depth > deepestCalls && m.flattenAll(call.all()).IsOutside()
			m.Heed()
			return skip()
		}
		given, fuel := m.flattenAll(call.all()), m.fuel
		result := m.enterFrame(callee, call)
		m.vet(function, given, result, fuel-m.fuel)
		if isCleaner(function.Name) && !result.IsOutside() { // only for outside input is its work in question
			result = result.Escaped(library.Harmless)
		}
		return result
	})
}

// isWorthRunning reports whether a function that gets no outside input is short, or may read some itself.
func isWorthRunning(function *syntax.Function) bool {
	const short, long = 1200, 12_000
	text := function.Body.Text()
	return len(text) < short || len(text) < long && strings.Contains(text, "request")
}

// isAbstract reports whether a method leaves the work to those that override it.
func isAbstract(function *syntax.Function) bool {
	last := function.Body.LastChild()
	return function.Class != "" && (shape.HasDecorator(function, "abstractmethod") || last.Child(0).Is(kind.Ellipsis) ||
		IsExit(last) && words.ContainsAny(last.Quote(), "NotImplemented", "ot implemented"))
}

func soleResult(function *syntax.Function) Node {
	if function.Result.Is(kind.ParameterList) {
		return function.Result.Child(0).Field(field.Type)
	}
	return function.Result
}

func (m *Machine) enterFrame(callee *frame, call *Invocation) *Value {
	function := callee.function
	m.calls++
	callee.number, m.frame = m.calls, callee
	m.bindSelf(function)
	m.bindArguments(function, call)
	m.body(function)
	m.frame = callee.caller
	if !callee.returned.live && m.fuel > 0 {
		m.live = true
		m.raise()
		return unknown
	}
	m.state = m.meet(callee.returned, m.state)
	result := callee.result
	switch {
	case callee.yielded != nil && shape.HasDecorator(function, "contextmanager"):
		result = callee.yielded
	case callee.yielded != nil:
		result = m.someOf(callee.yielded)
	case callee.results != nil && m.isGo():
		return m.buffer(resultsName, callee.results...)
	case callee.results != nil:
		result = join(result, m.newList(callee.results...))
	}
	result = m.declared(soleResult(function), cmp.Or(result, unknown))
	if len(result.refs) == 0 && len(result.marks) > 0 && result.home == nil && result.sort == AnySort &&
		!m.library.Knows(strings.TrimSuffix(result.name, "()")) || strings.HasPrefix(result.name, "getattr") {
		result = result.with(func(v *Value) { v.home = m.UnitOf(function.Node) })
	}
	return result
}

// takesSelf reports whether a function's first parameter is its instance or class.
func (m *Machine) takesSelf(function *syntax.Function) bool {
	return m.isPython() && m.frame.self != nil && function.ClassNode.Exists() && len(function.Parameters) > 0 &&
		!shape.HasDecorator(function, "staticmethod")
}

func (m *Machine) bindSelf(function *syntax.Function) {
	switch {
	case m.takesSelf(function):
		m.assign(function.Parameters[0].Target, m.frame.self)
	case m.isGo() && m.frame.self != nil:
		m.assign(function.Node.Field(field.Receiver).Child(0).Field(field.Name), m.frame.self)
	}
}

func (m *Machine) bindArguments(function *syntax.Function, call *Invocation) {
	parameters := function.Parameters
	if m.takesSelf(function) {
		parameters = parameters[1:]
	}
	passed := func(v *Value) *Value {
		return v.passing(call.Node, "is passed to "+cmp.Or(function.Name, "a function"))
	}
	for i, parameter := range parameters {
		v := cmp.Or(call.Keyword(parameter.Target.Text()), call.Arg(i))
		switch {
		case parameter.Variadic && strings.HasPrefix(parameter.Node.Text(), "**"):
			rest := &object{rest: call.spread}
			for i, name := range call.keywords {
				if !slices.ContainsFunc(parameters, func(p syntax.Parameter) bool { return p.Target.Text() == name }) {
					rest.put(textOf(name), passed(call.values[i]))
				}
			}
			v = m.allocate(rest)
		case parameter.Variadic:
			rest := &object{isList: true, loose: call.spread != nil, rest: call.spread}
			for _, item := range call.Args[min(i, len(call.Args)):] {
				rest.push(passed(item))
			}
			v = m.allocate(rest)
		case v != nil:
			v = passed(v)
			if v.name == "" && v.sort == AnySort || m.isGo() {
				v = m.declared(parameter.Type, v)
			}
		case call.spread != nil:
			v = passed(call.spread.item(parameter.Target.Text()))
		case parameter.Default.Exists():
			v = m.eval(parameter.Default)
		default:
			v = m.Typed(parameter.Type, unknown)
		}
		if m.assign(parameter.Target, v); parameter.Node.IsParameterProperty() && m.frame.self != nil {
			m.change(m.frame.self, func(o *object) { o.put(textOf(parameter.Target.Text()), v) })
		}
	}
}

// CallWith runs the project's function that a value is. arguments gives the values of its parameters.
func (m *Machine) CallWith(function *Value, at Node, arguments func(*syntax.Function) []*Value) *Value {
	if len(function.refs) != 1 || function.refs[0].function == nil {
		return nil
	}
	return m.callBack(function, at, arguments(function.refs[0].function)...)
}

// callBack runs a function that a library is given, and may or may not call.
func (m *Machine) callBack(function *Value, at Node, arguments ...*Value) *Value {
	before := m.state
	result := m.apply(function, &Invocation{Node: at, Args: arguments})
	m.state = m.meet(before, m.state)
	return cmp.Or(result, unknown)
}
