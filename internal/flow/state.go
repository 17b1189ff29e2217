package flow

import (
	"cmp"
	"slices"
)

// state is what holds at one point of a run. A copy is free, so each branch takes its own.
type state struct {
	cells *cells
	known proofs
	// live is false where control cannot be.
	live bool
}

// cell numbers a variable or an object. Those that outlast a run are odd.
type cell int32

// content is a variable's value or an object.
type content struct {
	value  *Value
	object *object
}

// cells is a tree that never changes. Two states share all that neither has
// written, so joining them costs only as much as they differ.
type cells struct {
	below [1 << cellBits]*cells
	content
}

const (
	cellBits  = 2
	cellDigit = 1<<cellBits - 1
)

func (c *cells) get(at cell) content {
	for ; c != nil && at > 0; at >>= cellBits {
		c = c.below[at&cellDigit]
	}
	if c == nil {
		return content{}
	}
	return c.content
}

func (c *cells) set(at cell, to content) *cells {
	changed := new(cells)
	if c != nil {
		*changed = *c
	}
	if at == 0 {
		changed.content = to
	} else {
		changed.below[at&cellDigit] = changed.below[at&cellDigit].set(at>>cellBits, to)
	}
	return changed
}

// overlaid returns the cells with those of another tree in their place.
func (c *cells) overlaid(over *cells) *cells {
	if c == nil || over == nil {
		return cmp.Or(c, over)
	}
	both := &cells{content: cmp.Or(over.content, c.content)}
	for digit := range both.below {
		both.below[digit] = c.below[digit].overlaid(over.below[digit])
	}
	return both
}

func (m *Machine) newCell() cell {
	if m.lazy > 0 {
		m.lastingCount++
		return 2*m.lastingCount + 1
	}
	m.cellCount++
	return 2 * m.cellCount
}

func (m *Machine) read(at cell) content { return cmp.Or(m.cells.get(at), m.lasting.get(at)) }

func (m *Machine) write(at cell, to content) { m.cells = m.cells.set(at, to) }

// assume narrows the state to where a value is true, or false.
func (m *Machine) assume(v *Value, outcome bool) {
	m.live = m.live && v.canBe(outcome)
	m.known = m.known.and(v.proves(outcome))
}

// meet returns the state after two paths have come together.
func (m *Machine) meet(a, b state) state {
	if !a.live {
		return b
	}
	if !b.live {
		return a
	}
	var both func(x, y *cells, at cell, shift int) *cells
	both = func(x, y *cells, at cell, shift int) *cells {
		if x == y {
			return x
		}
		m.fuel--
		var none cells
		x, y = cmp.Or(x, &none), cmp.Or(y, &none)
		met := &cells{content: x.content}
		if x.content != y.content {
			before := m.lasting.get(at)
			left, right := cmp.Or(x.content, before), cmp.Or(y.content, before)
			// What one path proved of a value goes with it, though the other path did not prove it.
			if left.value != nil && right.value != nil {
				met.value = join(left.value.flagging(a.known), right.value.flagging(b.known))
			} else {
				met.value = join(left.value.under(a.known), right.value.under(b.known))
			}
			met.object = joinObjects(left.object.under(a.known), right.object.under(b.known))
			if left.object != nil && right.object != nil && left.object != right.object {
				ifLeft, mayBeLeft := left.object.emptiness(a.known)
				ifRight, mayBeRight := right.object.emptiness(b.known)
				met.object.ifEmpty = either(ifLeft, ifRight, mayBeLeft, mayBeRight)
				met.object.mayBeEmpty = mayBeLeft || mayBeRight
			}
		}
		for digit := range met.below {
			met.below[digit] = both(x.below[digit], y.below[digit], at|cell(digit)<<shift, shift+cellBits)
		}
		return met
	}
	return state{both(a.cells, b.cells, 0, 0), a.known.or(b.known), true}
}

// fork runs one function where a value is true and another where it is false, and joins what they give.
func (m *Machine) fork(condition *Value, ifTrue, ifFalse func() *Value) *Value {
	before := m.state
	// Where both arms only go on, the test has shown nothing, whatever it looked at.
	showsNothing := true
	arm := func(outcome bool, run func() *Value) (v *Value, after state) {
		m.state = before
		m.assume(condition, outcome)
		entered := m.known
		if m.live {
			v = run()
		}
		if showsNothing = showsNothing && m.live && slices.Equal(m.known, entered); !m.live {
			return nil, state{}
		}
		return v, m.state
	}
	first, afterFirst := arm(true, ifTrue)
	second, afterSecond := arm(false, ifFalse)
	if m.state = m.meet(afterFirst, afterSecond); showsNothing {
		m.known = before.known
	}
	result := join(first, second)
	if !condition.isSetting {
		return result
	}
	// A check that a setting turns on has been made, for all that the code shows.
	m.known = m.known.and(doubtsSince(before.known, afterFirst.known, afterSecond.known))
	if first == nil || second == nil {
		return result
	}
	return result.with(func(v *Value) {
		v.ifTrue = v.ifTrue.and(doubtsSince(before.known, first.ifTrue, second.ifTrue))
		v.ifFalse = v.ifFalse.and(doubtsSince(before.known, first.ifFalse, second.ifFalse))
	})
}

// outcome returns the value with all that has been proved on the way to it, for whoever tests it later.
func (m *Machine) outcome(v *Value) *Value {
	if len(m.known) == 0 {
		return v
	}
	return v.under(m.known).with(func(v *Value) { v.ifTrue, v.ifFalse = m.known.and(v.ifTrue), m.known.and(v.ifFalse) })
}
