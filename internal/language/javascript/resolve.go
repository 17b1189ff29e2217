package javascript

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

const globalObject = "globalThis"

func (*dialect) Global(name string) string {
	switch name {
	case "window", "global", "self":
		return globalObject
	}
	return name
}

func (d *dialect) Member(owner, name string) string {
	switch {
	case owner == globalObject:
		return d.Global(name)
	case name == "contentWindow":
		return globalObject
	case name == "default":
		return owner
	case name == "require" &&
		slices.Contains([]string{"module", "process.mainModule", "require.main", "import.meta"}, owner):
		return name
	case name == "constructor" && (owner == "Function" || owner == "Function.prototype" || owner == "Object" ||
		strings.HasSuffix(owner, ".constructor")):
		return "Function"
	}
	return owner + "." + name
}

func (*dialect) Intrinsic(owner syntax.Node, name string) string {
	if name == "constructor" && owner.IsFunction() {
		return "Function"
	}
	return ""
}

func (*dialect) Evaluate(_ *syntax.Resolver, n syntax.Node) []syntax.Value {
	if n.Is(kind.Import, kind.MetaProperty) {
		return []syntax.Value{syntax.NameValue(n.Text())}
	}
	if object, name := n.Member(); name.Identifier() == "constructor" {
		// Every object's constructor is a function, as is [].map.
		if _, before := object.Member(); before.Text() == "constructor" || object.Child(0).Kind() == kind.Array {
			return []syntax.Value{syntax.NameValue("Function")}
		}
	}
	return nil
}

func (*dialect) Called(r *syntax.Resolver, name string, call syntax.Call) []syntax.Value {
	switch name {
	case "require", "import", "process.getBuiltinModule", "module._load", "jest.requireActual":
		return r.Modules(call.Arg(0), moduleName)
	case "module.createRequire", "module.Module.createRequire":
		return []syntax.Value{syntax.NameValue("require")}
	case "Reflect.get":
		return r.ComputedMember(r.Values(call.Arg(0)), call.Arg(1))
	case "util.promisify":
		return r.Wrapped(call.Arg(0))
	case "Object.freeze", "Object.getPrototypeOf", "Promise.resolve", "Promise.all", "__importStar", "__importDefault":
		return r.Values(call.Arg(0))
	case "Object.assign":
		return r.Union(r.Values(call.Arg(0)), r.Values(call.Arg(1)))
	case "String":
		return r.Concatenate([]syntax.Value{syntax.TextValue("")}, r.Values(call.Arg(0)))
	}
	return nil
}

func (d *dialect) Indexed(_ *syntax.Resolver, owner, key string, _ syntax.Node) []syntax.Value {
	return []syntax.Value{syntax.NameValue(d.Member(owner, key))}
}

// Feeds returns import("m") for the parameter of import("m").then(callback).
func (*dialect) Feeds(parameter *syntax.Binding) syntax.Node {
	callback := parameter.Name.Symbol().Scope.Node
	if !callback.Is(kind.ArrowFunction, kind.FunctionExpression) || callback.Prev().Exists() {
		return syntax.Node{}
	}
	promise, method := callback.Parent().Parent().Field(field.Function).Member()
	if symbol := promise.Symbol(); symbol != nil && len(symbol.Bindings) == 1 {
		promise = symbol.Bindings[0].Value
	}
	if method.Text() != "then" || promise.Field(field.Function).Kind() != kind.Import {
		return syntax.Node{}
	}
	return promise
}
