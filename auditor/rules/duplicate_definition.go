package rules

import (
	"fmt"
	"sort"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/flow"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

var duplicateDefinition = &Rule{
	Name:      "duplicate-definition",
	Category:  audit.Logic,
	Severity:  audit.Medium,
	Blocking:  true,
	CWE:       563,
	Languages: python | script,
	Doc: audit.Doc{
		What:    "Finds a function or method defined again before its first definition is used.",
		Why:     "The first is lost, with whatever fix or test it held.",
		Example: "def load():\n    return 1\n\ndef load():\n    return 2",
		Instead: "def load():\n    return 2",
	},
	On:  []kind.Kind{kind.ClassBody},
	Run: reportRepeatedMethods,
	RunFile: func(p *Pass) {
		for _, scope := range p.File.Scopes() {
			for _, symbol := range scope.Symbols {
				for i := 1; i < len(symbol.Bindings) && symbol.Name != "_"; i++ {
					first, second := &symbol.Bindings[i-1], &symbol.Bindings[i]
					if replacesUnused(symbol, first, second) {
						p.Report(second.Declaration, replacementNote(first.Name))
					}
				}
			}
		}
	},
}

// replacesUnused wants both in one block, which leaves out decorated and conditional definitions.
func replacesUnused(symbol *syntax.Symbol, first, second *syntax.Binding) bool {
	if first.Kind != syntax.BindFunction || second.Kind != syntax.BindFunction ||
		first.Declaration.Parent() != second.Declaration.Parent() {
		return false
	}
	if first.Declaration.Is(kind.FunctionSignature) || second.Declaration.Is(kind.FunctionSignature) {
		return false // an overload
	}
	uses := flow.UsesOf(symbol)
	next := sort.Search(len(uses), func(i int) bool { return uses[i].Start() >= first.Declaration.End() })
	// JavaScript hoists the second above every use.
	return first.Declaration.Is(kind.FunctionDeclaration) || next == len(uses) ||
		uses[next].Start() > second.Declaration.Field(field.Body).Start()
}

func replacementNote(first Node) Note {
	return Note{
		Message: fmt.Sprintf("this replaces the %s defined at line %d", first.Text(), first.Line()),
		Fix:     "keep one of them, or rename one",
	}
}

func reportRepeatedMethods(p *Pass, class Node) {
	type slot struct {
		name             string
		static, get, set bool
	}
	seen := map[slot]Node{}
	for method := range class.Children() {
		name := method.Field(field.Name)
		if !method.Is(kind.MethodDefinition) || !name.Is(kind.PropertyIdentifier) {
			continue
		}
		at := slot{name.Text(), method.HasToken("static"), method.HasToken("get"), method.HasToken("set")}
		if first, repeated := seen[at]; repeated {
			p.Report(method, replacementNote(first))
		}
		seen[at] = name
	}
}
