package shell

import (
	bashgrammar "github.com/smacker/go-tree-sitter/bash"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

var grammar = &treesitter.Grammar{Load: bashgrammar.GetLanguage}

type dialect struct{ syntax.PlainNames }

func (dialect) Traits() syntax.Traits {
	return syntax.Traits{Language: audit.Shell, Grammar: grammar, ReadsOwnTree: true}
}

func (dialect) Build(b *syntax.Builder) error {
	text := []byte(b.Source + "\n")
	prepare(text)
	return b.ParseWhole(text)
}

// Bind binds no names: the search follows a script's variables in the exact parser's tree.
func (dialect) Bind(*syntax.Binder, syntax.Node) {}
