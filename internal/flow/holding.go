package flow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// Holding is something taken that must be given back: a file, a connection or a lock.
type Holding struct {
	Taken    Node   // the call that takes it, with its await
	Handle   Node   // the name or path that it goes by
	Releases []Node // the calls that give it back
}

func (h Holding) releasedIn(n Node) bool { return slices.ContainsFunc(h.Releases, n.Contains) }

// The modes of a way on which something is held.
const (
	wayInDoubt  = 1 << iota // it may not exist
	wayJumped               // its cause is a jump that leaves the releases behind
	wayNewError             // the variable for the taking's error has been given another
)

// leakSearch follows the ways from a taking that meet no release.
type leakSearch struct {
	Holding
	// home is the block that runs only if the taking does.
	home    Node
	how     string
	certain bool
	risky   Node
}

// Leak says how something can stay held, to follow the word "held" or "open". It is certain only of a jump that the
// code spells out.
func (f *Facts) Leak(h Holding) (how string, certain bool) {
	search := &leakSearch{Holding: h, home: shape.Nearest(h.Taken, func(up Node) bool {
		return shape.IsBlock(up) &&
			(up.Role() != field.Body || !up.Parent().Is(kind.TryStatement, kind.WithStatement)) ||
			up.Is(kind.Module, kind.Program, kind.ExpressionCase, kind.DefaultCase, kind.CommunicationCase)
	})}
	g := f.graphAround(h.Taken)
	g.Explore(g.After(h.Taken, graph.Operate), search.enter)
	if search.how == "" && search.risky.Exists() && f.File.Language != audit.Go {
		return fmt.Sprintf("if line %d raises", search.risky.Line()), false
	}
	return search.how, search.certain
}

func (l *leakSearch) enter(s graph.Step, way *graph.State) bool {
	if l.certain || slices.ContainsFunc(l.Releases, func(release Node) bool {
		return release.Contains(s.At) ||
			s.At.Contains(release) && (s.Kind == graph.Define || s.At.Is(kind.ExpressionStatement))
	}) {
		return false
	}
	switch s.Kind {
	case graph.Operate:
		if s.At == l.Taken {
			return l.found(way, "in every round of the loop but the last")
		} else if !l.risky.Exists() && l.isUnprotected(s.At) {
			l.risky = s.At
		}
	case graph.Write:
		if statement := shape.StatementOf(l.Taken); BoundIn(s.At, statement) && !statement.Contains(s.At) {
			way.Mode |= wayNewError
		}
	case graph.True, graph.False:
		return l.agrees(s, way)
	case graph.Done:
		if l.releasedIn(s.At) && way.Mode&wayJumped == 0 {
			way.Mode |= wayInDoubt
		}
	case graph.Jump:
		if s.At.Is(kind.RaiseStatement) && strings.HasPrefix(s.At.Child(0).Text(), "SystemExit") { // as sys.exit does
			return false
		}
		l.jump(s.At, way)
	case graph.Thrown:
		// A handler around the taking is there for the taking's own failure.
		*way = graph.State{Mode: way.Mode &^ wayJumped}
		return s.At.Is(kind.TryStatement, kind.WithStatement) && !s.At.Contains(l.Taken)
	case graph.Handler:
		if try := s.At.Parent(); try.Contains(l.Taken) && way.Mode&wayJumped == 0 {
			return false
		} else if l.releasedIn(try) || way.Mode&wayJumped != 0 {
			*way = graph.State{Mode: way.Mode&^wayJumped | wayInDoubt, Cause: s.At}
		}
	case graph.Doubt:
		return shape.IsCall(s.At) || !l.releasedIn(s.At)
	case graph.Remote:
		return false
	case graph.End:
		return l.found(way, "on one path to the function's end")
	case graph.Exit:
		return way.Mode&wayJumped != 0 && l.found(way, "")
	}
	return true
}

// found ends a way, and keeps it if it is the first or is certain.
func (l *leakSearch) found(way *graph.State, how string) bool {
	certain := way.Mode&(wayJumped|wayInDoubt) == wayJumped
	switch cause := way.Cause; {
	case l.how != "" && !certain:
		return false
	case cause.Is(kind.ExceptClause, kind.CatchClause):
		how = fmt.Sprintf("if the %s at line %d runs", keywordOf(cause), cause.Line())
	case cause.Exists():
		how = fmt.Sprintf("after the %s at line %d", keywordOf(cause), cause.Line())
	}
	l.how, l.certain = how, certain
	return false
}

func keywordOf(statement Node) string { return statement.File().NodeAt(statement.Index() + 1).Text() }

func (l *leakSearch) jump(n Node, way *graph.State) {
	loop := BreakTarget(n)
	abandons := IsExit(n) || shape.IsLoop(loop) && loop.Contains(l.Taken) && !n.Child(0).Exists() &&
		!slices.ContainsFunc(l.Releases, func(release Node) bool { return !loop.Contains(release) })
	if !abandons || way.Mode&wayJumped != 0 {
		return
	}
	if way.Mode |= wayJumped; !l.home.Contains(n) {
		way.Mode |= wayInDoubt
	}
	if !way.Cause.Exists() {
		way.Cause = n
	}
}

// agrees reports whether a condition can come out as it has while the thing is held.
func (l *leakSearch) agrees(s graph.Step, way *graph.State) bool {
	holds, choice := s.Kind == graph.True, shape.StatementOf(s.At)
	object, member := cmp.Or(shape.CallAt(s.At).Callee, s.At).Member()
	switch {
	case s.At == l.Taken:
		return holds
	case shape.SamePath(object, l.Handle) && words.OneOf(member.Text(), "locked", "closed"):
		return holds == (member.Text() == "locked")
	case way.Mode&wayNewError == 0 && shape.Glance(s.At, l.isError).Exists():
		_, operator, _ := shape.Operation(s.At)
		return holds == (operator == "==" && s.At.LastChild().Is(kind.Nil))
	case !l.home.Contains(s.At): // it may ask again what led to the taking
		return shape.IsLoop(choice) || way.Mode&wayJumped != 0 && !l.releasedIn(choice)
	}
	// A release under a flag, or in a finally clause, is one whose author has thought of the ways that lead there.
	return !l.releasedIn(choice) || !shape.Glance(s.At, isFlag).Exists() &&
		!shape.Nearest(s.At, shape.OfKind(kind.FinallyClause)).Exists()
}

// isError reports whether a name is the other result of the taking.
func (l *leakSearch) isError(n Node) bool {
	return n.Symbol() != l.Handle.Symbol() && n.IsUse() && BoundIn(n, shape.Consumer(l.Taken))
}

func isFlag(n Node) bool {
	return slices.ContainsFunc(BindingsOf(n), func(b syntax.Binding) bool {
		return b.Kind == syntax.BindAssignment && b.Value.Is(kind.True, kind.False)
	})
}

// isUnprotected reports whether an operation may raise before the one release, which is in no finally.
func (l *leakSearch) isUnprotected(n Node) bool {
	block, call := shape.StatementOf(l.Releases[0]).Parent(), shape.CallAt(n)
	if len(l.Releases) != 1 || !block.Contains(n) || n.Start() > l.Releases[0].Start() ||
		block != shape.StatementOf(l.Taken).Parent() && block.Parent() != shape.StatementOf(l.Taken) ||
		block.Contains(shape.Nearest(n, shape.OfKind(kind.TryStatement))) {
		return false
	}
	return n.Is(kind.Subscript) && !shape.IsStoredTo(n) ||
		call.Exists() && call.Name != "len" && !shape.SamePath(call.Receiver, l.Handle)
}
