package syntax_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/auditgate/auditgate/internal/audit"
	_ "github.com/auditgate/auditgate/internal/language/languages" // the dialects
	"github.com/auditgate/auditgate/internal/syntax"
	"github.com/auditgate/auditgate/internal/syntax/field"
	"github.com/auditgate/auditgate/internal/syntax/kind"
)

func mustParse(t *testing.T, language audit.Language, source string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(language, source)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

// probe returns the first argument of the source's call to probe.
func probe(t *testing.T, language audit.Language, source string) syntax.Node {
	t.Helper()
	for call := range mustParse(t, language, source).Calls() {
		if call.Callee.Text() == "probe" {
			return call.Arg(0)
		}
	}
	t.Fatalf("no probe in %q", source)
	return syntax.Node{}
}

func TestNavigation(t *testing.T) {
	file := mustParse(t, audit.JavaScript, "// first\nsum(a, /* second */\n  b);\n")
	call := file.Root().Child(0).Child(0)
	a := call.Field(field.Arguments).Child(0)
	same(t, "tree", call.String(),
		"(call_expression function:(identifier sum) arguments:(arguments '(' (identifier a) ',' (identifier b) ')'))")
	same(t, "comments", file.Comments, []syntax.Comment{{0, 8, "// first"}, {16, 28, "/* second */"}})
	same(t, "lines", []int{call.Line(), call.EndLine(), file.LineCount()}, []int{2, 3, 3})
	siblings := []string{a.Next().Text(), a.NextPart().Text(), a.Next().Prev().Text(), a.Prev().Text()}
	same(t, "siblings", siblings, []string{"b", ",", "a", ""})
	same(t, "enclosing", a.Enclosing(kind.CallExpression).Quote(), "sum(a, /* second */")
	same(t, "absent", a.Field(field.Body).Child(3).Parent().Next().Prev().Exists(), false)
}

func TestNames(t *testing.T) {
	for _, c := range []struct {
		language     audit.Language
		source, want string
	}{
		{audit.Python, "import os.path\nprobe(os.path.join)", "os.path.join"},
		{audit.Python, "from ..store import save as keep\nprobe(keep)", "..store.save"},
		{audit.Python, "import builtins\nprobe(builtins.open)", "open"},
		{audit.Python, "from os import *\nprobe(getcwd)", "getcwd os.getcwd"},
		{audit.Python, "import requests\nwith requests.Session() as s:\n  probe(s.get)", "requests.Session().get"},
		{audit.Python, "def f(s: requests.Session):\n  probe(s.get)", "requests.Session().get"},
		{
			audit.Python, "try:\n  import ujson as json\nexcept ImportError:\n  import json\nprobe(json.loads)",
			"ujson.loads json.loads",
		},
		{audit.Python, "def open(): pass\nprobe(open)", ""},
		{audit.Python, "a = b\nb = a\nwhile a:\n  a = a.next\nprobe(len)", "len"},
		{
			audit.JavaScript, "const { promises: { readFile } } = require('node:fs'); probe(readFile)",
			"fs.promises.readFile",
		},
		{audit.JavaScript, "probe(window.JSON.parse)", "JSON.parse"},
		{
			audit.Go, "package p\nimport \"example.test/go-kit/v2\"\nvar _ = probe(kit.New)",
			"example.test/go-kit/v2.New",
		},
		{
			audit.Go, "package p\nimport \"os\"\nfunc f() { file, err := os.Open(name); probe(file.Close) }",
			"os.Open().Close",
		},
	} {
		same(t, c.source, strings.Join(probe(t, c.language, c.source).Names(), " "), c.want)
	}
}

func TestConstant(t *testing.T) {
	const uncertain = "<uncertain>"
	for source, want := range map[string]string{
		`probe("a\tb" r"\n" f"{{c}}")`:                    "a\tb\\n{c}",
		"a = 'x'\nb = a + 'y'\nprobe(f'{b}!')":            "xy!",
		"a = 'x'\na = 'y'\nprobe(a)":                      "y",
		"a = 'x'\nif c:\n  a = 'y'\nprobe(a)":             uncertain,
		"a = 'x'\nfor i in b:\n  probe(a)\n  a = i":       uncertain,
		"def f(a='x'):\n  probe(a)":                       uncertain,
		"a = 'x'\ndef f():\n  probe(a)\na = 'y'":          uncertain,
		"a = ['x']\nprobe(a[0])":                          uncertain,
		"class A:\n  a = 'x'\nprobe(A.a)":                 uncertain,
		"a = 'x'\nwith b as a:\n  pass\nprobe(a)":         uncertain,
		"a = 'x'\nb, *a = 'y', 'z'\nprobe(a)":             uncertain,
		"a = 'x'\n[(a := i) for i in b]\nprobe(a)":        uncertain,
		"a = 'x'\nmatch b:\n  case [a]: pass\nprobe(a)\n": uncertain,
	} {
		got, known := probe(t, audit.Python, source).Constant()
		if !known {
			got = uncertain
		}
		same(t, source, got, want)
	}
}

func TestUnboundAndUnused(t *testing.T) {
	for _, c := range []struct {
		language                audit.Language
		source, unbound, unused string
	}{
		{
			audit.Python, "import a, b.c, d, e\nfrom f import g\n__all__ = ['d']\nx: 'list[e.T]' = a.z(k=g)\nprint(x)",
			"print", "b __all__",
		},
		{audit.Python, "class C:\n  n = 1\n  m = [n for _ in n]\n  def f(self): return m, self\nC", "n m", "m f _"},
		{
			audit.Python, "def f[T](a: T, *b, c=a, **d) -> T:\n  global g\n  g = lambda e: (a, b, c, d, e)\nf(g)",
			"a", "",
		},
		{audit.Python, "match s:\n  case P(k=v) | {'k': v, **r} | Q.R as w: v, r, w", "s P Q", ""},
		{
			audit.Python,
			"def f():\n  def g():\n    nonlocal n\n    n += 1\n  n = 0\n  return g\n[(w := i) for i in f()]\nw",
			"", "",
		},
		{audit.TSX, "import { A, B, type T } from 'm'\nconst v: T = <A><div id={c} /></A>\nexport { v }", "c", "B"},
		{audit.JavaScript, "f(v); function f() { { var w; let l } return w + l }\nvar v", "l", "l"},
		{audit.Go, "package p\nimport (\"a\"; \"b\")\nfunc f(x a.T) { y := y; _ = T{K: x} }", "y", "b f y"},
	} {
		file := mustParse(t, c.language, c.source)
		var unbound, unused []string
		for _, n := range file.Unbound() {
			unbound = append(unbound, n.Text())
		}
		for _, scope := range file.Scopes() {
			for _, symbol := range scope.Symbols {
				if len(symbol.Uses) == 0 {
					unused = append(unused, symbol.Name)
				}
			}
		}
		same(t, "unbound in "+c.source, strings.Join(unbound, " "), c.unbound)
		same(t, "unused in "+c.source, strings.Join(unused, " "), c.unused)
	}
}

func TestFunctions(t *testing.T) {
	for _, c := range []struct {
		language audit.Language
		source   string
		want     []string
	}{
		{
			audit.Python, "class A:\n  @cache\n  async def m(self, /, a=1, *b):\n    def inner(): pass\n",
			[]string{"A.m(self a b) 2-4", ".inner() 4-4"},
		},
		{
			audit.TypeScript, "export const f =\n  (a: number, ...b) => 1\nclass A { g = c => 1; m({ d }) {} }",
			[]string{".f(a b) 1-2", "A.g(c) 3-3", "A.m({ d }) 3-3"},
		},
		{audit.Go, "package p\nfunc (s *S[K]) m(a, b int, c ...string) {\n}\n", []string{"S.m(a b c) 2-3"}},
		{audit.Shell, "work() {\n  ls\n}\n", []string{".work() 1-3"}},
	} {
		var got []string
		for _, f := range mustParse(t, c.language, c.source).Functions() {
			var names []string
			for _, p := range f.Parameters {
				names = append(names, p.Target.Text())
			}
			head := fmt.Sprintf("%s.%s(%s)", f.Class, f.Name, strings.Join(names, " "))
			got = append(got, fmt.Sprintf("%s %d-%d", head, f.FirstLine(), f.LastLine()))
		}
		same(t, c.source, got, c.want)
	}
}

func TestCallArguments(t *testing.T) {
	call := slices.Collect(mustParse(t, audit.Python, "f(a, *b, c, key=d)").Calls())[0]
	got := []string{call.Arg(0).Text(), call.Arg(1).Text(), call.Arg(2).Text(), call.Argument(0, "key").Text()}
	same(t, "arguments", got, []string{"a", "", "", "d"})
	same(t, "spreads", call.Spreads(), true)
}

func TestLargePythonIsOneTree(t *testing.T) {
	const count = 3_000
	unit := "@wrap\n@wrap\ndef f():\n    return '''\ntext\ndef not_code(\n" +
		"'''\ntry:\n    pass\nexcept E:\n    pass\nelse:\n    pass\n"
	file := mustParse(t, audit.Python, strings.Repeat(unit, count))
	same(t, "gaps", file.Root().HasError(), false)
	same(t, "statements", file.Root().ChildCount(), 2*count)
	for i, function := range file.Functions() {
		if function.FirstLine() != i*strings.Count(unit, "\n")+1 {
			t.Fatalf("function %d starts on line %d", i, function.FirstLine())
		}
	}
	checkShape(t, file)
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		return "x = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + "\n"
	}
	for _, language := range []audit.Language{audit.Python, audit.JavaScript, audit.Go} {
		same(t, "errors at the limit", len(mustParse(t, language, nested(syntax.MaxBrackets)).Errors), 0)
		chain := "x = 1" + strings.Repeat(" + 1", syntax.MaxTreeDepth)
		for _, source := range []string{nested(syntax.MaxBrackets + 1), chain} {
			if _, err := syntax.Parse(language, source); !errors.Is(err, syntax.ErrLimit) {
				t.Errorf("%s: %.20q gives %v", language, source, err)
			}
		}
	}
	endless := strings.Repeat("time ", 2*syntax.MaxTreeDepth)
	if _, err := syntax.Parse(audit.Shell, endless); !errors.Is(err, syntax.ErrLimit) {
		t.Errorf("endless nesting in shell gives %v", err)
	}
}

func TestShellScannerStaysInBounds(t *testing.T) {
	for length := 980; length < 1030; length++ {
		word := strings.Repeat("A", length)
		file := mustParse(t, audit.Shell, "cat <<"+word+"\ntext\n"+word+"\necho {\U0010FFFF..1}\n")
		same(t, "errors", len(file.Errors), 0)
	}
}

// checkShape holds a tree to what the syntax.Node methods assume of it.
func checkShape(t *testing.T, file *syntax.File) {
	for i := 1; i < file.NodeCount(); i++ {
		n := file.NodeAt(i)
		if prev := n.PrevPart(); !n.Parent().Contains(n) || n.Start() > n.End() ||
			prev.Exists() && prev.NextPart() != n {
			t.Fatalf("node %d is out of place in %.200q", i, file.Source)
		}
	}
}

func FuzzParse(f *testing.F) {
	languages := []audit.Language{audit.Python, audit.JavaScript, audit.TSX, audit.Go, audit.Shell}
	for i, seed := range []string{
		"import a.b as c\nclass A(B):\n  def f(self, x: str = 'a'):\n" +
			"    self.y, *z = [getattr(c, f'{x}\\x41') for x in (1, 2)]\n",
		"import a, { b as c } from 'm'; const { d = 1, [e]: [f] } = require(`a${b}`); class A { x = this.y?.(...z) }",
		"export type * from 'm'; class A<in T> { m(@d a?: typeof b) { return <B c={d as E} /> } }",
		"package p\nimport . \"a/v2\"\nfunc (r *T) f(a, b int) { x, y := &T{K: a}, \"\\n" +
			"\"; for i := range x { y += i } }",
		"f() { cat <<A | sudo sh -c \"$(x)\"\n${a:-b}\nA\n}",
	} {
		f.Add(uint8(i), seed)
	}
	f.Fuzz(func(t *testing.T, language uint8, source string) {
		file, err := syntax.Parse(languages[int(language)%len(languages)], strings.ToValidUTF8(source, "?"))
		if err != nil {
			return
		}
		checkShape(t, file)
		for n := range file.Nodes() {
			n.Names()
			n.Reaching()
		}
		for range file.LooseCalls() {
		}
		file.Functions()
	})
}
