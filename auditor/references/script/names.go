package script

import (
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

var undeclaredName = audit.RuleInfo{
	Name: "undeclared-name", Stage: audit.StageProject, Category: audit.Truthfulness, Severity: audit.High,
	Blocking: true, CWE: 457, Languages: languages,
	Doc: audit.Doc{
		What: "Finds names that are neither declared nor imported. It is quiet about the globals of common hosts, " +
			"and about those that the project declares or already uses.",
		Why:     "The line throws a ReferenceError whenever it runs, or does not compile.",
		Example: "import { useState } from \"react\";\n\nuseEffect(start, []);",
		Instead: "import { useEffect, useState } from \"react\";\n\nuseEffect(start, []);",
	},
}

func (p *pass) checkNames() {
	if !p.placed || jsmodules.IsDeclaration(p.file.Path) || p.code.Root().HasError() && p.code.Lowered() == nil {
		return
	}
	seen := map[string]bool{}
	for use := range p.undeclared() {
		name := use.Identifier()
		if !seen[name] && p.isCommonJSOnly(use) {
			seen[name] = true
			p.report(fault{
				rule: &undeclaredName, at: use, subject: name, message: "an ES module has no " + name,
				fix: "use import and export, and import.meta.dirname or import.meta.filename for the file's place",
			})
		}
		if seen[name] || isGlobal(name) || len(seen) >= mostFindings ||
			isRareGlobal(name) && p.file.Role() != project.Source || p.mayBeDeclared(use) {
			continue
		}
		seen[name] = true
		if p.hasHiddenGlobals() {
			return
		}
		if !p.probes().probedGlobals[name] && !p.isCommentedGlobal(name) && !p.isProjectGlobal(name) {
			p.reportUndeclared(use, name)
		}
	}
}

// isCommonJSOnly is true of a name that Node gives to CommonJS alone, in a file that it loads as an ES module.
func (p *pass) isCommonJSOnly(use syntax.Node) bool {
	name := use.Text()
	return !p.typed && words.OneOf(name, "require", "module", "exports", "__dirname", "__filename") &&
		jsmodules.IsModule(p.code) && p.isLoadedByNode() && !p.probes().probedGlobals[name] && !mayFail(use) &&
		!p.code.Root().HasError() && !p.isCommentedGlobal(name)
}

// undeclared yields the names, of values and then of types, that the file does not bind.
func (p *pass) undeclared() iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for _, use := range p.code.Unbound() {
			if !yield(use) {
				return
			}
		}
		if !p.typed || p.code.Root().HasError() {
			return
		}
		var types []syntax.Node
		parameters := map[string]bool{}
		for n := range p.code.Nodes() {
			switch {
			case !n.Is(kind.TypeIdentifier) || n.Symbol() != nil || n.Parent().Is(kind.NestedTypeIdentifier):
			case n.Parent().Is(kind.InferType) || n.Role() == field.Name && !n.Parent().Is(kind.GenericType):
				parameters[n.Text()] = true
			default:
				types = append(types, n)
			}
		}
		for _, n := range types {
			if !parameters[n.Text()] && !yield(n) {
				return
			}
		}
	}
}

// mayBeDeclared is true where the file's own scopes do not settle what a name means.
func (p *pass) mayBeDeclared(use syntax.Node) bool {
	name := use.Identifier()
	inType := isInType(use) && !use.Is(kind.TypeIdentifier) && !use.Parent().Is(kind.ExportSpecifier)
	isTag := use.Parent().Is(kind.JsxOpeningElement, kind.JsxSelfClosingElement) && words.IsLower(name[0])
	inMerged := use.Enclosing(kind.EnumBody, kind.InternalModule, kind.AmbientDeclaration, kind.WithStatement).Exists()
	if inType || isTag || inMerged ||
		use.Parent().Is(kind.ExportStatement) && use.Parent().HasToken("namespace") ||
		isExpectedToFail(use) ||
		p.isWaived(use) ||
		p.file.Role() == project.Test && mayFail(use) {
		return true
	}
	if lowered := p.code.Lowered(); lowered != nil {
		return strings.Contains(p.code.Source, "declare ") && isInGap(use) ||
			!slices.ContainsFunc(lowered.Unbound(), func(other syntax.Node) bool { return other.Text() == name })
	}
	// Outside strict mode, a function that is declared in a block is seen after it.
	return !jsmodules.IsModule(p.code) && slices.ContainsFunc(p.code.Functions(), func(f *syntax.Function) bool {
		return f.Name == name && f.Node.Is(kind.FunctionDeclaration)
	})
}

func (p *pass) reportUndeclared(use syntax.Node, name string) {
	f := fault{rule: &undeclaredName, at: use, subject: name, message: name + " is neither declared nor imported"}
	f.fix = p.likelyOrigin(use, name)
	evident := f.fix != "" || p.wasDeclared(name)
	switch {
	case !evident && (use.Is(kind.TypeIdentifier) || !p.hasOwnScope() || isRareGlobal(name)):
		return // any installed package may declare a global type, and any script of a page a global value
	case !evident:
		f.advice = p.mayHaveUnknownGlobals(name)
	case isRareGlobal(name):
		f.advice = !p.wasDeclared(name) && !words.IsUpper(name[0]) && !strings.Contains(f.fix, `"node:`)
	case !p.hasOwnScope():
		f.advice = !p.wasDeclared(name)
	}
	if f.fix == "" {
		f.fix = "declare or import " + name
	}
	f.advice = f.advice || p.file.Role() == project.Example && !evident
	p.report(f)
}

// likelyOrigin returns a fix that says where a name was meant to come from, or "".
func (p *pass) likelyOrigin(use syntax.Node, name string) string {
	if jsmodules.NodeModule(name) != nil && use.Role() == field.Object && !words.OneOf(name, "constants", "domain") {
		return fmt.Sprintf("import %s from \"node:%[1]s\"", name)
	}
	want := jsmodules.Want{Name: name, Typed: p.typed, AsValue: true}
	for _, imported := range p.code.Imports() {
		specifier := jsmodules.SpecifierOf(imported.Statement)
		if p.modules.Member(jsmodules.ModuleAt(p.file.Path, specifier), want).Presence == jsmodules.Present {
			return fmt.Sprintf("import %s from %q", name, specifier)
		}
	}
	var visible []string
	for scope := use.Scope(); scope != nil; scope = scope.Parent {
		for _, symbol := range scope.Symbols {
			// const google = new Google() is no slip.
			if symbol.Name[0] == name[0] {
				visible = append(visible, symbol.Name)
			}
		}
	}
	if likely := spelling.Nearest(name, slices.Values(visible)); likely != "" {
		return spelling.Suggest(likely, "")
	}
	for _, file := range p.othersNaming(name) {
		if p.modules.Outline(file.Path).Exports[name] != nil {
			return fmt.Sprintf("import %s from %s", name, file.Path)
		}
	}
	if rest, ok := strings.CutPrefix(name, "use"); ok && rest != "" && words.IsUpper(rest[0]) {
		return "import the hook " + name
	}
	return ""
}

// wasDeclared reports whether the change took away a name's declaration.
func (p *pass) wasDeclared(name string) bool {
	at := slices.IndexFunc(p.change.Files, func(delta *project.Delta) bool { return delta.New == p.file })
	old := p.change.Files[at].Old().Syntax()
	return old != nil &&
		!slices.ContainsFunc(old.Unbound(), func(use syntax.Node) bool { return use.Text() == name }) &&
		slices.ContainsFunc(old.Scopes(), func(scope *syntax.Scope) bool {
			symbol := scope.Own(name)
			return symbol != nil && symbol.Bindings[0].Kind != syntax.BindDeclaration
		})
}

// hasOwnScope is false for a plain script, which shares its top-level names with the other scripts of a page.
func (p *pass) hasOwnScope() bool {
	manifests := p.modules.Manifests(p.file.Path)
	return sharesNothing(p.code) || words.OneOf(path.Ext(p.file.Path), ".mjs", ".cjs", ".mts", ".cts") ||
		len(manifests) > 0 && manifests[0].Type == "module" && !p.isForBrowser()
}

func sharesNothing(file *syntax.File) bool {
	return jsmodules.IsModule(file) || !strings.Contains(file.Source, "typeof module") &&
		!strings.Contains(file.Source, "typeof exports") &&
		slices.ContainsFunc(file.Unbound(), func(use syntax.Node) bool {
			return words.OneOf(use.Text(), "require", "module", "exports")
		})
}
