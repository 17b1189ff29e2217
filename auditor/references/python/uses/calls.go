package uses

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

func (c *checker) checkCall(call syntax.Call) {
	called := c.Value(call.Callee)
	switch {
	case called.Kind == pymodules.Unknown:
	case !called.IsStandard():
		c.checkOwnCall(call, called)
	case c.isAlone() && !c.isReplacedHere(call.Callee):
		if fault, found := c.standardMismatch(call, called); found {
			c.report(fault, "TypeError")
		}
	}
}

// checkOwnCall checks a call of something whose source was read.
func (c *checker) checkOwnCall(call syntax.Call, called pymodules.Object) {
	isAbstract := c.checkAbstract(call, called)
	callee, known := c.Callee(called)
	var fault Fault
	var found bool
	if known {
		fault, found = c.mismatch(call, called.String(), callee)
	}
	if found || isAbstract {
		c.suspects = append(c.suspects, call.Node)
	}
	if !found {
		return
	}
	fault.Kind, fault.At, fault.Owner = WrongCall, call.Node, callee.Definition
	fault.Certainty = Holds(c.View, call, called, func(override pymodules.Object) bool {
		other, known := c.Callee(override)
		_, fails := c.mismatch(call, "", other)
		return known && fails
	})
	if called.Declared && c.isAlternativeForm(call) {
		fault.Certainty = min(fault.Certainty, Doubtful)
	}
	fault.Fix += fmt.Sprintf("; it is %s%s", called, callee.Signature)
	c.report(fault, "TypeError")
}

// Holds tells how sure it is that a call reaches the function that was found, or an override that fails it too.
func Holds(
	view *pymodules.View, call syntax.Call, called pymodules.Object, fails func(pymodules.Object) bool,
) Certainty {
	tricks, name, owner := view.Tricks(), called.String(), called.Owner()
	if called.Kind == pymodules.Class {
		name = "__init__"
	}
	switch {
	case tricks.Probed[name],
		tricks.Probed[shape.LastName(call.Callee)],
		tricks.Probed[shape.LastName(call.Callee.Child(0))],
		tricks.Assigned["__defaults__"],
		tricks.Assigned["__kwdefaults__"],
		owner.Kind == pymodules.Module && view.Modules == nil && tricks.AnyGlobal,
		view.IsPatched(owner, name),
		view.MayBeReplaced(called):
		return Excused
	case owner.Kind == pymodules.Module:
		return Certain
	case call.Callee.Child(0).Text() == "super()":
		return holdsForSuper(view, owner)
	case !called.Declared:
		return Certain
	}
	overrides := 0
	for _, subclass := range view.Subclasses(owner) {
		if override, _ := view.Member(subclass, name); override.Definition() != called.Definition() {
			if overrides++; !fails(override) {
				return Excused
			}
		}
	}
	if view.Traits(owner).Protocol && view.Modules != nil && (overrides == 0 || flow.IsConditional(call.Node)) {
		return Likely // what is passed may take more than the protocol asks, or a condition may pick out what does
	}
	// What a placeholder takes is up to overrides that are not in sight.
	unseen := view.Modules == nil || overrides == 0 && isOnSelf(call.Callee.LastChild())
	return certainIf(!unseen || !called.IsPlaceholder() && !view.Traits(owner).Protocol, Excused)
}

// holdsForSuper allows for a subclass with several bases, which could put another class in between.
func holdsForSuper(view *pymodules.View, owner pymodules.Object) Certainty {
	subclasses := view.Subclasses(owner)
	if view.Modules == nil {
		return certainIf(!view.Traits(owner).Extensible && len(subclasses) == 0, Excused)
	}
	mixed := slices.ContainsFunc(subclasses, func(each pymodules.Object) bool { return view.Traits(each).Mixed })
	return certainIf(!mixed && !words.Has(owner.String(), "mixin"), Excused)
}

// isAlternativeForm reports whether the other arm of an if calls the same method:
// that is how a class serves overrides that still have an older signature.
func (c *checker) isAlternativeForm(call syntax.Call) bool {
	choice := shape.Nearest(call.Node, shape.OfKind(kind.IfStatement, kind.ConditionalExpression))
	block := shape.StatementOf(call.Node).Parent()
	if !choice.Exists() {
		return false
	}
	return slices.ContainsFunc(c.facts.Occurrences(call.Callee, choice), func(other syntax.Node) bool {
		return other != call.Callee &&
			(choice.Is(kind.ConditionalExpression) || shape.StatementOf(other).Parent() != block)
	})
}

func (c *checker) checkAbstract(call syntax.Call, class pymodules.Object) (isAbstract bool) {
	methods, base := c.Unimplemented(class)
	if len(methods) == 0 || c.isAlone() || c.IsPatched(class, "__abstractmethods__") ||
		c.Tricks().Probed["__abstractmethods__"] || strings.Contains(c.File.Source, "__abstractmethods__") {
		return len(methods) > 0
	}
	c.report(Fault{
		Kind: AbstractInstance, Certainty: Certain, At: call.Node, Owner: base, Name: methods[0], Addable: true,
		Message: fmt.Sprintf("%s cannot be built: it does not implement %s", class, words.InProse(methods)),
		Fix:     fmt.Sprintf("implement what %s declares abstract, or build a subclass that does", base),
	}, "TypeError")
	return true
}
