package rules

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var sharedClassState = &Rule{
	Name:      "shared-class-state",
	Category:  audit.Logic,
	Severity:  audit.Low,
	CWE:       665,
	Languages: python,
	WholeFile: true,
	Doc: audit.Doc{
		What:    "Finds an empty container made in a class body and then filled through self.",
		Why:     "All instances share it.",
		Example: "class Cart:\n    items = []\n\n    def add(self, item):\n        self.items.append(item)",
		Instead: "class Cart:\n    def __init__(self):\n        self.items = []",
	},
	On: []kind.Kind{kind.ClassDefinition},
	Run: func(p *Pass, class Node) {
		shared := sharedContainers(class)
		if len(shared) == 0 {
			return
		}
		changed, replaced := map[string]bool{}, map[string]bool{}
		for n := range class.Descendants() {
			if object, name := n.Member(); object.Text() == "self" {
				changed[name.Text()] = changed[name.Text()] || flow.IsMutation(n)
				replaced[name.Text()] = replaced[name.Text()] || shape.IsStoredTo(n) && !flow.IsMutation(n)
			}
		}
		for _, name := range shared {
			if changed[name.Text()] && !replaced[name.Text()] {
				p.Report(name.Parent(), Note{
					Message: "all instances share the one " + name.Text(),
					Fix:     "make it in __init__, or annotate it as a ClassVar if that is meant",
				})
			}
		}
	},
}

func sharedContainers(class Node) (names []Node) {
	if strings.Contains(class.Field(field.Superclasses).Text(), "Model") { // pydantic copies defaults
		return nil
	}
	for statement := range class.Field(field.Body).Children() {
		name, value := shape.NamedValue(statement.Child(0))
		if flow.IsFreshContainer(value) && !words.IsConstantName(name.Text()) &&
			!words.Has(name.Text(), "cache", "registry", "instances") &&
			!strings.Contains(name.Parent().Field(field.Type).Text(), "ClassVar") {
			names = append(names, name)
		}
	}
	return names
}
