package uses

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
)

// ConcernsImport reports whether an import names something in the view's focus.
func ConcernsImport(view *pymodules.View, imported *syntax.Import) bool {
	return view.Concerns(imported.Member) || view.Concerns(strings.Split(imported.Module, ".")...)
}

func (c *checker) checkImport(imported *syntax.Import) {
	top, _, _ := strings.Cut(imported.Module, ".")
	fault := Fault{Kind: MissingImport, At: imported.Node}
	switch found, successor := c.Import(imported.Module), python3ModuleFor(top); {
	case successor != "" && c.isAlone():
		fault.Standard, fault.Certainty = true, Likely
		fault.Message, fault.Fix = top+" is a module of Python 2", "use "+successor
	case found.Presence == pymodules.Absent && found.Missing == "":
		fault.Owner, fault.Certainty = c.Import(top).Module, certainIf(!MayBeOwnModule(c.facts, top), Likely)
		fault.Message = "the standard library has no module " + imported.Module
		fault.Standard, fault.Fix = true, "import a module that "+top+" has, or write the code yourself"
	case found.Parent.Kind == pymodules.Module:
		fault = c.missingModule(imported, found)
	case imported.Member != "" && imported.Member != "*":
		fault = c.missingName(imported, found.Module)
	}
	// Which of several imports runs is how code copes with several releases of a package.
	if !fault.Owner.IsInstalled() || !shape.Nearest(imported.Node, shape.OfKind(kind.IfStatement)).Exists() {
		c.report(fault, "ImportError")
	}
}

func (c *checker) missingModule(imported *syntax.Import, found pymodules.Import) Fault {
	fault := Fault{
		Kind: MissingImport, At: imported.Statement, Owner: found.Parent, Name: found.Missing, Module: true,
		Message: fmt.Sprintf("there is no module %s: %s has no %s", imported.Module, found.Parent, found.Missing),
		Removed: c.earlier().Import(imported.Module).Presence == pymodules.Present,
	}
	reported := func(other Fault) bool { return other.At == fault.At && other.Name == fault.Name }
	if len(c.faults) > 0 && reported(c.faults[len(c.faults)-1]) {
		return Fault{}
	}
	fault.Certainty = Certain
	c.offer(&fault, c.Submodules(found.Parent), "import a module that "+found.Parent.String()+" has")
	if name := strings.TrimLeft(imported.Module, "."); name != imported.Module {
		for _, other := range []string{"." + imported.Module, imported.Module[1:]} {
			if c.Import(other).Module.Definition().Path != "" {
				fault.Fix, fault.Addable = "write "+other+", if that is what you meant", false
			}
		}
	}
	return fault
}

func (c *checker) missingName(imported *syntax.Import, module pymodules.Object) Fault {
	name := imported.Member
	_, presence := c.Member(module, name)
	if presence < pymodules.Unlikely {
		return Fault{}
	}
	fault := Fault{Kind: MissingImport, At: imported.Node, Owner: module, Name: name}
	if !module.IsStandard() {
		c.describeMissing(&fault, presence)
		return fault
	}
	// `from secrets import API_KEY` is nearly always the project's own secrets.py.
	if MayBeOwnModule(c.facts, module.Standard.Package()) && name == strings.ToUpper(name) {
		return Fault{}
	}
	c.describeMissingStandard(&fault, presence)
	if home := StandardHomeOf(name); home != "" {
		fault.Fix = fmt.Sprintf("import %s from %s", name, home)
	}
	return fault
}

// checkStarredNames finds the names that the file leaves to star imports which do not supply them.
func (c *checker) checkStarredNames() {
	stars := c.File.Module().StarImports
	if len(stars) == 0 || c.Tricks().AnyGlobal || c.File.Root().HasError() {
		return
	}
	for _, n := range c.File.Unbound() {
		name := n.Identifier()
		_, builtin := stdlib.Builtin(name)
		if builtin || !c.Concerns(name) || name == "_" || strings.HasPrefix(name, "__") ||
			c.Starred(name) != pymodules.Absent {
			continue
		}
		first := slices.IndexFunc(stars, func(star string) bool { return !c.Import(star).Module.IsStandard() })
		if first < 0 {
			return
		}
		fault := Fault{
			Kind: MissingAttribute, At: n, Owner: c.Import(stars[first]).Module, Name: name,
			Message: name + " is not defined, and no star import supplies it",
			Removed: c.earlier().Starred(name) == pymodules.Present,
		}
		c.offer(&fault, c.Names(fault.Owner), "define or import it, or use a name that "+stars[first]+" has")
		// A host may run the file with names of its own.
		fault.Certainty = certainIf(fault.Removed || !fault.Addable, Likely)
		if !c.Modules.AddsToStandard("builtins", name) {
			c.report(fault, "NameError")
		}
	}
}
