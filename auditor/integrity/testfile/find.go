package testfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/words"
)

func (f *File) findChecks() {
	read := scriptCheck
	switch f.Syntax.Language {
	case audit.Python:
		read = pythonCheck
	case audit.Go:
		read = goCheck
	}
	tables := map[syntax.Node]bool{}
	for _, n := range f.branches {
		if table := tableAt(n); table.Exists() && !tables[table] {
			tables[table] = true
			f.addRows(table)
		}
		check, found := read(n)
		if !found || check.Form == Opaque {
			if delegated, isHelper := f.helperCheck(n); isHelper {
				check, found = delegated, true
			}
		}
		if found {
			check.Unit, check.Node = f.unitAt(n), cmp.Or(check.Node, n)
			check.Unit.Checks = append(check.Unit.Checks, &check)
		}
	}
	for _, unit := range f.Units {
		for _, check := range unit.Checks {
			if check.Form != Row {
				f.findDeath(check)
			}
		}
	}
	for _, unit := range f.Units {
		for _, check := range unit.Checks {
			if check.Helper != nil {
				check.Strength = check.Helper.Strength()
			}
		}
	}
}

// helperCheck reads a call of a function in this file, or of one whose name or arguments say that it checks.
func (f *File) helperCheck(n syntax.Node) (Check, bool) {
	call, isCall := n.AsCall()
	if !isCall {
		return Check{}, false
	}
	name := LastName(call.Callee)
	object, _ := call.Callee.Member()
	if helper := f.helpers[name]; helper != nil && (words.OneOf(object.Text(), "", "self", "this", "s", "suite")) {
		return Check{Form: Opaque, Helper: helper}, true
	}
	isStatement := cmp.Or(n.Enclosing(kind.ExpressionStatement), n).Child(0)
	checks := name != "expect" && !strings.HasPrefix(name, "assertions") &&
		(words.HasAnyPrefix(strings.ToLower(name), "assert", "expect") ||
			strings.HasPrefix(call.Callee.Text(), "expectType") ||
			Bare(isStatement) == n && words.HasAnyPrefix(strings.ToLower(name), "verify", "check_", "ensure"))
	if f.Syntax.Language == audit.Go && Bare(isStatement) == n {
		checks = checks || slices.ContainsFunc(slices.Collect(call.Args()), isTester)
	}
	return Check{Form: Opaque, Strength: Exact}, checks
}

// tableAt returns the list of cases that a loop or a parametrised test goes through.
func tableAt(n syntax.Node) (table syntax.Node) {
	if n.Is(kind.ForStatement, kind.ForInStatement, kind.RangeClause) {
		table = n.Field(field.Right)
	} else if call, isCall := n.AsCall(); isCall {
		switch LastName(call.Callee) {
		case "parametrize":
			table = call.Argument(1, "argvalues")
		case "each", "for", "expand":
			table = call.Arg(0)
		case "forEach":
			table, _ = call.Callee.Member()
		}
	}
	if items, isCall := table.AsCall(); isCall && words.OneOf(LastName(items.Callee), "items", "entries", "enumerate") {
		table = cmp.Or(items.Arg(0), items.Callee.Child(0))
	}
	table = Bare(cmp.Or(ValueOf(Bare(table)), table))
	if table.Is(kind.CompositeLiteral) {
		return table.Field(field.Body)
	}
	if table.Is(kind.List, kind.Tuple, kind.Array, kind.Dictionary, kind.Object) {
		return table
	}
	return syntax.Node{}
}

func (f *File) addRows(table syntax.Node) {
	unit := f.unitAt(table)
	for row := range table.Children() {
		check := &Check{Unit: unit, Node: row, Form: Row, Strength: Exact}
		if call, isCall := row.AsCall(); isCall {
			for mark := range call.Keyword("marks").Descendants() {
				if skip := pythonMark(mark); skip != nil && skip.Certain {
					check.Dead = skip.How
				}
			}
		}
		unit.Checks = append(unit.Checks, check)
	}
}
