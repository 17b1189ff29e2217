// Package uses finds the imports, attributes and calls of a Python file that do not
// meet their definition, be it in the file, the project, an installed package or the
// standard library. What it can see is decided by the view that it is given.
package uses

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// MostFaults is how many faults of one file get a search for the name that was meant.
const MostFaults = 100

// Kind is a way in which a use fails.
type Kind uint8

// The kinds.
const (
	MissingImport Kind = iota
	MissingAttribute
	WrongCall
	AbstractInstance
)

// Certainty is how sure it is that a use fails.
type Certainty uint8

// The levels. Only Certain may block.
const (
	Excused Certainty = iota
	Doubtful
	Likely
	Certain
)

// Fault is a use that does not meet its definition.
type Fault struct {
	Kind      Kind
	Certainty Certainty
	At        syntax.Node
	// Owner is the object that lacks Name, or the one that is called.
	Owner        pymodules.Object
	Name         string
	Message, Fix string
	// Standard is set for a use of the standard library, and Module if what is missing is a module.
	Standard, Module bool
	// Removed is set if the name was there before the change.
	Removed bool
	// Addable is set if adding to the definition would mend it, and no slip of spelling explains it.
	Addable bool
}

type checker struct {
	*pymodules.View
	facts *flow.Facts
	// earlier is the same file's view of the project before the change.
	earlier func() *pymodules.View
	faults  []Fault
	// suspects are the uses of the file's own definitions that did not fit, whether or not they were excused.
	suspects []syntax.Node
}

// Check returns the file's faults. Among other modules it leaves out those of the standard
// library, which the file alone shows. earlier is nil for a file that is seen alone.
func Check(view *pymodules.View, earlier func() *pymodules.View) []Fault {
	c := &checker{View: view, facts: flow.Of(view.File), earlier: earlier}
	for _, imported := range view.File.Imports() {
		if !imported.Statement.HasError() && ConcernsImport(view, imported) {
			c.checkImport(imported)
		}
	}
	if suspects, known := view.Suspects(); known {
		for _, n := range suspects {
			c.checkUse(n)
		}
		return c.faults
	}
	var damaged syntax.Node // what the grammar could not parse proves nothing
	for n := range view.File.NodesOf(kind.Attribute, kind.Call, kind.Error) {
		switch {
		case damaged.Contains(n):
		case n.Is(kind.Error):
			damaged = n
		case !n.HasError():
			c.checkUse(n)
		}
	}
	view.NoteSuspects(c.suspects)
	if !c.isAlone() {
		c.checkStarredNames()
	}
	return c.faults
}

// checkUse takes a call or an attribute.
func (c *checker) checkUse(n syntax.Node) {
	if !c.Involves(n) {
		return
	}
	if call, isCall := n.AsCall(); isCall {
		c.checkCall(call)
	} else if c.MayLack(n) {
		c.checkAttribute(n)
	}
}

func (c *checker) isAlone() bool { return c.Modules == nil }

// report keeps a fault, unless the code around it expects the exception that it raises.
func (c *checker) report(fault Fault, exception string) {
	if fault.Certainty == Excused {
		return
	}
	fault.Certainty = Guarded(c.facts, fault.At, exception, fault.Certainty)
	fault.Standard = fault.Standard || fault.Owner.IsStandard()
	switch {
	case fault.Standard && !c.isAlone():
		return
	case fault.Owner.IsInstalled() && dependsOnVersion(fault.At):
		return
	case fault.Removed:
	case IsUnevaluatedAnnotation(c.facts, fault.At), !fault.Standard && isForTypeCheckers(fault.At):
		fault.Certainty = min(fault.Certainty, Likely)
	}
	if fault.Certainty != Excused {
		c.faults = append(c.faults, fault)
	}
}

func (c *checker) nearest(wrong string, names []string) string {
	if len(c.faults) > MostFaults {
		return ""
	}
	return spelling.Nearest(wrong, slices.Values(names))
}

// offer completes a fault with the names that do exist.
func (c *checker) offer(fault *Fault, names []string, otherwise string) {
	fault.Fix = otherwise
	if len(c.faults) > MostFaults {
		return
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		return strings.HasPrefix(name, "__") || strings.HasPrefix(name, "_") && !strings.HasPrefix(fault.Name, "_")
	})
	fault.Fix = spelling.Offer(fault.Name, slices.Values(names), otherwise)
	fault.Addable = c.nearest(fault.Name, names) == ""
}

func certainIf(sure bool, otherwise Certainty) Certainty {
	if sure {
		return Certain
	}
	return otherwise
}
