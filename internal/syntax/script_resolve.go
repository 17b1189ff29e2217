package syntax

import (
	"slices"
	"strings"
)

const globalObject = "globalThis"

func (*scriptDialect) global(name string) string {
	switch name {
	case "window", "global", "self":
		return globalObject
	}
	return name
}

func (d *scriptDialect) member(owner, name string) string {
	switch {
	case owner == globalObject:
		return d.global(name)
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

func (*scriptDialect) called(r *resolver, name string, call Call) []value {
	switch name {
	case "require", "import", "process.getBuiltinModule", "module._load", "jest.requireActual":
		return r.modules(call.Arg(0), scriptModule)
	case "module.createRequire", "module.Module.createRequire":
		return []value{nameValue("require")}
	case "Reflect.get":
		return r.computedMember(r.values(call.Arg(0)), call.Arg(1))
	case "util.promisify":
		return r.wrapped(call.Arg(0))
	case "Object.freeze", "Object.getPrototypeOf", "Promise.resolve", "Promise.all", "__importStar", "__importDefault":
		return r.values(call.Arg(0))
	case "Object.assign":
		return r.union(r.values(call.Arg(0)), r.values(call.Arg(1)))
	case "String":
		return r.concatenate([]value{textValue("")}, r.values(call.Arg(0)))
	}
	return nil
}

func (d *scriptDialect) indexed(_ *resolver, owner, key string, _ Node) []value {
	return []value{nameValue(d.member(owner, key))}
}
