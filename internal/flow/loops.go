package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// target is a loop or a switch that a break or a continue can lead to.
type target struct {
	label             string
	isLoop            bool
	broken, continued state
}

func (m *Machine) openTarget(n Node, isLoop bool) *target {
	t := &target{label: n.Parent().Field(field.Label).Text(), isLoop: isLoop}
	m.frame.targets = append(m.frame.targets, t)
	return t
}

func (m *Machine) closeTarget() { m.frame.targets = m.frame.targets[:len(m.frame.targets)-1] }

func (m *Machine) jump(n Node) {
	label, breaks := n.Child(0).Text(), n.Is(kind.BreakStatement)
	for _, t := range slices.Backward(m.frame.targets) {
		if label != "" && label != t.label || !t.isLoop && (!breaks || m.isPython()) {
			continue
		}
		if breaks {
			t.broken = m.meet(t.broken, m.state)
		} else {
			t.continued = m.meet(t.continued, m.state)
		}
		m.live = false
		return
	}
}

// A loop is run twice, so that the second round sees what the first has changed. That doubles the work at each
// level, so deep loops are run once.
const (
	deepestTwice    = 3
	deepestUnrolled = 2
	longestUnrolled = 12
)

func (m *Machine) rounds() int {
	if m.frame.loops > deepestTwice {
		return 1
	}
	return 2
}

func (m *Machine) loop(n Node) {
	exits := m.openTarget(n, true)
	round := func() {
		m.run(n.Field(field.Body))
		m.state, exits.continued = m.meet(m.state, exits.continued), state{}
	}
	header := cmp.Or(n.ChildOfKind(kind.ForClause, kind.RangeClause), n)
	if header.Field(field.Right).Exists() {
		m.each(header, round)
	} else {
		m.repeat(header, round)
	}
	m.closeTarget()
	m.run(n.Field(field.Alternative))
	m.state = m.meet(m.state, exits.broken)
}

// repeat runs a loop that has a condition.
func (m *Machine) repeat(header Node, round func()) {
	m.frame.loops++
	defer func() { m.frame.loops-- }()
	m.run(header.Field(field.Initializer))
	condition := header.Field(field.Condition)
	if m.isGo() && header.Is(kind.ForStatement) && header.Child(0).Role() != field.Body {
		condition = header.Child(0)
	}
	if condition.Is(kind.ExpressionStatement, kind.EmptyStatement) {
		condition = condition.Child(0)
	}
	holds := func() *Value {
		if !condition.Exists() {
			return truthOf(true)
		}
		return m.eval(condition)
	}
	if header.Is(kind.DoStatement) {
		round()
	}
	for range m.rounds() {
		start := m.state
		if m.assume(holds(), true); m.live {
			round()
			m.run(cmp.Or(header.Field(field.Increment), header.Field(field.Update)))
		}
		m.state = m.meet(start, m.state)
	}
	m.assume(holds(), false)
}

// each runs a loop over a container, once for each item where they are few and known.
func (m *Machine) each(header Node, round func()) {
	m.frame.loops++
	defer func() { m.frame.loops-- }()
	container, targets := m.eval(header.Field(field.Right)), header.Field(field.Left)
	overKeys := m.isScript() && header.Field(field.Operator).IsToken("in")
	take := func(key, item *Value) {
		switch {
		case m.isGo():
			m.assign(targets.Child(0), key)
			m.assign(targets.Child(1), item)
		case overKeys:
			m.assign(targets, key)
		default:
			m.assign(targets, item)
		}
		round()
	}
	if items, certain := m.Items(container); container.name == rangeName && certain && len(items) == 0 {
		return
	}
	if items := m.fewItems(container); items != nil && m.frame.loops <= deepestUnrolled {
		for i, item := range items {
			if m.live {
				take(numberOf(float64(i)), item)
			}
		}
		return
	}
	key, item := m.keys(container), m.iterate(container)
	if container.name == "<request>" { // a stream of its body
		item = m.Input("request.body", header.Field(field.Right))
	}
	for range m.rounds() {
		start := m.state
		take(key, item)
		// What each round proves of its element holds for all of them, even if there are none.
		ofAll := slices.DeleteFunc(slices.Clone(m.known), func(p proof) bool {
			return !m.live || !strings.Contains(p.id, eachItem)
		})
		m.state = m.meet(start, m.state)
		m.known = m.known.and(ofAll)
	}
}

func (m *Machine) fewItems(container *Value) (items []*Value) {
	if text, exact := container.Constant(); exact && len(text) <= longestUnrolled {
		for _, letter := range text {
			items = append(items, textOf(string(letter)))
		}
		return items
	}
	if items, certain := m.Items(container); certain && len(items) > 0 && len(items) <= longestUnrolled {
		return items
	}
	return nil
}

func (m *Machine) comprehension(n Node) *Value {
	made := m.allocate(&object{isList: !n.Is(kind.DictionaryComprehension)})
	var from func(clause Node)
	from = func(clause Node) {
		switch body := n.Child(0); {
		case clause.Is(kind.ForInClause):
			m.each(clause, func() { from(clause.Next()) })
		case clause.Is(kind.IfClause):
			m.fork(
				m.tested(clause.Child(0)),
				func() *Value { from(clause.Next()); return nil },
				func() *Value { return nil },
			)
		case body.Is(kind.Pair):
			key, item := m.eval(body.Child(0)), m.eval(body.LastChild())
			m.change(made, func(o *object) { o.put(key, item) })
		default:
			item := m.eval(body)
			m.change(made, func(o *object) { o.push(item) })
		}
	}
	from(n.Child(1))
	return made
}
