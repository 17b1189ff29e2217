package syntax

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// namespaceSuffix ends the name of an object's dictionary of attributes.
const namespaceSuffix = ".__dict__"

func (pythonDialect) global(name string) string {
	if name == "__builtins__" {
		return "builtins"
	}
	return name
}

func (pythonDialect) member(owner, name string) string {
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

func (d pythonDialect) called(r *resolver, name string, call Call) []value {
	switch name {
	case "getattr", "inspect.getattr_static", "object.__getattribute__":
		found := r.computedMember(r.values(call.Arg(0)), call.Arg(1))
		if fallback := call.Arg(2); fallback.Exists() {
			found = r.union(found, r.values(fallback))
		}
		return found
	case "__import__", "importlib.__import__":
		leaf := call.Argument(3, "fromlist").ChildCount() > 0
		return r.modules(call.Argument(0, "name"), func(module string) string {
			if !leaf {
				module, _, _ = strings.Cut(module, ".")
			}
			return module
		})
	case "importlib.import_module", "pkgutil.resolve_name", "pydoc.locate":
		return r.modules(call.Argument(0, "name"), func(path string) string {
			return strings.TrimPrefix(strings.Replace(path, ":", ".", 1), "builtins.")
		})
	case "importlib.util.module_from_spec":
		spec, ok := call.Arg(0).Maker()
		if ok && slices.Contains(r.values(spec.Callee), nameValue("importlib.util.find_spec")) {
			return r.modules(spec.Argument(0, "name"), func(module string) string { return module })
		}
	case "vars":
		if object := call.Arg(0); object.Exists() {
			return r.member(r.values(object), "__dict__")
		}
	case "staticmethod", "importlib.reload", "copy.copy", "copy.deepcopy", "contextlib.closing",
		"contextlib.nullcontext":
		return r.values(call.Arg(0))
	case "typing.cast":
		return r.values(call.Arg(1))
	case "functools.partial":
		return r.wrapped(call.Arg(0))
	case "chr":
		if code, err := strconv.ParseInt(call.Arg(0).Text(), 0, 32); err == nil {
			return []value{textValue(string(rune(code)))}
		}
	case "operator.attrgetter()":
		if maker, ok := call.Callee.Maker(); ok {
			return r.computedMember(r.values(call.Arg(0)), maker.Arg(0))
		}
	case "operator.itemgetter()":
		if maker, ok := call.Callee.Maker(); ok {
			return r.index(r.values(call.Arg(0)), maker.Arg(0), call.Node)
		}
	}
	return d.lookupMethod(r, name, call)
}

// lookupMethod reads owner.get(key) as owner[key], and owner.__getattribute__(key) as getattr.
func (d pythonDialect) lookupMethod(r *resolver, name string, call Call) []value {
	dot := strings.LastIndexByte(name, '.')
	owner := name[:max(dot, 0)]
	switch name[dot+1:] {
	case "get", "__getitem__":
		if key, ok := r.constant(call.Arg(0)); ok {
			return d.indexed(r, owner, key, call.Node)
		}
	case "__getattribute__":
		return r.computedMember([]value{nameValue(cmp.Or(owner, "builtins"))}, call.Arg(0))
	}
	return nil
}

func (d pythonDialect) indexed(r *resolver, owner, key string, at Node) []value {
	switch owner {
	case "sys.modules":
		return []value{nameValue(key)}
	case "builtins":
		return []value{nameValue(d.member(owner, key))}
	case "globals()":
		return r.lookup(r.file.module, key, at)
	case "locals()", "vars()":
		return r.lookup(at.Scope(), key, at)
	}
	if object, ok := strings.CutSuffix(owner, namespaceSuffix); ok {
		return []value{nameValue(d.member(object, key))}
	}
	return nil
}
