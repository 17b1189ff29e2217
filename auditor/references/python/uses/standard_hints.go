package uses

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
)

// pythonWayFor returns what Python has in place of a member that is known from
// another language or another type, or "".
func pythonWayFor(owner stdlib.Object, name string) string {
	// Of the right names in a row, the first that the owner has is the one.
	for _, row := range [...]struct{ wrong, right string }{
		{"push add append enqueue", "append add put"},
		{"addAll add_all extend concat", "extend update"},
		{"parse", "loads"},
		{"stringify", "dumps"},
		{"trim", "strip"},
		{"trimStart", "lstrip"},
		{"trimEnd", "rstrip"},
		{"toUpperCase to_upper uppercase to_uppercase", "upper"},
		{"toLowerCase to_lower lowercase to_lowercase", "lower"},
		{"startsWith starts_with", "startswith"},
		{"endsWith ends_with", "endswith"},
		{"replaceAll replace_all", "replace"},
		{"indexOf index_of find", "index"},
		{"iteritems entries", "items"},
		{"iterkeys keySet", "keys"},
		{"itervalues", "values"},
		{"getOrDefault get_or_default", "get"},
		{"shift", "popleft pop"},
		{"merge putAll", "update"},
		{"hours minutes milliseconds total_hours total_minutes", "total_seconds"},
		{"ceiling", "ceil"},
	} {
		if !slices.Contains(strings.Fields(row.wrong), name) {
			continue
		}
		for right := range strings.FieldsSeq(row.right) {
			if _, presence := owner.Member(right); presence == stdlib.Present {
				return right
			}
		}
	}
	if owner.Kind != stdlib.Instance {
		return ""
	}
	return pythonIdiomFor(name)
}

func pythonIdiomFor(name string) string {
	switch name {
	case "contains", "includes", "has", "has_key", "containsKey", "contains_key":
		return "the in operator"
	case "length", "len":
		return "len()"
	case "isEmpty", "is_empty":
		return "not, as in `if not items`"
	case "toString", "to_string":
		return "str()"
	case "substring", "substr", "charAt":
		return "an index or a slice"
	case "forEach", "for_each":
		return "a for loop"
	case "reverse", "reversed":
		return "reversed(), or the slice [::-1]"
	}
	return ""
}

// StandardHomeOf returns the much-used module that a name is usually imported from, or "".
func StandardHomeOf(name string) string {
	for _, path := range [...]string{
		"pathlib", "dataclasses", "collections", "collections.abc", "typing", "functools", "itertools", "contextlib",
		"enum", "datetime", "decimal", "abc", "math", "copy", "uuid", "io", "heapq",
		"concurrent.futures", "urllib.parse",
	} {
		module, _ := stdlib.Import(path)
		member, presence := module.Member(name)
		if presence == stdlib.Present && (member.Kind != stdlib.Unknown || path == "typing") {
			return path
		}
	}
	return ""
}

func python3ModuleFor(module string) string {
	switch module {
	case "urllib2":
		return "urllib.request"
	case "urlparse":
		return "urllib.parse"
	case "httplib":
		return "http.client"
	case "BaseHTTPServer", "SimpleHTTPServer":
		return "http.server"
	case "StringIO", "cStringIO":
		return "io"
	case "cPickle":
		return "pickle"
	case "ConfigParser", "SocketServer", "Tkinter", "Queue":
		return strings.ToLower(module)
	}
	return ""
}

// forwardsToDefaultClass is true of json's functions when no cls is given: they
// take any keyword, but only to hand it to a class that refuses it.
func forwardsToDefaultClass(call syntax.Call, callee stdlib.Object) bool {
	switch callee.String() {
	case "json.dump", "json.dumps", "json.load", "json.loads":
		return !call.Keyword("cls").Exists() && !call.Spreads() && !call.Keyword("strict").Exists()
	}
	return false
}
