package flow

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Holding is something taken that must be given back: a file, a connection or a lock.
type Holding struct {
	Taken    Node   // the call that takes it
	Handle   Node   // the name or path that it goes by
	Releases []Node // the calls that give it back
}

func (h Holding) releasedIn(n Node) bool { return slices.ContainsFunc(h.Releases, n.Contains) }

// Leak says how it can stay held, to follow the word "held" or "open". It is
// certain only of a jump that the code spells out.
func (h Holding) Leak() (how string, certain bool) {
	statement := shape.StatementOf(h.Taken)
	if slices.ContainsFunc(h.Releases, h.isInFinallyAround) {
		return "", false
	}
	if loop := Repeater(h.Taken); shape.IsLoop(loop) && !h.releasedIn(loop) && loop.Parent().Contains(h.Releases[0]) &&
		statement.Parent().Parent() == loop &&
		!IsJump(statement.Next()) && !statement.Next().Is(kind.IfStatement, kind.TryStatement) {
		return "in every round of the loop but the last", false
	}
	first := h.firstHoldingStatement()
	exit, held := h.scan(first)
	switch {
	case exit.Is(kind.ExceptClause):
		return fmt.Sprintf("if the except at line %d runs", exit.Line()), false
	case exit.Exists():
		return fmt.Sprintf("after the %s at line %d", exit.File().NodeAt(exit.Index()+1).Text(), exit.Line()), true
	case held && first.Exists() && first.Parent().Parent().IsFunction():
		return "on one path to the function's end", false
	}
	if risky := h.unprotected(first); risky.Exists() && h.Taken.File().Language == audit.Python {
		return fmt.Sprintf("if line %d raises", risky.Line()), false
	}
	return "", false
}

func (h Holding) isInFinallyAround(release Node) bool {
	return shape.Nearest(release, shape.OfKind(kind.FinallyClause)).Parent().Contains(h.Taken)
}

// firstHoldingStatement skips the check of whether the taking worked.
func (h Holding) firstHoldingStatement() Node {
	statement := shape.StatementOf(h.Taken)
	next := statement.Next()
	switch {
	case h.Taken.Role() == field.Condition:
		return h.Taken.Next().Child(0)
	case h.releasedIn(statement):
		return Node{}
	case next.Is(kind.IfStatement) && !h.releasedIn(next) && h.asksIfHeld(next):
		return next.Next()
	}
	return next
}

// asksIfHeld reports whether an if statement tests the handle, or a result of the taking.
func (h Holding) asksIfHeld(choice Node) bool {
	taking := shape.StatementOf(h.Taken)
	return shape.Holds(choice.Field(field.Condition), func(n Node) bool {
		method := shape.MethodCalledOn(n).Method
		return (BoundIn(n, taking) || shape.SamePath(n, h.Handle)) && (method == "" || method == "locked")
	})
}

// scan follows a statement and those after it. It returns a jump that is made
// while holding, or else whether the end can be reached while holding.
func (h Holding) scan(statement Node) (exit Node, held bool) {
	for range shape.MostUses {
		if !statement.Exists() {
			return Node{}, true
		}
		if exit, held = h.scanOne(statement); exit.Exists() || !held {
			return exit, held
		}
		statement = statement.Next()
	}
	return Node{}, false
}

func (h Holding) scanOne(statement Node) (exit Node, held bool) {
	switch {
	case !h.releasedIn(statement):
		return shape.Find(statement, h.abandons), true
	case statement.Is(kind.IfStatement) && !h.asksIfHeld(statement):
		blocks, complete := Arms(statement)
		if !slices.ContainsFunc(blocks, h.releasedIn) {
			return Node{}, false // released in the header
		}
		held = !complete
		for _, block := range blocks {
			left, still := h.scan(block.Child(0))
			exit, held = cmp.Or(exit, left), held || still && !AlwaysJumps(block)
		}
		return exit, held
	case statement.Is(kind.TryStatement) && !h.releasedIn(statement.ChildOfKind(kind.FinallyClause)):
		if handler := statement.ChildOfKind(kind.ExceptClause); handler.Exists() && !h.releasedIn(handler) &&
			!h.releasedIn(statement.Field(field.Body).Child(0)) {
			return handler, true
		}
	}
	return Node{}, false // or too tangled to be sure that it is held
}

// abandons reports whether a jump leaves the code that would release it.
func (h Holding) abandons(n Node) bool {
	if !IsJump(n) || IsExit(n) {
		return IsExit(n)
	}
	loop := BreakTarget(n)
	return n.File().Language == audit.Python && loop.Contains(h.Taken) &&
		!slices.ContainsFunc(h.Releases, func(release Node) bool { return !loop.Contains(release) })
}

// unprotected returns what may raise before a release that is in no finally.
func (h Holding) unprotected(statement Node) Node {
	if len(h.Releases) != 1 || shape.StatementOf(h.Releases[0]).Parent() != statement.Parent() {
		return Node{}
	}
	mayRaise := func(n Node) bool {
		call := shape.CallAt(n)
		return n.Is(kind.Subscript) && !shape.IsStoredTo(n) ||
			call.Exists() && call.Name != "len" && !shape.SamePath(call.Receiver, h.Handle)
	}
	for seen := 0; seen < shape.MostUses && statement.Exists() && !h.releasedIn(statement) && !statement.Is(kind.TryStatement); seen++ {
		if risky := shape.Find(statement, mayRaise); risky.Exists() {
			return risky
		}
		statement = statement.Next()
	}
	return Node{}
}
