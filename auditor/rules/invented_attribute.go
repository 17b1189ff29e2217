package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project/pymodules/stdlib"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

var inventedAttribute = &Rule{
	Name:      "invented-attribute",
	Category:  audit.Truthfulness,
	Severity:  audit.High,
	Blocking:  true,
	CWE:       440,
	Languages: python,
	Doc: audit.Doc{
		What: "Finds attributes that a standard module, class or value lacks in every Python from 3.9 to 3.14, such as " +
			"json.parse and list.push. It is advice where a subclass or other code could add one, and quiet if the " +
			"file assigns the attribute or tests for it.",
		Why:     "The line raises AttributeError whenever it runs.",
		Example: "import json\n\nevent = json.parse('{}')",
		Instead: "import json\n\nevent = json.loads('{}')",
	},
	On: []kind.Kind{kind.Attribute},
	Run: func(p *Pass, n syntax.Node) {
		object, name := n.Member()
		owner := standardValueOf(p, object)
		_, presence := owner.Member(name.Identifier())
		if presence < stdlib.Unlikely || nameTricksOf(p).attributes[name.Identifier()] {
			return
		}
		if object.Is(kind.Attribute) && nameTricksOf(p).attributes[object.LastChild().Identifier()] {
			return // the owner itself is replaced somewhere
		}
		note := missingMemberNote(p, owner.Object, name.Identifier(), presence)
		if owner.Kind == stdlib.Instance && isNarrowed(p, object) {
			return
		}
		if owner.Kind == stdlib.Instance && (owner.declared || presence == stdlib.Unlikely) {
			// Subclasses and other code add data freely, but seldom another language's methods.
			foreign := pythonWayFor(owner.Object, name.Text()) != ""
			if !foreign && n.Role() != field.Function {
				return
			}
			note.Advice = note.Advice || !foreign
		}
		p.reportFailure(name, "AttributeError", note)
	},
}

// isNarrowed reports whether some test asks for the type of the variable.
func isNarrowed(p *Pass, variable syntax.Node) bool {
	type key struct{ *syntax.Symbol }
	symbol := variable.Symbol()
	return symbol != nil && memo(p, key{symbol}, func() bool {
		return slices.ContainsFunc(symbol.Uses, func(use syntax.Node) bool {
			call, _ := use.Parent().Parent().AsCall()
			return use.Role() == field.Subject || call.Callee.Refers("isinstance", "type")
		})
	})
}

func missingMemberNote(p *Pass, owner stdlib.Object, name string, presence stdlib.Presence) Note {
	note := Note{
		Message: fmt.Sprintf("%s has no attribute %s in any Python from 3.9 to 3.14", owner, name),
		Fix: suggesting(
			p.didYouMean(name, owner.Names()),
			"use what "+owner.String()+" really offers, or write the code yourself",
		),
		Advice: presence != stdlib.Absent || mayBeOwnModule(p, owner.Package()),
	}
	if way := pythonWayFor(owner, name); way != "" {
		note.Fix = "use " + way
	} else if owner.String() == "datetime" {
		if class, _ := owner.Member("datetime"); slices.Contains(slices.Collect(class.Names()), name) {
			note.Fix = "write datetime.datetime." + name
		}
	} else if owner.String() == "logging" && words.IsConstantName(name) && !words.IsConstantName(p.didYouMean(name, owner.Names())) {
		return note.doubted() // projects add levels of their own, from any file
	}
	return note
}

// pythonWayFor returns what Python has in place of a member that is known from
// another language or another type, or "".
func pythonWayFor(owner stdlib.Object, name string) string {
	// Of the right names in a row, the first that the owner has is the one.
	for _, row := range [...]struct{ wrong, right string }{
		{"push add append enqueue", "append add put"},
		{"addAll add_all extend concat", "extend update"},
		{"parse", "loads"}, {"stringify", "dumps"}, {"trim", "strip"}, {"trimStart", "lstrip"}, {"trimEnd", "rstrip"},
		{"toUpperCase to_upper uppercase to_uppercase", "upper"}, {"toLowerCase to_lower lowercase to_lowercase", "lower"},
		{"startsWith starts_with", "startswith"}, {"endsWith ends_with", "endswith"}, {"replaceAll replace_all", "replace"},
		{"indexOf index_of find", "index"}, {"iteritems entries", "items"}, {"iterkeys keySet", "keys"}, {"itervalues", "values"},
		{"getOrDefault get_or_default", "get"}, {"shift", "popleft pop"}, {"merge putAll", "update"},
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
