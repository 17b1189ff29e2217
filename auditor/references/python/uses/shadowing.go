package uses

import (
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// MayBeShadowed is true of a standard module that projects name their own after, as they do secrets and statistics.
func MayBeShadowed(top string) bool {
	switch top {
	// Python itself, or nearly any program, would break if one of these were replaced.
	case "abc",
		"argparse", "asyncio", "base64", "bisect", "builtins", "collections", "concurrent", "contextlib", "copy",
		"csv", "dataclasses", "datetime", "decimal", "enum", "fnmatch", "fractions", "functools", "glob",
		"hashlib", "heapq", "hmac", "importlib", "inspect", "io", "itertools", "json", "logging", "math",
		"multiprocessing", "operator", "os", "pathlib", "pickle", "random", "re", "shlex", "shutil", "socket",
		"sqlite3", "ssl", "string", "struct", "subprocess", "sys", "tempfile", "textwrap", "threading", "time",
		"traceback", "types", "typing", "unittest", "urllib", "uuid", "warnings", "weakref", "zipfile",
		"zlib":
		return false
	}
	return true
}

// MayBeOwnModule reports whether a standard module's name could mean a module of the project in this file.
func MayBeOwnModule(file *flow.Facts, top string) bool {
	type key struct{}
	return MayBeShadowed(top) &&
		!flow.Memo(file, key{}, func() map[string]bool { return modulesUsedAsStandard(file.File) })[top]
}

// modulesUsedAsStandard returns the packages that the file takes a real member from.
func modulesUsedAsStandard(file *syntax.File) map[string]bool {
	used := map[string]bool{}
	take := func(module, member string) {
		object, _ := stdlib.Import(module)
		if _, presence := object.Member(member); presence == stdlib.Present {
			used[object.Package()] = true
		}
	}
	for _, imported := range file.Imports() {
		module, member := imported.Module, imported.Member
		if dot := strings.LastIndexByte(module, '.'); dot > 0 {
			take(module[:dot], module[dot+1:])
		}
		take(module, member)
	}
	for n := range file.NodesOf(kind.Attribute) {
		if object, name := n.Member(); object.Symbol() != nil {
			if imported := object.Symbol().Bindings[0].Import; imported != nil {
				take(imported.Target, name.Identifier())
			}
		}
	}
	return used
}
