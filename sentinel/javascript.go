package sentinel

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	scriptInsteadOfEval    = "parse data with JSON.parse, or look the operation up in an object of functions"
	scriptInsteadOfProcess = "do the work in the program, with node:fs, fetch or the tool's own package"
)

func scriptDanger(name string) danger {
	code := danger{rule: &dynamicCodeRule, instead: scriptInsteadOfEval}
	switch name {
	case "eval",
		"top.eval",
		"execScript",
		"vm.runInThisContext",
		"vm.runInNewContext",
		"vm.runInContext",
		"vm.compileFunction",
		"vm.Script",
		"vm.createScript",
		"vm.SourceTextModule":
	case "Function": // also a type to compare with, as in { type: Function }
		code.when = func(call syntax.Call) bool { return call.Arg(0).Exists() || call.Spreads() }
	case "Reflect.construct", "Reflect.apply":
		code.when = func(call syntax.Call) bool { return call.Arg(0).Refers("Function") }
	case "import":
		code.instead, code.when = "put the code in a module of the project and import that", importsText
	case "setTimeout", "setInterval":
		code.instead, code.when = "pass a function, not a string", firstIsText
	case "worker_threads.Worker":
		code.instead = "put the worker's code in a file and pass its path"
		code.when = func(call syntax.Call) bool { return call.Keyword("eval").Kind() == kind.True }
	default:
		return scriptProcess(name)
	}
	return code
}

// importsText holds for import("data:..."), whose address is the code itself.
func importsText(call syntax.Call) bool {
	address, known := call.Arg(0).Constant()
	if !known {
		address = strings.TrimLeft(call.Arg(0).Text(), "'\"`")
	}
	return strings.HasPrefix(address, "data:") && !strings.HasPrefix(address, "data:application/json")
}

func scriptProcess(name string) danger {
	process := danger{rule: &processRule, instead: scriptInsteadOfProcess}
	switch name {
	case "child_process.spawn", "child_process.spawnSync", "child_process.execFile", "child_process.execFileSync",
		"cross-spawn.sync", "cross-spawn.spawn", "execa.execa", "execa.execaSync", "execa.sync", "node-pty.spawn",
		"Bun.spawn", "Bun.spawnSync", "bun.spawn", "bun.spawnSync", "Deno.Command", "process.execve":
		process.command = scriptCommand
	case "execa", "cross-spawn": // the module itself can be called
		process.when, process.command = always, scriptCommand
	case "child_process.*":
		process.when = always
	case "child_process.exec", "child_process.execSync", "child_process.fork", "child_process.ChildProcess().spawn",
		"execa.$", "execa.execaCommand", "execa.execaCommandSync", "execa.execaNode", "shelljs.exec", "zx.$",
		"Bun.$", "bun.$", "Deno.run":
	default:
		return danger{}
	}
	return process
}

// scriptCommand wants every later argument in plain sight, since any of them may be options that ask for a shell.
func scriptCommand(call syntax.Call) syntax.Node {
	for later := call.Arg(1); later.Exists(); later = later.Next() {
		if !later.Is(kind.Array, kind.Object, kind.ArrowFunction, kind.FunctionExpression) {
			return syntax.Node{}
		}
		for property := range later.Children() {
			if later.Kind() == kind.Object && (!property.Is(kind.Pair, kind.ShorthandPropertyIdentifier) ||
				property.Child(0).Kind() == kind.ComputedPropertyName) {
				return syntax.Node{}
			}
		}
	}
	if call.Arg(0).Kind() == kind.TemplateString && call.Arg(0).Parent() == call.Node { // a whole command line
		return syntax.Node{}
	}
	return unlessShell(call, call.Arg(0))
}
