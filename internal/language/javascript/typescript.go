package javascript

import (
	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
)

// TypeScript returns TypeScript's description.
func TypeScript() language.Parsed { return typeScript{} }

type typeScript struct{ family }

func (typeScript) Name() audit.Language    { return audit.TypeScript }
func (typeScript) Dialect() syntax.Dialect { return tsDialect }

func (typeScript) Names() language.Names {
	return language.Names{
		Labels:     "deno bun angular-ts",
		Extensions: "ts mts cts",
		// Most of these run JavaScript too, which TypeScript's parser also reads.
		Interpreters: "bun deno tsx ts-node ts-node-esm ts-node-script vite-node esno jiti swc-node",
	}
}

func (typeScript) Signs() language.Signs {
	return language.Signs{
		Lines: []string{
			`(?:export )?(?:interface \w+.*\{|type \w+(?:<.*>)? =|enum \w+ \{|declare (?:const|function|class) )`,
			`(?:(?:public|private|protected|readonly) )+(?:static |async )?\w+\??(?:: |\()`,
		},
		Wider: []audit.Language{audit.TSX},
	}
}

// TSX returns the description of TypeScript with JSX.
func TSX() language.Parsed { return tsx{} }

type tsx struct{ family }

func (tsx) Name() audit.Language    { return audit.TSX }
func (tsx) Dialect() syntax.Dialect { return tsxDialect }
func (tsx) Names() language.Names {
	return language.Names{Labels: "typescriptreact", Extensions: "tsx"}
}
func (tsx) Signs() language.Signs { return language.Signs{} }
