package flow

import (
	"cmp"
	"slices"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow/graph"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// Lack is a use of a variable that fails, because the variable has no value there, or is None.
type Lack struct {
	Use Node
	// Cause is the condition, handler, try or loop that sends control on a way to the failure. It is absent if every
	// way to the use fails.
	Cause Node
	// Certain is set if the code spells that way out, so that its author expects it to be taken.
	Certain bool
}

// UnsetUse returns a use that a Python variable can reach with no value: before it gets one, or after it is deleted.
func (f *Facts) UnsetUse(symbol *syntax.Symbol) Lack {
	use := firstUnsure(symbol)
	if !use.Exists() || !isOwnVariable(use) {
		return Lack{}
	}
	search := f.searchLack(use, func(Node) bool { return true })
	// A loop is mostly known to have a round, and a module's names are set to suit what is installed.
	search.matters = func(lack Lack) bool {
		return !shape.IsLoop(lack.Cause) && symbol.Scope.Kind == syntax.FunctionScope
	}
	search.origins = search.Entry()
	for _, b := range symbol.Bindings {
		search.origins = append(search.origins, search.At(b.Name, graph.Unset)...)
	}
	return search.run(nil)
}

// firstUnsure returns a use in the variable's own function that the blocks around it do not show to have a value.
func firstUnsure(symbol *syntax.Symbol) Node {
	uses, frame := symbol.Uses, symbol.Scope.Frame()
	if len(uses) == 0 || len(symbol.Bindings) == 1 && uses[0].IsSurelyBound() && uses[len(uses)-1].IsSurelyBound() ||
		symbol.Bindings[0].Kind == syntax.BindParameter {
		return Node{}
	}
	for _, use := range uses {
		if use.IsUse() && use.Scope().Frame() == frame && !use.IsSurelyBound() && !isSetAbove(use) {
			return use
		}
	}
	return Node{}
}

// isSetAbove spares a graph the commonest case: an if or a try before the use that sets the variable in each arm.
func isSetAbove(use Node) bool {
	var last Node
	for _, b := range BindingsOf(use) {
		if b.Kind == syntax.BindDelete || b.Kind == syntax.BindException {
			return false
		} else if b.Name.Start() < use.Start() && b.Kind != syntax.BindAugmented && b.Kind != syntax.BindDeclaration {
			last = b.Name
		}
	}
	if last.Exists() && !shape.FrameOf(use).IsFunction() { // where only a lack on every way matters
		return true
	}
	statement := shape.Nearest(last, func(up Node) bool { return up.Parent().Contains(use) })
	return statement.Role() == field.None && !statement.Contains(use) && setsOrLeaves(statement, use)
}

func setsOrLeaves(n, name Node) bool {
	lacks := func(part Node) bool { return !setsOrLeaves(part, name) }
	switch n.Kind() {
	case kind.Block:
		return IsJump(n.LastChild()) || slices.ContainsFunc(BindingsOf(name), func(b syntax.Binding) bool {
			return n.Contains(b.Name) && shape.StatementOf(b.Name).Parent() == n
		}) || BoundIn(name, n.LastChild()) && !lacks(n.LastChild())
	case kind.IfStatement:
		arms, complete := Arms(n)
		return complete && !slices.ContainsFunc(arms, lacks)
	case kind.TryStatement:
		handlerLacks := func(part Node) bool { return part.Is(kind.ExceptClause) && lacks(part.LastChild()) }
		return !shape.AnyChild(n, handlerLacks) &&
			(!lacks(n.Child(0)) || !lacks(n.ChildOfKind(kind.ElseClause).LastChild()))
	case kind.WithStatement:
		return !lacks(n.LastChild())
	}
	return shape.IsLoop(n) // which is taken to have a round
}

// UseOfNothing returns a use that fails because a binding has made a variable None.
func (f *Facts) UseOfNothing(binding Node) Lack {
	// A test that comes first either settles the matter, or is UseAfterTest's to judge.
	uses := nearestUses(binding)
	first := slices.IndexFunc(uses, FailsOnNothing)
	if first < 0 || slices.ContainsFunc(uses[:first], IsTested) ||
		!isOwnVariable(binding) {
		return Lack{}
	}
	search := f.searchLack(binding, FailsOnNothing)
	search.origins = search.At(binding, graph.Write)
	search.matters = func(Lack) bool { return shape.FrameOf(binding).IsFunction() }
	return search.run(search.Entry())
}

// UseAfterTest returns a use that fails once a condition has shown a variable to be None.
func (f *Facts) UseAfterTest(condition Node) Lack {
	name, outcome := ComparedWithNothing(condition)
	if !name.Exists() || isSettledInPlace(condition, name, outcome) ||
		!slices.ContainsFunc(nearestUses(name), FailsOnNothing) || !isOwnVariable(name) {
		return Lack{}
	}
	search := f.searchLack(name, FailsOnNothing)
	if search.origins = search.At(condition, graph.False); outcome {
		search.origins = search.At(condition, graph.True)
	}
	// A test with no code for None may merely be needless.
	search.matters = func(lack Lack) bool { return lack.Certain }
	return search.run(search.Entry())
}

// isSettledInPlace spares a graph the commonest tests: an if that deals with None at once, or has no code for it.
func isSettledInPlace(condition, name Node, outcome bool) bool {
	test := shape.Wrapped(condition)
	if _, operator, _ := shape.Operation(test.Parent()); operator == "&&" && !outcome {
		test = shape.Wrapped(test.Parent())
	}
	choice, uses := test.Parent(), nearestUses(name)
	arm := choice.Field(field.Consequence)
	switch {
	case !shape.IsBlock(arm):
		return false
	case outcome:
		return (len(uses) == 0 || !arm.Contains(uses[0])) && (IsJump(arm.LastChild()) || BoundIn(name, arm))
	case choice.Is(kind.IfStatement) && choice.LastChild() == arm && !IsJump(arm.LastChild()):
		return true
	}
	return !slices.ContainsFunc(uses, func(use Node) bool { return !arm.Contains(use) && FailsOnNothing(use) })
}

// lackSearch follows a variable from the steps that leave it lacking. It reports a way only if nothing that happens
// after that way meets a sound one can save it, since a later test may be of the very thing that parted them.
type lackSearch struct {
	*graph.Graph
	facts   *Facts
	symbol  *syntax.Symbol
	origins []graph.ID
	fails   func(use Node) bool
	// matters is asked of a lack that only some ways to the use have.
	matters func(Lack) bool
}

func (f *Facts) searchLack(name Node, fails func(Node) bool) lackSearch {
	return lackSearch{Graph: f.graphAround(name), facts: f, symbol: name.Symbol(), fails: fails}
}

// The modes of a way on which a variable lacks its value. They tell what has happened since the way's cause.
const (
	wayRanCode = 1 << iota
	wayChose   // a test or a call was made, which may have a say
	wayActed   // a call was made that may be there to raise or to exit
)

// run is given the steps, beside the variable's bindings, from which it may have a value.
func (l lackSearch) run(sound []graph.ID) Lack {
	if !l.mayFail() { // most variables get a value on every way, which a short search shows
		return Lack{}
	}
	for _, b := range l.symbol.Bindings {
		if shape.Nearest(b.Name, shape.OfKind(kind.ClassBody)).Exists() {
			return Lack{} // a JavaScript class sets it, which the graph does not go into
		}
		if b.Kind != syntax.BindAugmented || b.Name.File().Language != audit.Python { // where += needs a value too
			sound = append(sound, l.At(b.Name, graph.Write)...)
		}
	}
	mayBeSound := l.Reach(sound, func(s graph.Step) bool { return !slices.Contains(l.origins, s.ID) })
	if mayBeSound == nil {
		return Lack{}
	}
	type meeting struct {
		step graph.ID
		Lack
	}
	var always Node
	var meetings []meeting
	l.Explore(l.origins, func(s graph.Step, way *graph.State) bool {
		switch {
		case slices.Contains(l.origins, s.ID):
			if s.Kind == graph.True || s.Kind == graph.False {
				way.Cause = s.At
			}
			return true
		case l.changes(s), s.Kind == graph.Remote, l.isRuledOut(s):
			return false
		case mayBeSound[s.ID], l.failsAt(s) && mayBeSound.HasAny(l.At(s.At, graph.Read)): // in a finally clause
			if lack, plausible := l.lackAt(s, *way); plausible && l.matters(lack) {
				meetings = append(meetings, meeting{s.ID, lack})
			}
			return false
		case l.failsAt(s):
			always = cmp.Or(always, s.At)
			return false
		}
		return l.follow(s, way)
	})
	if always.Exists() {
		return Lack{Use: always, Certain: true}
	}
	for _, m := range meetings {
		m.Use = l.inevitableUse(m.step, m.Cause)
		if m.Use.Exists() && (!m.Cause.Is(kind.TryStatement) || expectsFailure(m.Lack)) {
			return m.Lack
		}
	}
	return Lack{}
}

// expectsFailure reports whether a try cleans up after the value that it failed to make, or goes on after any error.
// A handler for some errors alone may know how far the try has come by then.
func expectsFailure(lack Lack) bool {
	if lack.Cause.Contains(lack.Use) {
		return lack.Cause.ChildOfKind(kind.FinallyClause).Contains(lack.Use) && shape.MethodCalledOn(lack.Use).Exists()
	}
	return IsExpectedToRaise(lack.Cause.Field(field.Body).Child(0))
}

// follow keeps a way's cause and mode. A handler, or the test that found None, stays the cause.
func (l lackSearch) follow(s graph.Step, way *graph.State) (goesOn bool) {
	switch s.Kind {
	case graph.Statement:
		way.Mode |= wayRanCode
	case graph.Operate:
		if mayAct(s.At) || IsYield(s.At) {
			way.Mode |= wayActed
		} else if shape.IsCall(s.At) && !IsLogging(shape.CallAt(shape.StatementOf(s.At).Child(0))) {
			way.Mode |= wayChose
		}
	case graph.Thrown, graph.Done:
		if s.Kind == graph.Thrown && way.Cause.Is(kind.ExceptClause, kind.CatchClause) && way.Cause.Parent() == s.At {
			return false
		}
		*way = graph.State{Cause: s.At}
	case graph.Handler:
		if *way = (graph.State{}); l.isBoundIn(s.At.Parent()) {
			way.Cause = s.At
		}
	case graph.True, graph.False:
		if l.isSpelledOut(way.Cause) {
			way.Mode |= wayChose
		} else if l.isBoundIn(shape.StatementOf(s.At)) {
			*way = graph.State{Cause: s.At}
		}
	}
	return s.Kind != graph.Doubt
}

func (l lackSearch) isBoundIn(region Node) bool { return BoundIn(l.symbol.Bindings[0].Name, region) }

func (l lackSearch) isSpelledOut(cause Node) bool {
	tested, _ := ComparedWithNothing(cause)
	return cause.Is(kind.ExceptClause, kind.CatchClause) || tested.Symbol() == l.symbol
}

// lackAt weighs a way where it meets a sound one.
func (l lackSearch) lackAt(s graph.Step, way graph.State) (lack Lack, plausible bool) {
	if s.Kind == graph.Thrown || s.Kind == graph.Loop {
		way = graph.State{Cause: s.At}
	}
	cause := way.Cause
	switch {
	case !cause.Exists() || way.Mode&wayActed != 0:
		return Lack{}, false
	case l.isSpelledOut(cause):
		return Lack{Cause: cause, Certain: way.Mode == wayRanCode}, true
	case cause.Is(kind.TryStatement): // only of its first call is it clear that the try is there for it
		first := cause.Field(field.Body).Child(0)
		return Lack{Cause: cause}, !first.Is(kind.WithStatement) && slices.ContainsFunc(l.symbol.Bindings,
			func(b syntax.Binding) bool {
				return shape.StatementOf(b.Name) == first && shape.Holds(b.Value, shape.IsCall)
			})
	case shape.IsLoop(cause):
		return Lack{Cause: cause}, cause.Is(kind.ForStatement, kind.ForInStatement) && l.isBoundIn(cause)
	}
	return Lack{Cause: cause}, len(l.At(cause, graph.True)) > 0 && l.facts.isOpenChoice(cause)
}

// isOpenChoice reports whether a condition's if has ways that nothing in sight rules out. A chain with no else mostly
// lists all that its subject can be, unless that is any text or number that a caller gives.
func (f *Facts) isOpenChoice(condition Node) bool {
	choice := shape.StatementOf(condition)
	if arms, complete := Arms(choice); len(arms) == 1 || complete {
		return true
	}
	subject, _, _ := shape.Operation(condition)
	known := f.TypeOf(subject)
	return choice.Is(kind.IfStatement) && IsParameter(subject) && choice.Contains(subject.Symbol().Uses[0]) &&
		(known == TextType || known == IntegerType || known == FloatType)
}

func (l lackSearch) changes(s graph.Step) bool {
	return s.Kind == graph.Write && s.At.Symbol() == l.symbol && !slices.Contains(l.origins, s.ID)
}

func (l lackSearch) failsAt(s graph.Step) bool {
	return s.Kind == graph.Read && s.At.Symbol() == l.symbol && s.At.IsUse() && l.fails(s.At)
}

// isRuledOut reports whether a step is an outcome of a test of the variable, which may be one that None cannot have.
func (l lackSearch) isRuledOut(s graph.Step) bool {
	if s.Kind != graph.True && s.Kind != graph.False || slices.Contains(l.origins, s.ID) {
		return false
	}
	if tested, outcome := ComparedWithNothing(s.At); tested.Symbol() == l.symbol || s.At.Symbol() == l.symbol {
		return outcome != (s.Kind == graph.True)
	}
	return mentions(s.At, l.symbol)
}

func (l lackSearch) mayFail() (fails bool) {
	l.Explore(l.origins, func(s graph.Step, _ *graph.State) bool {
		fails = fails || l.failsAt(s)
		return !fails && !l.changes(s) && s.Kind != graph.Remote && !l.isRuledOut(s)
	})
	return fails
}

// inevitableUse returns the nearest use that fails, if every way from a step comes to one.
func (l lackSearch) inevitableUse(from graph.ID, cause Node) (use Node) {
	saved, setInLoop := false, false
	complete := l.Explore([]graph.ID{from}, func(s graph.Step, _ *graph.State) bool {
		switch {
		case l.failsAt(s):
			use = cmp.Or(use, s.At)
			return false
		case l.changes(s) && Repeater(s.At).Exists(): // the loop may end with no round that sets it
			setInLoop = true
			return false
		case s.Kind == graph.Remote,
			s.Kind == graph.Thrown && s.ID != from && s.At.Is(kind.TryStatement, kind.WithStatement):
			return false
		}
		saved = saved || l.changes(s) || s.Kind == graph.Exit || s.Kind == graph.Doubt && shape.IsCall(s.At) ||
			l.isRuledOut(s) || s.Kind == graph.Operate && mayAct(s.At) && l.mayLearnOf(s.At, cause)
		return !saved
	})
	if !complete || saved || setInLoop && Repeater(use).Exists() {
		return Node{}
	}
	return use
}

// mayLearnOf reports whether a call can tell that a way was taken, and so may raise about it: it is given the variable,
// a flag or an error that was set on that way, or the way has noted something in an object.
func (l lackSearch) mayLearnOf(call, cause Node) bool {
	parting := shape.StatementOf(cause)
	if shape.IsLoop(parting) {
		return mentions(call, l.symbol)
	}
	tells := func(n Node) bool {
		return n.Symbol() == l.symbol ||
			n.IsUse() && !n.Parent().Is(kind.Attribute, kind.MemberExpression) && BoundIn(n, parting)
	}
	notes := func(n Node) bool { return shape.IsStoredTo(n) && !n.Is(kind.Identifier, kind.ExpressionList) }
	return shape.Glance(call, tells).Exists() || shape.Glance(parting, notes).Exists()
}
