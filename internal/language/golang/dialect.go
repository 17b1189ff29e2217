package golang

import (
	gogrammar "github.com/smacker/go-tree-sitter/golang"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

var grammar = &treesitter.Grammar{Load: gogrammar.GetLanguage}

type dialect struct{ syntax.PlainNames }

func (dialect) Traits() syntax.Traits {
	return syntax.Traits{Language: audit.Go, Grammar: grammar, HoistsImports: true, DeclaresInOrder: true}
}

// Build ends the last statement, as the grammar wants.
func (dialect) Build(b *syntax.Builder) error { return b.ParseWhole([]byte(b.Source + "\n")) }

// Global reads a snippet that leaves out its imports as its author means it.
func (dialect) Global(name string) string {
	switch name {
	case "exec", "signal":
		return "os/" + name
	case "http", "url":
		return "net/" + name
	}
	return name
}

func (dialect) Called(r *syntax.Resolver, name string, call syntax.Call) []syntax.Value {
	if name == "new" {
		return r.Instances(r.Values(call.Arg(0)))
	}
	return nil
}
