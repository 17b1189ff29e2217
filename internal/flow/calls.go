package flow

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// IsMutation reports whether this use of a Python container changes it.
func IsMutation(use Node) bool {
	if container, _ := shape.Indexing(use.Parent()); container == use {
		item := use.Parent()
		return shape.IsStoredTo(item) || shape.IsDeleted(item) || IsMutation(item)
	}
	return use.Parent().Is(kind.AugmentedAssignment) && use.Role() == field.Left ||
		words.OneOf(shape.CallTaking(use).Name, "heapq.heappush", "bisect.insort") ||
		words.OneOf(shape.MethodCalledOn(use).Method, "append", "appendleft", "extend", "insert", "add", "update",
			"setdefault", "pop", "popleft", "popitem", "remove", "discard", "clear", "sort", "reverse")
}

// IsFreshContainer reports whether the expression makes a mutable Python container.
func IsFreshContainer(n Node) bool {
	return n.Is(kind.List, kind.Dictionary, kind.Set, kind.ListComprehension, kind.DictionaryComprehension,
		kind.SetComprehension) ||
		shape.Calls(n, "list", "dict", "set", "bytearray", "collections.defaultdict", "collections.deque",
			"collections.Counter", "collections.OrderedDict")
}

// WaitsOnRequests reports whether the call sends a request through the requests package.
func WaitsOnRequests(call *shape.Call) bool {
	dot := strings.LastIndexByte(call.Name, '.')
	return words.OneOf(call.Name[:max(dot, 0)], "requests", "requests.api", "requests.Session()", "requests.session()",
		"requests.sessions.Session()") &&
		IsHTTPVerb(call.Name[dot+1:])
}

func IsHTTPVerb(name string) bool {
	return words.OneOf(name, "get", "post", "put", "patch", "delete", "head", "options", "request")
}

func IsLogging(call shape.Call) bool {
	return call.Name == "print" ||
		words.Has(shape.LastName(call.Receiver), "log", "logger", "logging", "console", "warnings") &&
			call.Method != "Fatal"
}

// IsValidator reports whether a function's name says that it checks its argument.
func IsValidator(name string) bool {
	return words.Has(name, "validate", "valid", "check", "verify", "ensure", "require", "assert", "allowed", "safe")
}

// CalledFunction returns the one function of this file that a call runs, or nil.
func CalledFunction(call *shape.Call) *syntax.Function {
	if call.Name != "" || len(BindingsOf(call.Callee)) > 1 {
		return nil
	}
	if definitions := call.Callee.Definitions(); len(definitions) == 1 {
		return shape.FunctionAt(definitions[0])
	}
	return nil
}
