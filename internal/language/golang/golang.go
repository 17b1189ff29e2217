// Package golang describes Go.
package golang

import (
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Language returns Go's description.
func Language() language.Parsed { return golang{} }

type golang struct{}

func (golang) Name() audit.Language { return audit.Go }

func (golang) Names() language.Names {
	return language.Names{Labels: "golang", Extensions: "go", Interpreters: "go gorun yaegi"}
}

func (golang) Marks() language.Marks {
	return language.Marks{
		language.Quote(`"`),
		language.Quote(`'`),
		language.RawQuote("`", "`"),
		language.LineComment("//", language.Anywhere),
		language.BlockComment("/*", "*/", language.Anywhere),
	}
}

func (golang) Signs() language.Signs {
	return language.Signs{Lines: []string{
		`package \w+$`,
		`func (?:\(.*\) )?\w+[(\[]`,
		`import (?:\($|"[\w./-]+"$)`,
		`type \w+ (?:struct|interface) ?\{`,
		`\w+(?:, \w+)* := `,
		`if err != nil`,
	}}
}

func (golang) DebugCalls() []string {
	return []string{"fmt.Println(", "fmt.Printf(", "fmt.Print(", "println(", "print(", "spew.Dump("}
}

func (golang) Habits() language.Habits { return language.Habits{Manifest: true} }

func (golang) Dialect() syntax.Dialect { return dialect{} }

func (golang) Faults(*syntax.File, bool) []syntax.Error { return nil }

func (golang) Threats() []language.Threat { return []language.Threat{language.StartsProcess} }

func (golang) OwnProgram() (string, []string) { return "", nil }

func (golang) Scaffold(hunk language.Hunk) (above, below []string) {
	code := hunk.Code
	return hunk.InBrackets(func(at int) string {
		inside, startsLine := strings.TrimSpace(code[:at]), strings.HasSuffix(code[:at], "\n")
		switch {
		case hunk.StartsFile:
			return ""
		case code[at] == ')' && startsLine && strings.HasSuffix(inside, `"`):
			return "import ("
		case code[at] != '}':
			return "_" + language.Partner(code[at])
		case strings.HasSuffix(inside, ","):
			return "_ = T{"
		case strings.HasPrefix(strings.TrimLeft(code[at+1:], " "), "else"):
			return "if (_) {"
		case startsLine:
			return "func _() {"
		}
		return "func() {"
	})
}
