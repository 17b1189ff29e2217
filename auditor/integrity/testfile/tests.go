package testfile

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

func (f *File) findPythonTests() {
	byName := map[string]*Unit{}
	for _, function := range f.Syntax.Functions() {
		group := ""
		if function.Parent != nil || !strings.HasPrefix(function.Name, "test") || isFixture(function.Whole) {
			continue
		}
		if class := function.ClassNode; class.Exists() {
			if !isTestClass(class) {
				continue
			}
			group = function.Class + "."
		}
		unit := f.add(Test, group, function.Name, function.Whole, function.Body)
		if earlier := byName[unit.Name]; earlier != nil && earlier.Node.Parent() == unit.Node.Parent() {
			earlier.Skip = &Skip{Node: function.Node, How: "is hidden by a later test of the same name", Certain: true}
		}
		byName[unit.Name] = unit
	}
}

// isTestClass counts a class that another one mentions, since a mixin's tests run in the classes that inherit them.
func isTestClass(class syntax.Node) bool {
	name := class.Field(field.Name)
	symbol := name.Symbol()
	return strings.HasPrefix(name.Text(), "Test") || strings.Contains(name.Text(), "Mixin") ||
		!slices.Contains([]string{"", "()", "(object)"}, class.Field(field.Superclasses).Text()) ||
		symbol != nil && len(symbol.Uses) > 0
}

func isFixture(whole syntax.Node) bool {
	for child := range whole.Children() {
		if child.Is(kind.Decorator) && strings.Contains(child.Text(), "fixture") {
			return true
		}
	}
	return false
}

func (f *File) findGoTests() {
	for _, function := range f.Syntax.Functions() {
		if isGoTestName(function.Name) {
			f.add(Test, "", function.Name, function.Whole, function.Body)
			continue
		}
		call, isCall := function.Node.Parent().Parent().AsCall()
		if !isCall || LastName(call.Callee) != "Run" || !isString(call.Arg(0)) {
			continue
		}
		if outer := f.unitAt(call.Node); outer.Kind == Test {
			f.add(Test, outer.Name+"/", unquote(call.Arg(0)), call.Node, function.Body)
		}
	}
}

func isGoTestName(name string) bool {
	for _, prefix := range []string{"Test", "Fuzz"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			first, _ := utf8.DecodeRuneInString(rest)
			return !unicode.IsLower(first) && name != "TestMain"
		}
	}
	return false
}

// scriptBlock is a call that declares a test or a group of them, such as it.each(rows)("adds", ...).
type scriptBlock struct {
	syntax.Call
	names   []string
	isGroup bool
}

func asScriptBlock(n syntax.Node) (scriptBlock, bool) {
	call, isCall := n.AsCall()
	if !isCall ||
		!words.HasAnyPrefix(n.Text(), "it", "test", "desc", "x", "f", "context", "s", "t.test", "tap.", "Deno.") ||
		!call.Arg(0).Exists() ||
		n.Role() == field.Function {
		return scriptBlock{}, false
	}
	names := chain(call.Callee)
	if len(names) > 1 && words.OneOf(names[0], "t", "tap", "Deno") && names[1] == "test" {
		names = names[1:]
	}
	if len(names) == 0 {
		return scriptBlock{}, false
	}
	isGroup := words.OneOf(names[0], "describe", "xdescribe", "fdescribe", "context", "xcontext", "suite")
	if !isGroup && !words.OneOf(names[0], "it", "test", "specify", "xit", "xtest", "xspecify", "fit") {
		return scriptBlock{}, false
	}
	for _, name := range names[1:] {
		isGroup = isGroup || name == "describe"
		if !words.OneOf(name, "skip", "only", "todo", "each", "for", "concurrent", "sequential", "serial", "failing",
			"fails", "fixme", "skipIf", "runIf", "describe") {
			return scriptBlock{}, false
		}
	}
	block := scriptBlock{call, names, isGroup}
	return block, block.body().Exists() || isString(call.Arg(0)) && !isGroup
}

func (b scriptBlock) title() string {
	if isString(b.Arg(0)) {
		return unquote(b.Arg(0))
	}
	return b.Arg(0).Quote()
}

// body is the callback's, or else the expression that gives the callback.
func (b scriptBlock) body() (body syntax.Node) {
	for argument := range b.Args() {
		if argument.IsFunction() {
			return argument.Field(field.Body)
		}
		if argument != b.Arg(0) && !argument.Is(kind.Object, kind.Number) {
			body = argument
		}
	}
	return body
}

func (f *File) findScriptTests() {
	var open []scriptBlock
	for call := range f.Syntax.Calls() {
		block, found := asScriptBlock(call.Node)
		if !found {
			continue
		}
		open = slices.DeleteFunc(open, func(outer scriptBlock) bool { return !outer.Contains(call.Node) })
		if !block.isGroup {
			var group strings.Builder
			for _, outer := range open {
				group.WriteString(outer.title() + " > ")
			}
			f.add(Test, group.String(), block.title(), call.Node, block.body())
		}
		open = append(open, block)
	}
}
