package rules

import (
	"strings"
	"sync"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

// builtinKindOf returns "Array", "String", "Map" or "Set" for a JavaScript expression that is sure to be one.
func builtinKindOf(n Node) string {
	if bindings := flow.BindingsOf(n); len(bindings) > 1 {
		return ""
	} else if len(bindings) == 1 && bindings[0].Type.Exists() && !bindings[0].Unpacked() {
		return builtinKindNamed(strings.TrimLeft(bindings[0].Type.Text(), ": "))
	}
	value := flow.Origin(n)
	call := shape.CallAt(value)
	switch {
	case value.Is(kind.Array), words.OneOf(call.Name, "Array.from", "Object.keys", "Object.values", "Object.entries"),
		call.Method == "split" && shape.IsString(call.Arg(0)):
		return "Array"
	case value.Is(kind.String, kind.TemplateString), call.Name == "JSON.stringify":
		return "String"
	case value.Is(kind.NewExpression) && words.OneOf(call.Name, "Map", "Set") && call.Callee.Symbol() == nil:
		return call.Name
	}
	return ""
}

func builtinKindNamed(annotation string) string {
	switch {
	case strings.ContainsAny(annotation, "|&("):
		return ""
	case annotation == "string":
		return "String"
	case strings.HasSuffix(annotation, "[]"), strings.HasPrefix(annotation, "Array<"):
		return "Array"
	}
	return ""
}

// borrowedMembers are the names from other languages that a JavaScript built-in lacks, each with what it has instead.
// A list of what it does have would go stale with each edition of the language.
var borrowedMembers = map[string]string{
	"Array": "append:push add:push extend:push contains:includes has:includes remove:splice insert:splice " +
		"size:length len:length count:length isEmpty:length first:at last:at sum:reduce max:reduce min:reduce " +
		"flatten:flat any:some all:every where:filter unique:filter distinct:filter sortBy:sort index:indexOf",
	"String": "contains:includes strip:trim lstrip:trimStart rstrip:trimEnd lower:toLowerCase upper:toUpperCase " +
		"startswith:startsWith endswith:endsWith find:indexOf size:length len:length isEmpty:length " +
		"equals:localeCompare equalsIgnoreCase:localeCompare capitalize:toUpperCase reverse:split",
	"Map": "put:set add:set contains:has containsKey:has includes:has remove:delete items:entries map:entries " +
		"filter:entries length:size",
	"Set":  "push:add append:add contains:has includes:has remove:delete map:values filter:values length:size",
	"JSON": "loads:parse load:parse decode:parse dumps:stringify dump:stringify encode:stringify",
	"Math": "sum:sumPrecise mean:sumPrecise average:sumPrecise randint:random randomInt:random ceiling:ceil " +
		"power:pow",
	"Object": "items:entries isEmpty:keys size:keys merge:assign clone:assign deepClone:assign deepCopy:assign " +
		"map:entries forEach:entries",
	"Promise": "sleep:resolve wait:all",
}

// reportBorrowedMember gives only advice, since another file can add to a built-in.
func reportBorrowedMember(p *Pass, access Node) {
	object, member := access.Member()
	name := member.Text()
	if access.Role() != field.Function && name != "length" || !borrowedNames()[name] {
		return
	}
	owner := builtinKindOf(object)
	if object.Is(kind.Identifier) && object.Symbol() == nil &&
		words.OneOf(object.Text(), "JSON", "Math", "Object", "Promise") {
		owner = object.Text()
	}
	for pair := range strings.FieldsSeq(borrowedMembers[owner]) {
		if right, isWrong := strings.CutPrefix(pair, name+":"); isWrong && !isAddedHere(p, name) {
			p.Report(access, Note{
				Message:  "JavaScript's " + owner + " has no " + name,
				Fix:      "use " + right + ", or write the code yourself",
				Advice:   true,
				Severity: audit.Medium,
			})
		}
	}
}

var borrowedNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, pairs := range borrowedMembers {
		for pair := range strings.FieldsSeq(pairs) {
			name, _, _ := strings.Cut(pair, ":")
			names[name] = true
		}
	}
	return names
})

// isAddedHere reports whether the file assigns a member of that name to anything.
func isAddedHere(p *Pass, name string) bool {
	type added string
	return memo(p, added(name), func() bool { return words.Contains(p.File.Source, "."+name+" =") })
}
