package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/python/uses"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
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
		What: "Finds a name that is read where none of its assignments can have run yet, as when a function " +
			"updates a global that it does not declare. A name that is set on only some paths is not reported.",
		Why:     "The line raises UnboundLocalError or NameError whenever it runs.",
		Example: "calls = 0\n\n\ndef count() -> None:\n    calls += 1",
		Instead: "calls = 0\n\n\ndef count() -> None:\n    global calls\n    calls += 1",
	},
	RunFile: func(p *Pass) {
		for _, scope := range p.File.Scopes() {
			if scope.Kind != syntax.FunctionScope && scope.Kind != syntax.ModuleScope {
				continue // a class body falls back on the globals
			}
			for _, symbol := range scope.Symbols {
				if use := firstUseUnassigned(symbol); use.Exists() && !mayExistAlready(p, symbol) {
					p.reportFailure(use, "NameError", Note{
						Message: symbol.Name + " is read before it is given a value",
						Fix:     unassignedFix(symbol),
					})
				} else if use := useAfterHandler(symbol); use.Exists() && !mayExistAlready(p, symbol) {
					p.reportFailure(use, "NameError", Note{
						Message: symbol.Name + " is deleted at the end of its except clause",
						Fix:     "assign it to another name inside the clause",
					})
				}
			}
		}
	},
}

// firstUseUnassigned returns the symbol's first use, if no binding can come before it.
func firstUseUnassigned(symbol *syntax.Symbol) syntax.Node {
	if len(symbol.Uses) == 0 || symbol.Bindings[0].Kind == syntax.BindParameter {
		return syntax.Node{}
	}
	use := symbol.Uses[0]
	if !use.IsUse() || use.Scope() != symbol.Scope {
		return syntax.Node{}
	}
	for i := range symbol.Bindings {
		// An assignment expression may run before what is written to its left.
		if b := &symbol.Bindings[i]; b.Declaration.Is(kind.NamedExpression) ||
			b.Kind != syntax.BindDeclaration && b.Declaration.End() <= use.Start() {
			return syntax.Node{}
		}
	}
	givesValue := func(b *syntax.Binding) bool { return b.Kind != syntax.BindAugmented && b.Kind != syntax.BindDelete }
	if slices.ContainsFunc(use.Reaching(), givesValue) || uses.AnnotationAround(use).Exists() {
		return syntax.Node{}
	}
	return use
}

// useAfterHandler returns a use of a name that only one except clause binds, outside that clause.
func useAfterHandler(symbol *syntax.Symbol) syntax.Node {
	uses := flow.UsesOf(symbol)
	if len(symbol.Bindings) != 1 || len(uses) == 0 {
		return syntax.Node{}
	}
	clause, last := symbol.Bindings[0].Name.Parent().Parent().Parent(), uses[len(uses)-1]
	if !symbol.Bindings[0].Name.Parent().Is(kind.AsPatternTarget) || !clause.Is(kind.ExceptClause) ||
		last.Start() < clause.End() ||
		last.Scope() != symbol.Scope {
		return syntax.Node{}
	}
	return last
}

// mayExistAlready is true of a module's name that comes from elsewhere before the module sets it.
func mayExistAlready(p *Pass, symbol *syntax.Symbol) bool {
	if p.mayBeBoundUnread(symbol.Name) {
		return true
	} else if symbol.Scope.Kind != syntax.ModuleScope {
		return false
	}
	return isProvidedName(symbol.Name) || isHostedName(p.Path, symbol.Name) || mayBeStarImported(p, symbol.Name) ||
		p.view().
			Tricks().
			AnyGlobal || strings.HasSuffix(p.Path, "__init__.py") // where importing a submodule binds its name
}

func unassignedFix(symbol *syntax.Symbol) string {
	if symbol.Scope.Parent != nil {
		switch outer := symbol.Scope.Parent.Lookup(symbol.Name); {
		case outer == nil, outer.Scope.Kind == syntax.ClassScope:
		case outer.Scope.Kind == syntax.ModuleScope:
			return "assigning to it makes it local: declare `global " + symbol.Name + "`, or give the local another name"
		default:
			return "assigning to it makes it local: declare `nonlocal " + symbol.Name + "`, or give the local another name"
		}
	}
	return "assign or define " + symbol.Name + " before this line"
}
