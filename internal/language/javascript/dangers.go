package javascript

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	insteadOfEval    = "parse data with JSON.parse, or look the operation up in an object of functions"
	insteadOfProcess = "do the work in the program, with node:fs, fetch or the tool's own package"
)

func (family) Danger(name string) language.Danger {
	code := language.Danger{Threat: language.RunsText, Instead: insteadOfEval}
	switch name {
	case "eval", "top.eval", "execScript", "vm.runInThisContext", "vm.runInNewContext", "vm.runInContext",
		"vm.compileFunction", "vm.Script", "vm.createScript", "vm.SourceTextModule":
	case "Function": // also a type to compare with, as in { type: Function }
		code.When = func(call syntax.Call) bool { return call.Arg(0).Exists() || call.Spreads() }
		code.Runs = func(call syntax.Call) syntax.Node { return call.LastChild() }
	case "Reflect.construct", "Reflect.apply":
		code.When = func(call syntax.Call) bool { return call.Arg(0).Refers("Function") }
		code.Runs = func(call syntax.Call) syntax.Node { return call.LastChild() }
	case "import":
		code.Instead, code.When = "put the code in a module of the project and import that", importsText
	case "setTimeout", "setInterval":
		code.Instead, code.When = "pass a function, not a string", firstIsText
	case "worker_threads.Worker":
		code.Instead = "put the worker's code in a file and pass its path"
		code.When = func(call syntax.Call) bool { return call.Keyword("eval").Kind() == kind.True }
	default:
		return processDanger(name)
	}
	return code
}

func firstIsText(call syntax.Call) bool { return call.Arg(0).IsText() }

// importsText holds for import("data:..."), whose address is the code itself.
func importsText(call syntax.Call) bool {
	address, known := call.Arg(0).Constant()
	if !known {
		address = strings.TrimLeft(call.Arg(0).Text(), "'\"`")
	}
	return strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, "data:application/json")
}

func processDanger(name string) language.Danger {
	process := language.Danger{Threat: language.StartsProcess, Instead: insteadOfProcess}
	switch name {
	case "child_process.spawn", "child_process.spawnSync", "child_process.execFile", "child_process.execFileSync",
		"cross-spawn.sync", "cross-spawn.spawn", "execa.execa", "execa.execaSync", "execa.sync", "node-pty.spawn",
		"Bun.spawn", "Bun.spawnSync", "bun.spawn", "bun.spawnSync", "Deno.Command", "process.execve":
		process.Direct = isDirect
	case "execa", "cross-spawn": // the module itself can be called
		process.When, process.Direct = language.Always, isDirect
	case "child_process.*":
		process.When = language.Always
	case "child_process.exec", "child_process.execSync", "shelljs.exec":
		process.Shell = true
	case "child_process.fork", "child_process.ChildProcess().spawn",
		"execa.$", "execa.execaCommand", "execa.execaCommandSync", "execa.execaNode", "zx.$",
		"Bun.$", "bun.$", "Deno.run":
	default:
		return language.Danger{}
	}
	return process
}

// isDirect wants every later argument in plain sight, since any of them may be options that ask for a shell.
func isDirect(call syntax.Call) bool {
	if call.Arg(0).Kind() == kind.TemplateString && call.Arg(0).Parent() == call.Node { // a whole command line
		return false
	}
	for later := call.Arg(1); later.Exists(); later = later.Next() {
		listsArguments := later == call.Arg(1) && (later.Next().Kind() == kind.Object || isList(later))
		if !listsArguments && !isPlainObject(later) && !language.SoleValue(later).IsFunction() {
			return false
		}
	}
	return language.AsksForNoShell(call)
}

func isList(n syntax.Node) bool {
	n = language.SoleValue(n.Unwrap())
	if symbol := n.Symbol(); symbol != nil && len(symbol.Bindings) == 1 {
		return strings.HasSuffix(symbol.Bindings[0].Type.Text(), "string[]")
	}
	_, method := n.Field(field.Function).Member()
	return n.Kind() == kind.Array || slices.Contains([]string{"slice", "concat", "split"}, method.Text())
}

// isPlainObject holds for an object literal whose every key can be read.
func isPlainObject(n syntax.Node) bool {
	for property := range n.Children() {
		if !property.Is(kind.Pair, kind.ShorthandPropertyIdentifier) ||
			property.Child(0).Kind() == kind.ComputedPropertyName {
			return false
		}
	}
	return n.Kind() == kind.Object
}
