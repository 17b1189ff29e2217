package python

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	insteadOfEval = "parse the value with ast.literal_eval or json.loads, " +
		"or look the operation up in a dict of functions"
	insteadOfExec    = "write the code as a function or module and call it; for computed names use a dict or setattr"
	insteadOfProcess = "do the work in Python, with pathlib, shutil or the tool's own library"
)

func (python) Danger(name string) language.Danger {
	code := language.Danger{Threat: language.RunsText, Instead: insteadOfExec}
	switch name {
	case "eval":
		code.Instead = insteadOfEval
	case "runpy.run_path", "runpy.run_module", "execfile":
		code.Exposure = audit.LocalFile
	case "code.interact", "code.InteractiveConsole().interact":
		code.Exposure = audit.Console
	case "exec", "six.exec_",
		"code.InteractiveInterpreter().runsource", "code.InteractiveInterpreter().runcode",
		"code.InteractiveConsole().runsource", "code.InteractiveConsole().runcode",
		"code.InteractiveConsole().push",
		"pdb.run", "pdb.runeval", "pdb.runctx", "cProfile.run", "cProfile.runctx", "profile.run", "profile.runctx",
		"concurrent.interpreters.create().exec", "ctypes.pythonapi.PyRun_SimpleString":
	case "timeit.timeit", "timeit.repeat", "timeit.Timer":
		code.Instead = "pass a function to time, not its source"
		code.When = func(call syntax.Call) bool { return call.Argument(0, "stmt").IsText() }
	case "types.FunctionType", "types.LambdaType":
		code.When = func(call syntax.Call) bool { return isCompiled(call.Argument(0, "code")) }
	default:
		return processDanger(name)
	}
	return code
}

// isCompiled holds for a code object that is made at run time. compile alone runs nothing, so it passes.
func isCompiled(code syntax.Node) bool {
	if code.Kind() == kind.Subscript {
		code = code.Child(0)
	}
	return code.Refers("compile()", "compile().co_consts", "marshal.loads()", "marshal.load()", "types.CodeType()",
		"codeop.compile_command()", "code.compile_command()")
}

func processDanger(name string) language.Danger {
	process := language.Danger{Threat: language.StartsProcess, Instead: insteadOfProcess}
	dot := strings.LastIndexByte(name, '.')
	owner, function := name[:max(dot, 0)], name[dot+1:]
	process.Shell = function == "system" || strings.HasPrefix(function, "popen") ||
		strings.HasSuffix(function, "_shell") || function == "getoutput" ||
		function == "getstatusoutput"
	switch {
	case owner == "":
		return language.Danger{}
	case owner == "os" || owner == "posix" || owner == "nt":
		return osProcess(process, function)
	case function == "subprocess_exec" || function == "subprocess_shell":
		if strings.HasPrefix(owner, "asyncio.") {
			return process
		}
	case function == "system" || function == "popen":
		if strings.HasPrefix(owner, "ctypes.") { // the C library's
			return process
		}
	}
	switch name {
	case "subprocess.run", "subprocess.call", "subprocess.check_call", "subprocess.check_output", "subprocess.Popen",
		"psutil.Popen":
		process.Runs, process.Direct = commandOf, isDirect
	case "asyncio.create_subprocess_exec", "asyncio.subprocess.create_subprocess_exec":
		process.Direct = language.AsksForNoShell
	case "pty.spawn":
		process.Direct = language.Always
	case "anyio.run_process", "anyio.open_process", "trio.run_process", "trio.lowlevel.open_process":
		process.Direct = func(call syntax.Call) bool {
			return !call.Arg(0).IsText() && isDirect(call) // a string goes to the shell
		}
	case "subprocess.*":
		process.When = language.Always
	case "subprocess.getoutput", "subprocess.getstatusoutput", "commands.getoutput", "commands.getstatusoutput",
		"asyncio.create_subprocess_shell", "asyncio.subprocess.create_subprocess_shell", "_posixsubprocess.fork_exec",
		"_winapi.CreateProcess", "multiprocessing.util.spawnv_passfds", "distutils.spawn.spawn",
		"pexpect.spawn", "pexpect.spawnu", "pexpect.run", "pexpect.popen_spawn.PopenSpawn", "sh.Command", "invoke.run",
		"get_ipython().system", "get_ipython().getoutput",
		"IPython.get_ipython().system", "IPython.get_ipython().getoutput":
	case "get_ipython().run_cell_magic", "get_ipython().run_line_magic":
		process.When, process.Runs = namesAShellMagic, func(call syntax.Call) syntax.Node { return call.LastChild() }
	default:
		return language.Danger{}
	}
	return process
}

// osProcess leaves out fork, which runs no other program.
func osProcess(process language.Danger, function string) language.Danger {
	switch function {
	case "system", "popen", "popen2", "popen3", "popen4", "startfile":
	case "execl", "execle", "execlp", "execlpe", "execv", "execve", "execvp", "execvpe", "posix_spawn", "posix_spawnp":
		process.Direct = language.Always
	case "spawnl", "spawnle", "spawnlp", "spawnlpe", "spawnv", "spawnve", "spawnvp", "spawnvpe":
		process.Runs, process.Direct = language.Argument(1), language.Always
	default:
		return language.Danger{}
	}
	return process
}

func namesAShellMagic(call syntax.Call) bool {
	magic, _ := call.Arg(0).Constant()
	return slices.Contains([]string{"bash", "sh", "script", "system", "sx", "sc", "!"}, magic)
}

func commandOf(call syntax.Call) syntax.Node { return call.Argument(0, "args") }

// isDirect wants one positional argument, since executable and shell can be given by position.
func isDirect(call syntax.Call) bool { return !call.Arg(1).Exists() && language.AsksForNoShell(call) }
