package shape

import (
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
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

func IsCall(n Node) bool { return n.Is(kind.Call, kind.CallExpression, kind.NewExpression) }

func CallAt(n Node) Call {
	plain, ok := n.AsCall()
	if !ok {
		return Call{}
	}
	receiver, _ := plain.Callee.Member()
	return Call{
		Call:     plain,
		Name:     QualifiedName(plain.Callee),
		Method:   LastName(plain.Callee),
		Receiver: receiver.Unwrap(),
	}
}

// QualifiedName returns the first name that the expression may stand for. An
// attribute of self is never sure to be anything, and still counts here.
func QualifiedName(n Node) string {
	if names := n.Names(); len(names) > 0 {
		return names[0]
	}
	return ""
}

// Calls reports whether the node is a call of one of the qualified names.
func Calls(n Node, names ...string) bool {
	call, ok := n.AsCall()
	return ok && call.Callee.Refers(names...)
}

// MethodCalledOn returns the call n.method(...), if n is its receiver.
func MethodCalledOn(n Node) Call {
	member := Consumer(n)
	if object, _ := member.Member(); object.Unwrap() != n.Unwrap() || member.Role() != field.Function {
		return Call{}
	}
	return CallAt(member.Parent())
}

// CallTaking returns the call that has the expression as an argument.
func CallTaking(n Node) Call {
	list := Consumer(n)
	if list.Is(kind.KeywordArgument) {
		list = list.Parent()
	}
	switch {
	case list.Is(kind.ArgumentList, kind.Arguments):
		return CallAt(list.Parent())
	case n.Role() == field.Arguments:
		return CallAt(list)
	}
	return Call{}
}

// RouteOf returns the path that a Python decorator such as @app.get("/") serves.
func RouteOf(decorator Node) (path string, ok bool) {
	if !decorator.Is(kind.Decorator) {
		return "", false
	}
	call := CallAt(decorator.Child(0))
	path, isLiteral := StringLiteral(call.Arg(0))
	return path, isLiteral && (path == "" || path[0] == '/') && call.Receiver.Exists() &&
		words.OneOf(call.Method, "route", "api_route", "websocket",
			"get", "post", "put", "patch", "delete", "head", "options")
}
