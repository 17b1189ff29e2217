package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var aliasedRows = &Rule{
	Name: "aliased-rows", Category: audit.Logic, Severity: audit.Medium, Blocking: true, Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds [row] * n, dict.fromkeys(keys, []) and Array(n).fill([]) where the rows are then changed.",
		Why:     "Every slot holds the same object, so a change to one shows in all.",
		Example: "grid = [[0] * 3] * 3\ngrid[0][0] = 1",
		Instead: "grid = [[0] * 3 for _ in range(3)]\ngrid[0][0] = 1",
	},
	On: []kind.Kind{kind.BinaryOperator},
	Run: func(p *Pass, n Node) {
		if _, operator, _ := shape.Operation(n); operator == "*" {
			reportAliasedRows(p, n, n.ChildOfKind(kind.List).Child(0))
		}
	},
	Callees: []string{"fromkeys", "fill"},
	RunCall: func(p *Pass, call *shape.Call) {
		if call.Name == "dict.fromkeys" {
			reportAliasedRows(p, call.Node, call.Arg(1))
		} else if p.family == script && call.Method == "fill" && isFreshObject(call.Arg(0)) {
			reportFilledRows(p, call)
		}
	},
}

func reportAliasedRows(p *Pass, table, row Node) {
	if _, operator, _ := shape.Operation(row); operator == "*" {
		row = row.ChildOfKind(kind.List)
	}
	if !flow.IsFreshContainer(row) {
		return
	}
	changed, replaced, returned := false, false, shape.Consumer(table).Is(kind.ReturnStatement)
	for _, use := range placesReading(p, table) {
		returned = returned || use.Parent().Is(kind.ReturnStatement)
		if container, _ := shape.Indexing(use.Parent()); container == use {
			changed = changed || flow.IsMutation(use.Parent())
			replaced = replaced || shape.IsStoredTo(use.Parent()) && !flow.IsMutation(use.Parent())
		}
	}
	if (changed || returned) && !replaced {
		p.Report(table, Note{
			Message: "every slot holds the same object",
			Fix:     "make each with a comprehension",
			Advice:  !changed,
		})
	}
}

func isFreshObject(n Node) bool {
	call := shape.CallAt(n)
	return n.Is(kind.Array, kind.Object) || call.Method == "fill" || words.OneOf(call.Name, "Array", "Map", "Set")
}

func reportFilledRows(p *Pass, fill *shape.Call) {
	changed, replaced := false, false
	for _, use := range flow.UsesOf(flow.AssignedName(fill.Node).Symbol()) {
		if row := use.Parent(); row.Is(kind.SubscriptExpression) && row.Child(0) == use {
			replaced = replaced || shape.IsStoredTo(row)
			changed = changed || words.OneOf(shape.MethodCalledOn(row).Method, "push", "add", "set") ||
				shape.IsDereferenced(row) &&
					(shape.IsStoredTo(row.Parent()) || row.Parent().Parent().Is(kind.UpdateExpression))
		}
	}
	if changed && !replaced {
		p.Report(fill.Node, Note{Message: "every slot holds the same object", Fix: "make each with Array.from"})
	}
}

// placesReading returns the uses of the variable, or of the attribute of self, that a value is assigned to.
func placesReading(p *Pass, value Node) []Node {
	target, _ := shape.NamedValue(shape.Consumer(value))
	if target.Is(kind.Attribute) && target.Child(0).Text() == "self" {
		type attributesOf Node
		class := target.Enclosing(kind.ClassDefinition)
		return memo(p, attributesOf(class), func() map[string][]Node {
			places := map[string][]Node{}
			for n := range class.Descendants() {
				if n.Is(kind.Attribute) && n.Child(0).Text() == "self" {
					places[n.Text()] = append(places[n.Text()], n)
				}
			}
			return places
		})[target.Text()]
	}
	return flow.UsesOf(flow.AssignedName(value).Symbol())
}
