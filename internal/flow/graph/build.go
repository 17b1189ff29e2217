package graph

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// builder lays code out from its end to its start: each method is given the step that follows, and returns the first
// step of its own.
type builder struct {
	*Graph
	known    Knowledge
	language audit.Language
	exit     ID
	inside   *enclosure
	labels   map[string]ID
	// room is how many more steps the copies of finally clauses may take. Nested, their number doubles at each level.
	room int
}

// enclosure is a statement that a jump or an exception from inside it has to reckon with.
type enclosure struct {
	outer                        *enclosure
	statement                    Node
	breakTo, continueTo, raiseTo ID
	// thrown is where an operation's exception goes, if anything in the function cares.
	thrown  ID
	finally Node
	copies  map[ID]ID // of finally, by the step that follows
}

// Of lays out a function, or a file's top level. One that is too tangled, or was not parsed whole, gets no steps,
// and no search of it is complete.
func Of(frame Node, known Knowledge) *Graph {
	const bytesForStep, searches, spare = 10, 64, 4096
	body := frame
	if frame.IsFunction() {
		body = frame.Field(field.Body)
	}
	size := (body.End() - body.Start()) / bytesForStep
	b := &builder{
		Graph: &Graph{top: frame, steps: make([]step, 1, size+8)},
		known: known, language: frame.File().Language, inside: &enclosure{}, room: 16*size + spare,
	}
	b.exit = b.add(Exit, frame, 0)
	if end := b.add(End, frame, b.exit); frame.IsFunction() {
		b.entry = b.run(body, end)
	} else {
		b.entry = b.statements(body.LastChild(), end)
	}
	if b.room < 0 || frame.IsFunction() && body.HasError() {
		return &Graph{top: frame, steps: make([]step, 1)}
	}
	b.fuel = searches*len(b.steps) + spare*searches
	return b.Graph
}

func (b *builder) add(k Kind, at Node, next ID) ID {
	b.steps = append(b.steps, step{kind: k, node: int32(max(at.Index(), b.top.Index())), next: next})
	return ID(len(b.steps) - 1)
}

func (b *builder) fork(at Node, one, other ID) ID {
	id := b.add(Fork, at, one)
	b.steps[id].other = other
	return id
}

func (b *builder) operate(at Node, next ID) ID {
	id := b.add(Operate, at, next)
	b.steps[id].other = b.inside.thrown
	return id
}

// link gives a step that was added early, for a way back to lead to, the step that follows it.
func (b *builder) link(id, next ID) ID {
	b.steps[id].next = next
	return id
}

// enter opens an enclosure, which leave closes.
func (b *builder) enter(e enclosure) {
	e.outer, e.thrown = b.inside, b.inside.thrown
	b.inside = &e
	if e.raiseTo != 0 || e.finally.Exists() {
		e.thrown = b.add(Thrown, e.statement, b.raised())
	}
}

func (b *builder) leave() { b.inside = b.inside.outer }

// destination returns the way to the innermost target that pick finds, or else out of the function, through each
// finally clause in between.
func (b *builder) destination(e *enclosure, pick func(*enclosure) ID) ID {
	if e == nil {
		return b.exit
	}
	if target := pick(e); target != 0 {
		return target
	}
	return b.cleanUp(e, b.destination(e.outer, pick))
}

func (b *builder) cleanUp(e *enclosure, next ID) ID {
	if !e.finally.Exists() || b.room < 0 {
		return next
	}
	if e.copies[next] == 0 {
		inside, before := b.inside, len(b.steps)
		b.inside = e.outer
		e.copies[next] = b.run(e.finally.LastChild(), next)
		b.inside = inside
		b.room -= len(b.steps) - before
	}
	return e.copies[next]
}

func (b *builder) raised() ID {
	return b.destination(b.inside, func(e *enclosure) ID { return e.raiseTo })
}

// jump returns where a return, break or continue leads.
func (b *builder) jump(n Node) ID {
	label := n.Child(0).Text()
	return b.destination(b.inside, func(e *enclosure) ID {
		switch labelled := e.statement.Is(kind.LabeledStatement); {
		case n.Is(kind.BreakStatement) && (label == "" && !labelled || labelled && labelOf(e.statement) == label):
			return e.breakTo
		case n.Is(kind.ContinueStatement) && (label == "" || isLabelled(e.statement, label)):
			return e.continueTo
		}
		return 0
	})
}

func labelOf(statement Node) string { return statement.Field(field.Label).Text() }

func isLabelled(loop Node, label string) bool {
	for up := loop.Parent(); up.Is(kind.LabeledStatement); up = up.Parent() {
		if labelOf(up) == label {
			return true
		}
	}
	return false
}

// label returns the step that a goto leads to.
func (b *builder) label(name Node) ID {
	if b.labels == nil {
		b.labels = map[string]ID{}
	}
	if b.labels[name.Text()] == 0 {
		b.labels[name.Text()] = b.add(Fork, b.top, 0)
	}
	return b.labels[name.Text()]
}
