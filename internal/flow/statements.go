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

func (m *Machine) body(function *syntax.Function) {
	if !shape.IsBlock(function.Body) {
		m.leave(function.Body, m.eval(function.Body))
		return
	}
	if m.block(function.Body); m.live {
		m.leave(Node{}, nothing)
	}
}

func (m *Machine) block(n Node) {
	for statement := range n.Children() {
		if !m.live {
			return
		}
		m.run(statement)
	}
}

func (m *Machine) run(n Node) {
	if m.fuel--; m.fuel <= 0 || !m.live {
		return
	}
	switch n.Kind() {
	case kind.Block, kind.StatementBlock, kind.ElseClause, kind.FinallyClause, kind.LexicalDeclaration,
		kind.VariableDeclaration, kind.VarDeclaration, kind.ConstDeclaration, kind.VarSpecList,
		kind.ExpressionStatement, kind.GoStatement, kind.DeferStatement, kind.ExportStatement, kind.Error:
		m.block(n)
	case kind.IfStatement:
		m.run(n.Field(field.Initializer))
		m.choose(n, slices.Collect(n.Fields(field.Alternative)))
	case kind.ForStatement, kind.ForInStatement, kind.WhileStatement, kind.DoStatement:
		m.loop(n)
	case kind.MatchStatement, kind.SwitchStatement, kind.ExpressionSwitchStatement, kind.TypeSwitchStatement,
		kind.SelectStatement:
		m.cases(n)
	case kind.TryStatement:
		m.try(n)
	case kind.WithStatement:
		m.with(n)
	case kind.ReturnStatement:
		m.leave(n, m.returned(n))
	case kind.RaiseStatement, kind.ThrowStatement:
		m.eval(n.Child(0))
		m.raise()
	case kind.AssertStatement:
		// A function that only asserts False is still to be written.
		if condition := m.tested(n.Child(0)); condition.canBe(true) {
			m.assume(condition, true)
		}
	case kind.BreakStatement, kind.ContinueStatement:
		m.jump(n)
	case kind.LabeledStatement:
		m.run(n.LastChild())
	case kind.VariableDeclarator:
		m.declare(n)
	case kind.ShortVarDeclaration, kind.AssignmentStatement, kind.ReceiveStatement, kind.VarSpec, kind.ConstSpec:
		m.assignAll(n)
	case kind.IncStatement, kind.DecStatement:
		m.assign(n.Child(0), anyNumber)
	case kind.SendStatement:
		m.change(m.mutable(n.Child(0), m.eval(n.Child(0)), true), func(o *object) { o.push(m.eval(n.LastChild())) })
	case kind.DeleteStatement:
		if container, key := shape.Indexing(n.Child(0)); container.Exists() {
			m.remove(m.eval(container), m.eval(key))
		}
	case kind.ClassDefinition:
		m.block(n.Field(field.Body))
	case kind.DecoratedDefinition:
		m.run(n.LastChild())
	case kind.None, kind.FunctionDefinition, kind.FunctionDeclaration, kind.MethodDeclaration, kind.ImportStatement,
		kind.ImportFromStatement, kind.ImportDeclaration, kind.TypeDeclaration, kind.ClassDeclaration,
		kind.ExportClause, kind.InterfaceDeclaration, kind.TypeAliasDeclaration, kind.GlobalStatement,
		kind.NonlocalStatement:
	default:
		m.eval(n)
	}
}

// choose runs an if or an elif, and then the clauses that follow it.
func (m *Machine) choose(clause Node, others []Node) {
	m.fork(m.tested(clause.Field(field.Condition)), func() *Value {
		m.run(clause.Field(field.Consequence))
		return nil
	}, func() *Value {
		if len(others) > 0 && others[0].Is(kind.ElifClause) {
			m.choose(others[0], others[1:])
		} else if len(others) > 0 {
			m.run(others[0])
		}
		return nil
	})
}

func (m *Machine) declare(n Node) {
	if value := n.Field(field.Value); value.Exists() {
		m.assign(n.Child(0), m.declared(n.Field(field.Type), m.eval(value)))
	} else {
		m.assign(n.Child(0), own)
	}
}

// assignAll runs one of Go's assignments, which may have several targets.
func (m *Machine) assignAll(n Node) {
	targets := slices.Collect(n.Field(field.Left).Children())
	if n.Is(kind.VarSpec, kind.ConstSpec) {
		targets = slices.DeleteFunc(slices.Collect(n.Fields(field.Name)), func(n Node) bool { return n.Is(kind.Token) })
	}
	right := cmp.Or(n.Field(field.Right), n.Field(field.Value))
	var values []*Value
	if right.Is(kind.ExpressionList) {
		values = m.evalAll(right)
	} else if right.Exists() {
		values = []*Value{m.eval(right)}
	}
	if operator := n.Field(field.Operator).Text(); len(operator) > 1 && len(targets) == 1 && len(values) == 1 {
		values[0] = m.arithmetic(operator[:len(operator)-1], m.eval(targets[0]), values[0], targets[0], right.Child(0))
	}
	if len(values) == 1 && len(targets) > 0 {
		values = m.results(values[0], targets)
	}
	for i, target := range targets {
		if i < len(values) {
			m.assign(target, values[i])
		} else {
			m.assign(target, m.zero(n.Field(field.Type)))
		}
	}
}

// resultsName is the name of the list that a Go function returns several values in.
const resultsName = "<results>"

// results spreads what a Go expression gives over its targets. A library's success is an error that is false.
func (m *Machine) results(v *Value, targets []Node) []*Value {
	if items, _ := m.Items(v); v.name == resultsName && len(items) == len(targets) {
		return items
	}
	last := len(targets) - 1
	isError := words.Has(targets[last].Text(), "err")
	if last == 0 {
		return []*Value{v}
	}
	values := slices.Repeat([]*Value{v}, len(targets))
	switch {
	case isError && v.sort == TruthSort:
		values[last] = unknown
	case isError:
		values[last] = unknown.with(func(failure *Value) { failure.ifFalse = v.ifTrue })

	case v.ifTrue != nil || words.OneOf(targets[last].Text(), "ok", "found", "exists"):
		values[last] = test(v.ifTrue, nil)
	}
	return values
}

func (m *Machine) returned(n Node) *Value {
	value := n.Child(0)
	if !m.isGo() || m.frame.function == nil {
		if !value.Exists() {
			return nothing
		}
		return m.eval(value)
	}
	var values []*Value
	for result := range value.Children() {
		v := m.eval(result)
		// An error that is returned under a condition is one that has happened.
		if words.Has(result.Text(), "err") && shape.PathRoot(result).Exists() &&
			(n.Parent().Parent().Is(kind.IfStatement) ||
				result.Text() != "err") {
			v = v.with(func(v *Value) { v.present = true })
		}
		values = append(values, v)
	}
	if !value.Exists() {
		for result := range m.frame.function.Result.Children() {
			for name := range result.Fields(field.Name) {
				values = append(values, m.variable(name))
			}
		}
	}
	if len(values) <= 1 {
		return cmp.Or(append(values, nothing)...)
	}
	// What comes back with an error is not for use.
	if last := values[len(values)-1]; last.present && last.sort == AnySort &&
		m.frame.function.Result.LastChild().Field(field.Type).Text() == "error" {
		for i, v := range values[:len(values)-1] {
			if v.IsOutside() {
				values[i] = own
			}
		}
	}
	return m.buffer(resultsName, values...)
}

// leave returns from the running function.
func (m *Machine) leave(at Node, v *Value) {
	if !m.live {
		return
	}
	f := m.frame
	if f == m.entry && at.Exists() && m.watched() {
		m.Watcher.Return(at, v)
	}
	if f != m.entry {
		m.give(at, v)
		f.returned = m.meet(f.returned, m.state)
	}
	m.live = false
}

// give adds to what the running function returns. Lists of one length are joined item by item, to keep their order.
func (m *Machine) give(at Node, v *Value) {
	f := m.frame
	items, certain := m.Items(v)
	isTuple := certain && (v.name == resultsName || at.Child(0).Is(kind.ExpressionList, kind.Tuple, kind.Array))
	if !isTuple || f.results != nil && len(f.results) != len(items) {
		f.result = join(f.result, m.outcome(v).passing(at, "is returned"))
		return
	}
	if f.results == nil {
		f.results = make([]*Value, len(items))
	}
	for i, item := range items {
		f.results[i] = join(f.results[i], m.outcome(item).passing(at, "is returned"))
	}
}

func (m *Machine) raise() {
	if m.frame.tries > 0 {
		m.frame.raised = m.meet(m.frame.raised, m.state)
	}
	m.live = false
}

func (m *Machine) try(n Node) {
	f := m.frame
	before, outer := m.state, f.raised
	f.raised = state{}
	f.tries++
	for statement := range n.Field(field.Body).Children() {
		if m.run(statement); statement.Next().Exists() { // the next one may raise
			f.raised = m.meet(f.raised, m.state)
		}
	}
	f.tries--
	failed := m.meet(before, f.raised)
	f.raised = outer
	m.run(n.ChildOfKind(kind.ElseClause))
	after := m.state
	for handler := range n.Children() {
		if handler.Is(kind.ExceptClause, kind.ExceptGroupClause, kind.CatchClause) {
			m.state = failed
			m.assign(cmp.Or(handler.Field(field.Parameter), handler.Child(0).Field(field.Alias)), unknown)
			m.run(handler.LastChild())
			after = m.meet(after, m.state)
		}
	}
	if last := n.ChildOfKind(kind.FinallyClause); last.Exists() && !after.live {
		m.state = failed
		m.run(last)
		m.live = false
	} else {
		m.state = after
		m.run(last)
	}
}

func (m *Machine) with(n Node) {
	swallows := false
	for item := range n.ChildOfKind(kind.WithClause).Children() {
		value := item.Child(0)
		if value.Is(kind.AsPattern) {
			m.assign(value.LastChild(), m.eval(value.Child(0)))
		} else {
			swallows = swallows || m.eval(value).name == "contextlib.suppress()"
		}
	}
	before := m.state
	if m.run(n.Field(field.Body)); swallows {
		m.state = m.meet(before, m.state)
	}
}

// cases runs a match, a switch or a select.
func (m *Machine) cases(n Node) {
	m.run(n.Field(field.Initializer))
	subject := truthOf(true)
	if given := cmp.Or(n.Field(field.Subject), n.Field(field.Value)); given.Exists() {
		if subject = m.eval(given); given.Next().Role() == field.Subject {
			subject = unknown
		}
	}
	m.assign(n.Field(field.Alias).Child(0), subject)
	exits := m.openTarget(n, false)
	var after, falling state
	clauses := slices.Collect(cmp.Or(n.Field(field.Body), n).Children())
	entered := make([]state, len(clauses))
	for i, clause := range clauses {
		if condition := m.caseCondition(clause, subject); condition != nil && m.live {
			unmatched := m.state
			m.assume(condition, true)
			entered[i], m.state = m.state, unmatched
			m.assume(condition, false)
		}
	}
	if i := slices.IndexFunc(clauses, shape.OfKind(kind.SwitchDefault, kind.DefaultCase)); i >= 0 {
		entered[i] = m.state
	} else {
		after = m.state
	}
	for i, clause := range clauses {
		m.state, falling = m.meet(entered[i], falling), state{}
		for part := range clause.Children() {
			if !slices.Contains([]field.ID{field.Value, field.Type, field.Guard}, part.Role()) &&
				!part.Is(kind.CasePattern) {
				m.run(part)
			}
		}
		if m.isScript() || clause.LastChild().Is(kind.FallthroughStatement) {
			falling = m.state
		} else {
			after = m.meet(after, m.state)
		}
	}
	m.closeTarget()
	m.state = m.meet(m.meet(after, falling), exits.broken)
}

// caseCondition returns whether a clause is taken, or nil for a default or what is no clause.
func (m *Machine) caseCondition(clause Node, subject *Value) (taken *Value) {
	switch clause.Kind() {
	case kind.CaseClause:
		taken = m.pattern(clause.Child(0), subject)
		if guard := clause.Field(field.Guard); guard.Exists() {
			return m.both(taken, func() *Value { return m.eval(guard.Child(0)) })
		}
	case kind.SwitchCase:
		return m.equal(subject, m.eval(clause.Field(field.Value)))
	case kind.ExpressionCase:
		for _, choice := range m.evalAll(clause.Field(field.Value)) {
			taken = anyOf(taken, m.equal(subject, choice))
		}
	case kind.TypeCase, kind.CommunicationCase:
		return anyTruth
	}
	return taken
}

// pattern returns whether a Python pattern matches, and binds its names.
func (m *Machine) pattern(n Node, subject *Value) (matches *Value) {
	switch {
	case n.Is(kind.CasePattern) && n.Text() == "_":
		return truthOf(true)
	case n.Is(kind.CasePattern) && !n.HasToken("-") &&
		(!n.Next().Is(kind.CasePattern) || !n.Parent().Is(kind.CaseClause)):
		return m.pattern(n.Child(0), subject)
	case n.Is(kind.AsPattern):
		m.assign(n.LastChild(), subject)
		return m.pattern(n.Child(0), subject)
	case n.Is(kind.UnionPattern) && !n.HasToken("-") && !n.HasToken("_"):
		for choice := range n.Children() {
			matches = anyOf(matches, m.pattern(choice, subject))
		}
		return matches
	case n.Is(kind.DottedName) && n.ChildCount() == 1:
		m.assign(n.Child(0), subject)
		return truthOf(true)
	case n.Is(kind.DottedName):
		return test(proving(subject, library.Harmless), nil)
	case shape.IsScalar(n), n.Is(kind.NoneLiteral, kind.True, kind.False):
		return m.equal(subject, m.eval(n))
	}
	if items, certain := m.Items(subject); certain && n.Is(kind.TuplePattern, kind.ListPattern) &&
		len(items) == n.ChildCount() && !strings.Contains(n.Text(), "*") {
		matches = truthOf(true)
		for i, item := range items {
			matches = negated(anyOf(negated(matches), negated(m.pattern(n.Child(i), item))))
		}
		return matches
	}
	for part := range n.Descendants() {
		if part.Is(kind.Identifier) && !part.IsUse() {
			m.assign(part, m.Flatten(m.elements(subject)))
		}
	}
	return anyTruth
}
