package sentinel

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const (
	pythonInsteadOfEval    = "parse the value with ast.literal_eval or json.loads, or look the operation up in a dict of functions"
	pythonInsteadOfExec    = "write the code as a function or module and call it; for computed names use a dict or setattr"
	pythonInsteadOfProcess = "do the work in Python, with pathlib, shutil or the tool's own library"
)

func pythonDanger(name string) danger {
	code := danger{rule: &dynamicCodeRule, instead: pythonInsteadOfExec}
	switch name {
	case "eval":
		code.instead = pythonInsteadOfEval
	case "exec", "execfile", "runpy.run_path", "runpy.run_module", "code.interact", "six.exec_",
		"code.InteractiveInterpreter().runsource", "code.InteractiveInterpreter().runcode",
		"code.InteractiveConsole().runsource", "code.InteractiveConsole().runcode",
		"code.InteractiveConsole().push", "code.InteractiveConsole().interact",
		"pdb.run", "pdb.runeval", "pdb.runctx", "cProfile.run", "cProfile.runctx", "profile.run", "profile.runctx",
		"concurrent.interpreters.create().exec", "ctypes.pythonapi.PyRun_SimpleString":
	case "timeit.timeit", "timeit.repeat", "timeit.Timer":
		code.instead = "pass a function to time, not its source"
		code.when = func(call syntax.Call) bool { return call.Argument(0, "stmt").IsText() }
	case "types.FunctionType", "types.LambdaType":
		code.when = func(call syntax.Call) bool { return isCompiled(call.Argument(0, "code")) }
	default:
		return pythonProcess(name)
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

func pythonProcess(name string) danger {
	process := danger{rule: &processRule, instead: pythonInsteadOfProcess}
	dot := strings.LastIndexByte(name, '.')
	switch owner, function := name[:max(dot, 0)], name[dot+1:]; {
	case owner == "":
		return danger{}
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
	case "subprocess.run",
		"subprocess.call",
		"subprocess.check_call",
		"subprocess.check_output",
		"subprocess.Popen",
		"psutil.Popen":
		process.command = subprocessCommand
	case "asyncio.create_subprocess_exec", "asyncio.subprocess.create_subprocess_exec":
		process.command = func(call syntax.Call) syntax.Node { return unlessShell(call, call.Arg(0)) }
	case "pty.spawn":
		process.command = argument(0)
	case "anyio.run_process", "anyio.open_process", "trio.run_process", "trio.lowlevel.open_process":
		process.command = func(call syntax.Call) syntax.Node {
			if call.Arg(0).IsText() { // a string goes to the shell
				return syntax.Node{}
			}
			return subprocessCommand(call)
		}
	case "subprocess.*":
		process.when = always
	case "subprocess.getoutput", "subprocess.getstatusoutput", "commands.getoutput", "commands.getstatusoutput",
		"asyncio.create_subprocess_shell", "asyncio.subprocess.create_subprocess_shell",
		"_posixsubprocess.fork_exec", "_winapi.CreateProcess", "multiprocessing.util.spawnv_passfds", "distutils.spawn.spawn",
		"pexpect.spawn", "pexpect.spawnu", "pexpect.run", "pexpect.popen_spawn.PopenSpawn", "sh.Command", "invoke.run",
		"get_ipython().system", "get_ipython().getoutput", "IPython.get_ipython().system", "IPython.get_ipython().getoutput":
	default:
		return danger{}
	}
	return process
}

// osProcess leaves out fork, which runs no other program.
func osProcess(process danger, function string) danger {
	switch function {
	case "system", "popen", "popen2", "popen3", "popen4", "startfile":
	case "execl", "execle", "execlp", "execlpe", "execv", "execve", "execvp", "execvpe", "posix_spawn", "posix_spawnp":
		process.command = argument(0)
	case "spawnl", "spawnle", "spawnlp", "spawnlpe", "spawnv", "spawnve", "spawnvp", "spawnvpe":
		process.command = argument(1)
	default:
		return danger{}
	}
	return process
}

func subprocessCommand(call syntax.Call) syntax.Node {
	if call.Arg(1).Exists() { // executable and shell can be given by position
		return syntax.Node{}
	}
	return unlessShell(call, call.Argument(0, "args"))
}
