package script

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/references/broken"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// checkArguments counts the arguments of a call in TypeScript.
func (p *pass) checkArguments(call syntax.Node) {
	callee, arguments := call.Child(0), call.Field(field.Arguments)
	if !p.typed || !p.placed || !arguments.Is(kind.Arguments) || arguments.ChildOfKind(kind.SpreadElement).Exists() {
		return
	}
	if callee.Is(kind.AwaitExpression) { // how the grammar reads await f<T>(x)
		callee = callee.Child(0)
	}
	function, given := p.functionCalled(call, callee), arguments.ChildCount()
	if len(function.Signatures) == 0 || slices.ContainsFunc(function.Signatures, func(s jsmodules.Signature) bool {
		return s.Least <= given && given <= s.Most
	}) {
		return
	}
	object, member := callee.Member()
	name := cmp.Or(member.Text(), shape.Brief(callee))
	if p.bystander && !p.altered.concerns(function.Name, function.Path) || isInGap(call) || p.isWaived(call) ||
		isExpectedToFail(call) || p.isBuilt(function.Path) || member.Exists() && p.probes().narrowed[object.Text()] ||
		p.isExtended(name, name) {
		return
	}
	p.reportArguments(call, name, given, function)
}

// checkCallable finds a call of a whole module of the project that only has members.
func (p *pass) checkCallable(call syntax.Node) {
	module := p.valueOf(call.Child(0))
	if !module.IsModule() {
		return
	}
	target := p.modules.Locate(module.Path, module.From)
	if len(target.Files) != 1 || target.Incomplete || jsmodules.IsInstalled(target.Files[0]) {
		return
	}
	file := target.Files[0]
	outline := p.modules.Outline(file)
	// Some compilers let a default export stand for its module.
	if outline.Open || outline.Callable || len(outline.Stars) > 0 || len(outline.Exports) == 0 ||
		outline.Exports["default"] != nil || p.bystander && !p.altered.concerns("", file) || isInGap(call) ||
		isExpectedToFail(call) || p.isBuilt(file) {
		return
	}
	name := shape.Brief(call.Child(0))
	p.report(fault{
		rule: &broken.Call, at: call, subject: name, owner: module.From, mendable: true,
		message: fmt.Sprintf("%s is the whole of %q, which is no function", name, module.From),
		fix:     "call one of its exports: " + words.Some(slices.Collect(maps.Keys(outline.Exports))),
		related: []audit.Place{{Path: file, Line: 1, Message: "it is defined here"}},
	})
}

// functionCalled returns the function, or the class whose constructor is used.
func (p *pass) functionCalled(call, callee syntax.Node) jsmodules.Value {
	value, inherited := p.valueOf(callee), 0
	switch {
	case callee.Is(kind.Super):
		value, inherited = p.instanceOf(classOfThis(callee).Field(field.Name)), 1
	case call.Is(kind.CallExpression) && value.Kind == jsmodules.Function:
		return value
	case call.Is(kind.CallExpression) || value.Kind != jsmodules.Class || !jsmodules.IsTypeScript(value.Path):
		return jsmodules.Value{}
	}
	lineage, complete := p.modules.Lineage(value, true)
	if len(lineage) <= inherited {
		return jsmodules.Value{}
	}
	for _, class := range lineage[inherited:] {
		if len(class.Signatures) > 0 {
			return class
		}
	}
	if value = lineage[inherited]; complete {
		value.Signatures = []jsmodules.Signature{{Text: "()"}}
	}
	return value
}

func (p *pass) reportArguments(call syntax.Node, name string, given int, function jsmodules.Value) {
	var forms []string
	for _, signature := range function.Signatures {
		forms = append(forms, name+signature.Text)
	}
	wanted := "has no form that takes that many"
	if only := function.Signatures[0]; len(forms) == 1 {
		switch {
		case only.Least == only.Most:
			wanted = fmt.Sprint("takes ", only.Least)
		case given < only.Least:
			wanted = fmt.Sprint("takes at least ", only.Least)
		default:
			wanted = fmt.Sprint("takes at most ", only.Most)
		}
	}
	f := fault{
		rule: &broken.Call, at: call, subject: name, owner: fmt.Sprint(given),
		message: fmt.Sprintf("%s is given %d %s, and %s", name, given, plural(given, "argument"), wanted),
		fix:     "call it as " + strings.Join(forms[:min(len(forms), 3)], " or "),
	}
	if !jsmodules.IsInstalled(function.Path) {
		f.related = []audit.Place{{Path: function.Path, Line: function.Line, Message: "it is defined here"}}
		f.mendable = function.Path != p.file.Path
	}
	p.report(f)
}

func plural(count int, noun string) string {
	if count == 1 {
		return noun
	}
	return noun + "s"
}
