package flow

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow/library"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// This file keeps a check that the run cannot interpret from passing for no check at all.

// condition is what has been noted of a test's parts.
type condition struct {
	// doubts cover the input that unread code has looked at for it.
	doubts     proofs
	readsInput bool
}

func (c *condition) note(v *Value) {
	for i := range v.marks {
		if mark := &v.marks[i]; mark.From == Outside {
			if c.readsInput = true; mark.judged != "" {
				c.doubts = c.doubts.and(proofs{{mark.judged, library.Doubted}})
			}
		}
	}
}

// tested evaluates an expression whose truth decides something.
func (m *Machine) tested(n Node) *Value {
	v, noted := m.noting(n, m.eval)
	if all := m.objectsOf(v); len(all) == 1 && all[0].mayBeEmpty {
		v = v.with(func(v *Value) { v.ifFalse = v.ifFalse.and(all[0].ifEmpty) })
	}
	if !noted.readsInput && !v.exact && words.Has(shape.Brief(n), "debug", "settings", "config", "cfg", "conf",
		"options", "opts", "env", "environ", "getenv", "enabled", "disabled", "allow") {
		v = v.with(func(v *Value) { v.isSetting = true })
	}
	return v
}

// noting evaluates an expression. Whichever way it comes out, input that unread code has judged for it is in doubt.
func (m *Machine) noting(n Node, evaluate func(Node) *Value) (v *Value, noted condition) {
	f := m.frame
	outer := f.condition
	f.condition = &noted
	v = evaluate(n)
	if f.condition = outer; outer != nil {
		outer.readsInput = outer.readsInput || noted.readsInput
	}
	if len(noted.doubts) > 0 {
		v = v.with(func(v *Value) { v.ifTrue, v.ifFalse = v.ifTrue.and(noted.doubts), v.ifFalse.and(noted.doubts) })
	}
	return v, noted
}

// unread returns the value as what code that was not read has made of its outside input.
func (v *Value) unread() *Value {
	return v.eachMark(func(mark *Mark) {
		if mark.From == Outside {
			if mark.escaped |= library.Doubted; mark.judged == "" {
				mark.judged = mark.ID
			}
		}
	})
}

// vouches returns the doubts that follow if a lookup found something, which the rest of its chain of calls inherits.
func (v *Value) vouches() (doubts proofs) {
	if v == nil || v.sort == TruthSort || len(v.marks) == 0 || v.IsOutside() {
		return nil
	}
	for _, each := range v.ifTrue {
		if each.safety.Has(library.Doubted) {
			doubts = append(doubts, proof{each.id, library.Doubted})
		}
	}
	return doubts
}

// isTried reports whether a call is made only to see whether it raises.
func isTried(call Node) bool {
	const mostStatements = 2
	block := shape.StatementOf(call).Parent()
	return shape.IsDiscarded(call) && block.Parent().Is(kind.TryStatement) && block.Role() == field.Body &&
		block.ChildCount() <= mostStatements
}

// pieceDoubts returns a doubt of each text that the value is a piece of.
func (v *Value) pieceDoubts() (doubts proofs) {
	for _, mark := range v.marks {
		if mark.whole != "" {
			doubts = doubts.and(proofs{{mark.whole, library.Doubted}})
		}
	}
	return doubts
}

// underKey puts a part of a request in doubt if unread code names it, since the server may be the one to fill it in.
func (v *Value) underKey(key *Value) *Value {
	if !v.IsOutside() || key.IsOutside() || key.Sort() == NumberSort ||
		!slices.ContainsFunc(key.Marks(), func(mark Mark) bool { return mark.From == Unseen }) ||
		key.name != "" && !strings.HasSuffix(key.name, "()") {
		return v
	}
	return v.Escaped(library.Doubted)
}

// cutFrom returns the value as pieces of a text. A test of one piece may well be meant for the whole.
func (v *Value) cutFrom() *Value {
	return v.eachMark(func(mark *Mark) {
		if mark.From == Outside && mark.whole == "" {
			mark.whole = mark.ID
		}
	})
}

// IsVetted reports whether this run has given the part to a check too involved to be followed with certainty.
func (m *Machine) IsVetted(mark Mark) bool { return m.vetted.of(mark.ID) != 0 }

// vet notes a call that has just been run at some cost, if it is such a check.
func (m *Machine) vet(function *syntax.Function, given, result *Value, cost int) {
	const fewestLines, leastCost = 12, 100
	isNamedSo := words.Has(function.Name, "validate", "valid", "verify", "allowed", "safe", "sanitize", "sanitise",
		"clean")
	if isNamedSo && function.Body.EndLine()-function.Body.Line() >= fewestLines ||
		cost >= leastCost && (isNamedSo || result.sort == TruthSort) {
		if given.IsOutside() {
			m.Heed()
		}
		m.vetted = m.vetted.and(doubtsSince(nil, proving(given, library.Doubted)))
	}
}

// doubtsSince returns a doubt of each part that more has been proved of than before.
func doubtsSince(before proofs, since ...proofs) (doubts proofs) {
	for _, each := range slices.Concat(since...) {
		if !strings.HasPrefix(each.id, madeUpID) && !before.of(each.id).Has(each.safety) {
			doubts = doubts.and(proofs{{each.id, library.Doubted}})
		}
	}
	return doubts
}

// flagging returns a value of the program's own with what was known where it had that value, since a flag that is set
// or left alone under a check stands for that check.
func (v *Value) flagging(known proofs) *Value {
	if v == nil || len(known) == 0 || len(v.marks)+len(v.refs) > 0 {
		return v.under(known)
	}
	return v.with(func(v *Value) { v.ifTrue, v.ifFalse = known.and(v.ifTrue), known.and(v.ifFalse) })
}

// emptiness returns whether a container may be empty, and what is then known. A list of errors is a flag too.
func (o *object) emptiness(known proofs) (ifEmpty proofs, mayBe bool) {
	if o.class.Exists() || !o.mayBeEmpty && (len(o.items) > 0 || o.rest != nil) {
		return nil, false
	}
	return known.and(o.ifEmpty), true
}

// lengthName is the name of a container's length, which is false where the container is empty.
const lengthName = "<length>"

func (m *Machine) length(v *Value) *Value {
	if all := m.objectsOf(v); len(all) == 1 && all[0].mayBeEmpty {
		return &Value{sort: NumberSort, name: lengthName, ifFalse: all[0].ifEmpty}
	}
	if v.IsOutside() && !v.IsObject() {
		return &Value{sort: NumberSort, name: lengthName, ifFalse: v.proves(false)}
	}
	if doubts := v.vouches(); doubts != nil {
		return &Value{sort: NumberSort, name: lengthName, ifTrue: doubts}
	}
	return anyNumber
}
