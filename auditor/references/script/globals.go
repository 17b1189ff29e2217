package script

import (
	_ "embed"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// globalsTable lists, sorted, the values and types of common hosts. generate/globals.cjs writes it.
//
//go:embed globals.txt
var globalsTable string

var globals = sync.OnceValue(func() []string { return strings.Fields(globalsTable) })

// isGlobal also holds for the spellings that bundlers and frameworks keep for names of their own.
func isGlobal(name string) bool {
	_, known := slices.BinarySearch(globals(), name)
	return known || name == "_" || words.HasAnyPrefix(name, "__", "$") || strings.Contains(name, "WEBPACK_") ||
		strings.Contains(name, "_VITE_")
}

// isRareGlobal is true of what a test runner or an uncommon host gives to the files that it runs.
func isRareGlobal(name string) bool {
	_, known := slices.BinarySearch(globals(), "?"+name)
	return known
}

// hasHiddenGlobals is true where names can come from what no file spells out.
func (p *pass) hasHiddenGlobals() bool {
	suppliers := []string{
		"nuxt", "@nuxt/", "unplugin-auto-import", "unimport", "wxt", "nitro", "sails", "meteor", "zx",
	}
	return p.declaresAny(suppliers...) ||
		strings.Contains(p.code.Source, "eslint-env") ||
		strings.HasPrefix(p.code.Source, "#!/usr/bin/env zx") ||
		slices.ContainsFunc(p.code.Unbound(), func(use syntax.Node) bool {
			return words.OneOf(use.Text(), "eval", "importScripts")
		}) ||
		slices.ContainsFunc(p.code.Imports(), func(imported *syntax.Import) bool {
			return imported.Local == "" && imported.Member == "" && !jsmodules.IsRelative(imported.Module) &&
				strings.Contains(imported.Module, "global")
		})
}

// isCommentedGlobal reads /* global name */, which states a fact about the host.
func (p *pass) isCommentedGlobal(name string) bool {
	return slices.ContainsFunc(p.code.Comments, func(comment syntax.Comment) bool {
		return strings.HasPrefix(strings.TrimLeft(comment.Text, "/* \t\n"), "global") &&
			words.Mentions(comment.Text, name)
	})
}

// othersNaming returns some of the other files in which a name stands by itself.
func (p *pass) othersNaming(name string) []*project.File {
	const mostRead = 200
	files := slices.DeleteFunc(p.mentioning(name), func(file *project.File) bool {
		raw, _ := file.Raw()
		return file.Path == p.file.Path || !words.Mentions(raw, name)
	})
	return files[:min(len(files), mostRead)]
}

// isProjectGlobal reports whether some file makes a name global, or already relies on its being so.
func (p *pass) isProjectGlobal(name string) bool {
	for _, file := range p.mentioning(name) {
		if raw, _ := file.Raw(); words.Mentions(raw, name) && makesGlobal(file.Path, raw, name) {
			return true
		}
	}
	if p.hasOwnScope() && p.wasDeclared(name) {
		return false
	}
	return slices.ContainsFunc(p.othersNaming(name), func(file *project.File) bool {
		if !jsmodules.IsScript(file.Path) || file.Syntax() == nil || isSpecimen(file.Path) {
			return false
		}
		code := file.Syntax()
		if lowered := code.Lowered(); lowered != nil {
			code = lowered.File
		}
		if symbol := code.Module().Own(name); symbol != nil {
			// A plain script's names are seen by a page's other scripts, and by all of TypeScript.
			seen := !p.hasOwnScope() || p.isForBrowser() || p.typed && jsmodules.IsTypeScript(file.Path)
			undeclared := isWrite(symbol.Bindings[0]) && !slices.ContainsFunc(symbol.Bindings, isVariable)
			return seen && !sharesNothing(code) || undeclared
		}
		return !p.altered.changed[file.Path] &&
			slices.ContainsFunc(code.Unbound(),
				func(use syntax.Node) bool { return use.Text() == name && !isInType(use) })
	})
}

func makesGlobal(file, raw, name string) bool {
	for _, holder := range []string{"global", "globalThis", "window", "self", "root", "any)", "Global"} {
		if words.Mentions(raw, holder+"."+name) || words.ContainsAny(raw, quoted(holder+"[", name, "")...) ||
			words.ContainsAny(raw, quoted(holder+", ", name, "")...) ||
			words.ContainsAny(raw, quoted(holder+"(", name, "")...) ||
			strings.Contains(raw, "Object.assign("+holder+",") {
			return true
		}
	}
	if declaresIn(raw, "declare global", name) {
		return true
	}
	switch {
	case jsmodules.IsDeclaration(file):
		return words.Mentions(raw, "as namespace "+name) || !words.ContainsAny("\n"+raw, "\nexport ", "\nimport ")
	case isPage(file):
		return words.ContainsAny(raw, name+" =", name+"=", name+"(", name+".") && strings.Contains(raw, "<script")
	}
	return isToolSettings(file) &&
		words.ContainsAny(raw, "global", "define", "Define", "Provide", "inject", "replace") &&
		words.ContainsAny(raw, name+":", name+`":`, name+"':")
}

// mayHaveUnknownGlobals is true where a page's own scripts, or a package of types, could supply a name.
func (p *pass) mayHaveUnknownGlobals(name string) bool {
	if !p.typed && p.isForBrowser() && (words.IsUpper(name[0]) || p.loadsOutsideScripts()) || p.hasUnreadSettings() {
		return true
	}
	var packages []string
	for _, config := range p.modules.Configs(p.file.Path) {
		packages = append(packages, config.Types...)
	}
	manifests := p.modules.Manifests(p.file.Path)
	for _, manifest := range manifests {
		for declared := range manifest.Declared() {
			if words.ContainsAny(declared, "types", "typings") && !strings.Contains(declared, "typescript") {
				packages = append(packages, declared)
			}
		}
	}
	// With no package.json, the file may be for a host that is not known here.
	return len(manifests) == 0 && words.IsUpper(name[0]) || slices.ContainsFunc(packages, func(each string) bool {
		if words.OneOf(strings.TrimPrefix(each, "@types/"),
			"node", "react", "react-dom", "jest", "mocha", "express", "vite/client", "vitest/globals", "bun") {
			return false
		}
		files := p.modules.Locate(p.file.Path, each).Files
		return len(files) == 0 || slices.ContainsFunc(files, func(file string) bool {
			raw, _ := p.change.After.File(file).Raw()
			return words.Mentions(raw, name) && path.Ext(file) == ".ts"
		})
	})
}

func (p *pass) isForBrowser() bool {
	return path.Ext(p.file.Path) == ".jsx" || p.declaresAny("react", "vue", "svelte", "jquery", "vite", "webpack") ||
		slices.ContainsFunc(p.code.Unbound(), func(use syntax.Node) bool {
			return words.OneOf(use.Text(), "window", "document", "$", "jQuery")
		})
}

// loadsOutsideScripts reports whether a page takes a script from another site.
func (p *pass) loadsOutsideScripts() bool {
	return slices.ContainsFunc(p.mentioning(`src="http`, `src='http`, `src="//`), func(file *project.File) bool {
		raw, _ := file.Raw()
		return words.ContainsAny(raw, "<script", "<Script")
	})
}
