package rules

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var aliasedRows = &Rule{
	Name: "aliased-rows", Category: audit.Logic, Severity: audit.Medium, Blocking: true, Languages: python,
	Doc: audit.Doc{
		What:    "Finds [row] * n and dict.fromkeys(keys, []) where the rows are then changed.",
		Why:     "Every slot holds the same object, so a change to one shows in all.",
		Example: "grid = [[0] * 3] * 3\ngrid[0][0] = 1",
		Instead: "grid = [[0] * 3 for _ in range(3)]\ngrid[0][0] = 1",
	},
	On: []kind.Kind{kind.BinaryOperator},
	Run: func(p *Pass, n Node) {
		if list, operator, _ := operation(n); operator == "*" && list.Is(kind.List) {
			reportAliasedRows(p, n, list.Child(0))
		}
	},
	RunCall: func(p *Pass, call *Call) {
		if call.Name == "dict.fromkeys" {
			reportAliasedRows(p, call.Node, call.Arg(1))
		}
	},
}

func reportAliasedRows(p *Pass, table, row Node) {
	if repeated, operator, _ := operation(row); operator == "*" {
		row = repeated
	}
	if !isFreshContainer(row) {
		return
	}
	changed, replaced, returned := false, false, consumer(table).Is(kind.ReturnStatement)
	for _, use := range usesOf(assignedName(table).Symbol()) {
		returned = returned || use.Parent().Is(kind.ReturnStatement)
		if container, _ := indexing(use.Parent()); container == use {
			changed, replaced = changed ||
				isMutation(use.Parent()), replaced ||
				isStoredTo(use.Parent()) && !isMutation(use.Parent())
		}
	}
	if (changed || returned) && !replaced {
		p.Report(
			table,
			Note{Message: "every slot holds the same object", Fix: "make each with a comprehension", Advice: !changed},
		)
	}
}
