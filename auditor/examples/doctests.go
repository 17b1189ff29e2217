package examples

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/auditor/examples/call"
	"github.com/auditgate/auditgate/auditor/examples/reader"
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

// documentation is a docstring or a run of comments.
type documentation struct {
	owner, text string
	line        int
}

// doctestsOf reads the lines after >>> in Python's docstrings, and in the other languages' comments.
func doctestsOf(program *call.Program) (all []example) {
	var texts []documentation
	if program.Language == audit.Python {
		texts = docstrings(program.Syntax.Root(), "")
		// This is doctest's order, which one that leaves a global setting behind may rely on.
		slices.SortStableFunc(texts, func(a, b documentation) int { return strings.Compare(a.owner, b.owner) })
	} else {
		texts = commentsOf(program.Syntax)
	}
	for i, one := range texts {
		found := reader.Doctests(one.text).Examples
		if len(textsOf(wrapped(found))) == 0 { // with nothing expected, it only shows how the code is used
			continue
		}
		for _, e := range wrapped(found) {
			e.origin, e.subject, e.line, e.Scope = inCode, one.owner, one.line+e.Line-1, -1-i
			if program.Language == audit.Python { // doctest takes the line as it stands
				e.Call = call.Call{Code: e.Text, Statement: true, Scope: e.Scope}
			} else if e.Function != "" && program.Function(e.Function) == nil && !strings.Contains(e.Function, ".") {
				continue
			}
			all = append(all, e)
		}
	}
	return all
}

func wrapped(found []reader.Example) (all []example) {
	for _, one := range found {
		all = append(all, example{Example: one})
	}
	return all
}

// docstrings returns those that doctest finds: of the module, and of its functions, classes and methods.
func docstrings(body syntax.Node, owner string) (found []documentation) {
	if first := body.Child(0); first.Is(kind.ExpressionStatement) && strings.Contains(first.Text(), ">>>") {
		if text, ok := first.Child(0).Constant(); ok {
			found = append(found, documentation{owner, text, first.Line()})
		}
	}
	if body.Parent().IsFunction() {
		return found
	}
	for child := range body.Children() {
		if child.Is(kind.DecoratedDefinition) {
			child = child.LastChild()
		}
		if child.Is(kind.FunctionDefinition, kind.ClassDefinition) {
			name := strings.TrimPrefix(owner+"."+child.Field(field.Name).Text(), ".")
			found = append(found, docstrings(child.Field(field.Body), name)...)
		}
	}
	return found
}

func commentsOf(file *syntax.File) (found []documentation) {
	var text strings.Builder
	first := 0
	for i, comment := range file.Comments {
		if text.Len() == 0 {
			first = file.LineAt(comment.Start)
		}
		for line := range strings.Lines(strings.TrimSuffix(comment.Text, "*/") + "\n") {
			text.WriteString(strings.TrimLeft(line, " \t/*"))
		}
		if i+1 == len(file.Comments) || file.LineAt(file.Comments[i+1].Start) != file.LineAt(comment.End)+1 {
			if strings.Contains(text.String(), ">>>") {
				found = append(found, documentation{text: text.String(), line: first})
			}
			text.Reset()
		}
	}
	return found
}
