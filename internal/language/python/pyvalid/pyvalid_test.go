package pyvalid_test

import (
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	_ "github.com/auditgate/auditgate/internal/language/languages" // the dialects
	"github.com/auditgate/auditgate/internal/language/python/pyvalid"
	"github.com/auditgate/auditgate/internal/syntax"
)

// maxBlocks is how many blocks CPython lets nest.
const maxBlocks = 21

func parse(t *testing.T, source string) *syntax.File {
	t.Helper()
	file, err := syntax.Parse(audit.Python, source)
	if err != nil || len(file.Errors) > 0 || file.Root().HasError() {
		t.Fatalf("%q does not parse: %v", source, err)
	}
	return file
}

func TestValidScopesPass(t *testing.T) {
	for _, source := range []string{
		"'doc'\nfrom __future__ import annotations\nfrom __future__ import division as d\nfrom a import *",
		"def g(y): pass\nglobal y",
		"def f():\n import os\n global os\n x.y = g(y=1)\n global y",
		"def f():\n def g():\n  nonlocal x\n x: int",
		"class A:\n def f(self):\n  nonlocal __class__",
		"def f():\n return (await x for x in y), ([x async for x in y] for y in z), [x for x in (yield)]",
		"async def f():\n async with a:\n  return [[await x for x in y] async for y in z], lambda: (yield)",
		"def f():\n def g(x=(yield)): pass",
		"for x in y:\n while z: pass\n else: break",
		"try: pass\nexcept* E:\n for x in y: break\n def f(): return",
		"[y := x for x in z]",
		"x: lambda: (yield)",
		"with " + strings.Repeat("a, ", maxBlocks-1) + "a: pass",
	} {
		if faults := pyvalid.Check(parse(t, source)); len(faults) > 0 {
			t.Errorf("%q: %v", source, faults)
		}
	}
}

func TestInvalidScopesAreRefusedAtTheirLine(t *testing.T) {
	for _, test := range []struct {
		source  string
		line    int
		message string
	}{
		{"def f():\n class A:\n  return", 3, "'return' outside function"},
		{"for x in y: pass\nelse: break", 2, "'break' outside loop"},
		{"while x:\n def f(): continue", 2, "'continue' outside loop"},
		{"while x:\n try: pass\n except* E: break", 3, "except* block"},
		{"async def f():\n return 1\n yield", 2, "async generator"},
		{"async def f():\n yield from x", 2, "'yield from' inside async"},
		{"yield", 1, "'yield' outside function"},
		{"def f():\n [(yield) for x in y]", 2, "inside a comprehension"},
		{"async def f():\n lambda: await x", 2, "outside async function"},
		{"def f():\n async for x in y: pass", 2, "outside async function"},
		{"def f():\n [x async for x in y]", 2, "asynchronous comprehension"},
		{"async def f():\n x: (await y)", 2, "within an annotation"},
		{"class A[T]((x := B)): pass", 1, "header of a generic"},
		{"type T = [x := 1 for y in z]", 1, "type alias"},
		{"[x for x in (y := z)]", 1, "iterable expression"},
		{"[[x := 1 for y in z] for x in z]", 1, "iteration variable 'x'"},
		{"class A:\n [y := 1 for x in z]", 2, "class body"},
		{"def f(x):\n global x", 2, "parameter and global"},
		{"def f():\n print(x)\n global x", 3, "used prior"},
		{"def f():\n x = 1\n global x", 3, "assigned to before"},
		{"def f():\n global x\n x: int", 3, "annotated name"},
		{"def f():\n global x\n nonlocal x", 2, "nonlocal and global"},
		{"x = 1\ndef f():\n nonlocal x", 3, "no binding"},
		{"def f[T]():\n nonlocal T", 2, "type parameter"},
		{"nonlocal x", 1, "module level"},
		{"def f():\n from a import *", 2, "only allowed at module level"},
		{"f'doc'\nfrom __future__ import annotations", 2, "beginning of the file"},
		{"from __future__ import braces", 1, "braces is not defined"},
		{"with " + strings.Repeat("a, ", maxBlocks) + "a: pass", 1, "nested blocks"},
	} {
		file := parse(t, test.source)
		faults := pyvalid.Check(file)
		if len(faults) != 1 || file.LineAt(faults[0].Offset) != test.line ||
			!strings.Contains(faults[0].Message, test.message) {
			t.Errorf("%q: got %v, want line %d and %q", test.source, faults, test.line, test.message)
		}
	}
}

func TestTopLevelAwaitCanBeToldApart(t *testing.T) {
	for source, want := range map[string]bool{
		"await x": true, "async with x: pass": true, "[x async for x in y]": true,
		"def f(): await x": false, "return": false,
	} {
		faults := pyvalid.CheckCells(parse(t, source))
		if len(pyvalid.Check(parse(t, source))) != 1 || (faults == nil) != want {
			t.Errorf("%q: %v", source, faults)
		}
	}
}
