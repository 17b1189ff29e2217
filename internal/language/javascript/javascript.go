// Package javascript describes JavaScript, and TypeScript and TSX, which add to it.
package javascript

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Language returns JavaScript's description. JSX is part of it.
func Language() language.Parsed { return javaScript{} }

type javaScript struct{ family }

func (javaScript) Name() audit.Language    { return audit.JavaScript }
func (javaScript) Dialect() syntax.Dialect { return jsDialect }

func (javaScript) Names() language.Names {
	return language.Names{
		Labels:       "javascriptreact ecmascript es esm commonjs node nodejs node.js react babel jscript",
		Extensions:   "js jsx mjs cjs es6 jsm gs ssjs jake",
		Files:        "jakefile",
		Interpreters: "node nodejs zx qjs gjs rhino phantomjs babel-node electron",
	}
}

func (javaScript) Signs() language.Signs {
	return language.Signs{
		Lines: []string{
			`(?:export )?(?:default )?(?:async )?function\b ?\*? ?\w* ?[(<]`,
			`(?:export )?(?:const|let|var) (?:[\w$]+(?:: .*)? ?=|[{\[])`,
			`import (?:.* from )?["']`,
			`export (?:default|class|\{)`,
			`class \w+(?: extends [\w.]+)? \{`,
			`(?:console|module|window|document|globalThis)\.\w+ ?[(=]`,
			`(?:require|setTimeout|setInterval|new Function)\(`,
		},
		Likely:  true,
		Openers: []string{"/*", "= `"},
		Wider:   []audit.Language{audit.TypeScript, audit.TSX},
	}
}

// family is what the three languages share.
type family struct{}

func (family) Marks() language.Marks {
	return language.Marks{
		language.Quote(`"`),
		language.Quote(`'`),
		language.LongQuote("`"),
		language.LineComment("//", language.Anywhere),
		language.BlockComment("/*", "*/", language.Anywhere),
	}
}

func (family) DebugCalls() []string {
	return []string{"console.log(", "console.debug(", "console.dir(", "console.trace(", "debugger"}
}

func (family) Habits() language.Habits {
	builtIn := language.Framework{Name: "node:test", Signs: []string{"node:test"}}
	return language.Habits{Manifest: true, Frameworks: []language.Framework{builtIn}}
}

func (family) Faults(*syntax.File, bool) []syntax.Error { return nil }

func (family) Threats() []language.Threat {
	return []language.Threat{language.RunsText, language.StartsProcess}
}

func (family) Sightings(*syntax.File) []language.Sighting { return nil }

func (family) OwnProgram() (string, []string) { return "process.execPath", []string{"node", "nodejs"} }

func (family) Scaffold(hunk language.Hunk) (above, below []string) {
	code := hunk.Code
	return hunk.InBrackets(func(at int) string {
		switch after := strings.TrimLeft(code[at+1:], " "); {
		case code[at] != '}':
			return "_" + language.Partner(code[at])
		case strings.HasPrefix(after, "from"):
			return "import {"
		case strings.HasSuffix(strings.TrimSpace(code[:at]), ","):
			return "_ = {"
		case strings.HasPrefix(after, "else"):
			return "if (_) {"
		case strings.HasPrefix(after, "catch"), strings.HasPrefix(after, "finally"):
			return "try {"
		}
		return "_ = " + hunk.Async() + "() => {"
	})
}
