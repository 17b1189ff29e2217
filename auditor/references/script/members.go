package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/spelling"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// checkImportedName checks one item of an import or an export statement.
func (p *pass) checkImportedName(imported *syntax.Import, specifier string) {
	want := jsmodules.Want{Name: imported.Member, Typed: p.typed, AsValue: !p.typed}
	if symbol := imported.Statement.Scope().Own(imported.Local); symbol != nil && p.typed && !imported.TypeOnly {
		want.AsValue = slices.ContainsFunc(symbol.Uses,
			func(use syntax.Node) bool { return use.IsUse() && !isInType(use) })
	}
	module := jsmodules.ModuleAt(p.file.Path, specifier)
	answer := p.modules.Member(module, want)
	if answer.Presence != jsmodules.Absent {
		return
	}
	f, ok := p.explainAbsence(imported.Node, module, want.Name, answer)
	if !ok {
		return
	}
	// One package may add types to another.
	f.advice = f.advice || !want.AsValue && jsmodules.IsInstalled(answer.Searched[0])
	if want.Name == "default" {
		f.message = fmt.Sprintf("%q has no default export", specifier)
		if names := p.modules.Names(module, p.typed); slices.Contains(names, imported.Local) {
			f.fix, f.mendable = fmt.Sprintf("write import { %s } from %q", imported.Local, specifier), false
		}
	} else if p.isDefaultOf(module, want.Name) {
		f.fix = fmt.Sprintf("it is the default export: write import %s from %q", want.Name, specifier)
		f.mendable = false
	}
	p.report(f)
}

func (p *pass) isDefaultOf(module jsmodules.Value, name string) bool {
	return p.modules.Member(module, jsmodules.Want{Name: "default", Typed: p.typed, AsValue: true}).Value.Name == name
}

// checkAccess checks object.name.
func (p *pass) checkAccess(access syntax.Node) {
	object, name := access.Member()
	owner := p.valueOf(object)
	if owner.Kind == jsmodules.Other {
		return
	}
	answer := p.modules.Member(owner, jsmodules.Want{Name: name.Text(), Typed: p.typed, AsValue: true})
	if answer.Presence == jsmodules.Absent && isInType(access) {
		answer = p.modules.Member(owner, jsmodules.Want{Name: name.Text(), Typed: p.typed})
		if !owner.IsModule() || slices.ContainsFunc(answer.Searched, jsmodules.IsInstalled) {
			return
		}
	}
	if answer.Presence != jsmodules.Absent || p.probes().probed[name.Text()] && !p.isTypeChecked(owner, answer) ||
		!p.mustExist(owner, answer, access) || !owner.IsModule() && !p.isFixed(object) || isInGap(access) {
		return
	}
	if f, ok := p.explainAbsence(name, owner, name.Text(), answer); ok {
		p.report(f)
	}
}

// isTypeChecked reports whether the compiler refuses the missing name, however it is used.
func (p *pass) isTypeChecked(owner jsmodules.Value, answer jsmodules.Answer) bool {
	return p.typed && len(answer.Searched) > 0 && jsmodules.IsTypeScript(answer.Searched[0]) &&
		!jsmodules.IsInstalled(answer.Searched[0]) && owner.Kind != jsmodules.Object
}

// mustExist reports whether a use of a missing member is a fault. Code may
// read one that only some version of a library has, or to show that it is undefined.
func (p *pass) mustExist(owner jsmodules.Value, answer jsmodules.Answer, use syntax.Node) bool {
	switch {
	case isExpectedToFail(use):
		return false
	case throwsIfMissing(use):
		return true
	case p.typed && len(answer.Searched) > 0 && jsmodules.IsTypeScript(answer.Searched[0]):
		return true
	}
	return owner.IsModule() && len(answer.Searched) > 0 && !jsmodules.IsInstalled(answer.Searched[0]) &&
		p.file.Role() == project.Source
}

// isFixed reports whether an object keeps the members that its class or its literal gives it.
func (p *pass) isFixed(object syntax.Node) bool {
	if p.typed {
		return !p.probes().narrowed[object.Text()]
	}
	// In JavaScript, whatever is handed the object may add to it.
	symbol := object.Symbol()
	return object.Is(kind.NewExpression) ||
		symbol != nil && !slices.ContainsFunc(symbol.Uses, func(use syntax.Node) bool {
			return shape.CallTaking(use).Exists() || use.Parent().Is(kind.SubscriptExpression)
		})
}

// checkUnpacking checks const { name } = module.
func (p *pass) checkUnpacking(pattern, value syntax.Node) {
	if !pattern.Is(kind.ObjectPattern) || !p.valueOf(value).IsModule() {
		return
	}
	module := p.valueOf(value)
	for property := range pattern.Children() {
		key, local := cmp.Or(property.Field(field.Key), property), cmp.Or(property.Field(field.Value), property)
		name, symbol := jsmodules.KeyOf(key), local.Symbol()
		if name == "" || symbol == nil || len(symbol.Bindings) > 1 {
			continue // it has a default, or is not a plain name
		}
		answer := p.modules.Member(module, jsmodules.Want{Name: name, Typed: p.typed, AsValue: true})
		if answer.Presence != jsmodules.Absent || slices.ContainsFunc(symbol.Uses, isTested) {
			continue
		}
		if f, ok := p.explainAbsence(key, module, name, answer); ok {
			f.advice = f.advice || !slices.ContainsFunc(symbol.Uses, func(use syntax.Node) bool {
				return p.mustExist(module, answer, use)
			})
			p.report(f)
		}
	}
}

// explainAbsence words a missing member. It is false if something else may supply it, or the change is not to blame.
func (p *pass) explainAbsence(
	at syntax.Node, owner jsmodules.Value, name string, answer jsmodules.Answer,
) (fault, bool) {
	f := fault{rule: &broken.Member, at: at, subject: name, owner: strings.TrimPrefix(owner.From, "node:")}
	f.message = fmt.Sprintf("%q does not export %s", owner.From, name)
	if !owner.IsModule() {
		if f.owner = owner.Name; owner.Kind == jsmodules.Instance {
			f.owner = owner.Of
		}
		f.message = fmt.Sprintf("%s has no member %s", f.owner, name)
	}
	installed := slices.ContainsFunc(answer.Searched, jsmodules.IsInstalled)
	switch {
	case p.bystander && !p.altered.concerns(name, answer.Searched...) && !p.altered.moves(p.file.Path, owner.From),
		installed && !owner.IsModule(), // plug-ins extend a library's classes
		p.isWaived(at) && (!owner.IsModule() || installed),
		len(answer.Searched) == 0 && p.nodeTypesKnow(owner.From, name),
		p.placed && name != "default" && p.mayBeExtended(owner, answer) && p.isExtended(f.owner, name),
		owner.IsModule() && installed && p.isAliased(owner.From):
		return f, false
	case slices.ContainsFunc(answer.Searched, p.isBuilt):
		p.unread = append(p.unread, f.owner)
		return f, false
	}
	names := p.modules.Names(owner, p.typed)
	f.fix = spelling.Offer(name, slices.Values(names), "use one that it has")
	if len(names) == 0 {
		f.fix = "define and export it there"
	}
	if len(answer.Searched) > 0 && !installed {
		f.mendable = spelling.Nearest(name, slices.Values(names)) == ""
		f.related = []audit.Place{
			{Path: answer.Searched[0], Line: max(owner.Line, 1), Message: "it is not defined here"},
		}
		if owner.Kind != jsmodules.Object && owner.Kind != jsmodules.Class {
			f.related[0].Line = 1
		}
	}
	if lost, ok := p.altered.lossOf(name, answer.Searched); ok {
		f.related = []audit.Place{lost.place}
		if lost.successor != "" {
			f.fix = fmt.Sprintf("use %s, if that is its new name, or keep %s", lost.successor, name)
		}
	}
	return f, true
}

// mayBeExtended is false for an ES module in JavaScript, to which nothing can add.
func (p *pass) mayBeExtended(owner jsmodules.Value, answer jsmodules.Answer) bool {
	return !owner.IsModule() || len(answer.Searched) == 0 || p.typed || p.modules.Outline(answer.Searched[0]).CommonJS
}

// isAliased reports whether a bundler may put another package in the place of an installed one.
func (p *pass) isAliased(specifier string) bool {
	return slices.ContainsFunc(p.mentioning(specifier), func(file *project.File) bool {
		raw, _ := file.Raw()
		at := strings.Index(raw, "alias")
		return at >= 0 && isToolSettings(file.Path) && file.Path != p.file.Path && words.ContainsAny(raw[at:],
			slices.Concat(quoted("find: ", specifier, ""), quoted("", specifier, "$"),
				[]string{specifier + ":", specifier + `":`, specifier + "':", specifier + "$"})...)
	})
}

// nodeTypesKnow allows for a Node that is newer than the table, by asking the types that the project installed.
func (p *pass) nodeTypesKnow(module, name string) bool {
	if !p.placed {
		return false
	}
	files := p.modules.Locate(p.file.Path, "@types/node/"+strings.TrimPrefix(module, "node:")+".d.ts").Files
	return slices.ContainsFunc(files, func(file string) bool {
		raw, _ := p.change.After.File(file).Raw()
		return slices.ContainsFunc([]string{"function ", "class ", "const ", "namespace "}, func(word string) bool {
			return words.Mentions(raw, word+name)
		})
	})
}
