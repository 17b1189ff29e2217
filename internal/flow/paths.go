package flow

import (
	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// graphAround returns the graph of the function, or the top level, that runs a node.
func (f *Facts) graphAround(n Node) *graph.Graph {
	type graphOf Node
	frame := shape.FrameOf(n)
	return Memo(f, graphOf(frame), func() *graph.Graph {
		g := graph.Of(frame, knowledge{f})
		f.graphs = append(f.graphs, framed{frame, g})
		return g
	})
}

type framed struct {
	frame Node
	*graph.Graph
}

// TooTangled returns the first line of each function whose paths could not all be followed.
func (f *Facts) TooTangled() (lines []int) {
	for _, g := range f.graphs {
		if g.IsSpent() {
			lines = append(lines, g.frame.Line())
		}
	}
	return lines
}

// stepsOf returns the steps of a node, or of the nearest one around it that has any.
func stepsOf(g *graph.Graph, n Node) []graph.ID {
	steps := g.At(n)
	for up := range shape.Above(n) {
		if len(steps) > 0 {
			break
		}
		steps = g.At(up)
	}
	return steps
}

// isGuess reports whether a step is on a way that may not exist, or that only an exception takes.
func isGuess(s graph.Step) bool {
	return s.Kind == graph.Doubt || s.Kind == graph.Remote || s.Kind == graph.Thrown
}

// IsNeverReached reports whether no way at all leads to a statement, though one leads to the statement before it.
func (f *Facts) IsNeverReached(statement Node) bool {
	type reachedIn *graph.Graph
	g := f.graphAround(statement)
	reached := Memo(f, reachedIn(g), func() graph.Set {
		return g.Reach(g.Entry(), func(graph.Step) bool { return true })
	})
	return reached.HasAny(g.At(statement.Prev(), graph.Statement)) && !reached.HasAny(g.At(statement, graph.Statement))
}

// FallsThrough reports whether control can pass a function's last statement. In doubt it cannot.
func (f *Facts) FallsThrough(function *syntax.Function) bool {
	type fallsThrough *syntax.Function
	return !IsExit(function.Body.LastChild()) && Memo(f, fallsThrough(function), func() (falls bool) {
		g := f.graphAround(function.Body)
		g.Explore(g.Entry(), func(s graph.Step, _ *graph.State) bool {
			falls = falls || s.Kind == graph.End
			return !falls && (!isGuess(s) || s.Kind == graph.Thrown && s.At.Is(kind.TryStatement, kind.WithStatement))
		})
		return falls
	})
}

// LeavesLoopAfter reports whether the loop has no further round once the node has run. In doubt it has none.
func (f *Facts) LeavesLoopAfter(n, loop Node) bool {
	g, again := f.graphAround(n), false
	g.Explore(stepsOf(g, n), func(s graph.Step, _ *graph.State) bool {
		again = again || s.Kind == graph.Loop && s.At == loop
		return !again && loop.Contains(s.At) && s.Kind != graph.Thrown && s.Kind != graph.Remote &&
			(s.Kind != graph.Doubt || !shape.IsCall(s.At))
	})
	return !again
}

// HasWayOut reports whether anything but its own header can end or suspend a loop. In doubt something can.
func (f *Facts) HasWayOut(loop Node) bool {
	g, out := f.graphAround(loop), false
	head := g.At(loop, graph.Loop)
	complete := g.Explore(head, func(s graph.Step, _ *graph.State) bool {
		if s.Kind == graph.Done && s.At == loop || s.Kind == graph.Remote ||
			s.Kind == graph.Thrown && s.At.Is(kind.WithStatement) && !IsExpectedToRaise(loop) {
			return false
		}
		out = out || !loop.Contains(s.At) || IsYield(s.At) || s.Kind == graph.Doubt && shape.IsCall(s.At)
		return !out
	})
	return out || !complete || len(head) == 0 || IsExpectedToRaise(loop)
}

// AlwaysAfter reports whether every way to a node in its function passes an earlier one. In doubt one does not.
func (f *Facts) AlwaysAfter(n, earlier Node) bool {
	g := f.graphAround(n)
	without := g.Reach(g.Entry(), func(s graph.Step) bool { return s.At != earlier })
	return without.HasAny(g.At(earlier)) && len(g.At(n)) > 0 && !without.HasAny(g.At(n))
}
