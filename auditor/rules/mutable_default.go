package rules

import (
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/shape"
	"github.com/auditgate/auditgate/internal/words"
)

var mutableDefault = &Rule{
	Name: "mutable-default", Category: audit.Logic, Severity: audit.Medium, Blocking: true, CWE: 665, Languages: python,
	Doc: audit.Doc{
		What:    "Finds a list, dict, set or object as a default that the function changes, keeps or returns.",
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
			if isChangedInstance(parameter) {
				p.Report(parameter.Node, sharedDefaultNote(name).doubted())
			}
			if !flow.IsFreshContainer(parameter.Default) || strings.HasPrefix(name, "_") {
				continue
			}
			changed, kept := fateOfDefault(parameter.Target)
			note := sharedDefaultNote(name)
			isMemo := words.Has(name, "cache", "memo") // shared on purpose
			switch {
			case isMemo && slices.ContainsFunc(flow.UsesOf(parameter.Target.Symbol()), flow.IsTested):
			case changed && !isMemo && !isLookedUpFirst(parameter.Target):
				p.Report(parameter.Node, note)
			case changed || kept:
				p.Report(parameter.Node, note.doubted())
			}
		}
	},
}

// isLookedUpFirst reports whether a default serves as a cache: the function begins by asking whether it is filled,
// or by returning an item that it holds.
func isLookedUpFirst(parameter Node) bool {
	uses := flow.UsesOf(parameter.Symbol())
	if len(uses) < 2 {
		return false
	}
	test := shape.StatementOf(uses[0])
	arm := test.Field(field.Consequence)
	if !test.Is(kind.IfStatement) || !test.Parent().Parent().IsFunction() || arm.Contains(uses[0]) {
		return false
	}
	returnsItem := func(n Node) bool { return n.Is(kind.ReturnStatement) && shape.Holds(n, isItemOfParameter) }
	fills := func(use Node) bool { return arm.Contains(use) && flow.IsMutation(use) }
	return returnsItem(arm.LastChild()) || slices.ContainsFunc(uses, fills) && returnsItem(test.Parent().LastChild())
}

func isItemOfParameter(n Node) bool {
	container, _ := shape.Indexing(n)
	return flow.IsParameter(container)
}

func fateOfDefault(parameter Node) (changed, kept bool) {
	rebound := slices.IndexFunc(flow.BindingsOf(parameter), func(b syntax.Binding) bool {
		return b.Kind == syntax.BindAssignment
	})
	for _, use := range flow.UsesOf(parameter.Symbol()) {
		if rebound >= 0 && use.Start() > flow.BindingsOf(parameter)[rebound].Name.Start() {
			break
		}
		target, value := shape.NamedValue(use.Parent())
		changed = changed || flow.IsMutation(use) ||
			slices.ContainsFunc(flow.UsesOf(flow.AssignedName(use).Symbol()), flow.IsMutation)
		kept = kept || value == use && target.Is(kind.Attribute) || use.Parent().Is(kind.ReturnStatement) ||
			isChangedByCallee(use)
	}
	return changed, kept
}

func sharedDefaultNote(name string) Note {
	return Note{
		Message: "every call shares the one default of " + name,
		Fix:     "default to None and make a new one in the body",
	}
}

// isChangedInstance reports whether a default is an instance of one of the file's classes, and the function changes
// its fields.
func isChangedInstance(parameter syntax.Parameter) bool {
	made, isCall := parameter.Default.AsCall()
	return isCall && slices.ContainsFunc(made.Callee.Definitions(), shape.OfKind(kind.ClassDefinition)) &&
		len(flow.BindingsOf(parameter.Target)) == 1 &&
		slices.ContainsFunc(flow.UsesOf(parameter.Target.Symbol()), func(use Node) bool {
			return use.Parent().Is(kind.Attribute) && (shape.IsStoredTo(use.Parent()) || flow.IsMutation(use.Parent()))
		})
}

// isChangedByCallee reports whether a value is handed to a plain function of the file that changes it.
func isChangedByCallee(argument Node) bool {
	call := shape.CallTaking(argument)
	callee := flow.CalledFunction(&call)
	if callee == nil || callee.Class != "" {
		return false
	}
	for i, parameter := range callee.Parameters {
		if call.Argument(i, parameter.Target.Text()) == argument && len(flow.BindingsOf(parameter.Target)) == 1 {
			return slices.ContainsFunc(flow.UsesOf(parameter.Target.Symbol()), flow.IsMutation)
		}
	}
	return false
}
