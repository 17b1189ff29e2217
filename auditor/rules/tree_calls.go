package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// Call is a call with its callee resolved. The zero Call matches nothing.
type Call struct {
	syntax.Call
	// Name is the qualified name of the callee, or "" if the file defines it.
	Name string
	// Method is the callee's last name as written, and Receiver what precedes its dot.
	Method   string
	Receiver Node
}

func isCall(n Node) bool { return n.Is(kind.Call, kind.CallExpression, kind.NewExpression) }

func callAt(n Node) Call {
	plain, ok := n.AsCall()
	if !ok {
		return Call{}
	}
	receiver, _ := plain.Callee.Member()
	return Call{
		Call:     plain,
		Name:     qualifiedName(plain.Callee),
		Method:   lastName(plain.Callee),
		Receiver: receiver.Unwrap(),
	}
}

// qualifiedName returns the first name that the expression may stand for. An
// attribute of self is never sure to be anything, and still counts here.
func qualifiedName(n Node) string {
	if names := n.Names(); len(names) > 0 {
		return names[0]
	}
	return ""
}

// calls reports whether the node is a call of one of the qualified names.
func calls(n Node, names ...string) bool {
	call, ok := n.AsCall()
	return ok && call.Callee.Refers(names...)
}

// methodCalledOn returns the call n.method(...), if n is its receiver.
func methodCalledOn(n Node) Call {
	member := consumer(n)
	if object, _ := member.Member(); object.Unwrap() != n.Unwrap() || member.Role() != field.Function {
		return Call{}
	}
	return callAt(member.Parent())
}

// callTaking returns the call that has the expression as an argument.
func callTaking(n Node) Call {
	list := consumer(n)
	if list.Is(kind.KeywordArgument) {
		list = list.Parent()
	}
	switch {
	case list.Is(kind.ArgumentList, kind.Arguments):
		return callAt(list.Parent())
	case n.Role() == field.Arguments:
		return callAt(list)
	}
	return Call{}
}

// isMutation reports whether this use of a Python container changes it.
func isMutation(use Node) bool {
	if container, _ := indexing(use.Parent()); container == use {
		item := use.Parent()
		return isStoredTo(item) || isDeleted(item) || isMutation(item)
	}
	return use.Parent().Is(kind.AugmentedAssignment) && use.Role() == field.Left ||
		oneOf(callTaking(use).Name, "heapq.heappush", "bisect.insort") ||
		oneOf(methodCalledOn(use).Method, "append", "appendleft", "extend", "insert", "add", "update", "setdefault",
			"pop", "popleft", "popitem", "remove", "discard", "clear", "sort", "reverse")
}

// isFreshContainer reports whether the expression makes a mutable Python container.
func isFreshContainer(n Node) bool {
	return n.Is(
		kind.List,
		kind.Dictionary,
		kind.Set,
		kind.ListComprehension,
		kind.DictionaryComprehension,
		kind.SetComprehension,
	) ||
		calls(n, "list", "dict", "set", "bytearray", "collections.defaultdict", "collections.deque",
			"collections.Counter", "collections.OrderedDict")
}

// waitsOnRequests reports whether the call sends a request through the requests package.
func waitsOnRequests(call *Call) bool {
	dot := strings.LastIndexByte(call.Name, '.')
	return oneOf(call.Name[:max(dot, 0)], "requests", "requests.api", "requests.Session()", "requests.session()",
		"requests.sessions.Session()") &&
		isHTTPVerb(call.Name[dot+1:])
}

func isHTTPVerb(name string) bool {
	return oneOf(name, "get", "post", "put", "patch", "delete", "head", "options", "request")
}

func isLogging(call Call) bool {
	return call.Name == "print" ||
		hasWord(lastName(call.Receiver), "log", "logger", "logging", "console", "warnings") && call.Method != "Fatal"
}

// isValidator reports whether a function's name says that it checks its argument.
func isValidator(name string) bool {
	return hasWord(name, "validate", "valid", "check", "verify", "ensure", "require", "assert", "allowed", "safe")
}

// calledFunction returns the one function of this file that a call runs, or nil.
func (p *Pass) calledFunction(call *Call) *syntax.Function {
	if call.Name != "" || len(bindingsOf(call.Callee)) > 1 {
		return nil
	}
	if definitions := call.Callee.Definitions(); len(definitions) == 1 {
		return p.functionAt(definitions[0])
	}
	return nil
}
