package taint

import (
	"maps"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/words"
)

// reach is the part of a file that may behave otherwise after a change: the top-level statements that were
// edited or that mention an altered name, and those that mention what these define.
type reach struct {
	statements []Node
	reached    []bool
	// names are those that the reached statements define.
	names map[string]bool
	// isWhole is set if they export something that a user need not name, such as a default.
	isWhole bool
}

func reachOf(file *syntax.File, edited audit.LineSet, altered map[string]bool) *reach {
	r := &reach{statements: slices.Collect(file.Root().Children()), names: map[string]bool{}}
	r.reached = make([]bool, len(r.statements))
	var pending []int
	users := map[string][]int{}
	for i, statement := range r.statements {
		if edited != nil && edited.Touches(statement.Line(), statement.EndLine()) ||
			words.MentionsAny(statement.Text(), altered) {
			pending = append(pending, i)
		}
		for name := range words.Names(statement.Text()) {
			if known := users[name]; len(known) == 0 || known[len(known)-1] != i {
				users[name] = append(known, i)
			}
		}
	}
	for defined := r.definitions(file); len(pending) > 0; pending = pending[1:] {
		if at := pending[0]; !r.reached[at] {
			r.reached[at] = true
			for _, name := range r.offered(r.statements[at], defined[at]) {
				r.names[name], pending = true, append(pending, users[name]...)
				delete(users, name)
			}
		}
	}
	return r
}

// definitions lists the names that each statement binds. A method of Go's counts as one.
func (r *reach) definitions(file *syntax.File) map[int][]string {
	defined := map[int][]string{}
	add := func(at Node, name string) {
		defined[r.statementOf(at)] = slices.AppendSeq(defined[r.statementOf(at)], words.Names(strings.Clone(name)))
	}
	for _, symbol := range file.Module().Symbols {
		for _, binding := range symbol.Bindings {
			add(binding.Name, symbol.Name)
		}
	}
	for _, function := range file.Functions() {
		if function.Node.Parent() == file.Root() {
			add(function.Node, function.Name)
		}
	}
	return defined
}

// offered returns what a statement alters. One that defines nothing may add to what it starts with, as app.use() does.
func (r *reach) offered(statement Node, defined []string) []string {
	text := statement.Text()
	if words.HasAnyPrefix(text, "export default", "module.exports", "exports") ||
		strings.HasPrefix(text, "export") && len(defined) == 0 {
		r.isWhole = true
	}
	if first := words.FirstName(text); len(defined) == 0 && statement.File().Module().Own(first) != nil {
		return []string{strings.Clone(first)}
	}
	return defined
}

func (r *reach) statementOf(n Node) int {
	at, _ := slices.BinarySearchFunc(r.statements, n.Start(), func(each Node, start int) int {
		return each.End() - 1 - start
	})
	return at
}

// holds reports whether a function, or with nil the top level of the file, is within reach.
func (r *reach) holds(function *syntax.Function) bool {
	if function == nil {
		return slices.Contains(r.reached, true)
	}
	at := r.statementOf(function.Node)
	return at < len(r.reached) && r.reached[at]
}

// addTo adds the names by which a user of the file at a path would mention what is within reach.
func (r *reach) addTo(names map[string]bool, file string) {
	maps.Copy(names, r.names)
	if stem := importedName(file); r.isWhole && stem != "" {
		names[stem] = true
	} else if r.isWhole { // what lies at the root is imported by no word of its own, so any import may be of it
		names["import"], names["require"] = true, true
	}
}
