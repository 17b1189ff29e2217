package javascript

import (
	"github.com/evanw/esbuild/pkg/api"
	jsgrammar "github.com/smacker/go-tree-sitter/javascript"
	tsxgrammar "github.com/smacker/go-tree-sitter/typescript/tsx"
	tsgrammar "github.com/smacker/go-tree-sitter/typescript/typescript"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/kind"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
)

type dialect struct {
	syntax.PlainNames
	language audit.Language
	grammar  *treesitter.Grammar
	// loaders are the ways in which esbuild may find the code valid.
	loaders []api.Loader
}

var (
	jsDialect = newDialect(audit.JavaScript, &treesitter.Grammar{Load: jsgrammar.GetLanguage}, api.LoaderJSX)
	// A fence labelled ts often holds TSX.
	tsDialect = newDialect(audit.TypeScript, &treesitter.Grammar{Load: tsgrammar.GetLanguage},
		api.LoaderTS, api.LoaderTSX)
	tsxDialect = newDialect(audit.TSX, &treesitter.Grammar{Load: tsxgrammar.GetLanguage}, api.LoaderTSX)
)

func newDialect(name audit.Language, grammar *treesitter.Grammar, loaders ...api.Loader) *dialect {
	grammar.ReadAs = map[string]kind.Kind{"html_comment": kind.Comment}
	return &dialect{language: name, grammar: grammar, loaders: loaders}
}

func (d *dialect) Traits() syntax.Traits {
	return syntax.Traits{Language: d.language, Grammar: d.grammar, HoistsImports: true}
}
