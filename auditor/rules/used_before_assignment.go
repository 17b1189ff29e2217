package rules

import (
	"strings"

	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
)

var usedBeforeAssignment = &Rule{
	Name:      "used-before-assignment",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       457,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What: "Finds a name that is read where it has no value: on every path, as when a function updates a global " +
			"that it does not declare, or after a handler or an if that leaves it unset.",
		Why:     "The line raises UnboundLocalError or NameError whenever it is reached that way.",
		Example: "calls = 0\n\n\ndef count() -> None:\n    calls += 1",
		Instead: "calls = 0\n\n\ndef count() -> None:\n    global calls\n    calls += 1",
	},
	RunFile: func(p *Pass) {
		for _, scope := range p.File.Scopes() {
			if scope.Kind != syntax.FunctionScope && scope.Kind != syntax.ModuleScope {
				continue // a class body falls back on the globals
			}
			for _, symbol := range scope.Symbols {
				if lack := p.UnsetUse(symbol); lack.Use.Exists() && !mayExistAlready(p, symbol) {
					reportUnset(p, symbol, lack)
				}
			}
		}
	},
}

func reportUnset(p *Pass, symbol *syntax.Symbol, lack flow.Lack) {
	note := Note{Message: symbol.Name + " is read before it is given a value", Fix: unassignedFix(symbol)}
	switch first := symbol.Bindings[0]; {
	case lack.Cause.Exists():
		note = Note{
			Message: symbol.Name + " has no value here " + wayOf(lack),
			Fix:     "give it a value on that path too, or leave the function there",
		}
	case first.Kind == syntax.BindException && first.Declaration.End() <= lack.Use.Start():
		note.Message = symbol.Name + " is deleted at the end of its except clause"
		note.Fix = "assign it to another name inside the clause"
	case first.Declaration.End() <= lack.Use.Start() && first.Kind != syntax.BindDeclaration:
		note.Message = symbol.Name + " has no value on any path to this line"
	}
	if !lack.Certain {
		note = note.doubted()
	}
	if (lack.Certain || !p.isTest()) &&
		uses.Guarded(p.Facts, lack.Use, "UnboundLocalError", uses.Certain) != uses.Excused {
		p.reportFailure(lack.Use, "NameError", note)
	}
}

// mayExistAlready is true of a module's name that comes from elsewhere before the module sets it.
func mayExistAlready(p *Pass, symbol *syntax.Symbol) bool {
	if p.mayBeBoundUnread(symbol.Name) {
		return true
	} else if symbol.Scope.Kind != syntax.ModuleScope {
		return false
	}
	return isProvidedName(symbol.Name) || isHostedName(p.Path, symbol.Name) || mayBeStarImported(p, symbol.Name) ||
		p.view().Tricks().AnyGlobal ||
		strings.HasSuffix(p.Path, "__init__.py") // where importing a submodule binds its name
}

func unassignedFix(symbol *syntax.Symbol) string {
	if symbol.Scope.Parent != nil {
		switch outer := symbol.Scope.Parent.Lookup(symbol.Name); {
		case outer == nil, outer.Scope.Kind == syntax.ClassScope:
		case outer.Scope.Kind == syntax.ModuleScope:
			return "assigning to it makes it local: declare `global " + symbol.Name +
				"`, or give the local another name"
		default:
			return "assigning to it makes it local: declare `nonlocal " + symbol.Name +
				"`, or give the local another name"
		}
	}
	return "assign or define " + symbol.Name + " before this line"
}
