package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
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
			if !flow.IsFreshContainer(parameter.Default) || strings.HasPrefix(name, "_") {
				continue
			}
			changed, kept := fateOfDefault(parameter.Target)
			note := Note{
				Message: "every call shares the one default of " + name,
				Fix:     "default to None and make a new one in the body",
			}
			isMemo := words.Has(name, "cache", "memo") // shared on purpose
			switch {
			case isMemo && slices.ContainsFunc(flow.UsesOf(parameter.Target.Symbol()), flow.IsTested):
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
		flow.BindingsOf(parameter),
		func(b syntax.Binding) bool { return b.Kind == syntax.BindAssignment },
	)
	for _, use := range flow.UsesOf(parameter.Symbol()) {
		if rebound >= 0 && use.Start() > flow.BindingsOf(parameter)[rebound].Name.Start() {
			break
		}
		target, value := shape.NamedValue(use.Parent())
		changed = changed || flow.IsMutation(use) ||
			slices.ContainsFunc(flow.UsesOf(flow.AssignedName(use).Symbol()), flow.IsMutation)
		kept = kept || value == use && target.Is(kind.Attribute) || use.Parent().Is(kind.ReturnStatement)
	}
	return changed, kept
}
