package flow

import (
	"cmp"
	"math"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Eval returns what an expression can be at this point of a run.
func (m *Machine) Eval(n Node) *Value { return m.eval(n) }

func (m *Machine) eval(n Node) *Value {
	if m.fuel--; m.fuel <= 0 || !m.live {
		return unknown
	}
	v := cmp.Or(m.evaluate(n), unknown).under(m.known)
	if m.frame.condition != nil {
		m.frame.condition.note(v)
	}
	if m.seen != nil && m.frame == m.entry {
		m.seen[n] = join(m.seen[n], v)
	}
	return v
}

func (m *Machine) evalAll(list Node) (values []*Value) {
	for n := range list.Children() {
		values = append(values, m.eval(n))
	}
	return values
}

func (m *Machine) evaluate(n Node) *Value {
	switch n.Kind() {
	case kind.Identifier, kind.ShorthandPropertyIdentifier, kind.PackageIdentifier:
		return asSetting(n.Text(), m.variable(n))
	case kind.TypeIdentifier:
		if symbol := n.Scope().Lookup(n.Text()); symbol != nil {
			return m.settled(symbol)
		}
		return m.unbound(n)
	case kind.Attribute, kind.MemberExpression, kind.SelectorExpression, kind.QualifiedType, kind.NestedTypeIdentifier,
		kind.MemberType:
		owner, name := n.Member()
		return asSetting(name.Text(), m.member(m.eval(owner), name.Text(), n))
	case kind.Subscript, kind.SubscriptExpression, kind.IndexExpression, kind.SliceExpression:
		return m.subscript(n)
	case kind.Call, kind.CallExpression, kind.NewExpression:
		return m.call(n)
	case kind.String,
		kind.TemplateString,
		kind.ConcatenatedString,
		kind.InterpretedStringLiteral,
		kind.RawStringLiteral:
		return m.stringOf(n)
	case kind.BinaryOperator, kind.BinaryExpression, kind.BooleanOperator, kind.ComparisonOperator:
		return m.binary(n)
	case kind.NotOperator, kind.UnaryOperator, kind.UnaryExpression:
		return m.unary(n)
	case kind.ConditionalExpression:
		return m.fork(m.tested(n.Child(1)), m.later(n.Child(0)), m.later(n.Child(2)))
	case kind.TernaryExpression:
		return m.fork(m.tested(n.Child(0)), m.later(n.Child(1)), m.later(n.Child(2)))
	case kind.Assignment, kind.AssignmentExpression, kind.NamedExpression, kind.AugmentedAssignment,
		kind.AugmentedAssignmentExpression, kind.UpdateExpression:
		return m.assignment(n)
	case kind.List, kind.Tuple, kind.Set, kind.ExpressionList, kind.Array, kind.Dictionary, kind.Object:
		return m.container(n)
	case kind.CompositeLiteral:
		return m.composite(n.Field(field.Type), n.Field(field.Body))
	case kind.ListComprehension, kind.SetComprehension, kind.DictionaryComprehension, kind.GeneratorExpression:
		return m.comprehension(n)
	case kind.ParenthesizedExpression, kind.AsExpression, kind.SatisfiesExpression, kind.NonNullExpression, kind.Await,
		kind.AwaitExpression, kind.JsxExpression, kind.LiteralElement, kind.ComputedPropertyName, kind.GenericType:
		return m.eval(n.Child(0))
	case kind.TypeAssertion:
		return m.eval(n.LastChild())
	case kind.TypeAssertionExpression, kind.TypeConversionExpression:
		return m.conversion(n)
	case kind.Yield, kind.YieldExpression:
		m.frame.yielded = join(m.frame.yielded, m.eval(n.Child(0)))
		return unknown
	case kind.This:
		return m.this()
	case kind.Class, kind.ClassDeclaration:
		return classValue(n)
	case kind.JsxAttribute:
		return m.jsxAttribute(n)
	}
	return m.plain(n)
}

// plain evaluates a literal, a function, or what is not known.
func (m *Machine) plain(n Node) *Value {
	switch n.Kind() {
	case kind.True, kind.False:
		return truthOf(n.Is(kind.True))
	case kind.NoneLiteral, kind.Null, kind.Undefined, kind.Nil:
		return nothing
	case kind.Integer, kind.Float, kind.Number, kind.IntLiteral, kind.FloatLiteral, kind.Iota:
		if number, ok := shape.NumberLiteral(n); ok {
			return numberOf(number)
		}
		return anyNumber
	case kind.RuneLiteral:
		return textOf(strings.TrimPrefix(n.Text()[1:max(1, len(n.Text())-1)], `\`))
	case kind.Regex:
		return patternOf(textOf(n.Field(field.Pattern).Text()), strings.Contains(n.Field(field.Flags).Text(), "g"))
	case kind.SequenceExpression:
		values := m.evalAll(n)
		return values[len(values)-1]
	}
	if n.IsFunction() {
		return functionValue(n, m.frame)
	}
	m.evalAll(n)
	return unknown
}

func (m *Machine) conversion(n Node) *Value {
	t, v := n.Field(field.Type), m.eval(n.Field(field.Operand))
	if t.Is(kind.GenericType) { // also how the grammar reads f[T](x)
		return m.apply(m.eval(t), &Invocation{Node: n, Args: []*Value{v}})
	}
	return m.declared(t, v)
}

func (m *Machine) later(n Node) func() *Value { return func() *Value { return m.eval(n) } }

// asSetting takes what is named as a constant is for the program's own, unless it is outside input.
func asSetting(name string, v *Value) *Value {
	if len(v.marks) == 0 || name == "" || name[0] > 'Z' && name[0] != '_' || !words.IsConstantName(name) ||
		v.IsOutside() {
		return v
	}
	return v.with(func(v *Value) { v.marks, v.text = nil, strings.ReplaceAll(v.text, Hole, OwnHole) })
}

func (m *Machine) this() *Value {
	for f := m.frame; f != nil; f = f.closure {
		if f.self != nil {
			return f.self
		}
	}
	return unknown
}

func (m *Machine) jsxAttribute(n Node) *Value {
	if v := m.eval(n.Child(1)); n.Child(0).Text() == "dangerouslySetInnerHTML" && m.watched() {
		m.Watcher.Store(n, unknown, textOf("innerHTML"), m.index(v, textOf("__html")))
	}
	return unknown
}

func (m *Machine) assignment(n Node) *Value {
	target, operator := n.Child(0), strings.TrimSuffix(n.Field(field.Operator).Text(), "=")
	value := cmp.Or(n.Field(field.Right), n.Field(field.Value))
	var v *Value
	switch {
	case n.Is(kind.UpdateExpression):
		v = anyNumber
	case !value.Exists():
		return unknown
	case operator == "":
		v = m.declared(n.Field(field.Type), m.eval(value))
	case words.OneOf(operator, "||", "&&", "??"):
		v = join(m.eval(target), m.eval(value))
	default:
		v = m.arithmetic(operator, m.eval(target), m.eval(value), target, value)
	}
	m.assign(target, v)
	return v
}

func (m *Machine) unary(n Node) *Value {
	operator := n.Child(0).PrevPart().Text()
	if operator == "not" || operator == "!" {
		return negated(m.tested(n.Child(0)))
	}
	switch operand := m.eval(n.Child(0)); {
	case operator == "&" || operator == "*":
		return operand
	case operator == "<-":
		return m.elements(operand)
	case operator == "typeof":
		return &Value{name: typeofName, ifTrue: proving(operand, library.Harmless)}
	case operator == "-" && operand.exact && operand.sort == NumberSort:
		return numberOf(-operand.number)
	}
	return anyNumber
}

func (m *Machine) binary(n Node) *Value {
	first := n.Child(0)
	second := first.Next()
	switch operator := first.NextPart().Text(); {
	case operator == "and" || operator == "&&":
		return m.both(m.tested(first), func() *Value { return m.tested(second) })
	case operator == "or" || operator == "||":
		left := m.tested(first)
		return m.fork(
			left,
			func() *Value { return m.narrowed(left, true) },
			func() *Value { return m.outcome(m.tested(second)) },
		)
	case operator == "??":
		left := m.eval(first)
		if left.sort == NothingSort {
			return m.eval(second)
		}
		return m.fork(anyTruth, func() *Value { return left }, m.later(second))
	case n.Is(kind.ComparisonOperator) || isComparing(operator):
		compared, _ := m.noting(n, func(Node) *Value { return m.comparison(m.eval(first), first) })
		return compared
	default:
		return m.arithmetic(operator, m.eval(first), m.eval(second), first, second)
	}
}

// comparison evaluates what follows an operand whose value is given, which in Python may be a chain.
func (m *Machine) comparison(left *Value, operand Node) *Value {
	right := m.eval(operand.Next())
	holds := m.compare(strings.Join(strings.Fields(operand.NextPart().Text()), " "), left, right)
	if doubts := left.vouches().and(right.vouches()); right.sort != NothingSort && right.sort != TruthSort {
		m.frame.condition.doubts = m.frame.condition.doubts.and(doubts)
	}
	// What it shows that a piece is not one of some texts is beyond the run.
	if right.IsObject() || right.sort == TextSort && right.text != "" && (holds.ifTrue == nil || holds.ifFalse == nil) {
		m.frame.condition.doubts = m.frame.condition.doubts.and(left.pieceDoubts())
	}
	if !operand.Next().Next().Exists() {
		return holds
	}
	return m.both(holds, func() *Value { return m.comparison(right, operand.Next()) })
}

func (m *Machine) both(left *Value, right func() *Value) *Value {
	return m.fork(left, func() *Value { return m.outcome(right()) }, func() *Value { return m.narrowed(left, false) })
}

// narrowed returns a value that has just been found to be true, or false.
func (m *Machine) narrowed(v *Value, outcome bool) *Value {
	switch {
	case v.exact:
	case v.sort == TruthSort:
		v = truthOf(outcome)
	case outcome:
		v = v.with(func(v *Value) { v.present = true })
	default:
		v = nothing
	}
	return m.outcome(v)
}

func (m *Machine) arithmetic(operator string, left, right *Value, first, second Node) *Value {
	numbers := left.sort == NumberSort && right.sort == NumberSort
	switch {
	case numbers && left.exact && right.exact:
		return m.calculate(operator, left.number, right.number)
	case numbers:
	case (operator == "+" || operator == "|") && !m.isScript() && (left.IsObject() || right.IsObject()) &&
		left.sort != TextSort && right.sort != TextSort:
		return m.merged(left, right)
	case operator == "+" && (m.isScript() || left.sort != NumberSort && right.sort != NumberSort):
		both := concat(m.placed(left, first), m.placed(right, second))
		if left.sort != TextSort && right.sort != TextSort && !both.IsOutside() {
			both.sort = AnySort
		}
		return both
	case !m.isPython():
	case operator == "%" && left.sort != NumberSort:
		return m.percent(left, right, second)
	case operator == "/" && left.sort != NumberSort && right.sort != NumberSort:
		path := m.joinPath([]*Value{left, right}, true)
		path.name, path.sort = "pathlib.Path()", AnySort
		return path
	case operator == "*" && left.IsObject():
		return m.someOf(m.elements(left))
	case operator == "*" && left.sort == TextSort:
		return left.blurred()
	case operator == "-" && (left.IsObject() || left.name == "set()"):
		// What is left of a set once the allowed are taken.
		return m.someOf(m.elements(left)).with(func(v *Value) { v.ifFalse = m.within(m.iterate(left), right) })
	}
	return anyNumber
}

func (m *Machine) calculate(operator string, a, b float64) *Value {
	switch {
	case operator == "+":
		return numberOf(a + b)
	case operator == "-":
		return numberOf(a - b)
	case operator == "*":
		return numberOf(a * b)
	case operator == "&":
		return numberOf(float64(int64(a) & int64(b)))
	case operator == "|":
		return numberOf(float64(int64(a) | int64(b)))
	case operator == "^":
		return numberOf(float64(int64(a) ^ int64(b)))
	case operator == "<<" && 0 <= b && b < 16 && math.Abs(a) < 1<<15:
		return numberOf(float64(int64(a) << int64(b)))
	case b == 0:
	case operator == "/" && m.isGo():
		if a == math.Trunc(a) && math.Mod(a, b) == 0 { // otherwise the types decide
			return numberOf(a / b)
		}
	case operator == "/":
		return numberOf(a / b)
	case operator == "//":
		return numberOf(math.Floor(a / b))
	case operator == "%" && a >= 0 && b > 0:
		return numberOf(math.Mod(a, b))
	case operator == "**":
		return numberOf(math.Pow(a, b))
	}
	return anyNumber
}

func (m *Machine) subscript(n Node) *Value {
	container, key := m.eval(n.Child(0)), n.Child(1)
	if len(container.refs) > 0 && !container.IsObject() { // a generic function or class
		return container
	}
	if !n.Is(kind.SliceExpression) && !key.Is(kind.Slice) {
		at := m.eval(key)
		if name, exact := at.Constant(); exact && m.isScript() {
			return m.member(container, name, n)
		}
		return m.index(container, at)
	}
	var bounds [3]*Value
	colons := 0
	for part := range cmp.Or(n.ChildOfKind(kind.Slice), n).Parts() {
		if part.IsToken(":") {
			colons++
		} else if !part.Is(kind.Token) && part != n.Child(0) && colons < len(bounds) {
			bounds[colons] = m.eval(part)
		}
	}
	if bounds[2] != nil {
		return m.slice(container, anyNumber, anyNumber)
	}
	return m.slice(container, bounds[0], bounds[1])
}

func (m *Machine) container(n Node) *Value {
	made := &object{isList: !n.Is(kind.Dictionary, kind.Object), loose: n.Is(kind.Set)}
	for part := range n.Children() {
		switch {
		case part.Is(kind.ListSplat, kind.DictionarySplat, kind.SpreadElement):
			m.pour(made, m.eval(part.Child(0)))
		case made.isList:
			made.push(m.eval(part))
		case part.Is(kind.Pair):
			made.put(m.propertyKey(part.Child(0)), m.eval(part.LastChild()))
		default:
			made.put(textOf(cmp.Or(part.Field(field.Name), part).Text()), m.eval(part))
		}
	}
	return m.allocate(made)
}

func (m *Machine) propertyKey(n Node) *Value {
	if n.Is(kind.PropertyIdentifier) {
		return textOf(n.Text())
	}
	return m.eval(n)
}

// composite evaluates a Go literal of a type.
func (m *Machine) composite(t, body Node) *Value {
	v := m.zero(t)
	if !v.IsObject() {
		v = m.allocate(&object{}).with(func(made *Value) { made.name = v.name })
	}
	isMap := t.Is(kind.MapType)
	value := func(n Node) *Value {
		if n.Child(0).Is(kind.LiteralValue) {
			return m.composite(cmp.Or(t.Field(field.Element), t.Field(field.Value)), n.Child(0))
		}
		return m.eval(n)
	}
	made, position := m.objectsOf(v)[0].clone(), 0
	for element := range body.Children() {
		position++
		switch key := element.Child(0); {
		case made.isList:
			made.push(value(cmp.Or(element.Child(1), element)))
		case !element.Is(kind.KeyedElement):
			if name := m.fieldAt(made.class, position); name.exact {
				made.put(name, value(element))
			} else { // a library's struct, whose fields are not known
				made.put(name, value(element).Escaped(library.Doubted))
			}
		case !isMap && key.Child(0).Is(kind.Identifier):
			made.put(textOf(key.Text()), value(element.LastChild()))
		default:
			made.put(m.eval(key), value(element.LastChild()))
		}
	}
	m.change(v, func(o *object) { *o = *made })
	return v
}

// fieldAt returns the name of a class's field, counted from 1.
func (m *Machine) fieldAt(class Node, position int) *Value {
	for name, declared := range m.membersOf(class) {
		if declared.position == position {
			return textOf(name)
		}
	}
	return own
}
