package languages

import (
	"regexp"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/language"
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func all() []language.Language {
	every := WithoutParser()
	for _, parsed := range WithParser() {
		every = append(every[:len(every):len(every)], parsed)
	}
	return every
}

func TestEachNameLeadsBackToItsOwnLanguage(t *testing.T) {
	for _, one := range all() {
		names := one.Names()
		check := func(words string, find func(string) audit.Language) {
			for word := range strings.FieldsSeq(words) {
				if got := find(strings.ToUpper(word)); got != one.Name() {
					t.Errorf("%s of %s gives %q", word, one.Name(), got)
				}
			}
		}
		check(string(one.Name())+" "+names.Labels, Named)
		check(names.Extensions, func(word string) audit.Language { return OfPath("src/a." + word) })
		check(names.Files, func(word string) audit.Language { return OfPath("src/" + word) })
		check(names.Interpreters, func(word string) audit.Language { return OfShebang("#!/usr/bin/env " + word) })
		for _, pattern := range one.Signs().Lines {
			if _, err := regexp.Compile(pattern); err != nil {
				t.Errorf("%s: %v", one.Name(), err)
			}
		}
	}
}

func TestEachParserIsItsLanguagesOwn(t *testing.T) {
	for _, parsed := range WithParser() {
		byDialect, err := syntax.ParseAs(parsed.Dialect(), "x\n")
		if _, byName := syntax.Parse(parsed.Name(), "x\n"); err != nil || byName != nil {
			t.Fatalf("%s: %v, %v", parsed.Name(), err, byName)
		}
		if byDialect.Language != parsed.Name() {
			t.Errorf("%s has the dialect of %s", parsed.Name(), byDialect.Language)
		}
	}
}

func TestEveryGrammarsNamesAreGenerated(t *testing.T) {
	const advice = "run go generate ./internal/syntax"
	for _, parsed := range WithParser() {
		grammar := parsed.Dialect().Traits().Grammar
		for _, name := range grammar.NodeNames() {
			if name != "" && kind.Named(name) == kind.Token {
				t.Fatalf("%s's node %s has no kind: %s", parsed.Name(), name, advice)
			}
		}
		for _, name := range grammar.FieldNames()[1:] {
			if field.Named(name) == field.None {
				t.Fatalf("%s's field %s is not known: %s", parsed.Name(), name, advice)
			}
		}
	}
}

func TestFilesAndTheirFirstLines(t *testing.T) {
	for _, test := range []struct {
		path, text string
		want       audit.Language
	}{
		{"run", "#!/usr/bin/env -S FOO=1 python3.13t -u\n", audit.Python},
		{"run", "\ufeff#! /bin/bash -e\r\n", audit.Shell},
		{"run", "#!/usr/bin/env -S uv run --with requests --script\n", audit.Python},
		{"run", "#!/usr/bin/env -S uv run bash\n", audit.Shell},
		{"run", "#!/usr/bin/env -S npx -y tsx@4\n", audit.TypeScript},
		{"run", "#!/usr/bin/env -Spypy3\n", audit.Python},
		{"run", `#!C:\Tools\Python.exe`, audit.Python},
		{"run", "#!/usr/bin/env janet\n", "janet"},
		{"lib", "#![allow(unused)]\n", ""},
		{"LICENSE.python", "", ""},
		{"addon.node", "", ""},
		{"a.jl", "#!/bin/sh\n", "julia"},
	} {
		if got := OfFile(test.path, test.text); got != test.want {
			t.Errorf("%s %q: got %q", test.path, test.text, got)
		}
	}
}

func TestTheLexerKeepsCodeAndCommentsApart(t *testing.T) {
	for name, marked := range map[audit.Language]string{
		audit.Python: "a = '#'«# b»\nc = '''\n# d\n'''\n",
		audit.Go:     "a := `\\` «// b»\n«/* c\n*/»d\n",
		audit.Shell:  "echo $# ${#a} it\\'s «# b»\n",
		"rust":       "fn a<'b>() {} «// c»\nlet d = r#\"\n/* e \"#;\n",
		"zig":        "\\\\ /* a\nb «// c»\n",
		"janet":      "a // b\n«# c»\n",
	} {
		text := strings.NewReplacer("«", "", "»", "").Replace(marked)
		var got strings.Builder
		done := 0
		for found := range Of(name).Marks().Literals(text) {
			if found.Comment {
				got.WriteString(text[done:found.Start] + "«" + text[found.Start:found.End] + "»")
				done = found.End
			}
		}
		if got.WriteString(text[done:]); got.String() != marked {
			t.Errorf("%s: got %q", name, got.String())
		}
	}
}
