package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// misusesResponse reports whether the promise of an HTTP response, or of its body, is taken for the thing itself.
func misusesResponse(p *Pass, call *shape.Call) bool {
	if p.family == python {
		return strings.HasPrefix(call.Name, "aiohttp.ClientSession().") &&
			words.OneOf(call.Method, "json", "text", "read") &&
			strings.Count(call.Name, "()") == 2 &&
			!strings.HasSuffix(call.Name, "().get()."+call.Method) &&
			!strings.Contains(call.Name, "ws_connect") &&
			NeedsAwait(call.Node)
	}
	readsBody := words.OneOf(call.Method, "json", "text", "blob", "arrayBuffer", "formData", "bytes") &&
		!call.Arg(0).Exists() && isFetchMessage(call.Receiver)
	if !readsBody && !isFetch(call.Name) {
		return false
	}
	return isTakenForResult(call.Node) || isEverReadAsData(call.Node)
}

func isEverReadAsData(promise Node) bool {
	return isReadAsData(promise) || slices.ContainsFunc(flow.UsesOf(flow.AssignedName(promise).Symbol()), isReadAsData)
}

func isFetch(name string) bool {
	return words.OneOf(name, "fetch", "window.fetch", "globalThis.fetch", "node-fetch", "node-fetch.default",
		"undici.fetch")
}

// isFetchMessage reports whether an expression is sure to be a Response or a Request of the Fetch standard.
func isFetchMessage(n Node) bool {
	origin := flow.Origin(n)
	if origin.Is(kind.AwaitExpression) {
		return isFetch(shape.CallAt(flow.Origin(origin.Child(0))).Name)
	}
	b := flow.SoleBinding(origin)
	if b == nil || b.Kind != syntax.BindParameter || b.Unpacked() {
		return false
	}
	if declared := b.Type.Text(); words.OneOf(strings.TrimLeft(declared, ": "), "Response", "Request") {
		return n.File().Module().Own(strings.TrimLeft(declared, ": ")) == nil
	}
	callback := shape.FrameOf(b.Name)
	then := shape.CallTaking(callback)
	return then.Method == "then" && then.Arg(0) == callback && isFetch(shape.CallAt(then.Receiver).Name)
}

// isReadAsData is true of the uses that make no sense for a promise, whatever else is done with it.
func isReadAsData(n Node) bool {
	n = shape.Wrapped(n)
	parent := n.Parent()
	if object, _ := parent.Member(); object == n {
		return isTakenForResult(n) && !shape.IsStoredTo(parent)
	}
	return parent.Is(kind.VariableDeclarator) && parent.Field(field.Name).Is(kind.ObjectPattern, kind.ArrayPattern) ||
		parent.Is(kind.SpreadElement) || flow.NeedsValue(n) ||
		words.OneOf(shape.CallTaking(n).Name, "JSON.stringify", "JSON.parse", "Object.keys", "Object.values",
			"Object.entries")
}
