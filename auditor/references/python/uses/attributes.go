package uses

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

func (c *checker) checkAttribute(n syntax.Node) {
	object, member := n.Member()
	owner := c.Value(object)
	if owner.Kind == pymodules.Unknown || owner.IsStandard() && !c.isAlone() {
		return
	}
	name := member.Identifier()
	_, presence := c.Member(owner, name)
	if presence < pymodules.Unlikely || c.Tricks().Probed[name] || pymodules.IsStoreTarget(n) {
		return
	}
	fault := Fault{Kind: MissingAttribute, At: member, Owner: owner, Name: name}
	switch {
	case owner.IsStandard():
		if !c.Tricks().Touches(name) && !c.isReplacedHere(object) {
			c.describeMissingStandard(&fault, presence)
		}
	case !c.isMocked(object, name):
		c.suspects = append(c.suspects, n)
		c.describeMissing(&fault, presence)
	}
	c.report(fault, "AttributeError")
}

// isReplacedHere reports whether the file gives a new value to an attribute of the name that an expression ends in.
func (c *checker) isReplacedHere(n syntax.Node) bool {
	return n.Is(kind.Attribute) && c.Tricks().Touches(n.LastChild().Identifier())
}

// isMocked reports whether the file patches the object, or asks of it what only a mock has.
func (c *checker) isMocked(object syntax.Node, name string) bool {
	return c.Tricks().Probed[shape.LastName(object)] ||
		words.HasAnyPrefix(name, "assert_", "call_args", "call_count", "return_value", "side_effect", "reset_mock")
}

func isCalled(member syntax.Node) bool { return member.Parent().Role() == field.Function }

func (c *checker) describeMissingStandard(fault *Fault, presence pymodules.Presence) {
	owner, name := fault.Owner.Standard, fault.Name
	likely, way := c.nearest(name, c.Names(fault.Owner)), pythonWayFor(owner, name)
	fault.Message = fmt.Sprintf("%s has no attribute %s in any Python from 3.9 to 3.14", owner, name)
	fault.Fix = spelling.Suggest(likely, "use what "+owner.String()+" really offers, or write the code yourself")
	fault.Certainty = certainIf(presence == pymodules.Absent && !MayBeOwnModule(c.facts, owner.Package()), Likely)
	switch class, _ := owner.Member("datetime"); {
	case way != "" && owner.Kind == pymodules.Module:
		fault.Fix = "use " + owner.String() + "." + way
	case way != "":
		fault.Fix = "use " + way
	case owner.String() == "datetime" && slices.Contains(slices.Collect(class.Names()), name):
		fault.Fix = "write datetime.datetime." + name
	case owner.String() == "logging" && words.IsConstantName(name) && !words.IsConstantName(likely):
		fault.Certainty = Doubtful // projects add levels of their own, from any file
	case owner.Kind != pymodules.Instance || !fault.Owner.Declared && presence == pymodules.Absent:
	// Subclasses and other code add data freely, but seldom another language's methods.
	case isCalled(fault.At):
		fault.Certainty = Likely
	default:
		fault.Certainty = Excused
	}
}

// describeMissing weighs a name that a module or class whose source was read does not define.
func (c *checker) describeMissing(fault *Fault, presence pymodules.Presence) {
	owner, name := fault.Owner, fault.Name
	fault.Removed = c.wasRemoved(owner, name, presence)
	if presence != pymodules.Absent && !fault.Removed {
		return
	}
	// What takes a search of other files comes after what does not.
	if !c.isAlone() && !fault.Removed && c.isLeftToHeirs(fault) || c.IsPatched(owner, name) {
		return
	}
	switch {
	case owner.Kind == pymodules.Module:
		fault.Certainty = certainIf(fault.Removed || !c.IsFilled(owner, false), Excused)
		if !fault.Removed && !owner.IsInstalled() && path.Ext(owner.Definition().Path) == ".pyi" {
			fault.Certainty = min(fault.Certainty, Likely) // the project's own stub may be behind its extension
		}
	case c.isAlone():
		fault.Certainty = c.weighMemberAlone(fault)
	default:
		fault.Certainty = c.weighMember(fault)
	}
	if fault.Certainty == Excused || c.MayBeReplaced(owner) {
		fault.Certainty = Excused
		return
	}
	switch owner.Kind {
	case pymodules.Super:
		fault.Message = fmt.Sprintf("no base of %s has the attribute %s", owner, name)
	case pymodules.Module:
		fault.Message = fmt.Sprintf("the module %s has no %s", owner, name)
	default:
		fault.Message = fmt.Sprintf("%s has no attribute %s", owner, name)
	}
	c.offer(fault, c.Names(owner), "use a name that "+owner.String()+" has")
}

// wasRemoved reports whether the change took a name away, and put nothing in its place that could supply it.
func (c *checker) wasRemoved(owner pymodules.Object, name string, presence pymodules.Presence) bool {
	if c.isAlone() || owner.IsInstalled() {
		return false
	}
	earlier := c.earlier()
	was := earlier.Counterpart(owner)
	member, had := earlier.Member(was, name)
	if had != pymodules.Present {
		return false
	}
	if presence == pymodules.Absent && !c.IsFilled(owner, false) {
		return true
	}
	_, unseen := earlier.Member(was, "no such name")
	return unseen == presence && (member.Kind == pymodules.Function || owner.Kind == pymodules.Module) &&
		!c.Quotes(owner, name) &&
		earlier.IsFilled(was, false) == c.IsFilled(owner, false)
}

// isOnSelf reports whether a member is taken from self, cls or super().
func isOnSelf(member syntax.Node) bool {
	return words.OneOf(member.Prev().Text(), "self", "cls", "super()")
}

// isLeftToHeirs is true of a member of a protocol, a library's base or a mixin: classes that are not here may
// supply it.
func (c *checker) isLeftToHeirs(fault *Fault) bool {
	owner := fault.Owner
	if owner.Kind == pymodules.Module {
		return false
	}
	traits := c.Traits(owner)
	return owner.Declared && (traits.Protocol || traits.Abstract && owner.IsInstalled()) ||
		isOnSelf(fault.At) && (traits.Extensible || !traits.Initialized)
}

func (c *checker) weighMember(fault *Fault) Certainty {
	owner, traits := fault.Owner, c.Traits(fault.Owner)
	if owner.Declared || owner.Kind == pymodules.Super {
		for _, subclass := range c.Subclasses(owner) {
			if _, presence := c.Member(subclass, fault.Name); presence <= pymodules.Present &&
				(owner.Declared || c.Traits(subclass).Mixed) || presence == pymodules.Unlikely && !fault.Removed {
				return Excused
			}
		}
	}
	switch {
	case fault.Removed:
		return Certain
	case c.IsFilled(owner, false):
		return Excused
	case c.mayBeMislabelled(fault):
		return Doubtful
	case isOnSelf(fault.At) && (!isCalled(fault.At) || !traits.Derived) && !c.IsBuilt(owner):
		return Likely // code may be combining it with other classes as it runs
	case !isCalled(fault.At) && !traits.Enum && c.IsFilled(owner, true):
		return Doubtful
	}
	return Certain
}

// mayBeMislabelled is true of a container's item whose class only an annotation gives, where the file imports
// a class of a like name, from the same module, that has the member.
func (c *checker) mayBeMislabelled(fault *Fault) bool {
	owner := fault.Owner
	if !owner.Declared || !flow.Origin(fault.At.Prev()).Is(kind.Subscript) {
		return false
	}
	for _, imported := range c.File.Imports() {
		if !strings.Contains(imported.Member, owner.String()) {
			continue
		}
		class, _ := c.Member(c.Import(imported.Module).Module, imported.Member)
		if _, presence := c.Member(class, fault.Name); presence == pymodules.Present &&
			class.Definition().Path == owner.Definition().Path {
			return true
		}
	}
	return false
}

// weighMemberAlone allows for other files, which may set data on an instance or subclass what is not built here.
func (c *checker) weighMemberAlone(fault *Fault) Certainty {
	const mostSlips = 2
	owner, traits := fault.Owner, c.Traits(fault.Owner)
	open := owner.Declared || owner.Kind == pymodules.Super
	built := !open || c.builds(owner.String())
	switch {
	case c.IsFilled(owner, false), open && (traits.Extensible || traits.Protocol || len(c.Subclasses(owner)) > 0):
		return Excused
	case !built && (!traits.Initialized || c.slipsOn(owner) > mostSlips):
		return Excused // a mixin, whatever it is called
	}
	return certainIf(built && isCalled(fault.At) || traits.Enum && owner.Kind == pymodules.Class && !open, Likely)
}

func (c *checker) builds(class string) bool {
	type key struct{}
	return flow.Memo(c.facts, key{}, func() map[string]bool {
		called := map[string]bool{}
		for call := range c.File.Calls() {
			if call.Callee.Is(kind.Identifier) {
				called[call.Callee.Text()] = true
			}
		}
		return called
	})[class]
}

// slipsOn counts the names that a class's methods take from self and that it lacks.
func (c *checker) slipsOn(class pymodules.Object) int {
	type key struct{}
	return len(flow.Memo(c.facts, key{}, func() map[int]map[string]bool {
		missing := map[int]map[string]bool{}
		for n := range c.File.NodesOf(kind.Attribute) {
			if object, name := n.Member(); object.Text() == "self" {
				owner := c.Value(object)
				if _, presence := c.Member(owner, name.Identifier()); presence == pymodules.Absent {
					line := owner.Definition().Line
					if missing[line] == nil {
						missing[line] = map[string]bool{}
					}
					missing[line][name.Identifier()] = true
				}
			}
		}
		return missing
	})[class.Definition().Line])
}
