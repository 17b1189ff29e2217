package python

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
)

// namespaceSuffix ends the name of an object's dictionary of attributes.
const namespaceSuffix = ".__dict__"

func (dialect) Global(name string) string {
	if name == "__builtins__" {
		return "builtins"
	}
	return name
}

func (dialect) Member(owner, name string) string {
	switch {
	case name == "__builtins__", name == "__self__" && isBuiltinFunction(owner):
		return "builtins"
	case name == "__call__":
		return owner
	case owner == "builtins" && !isDictionaryMethod(name):
		return name
	case (name == "os" || name == "sys" || name == "subprocess" || name == "builtins") && exposesItsImports(owner):
		return name
	case name == "_os" && exposesItsImports(owner):
		return "os"
	case strings.HasSuffix(owner, "."): // from . import name
		return owner + name
	}
	return owner + "." + name
}

func (dialect) Intrinsic(owner syntax.Node, name string) string {
	switch {
	case name == "__builtins__":
		return "builtins"
	case name == "__globals__" && owner.Exists():
		return "globals()"
	}
	return ""
}

// isDictionaryMethod matters for __builtins__, which is a dictionary outside the main module.
func isDictionaryMethod(name string) bool {
	return name == "__dict__" || name == "get" || name == "__getitem__" || name == "__getattribute__"
}

func isBuiltinFunction(name string) bool {
	switch name {
	case "print", "len", "abs", "repr", "sorted", "getattr", "isinstance", "id", "dir", "min", "max", "sum", "chr",
		"ord":
		return true
	}
	return false
}

// exposesItsImports holds for the standard modules through which os and the like can be reached.
func exposesItsImports(module string) bool {
	switch module {
	case "os", "os.path", "posixpath", "ntpath", "shutil", "subprocess", "pathlib", "platform", "glob", "tempfile",
		"random", "logging", "uuid", "zipfile", "tarfile", "socket", "inspect", "site", "webbrowser", "pty", "ctypes":
		return true
	}
	return false
}

func (d dialect) Called(r *syntax.Resolver, name string, call syntax.Call) []syntax.Value {
	switch name {
	case "getattr", "inspect.getattr_static", "object.__getattribute__":
		found := r.ComputedMember(r.Values(call.Arg(0)), call.Arg(1))
		if fallback := call.Arg(2); fallback.Exists() {
			found = r.Union(found, r.Values(fallback))
		}
		return found
	case "__import__", "importlib.__import__":
		leaf := call.Argument(3, "fromlist").ChildCount() > 0
		return r.Modules(call.Argument(0, "name"), func(module string) string {
			if !leaf {
				module, _, _ = strings.Cut(module, ".")
			}
			return module
		})
	case "importlib.import_module", "pkgutil.resolve_name", "pydoc.locate":
		return r.Modules(call.Argument(0, "name"), func(path string) string {
			return strings.TrimPrefix(strings.Replace(path, ":", ".", 1), "builtins.")
		})
	case "importlib.util.module_from_spec":
		spec, ok := call.Arg(0).Maker()
		if ok && slices.Contains(r.Values(spec.Callee), syntax.NameValue("importlib.util.find_spec")) {
			return r.Modules(spec.Argument(0, "name"), func(module string) string { return module })
		}
	case "vars":
		if object := call.Arg(0); object.Exists() {
			return r.Member(r.Values(object), "__dict__")
		}
	case "staticmethod", "importlib.reload", "copy.copy", "copy.deepcopy", "contextlib.closing",
		"contextlib.nullcontext":
		return r.Values(call.Arg(0))
	case "typing.cast":
		return r.Values(call.Arg(1))
	case "functools.partial":
		return r.Wrapped(call.Arg(0))
	case "chr":
		if code, err := strconv.ParseInt(call.Arg(0).Text(), 0, 32); err == nil {
			return []syntax.Value{syntax.TextValue(string(rune(code)))}
		}
	case "operator.attrgetter()":
		if maker, ok := call.Callee.Maker(); ok {
			return r.ComputedMember(r.Values(call.Arg(0)), maker.Arg(0))
		}
	case "operator.itemgetter()":
		if maker, ok := call.Callee.Maker(); ok {
			return r.Index(r.Values(call.Arg(0)), maker.Arg(0), call.Node)
		}
	}
	return d.lookupMethod(r, name, call)
}

// lookupMethod reads owner.get(key) as owner[key], and owner.__getattribute__(key) as getattr.
func (d dialect) lookupMethod(r *syntax.Resolver, name string, call syntax.Call) []syntax.Value {
	dot := strings.LastIndexByte(name, '.')
	owner := name[:max(dot, 0)]
	switch name[dot+1:] {
	case "get", "__getitem__":
		if key, ok := r.Constant(call.Arg(0)); ok {
			return d.Indexed(r, owner, key, call.Node)
		}
	case "__getattribute__":
		return r.ComputedMember([]syntax.Value{syntax.NameValue(cmp.Or(owner, "builtins"))}, call.Arg(0))
	}
	return nil
}

func (d dialect) Indexed(r *syntax.Resolver, owner, key string, at syntax.Node) []syntax.Value {
	switch owner {
	case "subprocess.Popen": // Popen[bytes] is Popen
		return []syntax.Value{syntax.NameValue(owner)}
	case "sys.modules":
		return []syntax.Value{syntax.NameValue(key)}
	case "builtins":
		return []syntax.Value{syntax.NameValue(d.Member(owner, key))}
	case "globals()":
		return r.Lookup(at.File().Module(), key, at)
	case "locals()", "vars()":
		return r.Lookup(at.Scope(), key, at)
	}
	if object, ok := strings.CutSuffix(owner, namespaceSuffix); ok {
		return []syntax.Value{syntax.NameValue(d.Member(object, key))}
	}
	return nil
}

// Exports knows the names that standard modules share with a dangerous callable,
// where it matters which of two star imports came last.
func (dialect) Exports(module, name string) bool {
	var names string
	switch module {
	case "os":
		names = "system popen execl execle execlp execlpe execv execve execvp execvpe spawnl spawnle spawnv spawnve"
	case "subprocess":
		names = "run call check_call check_output Popen getoutput getstatusoutput"
	case "platform":
		names = "system"
	case "asyncio", "cProfile", "profile", "pdb":
		names = "run"
	case "unittest.mock":
		names = "call"
	case "itertools", "numpy":
		names = "repeat"
	case "threading":
		names = "Timer"
	case "timeit":
		names = "timeit repeat Timer"
	case "pty":
		names = "spawn"
	case "builtins":
		names = "eval exec"
	}
	return slices.Contains(strings.Fields(names), name)
}
