// Package graph lays out the ways that control can take through one function of Python, JavaScript, TypeScript or Go.
//
// Every way that the code can take is in the graph, but for exceptions that nothing in the function catches or
// cleans up after. Not every way in the graph can be taken: the kinds Thrown, Doubt and Remote mark the guesses, so
// a search for what must happen passes them, and a search for a way that is sure to exist stops at them.
package graph

import (
	"slices"

	"github.com/auditgate/auditgate/internal/syntax"
)

// Node is a place in the tree.
type Node = syntax.Node

// Kind is what happens at a step.
type Kind uint8

// The kinds. Each comment says what the step's node is.
const (
	Fork      Kind = iota // a place where ways part or meet, and nothing is done
	Statement             // a statement that begins
	Read                  // a variable's name
	Write                 // a variable's name
	Unset                 // a name that del, or the end of an except clause, takes away
	Operate               // a call, attribute, item, await or yield, after its parts. Go's defer calls in place
	Define                // a nested function or a JavaScript class, whose code does not run here
	True                  // a condition, with no and, or or not around it, that has come out so
	False
	Loop    // a loop or comprehension that is about to decide on another round
	Done    // a loop or comprehension that has decided against it
	Jump    // a return, raise, break, continue or goto
	Thrown  // a try or with in which an operation has raised, or a call that ends the process
	Handler // an except or catch clause that begins
	Doubt   // a call that may never return and has, or a choice that may list every case and met none
	Remote  // a way that only a surprise opens, such as a constant that another file changes
	End     // the function, whose last statement has been passed
	Exit    // the function, which is left by whatever means
)

// Answer is how sure something is.
type Answer uint8

// The answers.
const (
	No Answer = iota
	Maybe
	Yes
)

// Knowledge is what the layout needs to know of values.
type Knowledge interface {
	// Truth returns what a condition is sure to be, if nothing outside the file changes a constant.
	Truth(condition Node) (truth, known bool)
	// NeverReturns is asked of the calls whose result is not used.
	NeverReturns(call Node) Answer
	// MayListAll is asked of each if, match and switch that has no arm for the rest.
	MayListAll(choice Node) bool
	// NeverRunsOut is asked of what a loop runs over.
	NeverRunsOut(iterated Node) bool
}

// ID names a step of one graph. Zero is no step.
type ID int32

// Step is one thing that a function does. The code of a finally clause has a step for each way out through it.
type Step struct {
	Kind Kind
	At   Node
	ID   ID
}

// step is a Step as it is stored: with no pointer, so that the collector passes over a graph.
type step struct {
	kind Kind
	// seen has a bit for each mode in which the running search has been here.
	seen uint8
	node int32
	// other is a Fork's second way, or where an exception goes.
	next, other ID
	// twin is another step of the same node.
	twin ID
}

// Graph is one function's steps. It is not safe for concurrent use.
type Graph struct {
	top   Node
	steps []step
	entry ID
	// byNode holds a step of each node below top, once one has been asked for.
	byNode []ID
	queue  []visit
	// fuel is what is left for all searches, which keeps their sum in proportion to the function.
	fuel int
}

// IsSpent reports whether the function was too tangled to lay out, or to search as often as was asked.
func (g *Graph) IsSpent() bool { return g.fuel <= 0 && !g.top.HasError() }

// Entry returns where the function begins.
func (g *Graph) Entry() []ID { return []ID{g.entry} }

// At returns a node's steps of the given kinds, or with none, of any kind.
func (g *Graph) At(n Node, kinds ...Kind) (found []ID) {
	if g.byNode == nil {
		g.index()
	}
	offset := n.Index() - g.top.Index()
	if !g.top.Contains(n) || offset >= len(g.byNode) {
		return nil
	}
	for id := g.byNode[offset]; id != 0; id = g.steps[id].twin {
		if len(kinds) == 0 || slices.Contains(kinds, g.steps[id].kind) {
			found = append(found, id)
		}
	}
	return found
}

// After returns where control goes once those steps have gone well.
func (g *Graph) After(n Node, kinds ...Kind) []ID {
	found := g.At(n, kinds...)
	for i, id := range found {
		found[i] = g.steps[id].next
	}
	return found
}

func (g *Graph) index() {
	first, last := int32(g.top.Index()), int32(g.top.Index())
	for i := range g.steps {
		last = max(last, g.steps[i].node)
	}
	g.byNode = make([]ID, last-first+1)
	for id := ID(1); int(id) < len(g.steps); id++ {
		s := &g.steps[id]
		s.twin, g.byNode[s.node-first] = g.byNode[s.node-first], id
	}
}

// State is what a search carries along a way.
type State struct {
	// Mode is below 8. Ways that meet in different modes are followed apart.
	Mode uint8
	// Cause rides along. Where ways meet in one mode, the shortest one's is kept.
	Cause Node
}

// visit is a step with its State, stored as a step is.
type visit struct {
	id ID
	// cause is one more than the node's index, or 0 for no node.
	cause int32
	mode  uint8
}

// Explore follows every way from some steps, nearest first, and calls enter once for each step and mode. enter may
// change the state, and returns whether to go on from there; it starts no search of its own. Explore returns false
// if the graph's budget ran out first.
func (g *Graph) Explore(from []ID, enter func(Step, *State) bool) (complete bool) {
	g.queue = g.queue[:0]
	for _, id := range from {
		g.reach(id, State{})
	}
	file, done := g.top.File(), 0
	var state State
	for ; done < len(g.queue) && done < g.fuel; done++ {
		v := g.queue[done]
		if state = (State{Mode: v.mode}); v.cause != 0 {
			state.Cause = file.NodeAt(int(v.cause - 1))
		}
		if s := &g.steps[v.id]; enter(Step{s.kind, file.NodeAt(int(s.node)), v.id}, &state) {
			g.reach(s.next, state)
			g.reach(s.other, state)
		}
	}
	for _, v := range g.queue {
		g.steps[v.id].seen = 0
	}
	g.fuel -= done
	return done == len(g.queue) && g.entry != 0
}

func (g *Graph) reach(id ID, state State) {
	if bit := uint8(1) << state.Mode; id != 0 && g.steps[id].seen&bit == 0 {
		g.steps[id].seen |= bit
		v := visit{id: id, mode: state.Mode}
		if state.Cause.Exists() {
			v.cause = int32(state.Cause.Index() + 1)
		}
		g.queue = append(g.queue, v)
	}
}

// Set tells, by ID, which steps a search met.
type Set []bool

// Reach returns the steps that are met from some steps on. A way ends at a step that passes refuses. The set is nil
// if the graph's budget ran out.
func (g *Graph) Reach(from []ID, passes func(Step) bool) Set {
	const clearedForOne = 32
	if g.fuel -= len(g.steps) / clearedForOne; g.fuel <= 0 {
		return nil
	}
	met := make(Set, len(g.steps))
	if !g.Explore(from, func(s Step, _ *State) bool {
		met[s.ID] = true
		return passes(s)
	}) {
		return nil
	}
	return met
}

// HasAny reports whether one of the steps was met.
func (s Set) HasAny(ids []ID) bool {
	return s != nil && slices.ContainsFunc(ids, func(id ID) bool { return s[id] })
}
