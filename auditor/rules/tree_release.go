package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// holding is something taken that must be given back: a file, a connection or a lock.
type holding struct {
	taken    Node   // the call that takes it
	handle   Node   // the name or path that it goes by
	releases []Node // the calls that give it back
}

func (h holding) releasedIn(n Node) bool { return slices.ContainsFunc(h.releases, n.Contains) }

// leak says how it can stay held, to follow the word "held" or "open". It is
// certain only of a jump that the code spells out.
func (h holding) leak() (how string, certain bool) {
	statement := statementOf(h.taken)
	if slices.ContainsFunc(h.releases, h.isInFinallyAround) {
		return "", false
	}
	if loop := repeater(h.taken); isLoop(loop) && !h.releasedIn(loop) && loop.Parent().Contains(h.releases[0]) &&
		statement.Parent().Parent() == loop &&
		!isJump(statement.Next()) && !statement.Next().Is(kind.IfStatement, kind.TryStatement) {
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
	if risky := h.unprotected(first); risky.Exists() && h.taken.File().Language == audit.Python {
		return fmt.Sprintf("if line %d raises", risky.Line()), false
	}
	return "", false
}

func (h holding) isInFinallyAround(release Node) bool {
	return nearest(release, ofKind(kind.FinallyClause)).Parent().Contains(h.taken)
}

// firstHoldingStatement skips the check of whether the taking worked.
func (h holding) firstHoldingStatement() Node {
	statement := statementOf(h.taken)
	next := statement.Next()
	switch {
	case h.taken.Role() == field.Condition:
		return h.taken.Next().Child(0)
	case h.releasedIn(statement):
		return Node{}
	case next.Is(kind.IfStatement) && !h.releasedIn(next) && h.asksIfHeld(next):
		return next.Next()
	}
	return next
}

// asksIfHeld reports whether an if statement tests the handle, or a result of the taking.
func (h holding) asksIfHeld(choice Node) bool {
	taking := statementOf(h.taken)
	return holds(choice.Field(field.Condition), func(n Node) bool {
		method := methodCalledOn(n).Method
		return (boundIn(n, taking) || samePath(n, h.handle)) && (method == "" || method == "locked")
	})
}

// scan follows a statement and those after it. It returns a jump that is made
// while holding, or else whether the end can be reached while holding.
func (h holding) scan(statement Node) (exit Node, held bool) {
	for range mostUses {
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

func (h holding) scanOne(statement Node) (exit Node, held bool) {
	switch {
	case !h.releasedIn(statement):
		return find(statement, h.abandons), true
	case statement.Is(kind.IfStatement) && !h.asksIfHeld(statement):
		blocks, complete := arms(statement)
		if !slices.ContainsFunc(blocks, h.releasedIn) {
			return Node{}, false // released in the header
		}
		held = !complete
		for _, block := range blocks {
			left, still := h.scan(block.Child(0))
			exit, held = cmp.Or(exit, left), held || still && !alwaysJumps(block)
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
func (h holding) abandons(n Node) bool {
	if !isJump(n) || isExit(n) {
		return isExit(n)
	}
	loop := breakTarget(n)
	return n.File().Language == audit.Python && loop.Contains(h.taken) &&
		!slices.ContainsFunc(h.releases, func(release Node) bool { return !loop.Contains(release) })
}

// unprotected returns what may raise before a release that is in no finally.
func (h holding) unprotected(statement Node) Node {
	if len(h.releases) != 1 || statementOf(h.releases[0]).Parent() != statement.Parent() {
		return Node{}
	}
	mayRaise := func(n Node) bool {
		call := callAt(n)
		return n.Is(kind.Subscript) && !isStoredTo(n) ||
			call.Exists() && call.Name != "len" && !samePath(call.Receiver, h.handle)
	}
	for seen := 0; seen < mostUses && statement.Exists() && !h.releasedIn(statement) && !statement.Is(kind.TryStatement); seen++ {
		if risky := find(statement, mayRaise); risky.Exists() {
			return risky
		}
		statement = statement.Next()
	}
	return Node{}
}
