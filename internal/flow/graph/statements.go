package graph

import (
	"cmp"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// run lays out any node, present or not.
func (b *builder) run(n Node, next ID) ID {
	switch n.Kind() {
	case kind.None:
		return next
	case kind.Block, kind.StatementBlock:
		return b.statements(n.LastChild(), next)
	case kind.IfStatement:
		return b.ifStatement(n, next)
	case kind.ForStatement, kind.ForInStatement, kind.WhileStatement, kind.DoStatement:
		return b.loop(n, next)
	case kind.TryStatement:
		return b.try(n, next)
	case kind.WithStatement:
		return b.with(n, next)
	case kind.MatchStatement:
		return b.match(n, next)
	case kind.SwitchStatement, kind.ExpressionSwitchStatement, kind.TypeSwitchStatement, kind.SelectStatement:
		return b.switchStatement(n, next)
	case kind.ReturnStatement:
		return b.parts(n, b.add(Jump, n, b.jump(n)))
	case kind.BreakStatement, kind.ContinueStatement:
		return b.add(Jump, n, b.jump(n))
	case kind.RaiseStatement, kind.ThrowStatement:
		return b.parts(n, b.add(Jump, n, b.raised()))
	case kind.GotoStatement:
		return b.add(Jump, n, b.label(n.Child(0)))
	case kind.LabeledStatement:
		b.enter(enclosure{statement: n, breakTo: next})
		first := b.run(n.Child(1), next)
		b.leave()
		b.link(b.label(n.Child(0)), first)
		return first
	case kind.AssertStatement:
		return b.test(n.Child(0), next, b.run(n.Child(1), b.add(Thrown, n, b.raised())))
	}
	return b.expression(n, next)
}

// statements lays out a block's or a case's statements, up to the given one.
func (b *builder) statements(last Node, next ID) ID {
	for n := last; n.Exists() && (n.Role() == field.None || n.Role() == field.Body); n = n.Prev() {
		if next = b.add(Statement, n, b.run(n, next)); b.inside.thrown != 0 && !isPlainJump(n) {
			b.steps[next].other = b.inside.thrown // for the operators and names, which have no way of their own
		}
	}
	return next
}

func isPlainJump(n Node) bool {
	return n.Is(kind.BreakStatement, kind.ContinueStatement, kind.PassStatement, kind.ReturnStatement) &&
		!n.Child(0).Child(0).Exists()
}

// unmatched returns the way past a choice of which no arm was taken.
func (b *builder) unmatched(choice Node, next ID) ID {
	if b.known.MayListAll(choice) {
		return b.add(Doubt, choice, next)
	}
	return next
}

func (b *builder) ifStatement(n Node, next ID) ID {
	clause := n.LastChild()
	var rest ID
	if clause.Role() == field.Alternative && !clause.Is(kind.ElifClause) {
		rest, clause = b.run(clause, next), clause.Prev()
	} else {
		rest = b.unmatched(n, next)
	}
	arm := func(of Node) ID {
		return b.test(of.Field(field.Condition), b.run(of.Field(field.Consequence), next), rest)
	}
	for ; clause.Is(kind.ElifClause); clause = clause.Prev() {
		rest = arm(clause)
	}
	return b.run(n.Field(field.Initializer), arm(n))
}

func (b *builder) loop(n Node, next ID) ID {
	header := cmp.Or(n.ChildOfKind(kind.ForClause, kind.RangeClause), n)
	done := b.add(Done, n, b.run(n.Field(field.Alternative), next))
	head := b.add(Loop, n, 0)
	again := b.run(cmp.Or(header.Field(field.Increment), header.Field(field.Update)), head)
	b.enter(enclosure{statement: n, breakTo: next, continueTo: again})
	body := b.run(n.Field(field.Body), again)
	b.leave()
	if header.Field(field.Right).Exists() {
		return b.iterate(header, head, body, done)
	}
	condition := header.Field(field.Condition)
	switch first := n.Child(0); {
	case condition.Is(kind.ExpressionStatement, kind.EmptyStatement):
		condition = condition.Child(0)
	case header == n && first.Role() == field.None: // Go's for with a condition alone
		condition = first
	}
	if condition.Exists() {
		b.link(head, b.test(condition, body, done))
	} else {
		b.link(head, body)
	}
	if n.Is(kind.DoStatement) {
		return body
	}
	return b.run(header.Field(field.Initializer), head)
}

// iterate lays out the header of a loop, or the clause of a comprehension, that takes one item after another.
func (b *builder) iterate(header Node, head, body, done ID) ID {
	iterated := header.Field(field.Right)
	if b.known.NeverRunsOut(iterated) {
		done = 0
	}
	b.link(head, b.operate(header, b.fork(header, b.run(header.Field(field.Left), body), done)))
	return b.run(iterated, head)
}

func (b *builder) try(n Node, next ID) ID {
	if finally := n.ChildOfKind(kind.FinallyClause); finally.Exists() {
		b.enter(enclosure{statement: n, finally: finally, copies: map[ID]ID{}})
		defer b.leave()
		next = b.cleanUp(b.inside, next)
	}
	var handlers ID
	for clause := n.LastChild(); clause.Exists(); clause = clause.Prev() {
		if clause.Is(kind.ExceptClause, kind.ExceptGroupClause, kind.CatchClause) {
			if handlers == 0 && !clause.Is(kind.CatchClause) && !shape.IsBlock(clause.Child(0)) {
				handlers = b.add(Remote, n, b.raised())
			}
			handlers = b.fork(n, b.handler(clause, next), handlers)
		}
	}
	next = b.run(n.ChildOfKind(kind.ElseClause), next)
	b.enter(enclosure{statement: n, raiseTo: handlers})
	defer b.leave()
	return b.fork(n, b.run(n.Field(field.Body), next), b.add(Remote, n, b.inside.thrown))
}

func (b *builder) handler(clause Node, next ID) ID {
	if name := clause.Child(0).Field(field.Alias).Child(0); name.Symbol() != nil {
		next = b.add(Unset, name, next)
	}
	return b.add(Handler, clause, b.parts(clause, next))
}

// with gives the context manager its chance to swallow an exception.
func (b *builder) with(n Node, next ID) ID {
	header := n.Child(0)
	swallowed := next
	if !shape.AnyChild(header, func(item Node) bool { return shape.Calls(item.Child(0), "contextlib.suppress") }) {
		swallowed = b.add(Remote, n, next)
	}
	b.enter(enclosure{statement: n, raiseTo: b.fork(n, b.raised(), swallowed)})
	body := b.run(n.Field(field.Body), next)
	b.leave()
	return b.run(header, body)
}

func (b *builder) match(n Node, next ID) ID {
	rest := b.unmatched(n, next)
	for clause := n.Field(field.Body).LastChild(); clause.Exists(); clause = clause.Prev() {
		taken := b.run(clause.LastChild(), next)
		if guard := clause.Field(field.Guard); guard.Exists() {
			taken = b.test(guard.Child(0), taken, rest)
		}
		for pattern := range clause.Children() {
			if pattern.Is(kind.CasePattern) {
				taken = b.run(pattern, taken)
			}
		}
		if takesAll(clause.Child(0)) && !clause.Child(1).Is(kind.CasePattern) {
			rest = taken
		} else {
			rest = b.fork(clause, b.add(True, clause, taken), b.add(False, clause, rest))
		}
	}
	for subject := range n.Fields(field.Subject) {
		rest = b.run(subject, rest)
	}
	return rest
}

// takesAll reports whether a pattern is _ or a bare name.
func takesAll(pattern Node) bool {
	switch inner := pattern.Child(0); inner.Kind() {
	case kind.AsPattern:
		return takesAll(inner.Child(0))
	case kind.DottedName:
		return !inner.Child(1).Exists()
	case kind.UnionPattern:
		return inner.HasToken("_")
	}
	return pattern.HasToken("_")
}

func (b *builder) switchStatement(n Node, next ID) ID {
	cases := cmp.Or(n.Field(field.Body), n)
	b.enter(enclosure{statement: n, breakTo: next})
	otherwise := b.add(Fork, n, 0)
	rest, below := otherwise, next
	for clause := cases.LastChild(); clause.Exists() && clause.Role() == field.None; clause = clause.Prev() {
		if n.Is(kind.SwitchStatement) || clause.LastChild().Is(kind.FallthroughStatement) {
			below = b.statements(clause.LastChild(), below)
		} else {
			below = b.statements(clause.LastChild(), next)
		}
		if clause.Is(kind.SwitchDefault, kind.DefaultCase) {
			b.link(otherwise, below)
		} else {
			rest = b.caseTest(n, clause, below, rest)
		}
	}
	b.leave()
	if b.steps[otherwise].next == 0 && !n.Is(kind.SelectStatement) { // which waits until a case is ready
		b.link(otherwise, b.unmatched(n, next))
	}
	return b.run(n.Field(field.Initializer), b.run(n.Field(field.Value), b.run(n.Field(field.Alias), rest)))
}

func (b *builder) caseTest(choice, clause Node, taken, rest ID) ID {
	values := clause.Field(field.Value)
	if choice.Is(kind.ExpressionSwitchStatement) && !choice.Field(field.Value).Exists() {
		for condition := values.LastChild(); condition.Exists(); condition = condition.Prev() {
			rest = b.test(condition, taken, rest)
		}
		return rest
	}
	taken = b.run(clause.Field(field.Communication), taken)
	return b.run(values, b.fork(clause, b.add(True, clause, taken), b.add(False, clause, rest)))
}
