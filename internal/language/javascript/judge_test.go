package javascript

import (
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/auditgate/auditgate/internal/syntax"
)

func TestFaultsThatTheGrammarAcceptsAreFound(t *testing.T) {
	for source, want := range map[string]string{
		"let a; let a":                "already been declared",
		"break":                       `Cannot use "break"`,
		"class A { m() { this.#b } }": "must be declared",
		"export {}; with (a) {}":      "With statements",
	} {
		for _, each := range []*dialect{jsDialect, tsDialect, tsxDialect} {
			file, err := syntax.ParseAs(each, source)
			if err != nil || file.Root().HasError() {
				t.Fatalf("%s: the grammar refuses %q (%v)", each.language, source, err)
			}
			if len(file.Errors) != 1 || !strings.Contains(file.Errors[0].Message, want) {
				t.Errorf("%s: %q gives %v", each.language, source, file.Errors)
			}
		}
	}
}

func TestNoCodeIsWrittenForATreeWithNoGaps(t *testing.T) {
	file, err := syntax.ParseAs(tsDialect, "class A { m(@b c: number) {} }")
	if err != nil {
		t.Fatal(err)
	}
	if result := transform(file, api.LoaderTS); len(result.Errors) > 0 || len(result.Code) > 0 {
		t.Errorf("got %q, with %v", result.Code, result.Errors)
	}
}

func TestBabelsBindOperatorIsNoFault(t *testing.T) {
	for source, want := range map[string]int{"class A { m() { on(::this.m) } }": 0, "std::cout << 1": 1} {
		if file, err := syntax.ParseAs(jsDialect, source); err != nil || len(file.Errors) != want {
			t.Errorf("%q gives %v (%v)", source, file.Errors, err)
		}
	}
}
