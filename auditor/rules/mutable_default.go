package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var mutableDefault = &Rule{
	Name: "mutable-default", Category: audit.Logic, Severity: audit.Medium, Blocking: true, CWE: 665, Languages: python,
	Doc: audit.Doc{
		What:    "Finds a list, dict or set as a default that the function changes, keeps or returns.",
		Why:     "The default is made once, so one call's changes show in the next.",
		Example: "def add(tag, tags=[]):\n    tags.append(tag)",
		Instead: "def add(tag, tags=None):\n    tags = [] if tags is None else tags\n    tags.append(tag)",
	},
	RunFunction: func(p *Pass, function *syntax.Function) {
		// A nested function gets a new default each time that it is defined.
		if function.Parent != nil {
			return
		}
		for _, parameter := range function.Parameters {
			name := parameter.Target.Text()
			if !isFreshContainer(parameter.Default) || strings.HasPrefix(name, "_") {
				continue
			}
			changed, kept := fateOfDefault(parameter.Target)
			note := Note{
				Message: "every call shares the one default of " + name,
				Fix:     "default to None and make a new one in the body",
			}
			isMemo := hasWord(name, "cache", "memo") // shared on purpose
			switch {
			case isMemo && slices.ContainsFunc(usesOf(parameter.Target.Symbol()), isTested):
			case changed && !isMemo:
				p.Report(parameter.Node, note)
			case changed || kept:
				p.Report(parameter.Node, note.doubted())
			}
		}
	},
}

func fateOfDefault(parameter Node) (changed, kept bool) {
	rebound := slices.IndexFunc(
		bindingsOf(parameter),
		func(b syntax.Binding) bool { return b.Kind == syntax.BindAssignment },
	)
	for _, use := range usesOf(parameter.Symbol()) {
		if rebound >= 0 && use.Start() > bindingsOf(parameter)[rebound].Name.Start() {
			break
		}
		target, value := namedValue(use.Parent())
		changed = changed || isMutation(use) || slices.ContainsFunc(usesOf(assignedName(use).Symbol()), isMutation)
		kept = kept || value == use && target.Is(kind.Attribute) || use.Parent().Is(kind.ReturnStatement)
	}
	return changed, kept
}
