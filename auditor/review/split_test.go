package review

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/syntax"
)

// Fragments of files are reviewed too, so the lines are put together in any order.
func TestEveryLineWithWorkInItIsInAUnit(t *testing.T) {
	parts := map[audit.Language][]string{
		audit.Python: {
			"import os",
			"import re; work()",
			"class A:",
			"@work",
			"def f(x):",
			"def g(): work()",
			"    def m(self,",
			"          y):",
			"    work()",
			"        work()",
			"    '''doc'''",
			"# note",
			"x = lambda: (",
			"    work())",
			"",
		},
		audit.JavaScript: {
			"import a from 'a';",
			"class A {",
			"m() {",
			"function f() {",
			"const g = () => work();",
			"run(() => {",
			"}); run(() => { work();",
			"work();",
			"}",
			"});",
			"/** note */",
			"",
		},
		audit.Go: {
			"package a",
			`import "os"`,
			"type T struct{}",
			"func (t T) M() {",
			"var v = func() {",
			"work()",
			"}",
			"// note",
			"",
		},
		audit.Shell: {"f() {", "work", "}", "g() { work; }", "# note", ""},
	}
	rapid.Check(t, func(t *rapid.T) {
		language := rapid.SampledFrom([]audit.Language{audit.Python, audit.JavaScript, audit.Go, audit.Shell}).
			Draw(t, "language")
		lines := rapid.SliceOfN(rapid.SampledFrom(parts[language]), 1, 20).Draw(t, "lines")
		source := strings.Join(lines, "\n")
		file, err := syntax.Parse(language, source)
		if err != nil {
			t.Skip(err)
		}
		limit := rapid.IntRange(40, 200).Draw(t, "limit")
		pieces := []Piece{{Language: language, Source: source, File: file}}
		code, err := split(pieces, limit, rapid.Bool().Draw(t, "comments"))
		if err != nil {
			t.Fatal(err)
		}
		reviewed := map[int]int{}
		for _, unit := range code.units {
			context, _ := code.contextOf(unit, limit)
			if around := code.surroundingsOf(unit, context, limit); max(unit.lines.tokens(), around.tokens()) > limit {
				t.Fatalf("%s is too long", unit.label)
			}
			for _, one := range unit.lines {
				if !one.gap {
					reviewed[one.number]++
				}
			}
		}
		for i, text := range lines {
			if strings.Contains(text, "work") && reviewed[i+1] != 1 {
				t.Fatalf("line %d is in %d units:\n%s", i+1, reviewed[i+1], source)
			}
		}
	})
}
