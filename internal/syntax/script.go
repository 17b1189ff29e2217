package syntax

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax/treesitter"
	"github.com/evanw/esbuild/pkg/api"
)

// JavaScript returns the dialect of JavaScript with JSX.
func JavaScript() Dialect { return &javaScript }

// TypeScript returns TypeScript's dialect.
func TypeScript() Dialect { return &typeScript }

// TSX returns the dialect of TypeScript with JSX.
func TSX() Dialect { return &tsx }

type scriptDialect struct {
	language audit.Language
	grammar  treesitter.Grammar
	// loaders are the ways in which esbuild may find the code valid.
	loaders []api.Loader
}

var (
	javaScript = scriptDialect{audit.JavaScript, treesitter.JavaScript, []api.Loader{api.LoaderJSX}}
	// A fence labelled ts often holds TSX.
	typeScript = scriptDialect{audit.TypeScript, treesitter.TypeScript, []api.Loader{api.LoaderTS, api.LoaderTSX}}
	tsx        = scriptDialect{audit.TSX, treesitter.TSX, []api.Loader{api.LoaderTSX}}
)

func (d *scriptDialect) traits() traits {
	return traits{language: d.language, grammar: d.grammar, hoistsImports: true}
}

func (*scriptDialect) bind(b *binder, n Node)   { bindJavaScript(b, n) }
func (*scriptDialect) exports(_, _ string) bool { return false }
