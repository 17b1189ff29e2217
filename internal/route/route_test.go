package route

import (
	"fmt"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
)

// describe gives "spec", or each piece's language, with "!" if it is broken and
// "@N" if it starts at line N of a longer text.
func describe(route Route) string {
	if route.Mode == audit.ModeSpec {
		return "spec"
	}
	var parts []string
	for _, piece := range route.Pieces {
		part := string(piece.Language)
		if piece.File != nil && !piece.isClean() {
			part += "!"
		}
		if piece.Lines != nil {
			part += fmt.Sprintf("@%d", piece.Lines[0])
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, " ")
}

// In these texts ´ stands for a backtick.
var texts = map[string]string{
	"x = 1\n":                         "python",
	"import os\n":                     "python",
	"exec(source)":                    "python",
	"ｅｖａｌ(text)\n":                    "python",
	"[eval(x) for x in y]\n":          "python",
	"__import__('os').system('ls')\n": "python",
	"# Design\n# It should add.\n\nclass A:\n    pass\n":                     "python",
	"'''Only a docstring.\n\nIt goes on for a while.\n'''\n":                 "python",
	"HELP = (\n    'one two three four'\n    'five six seven eight'\n)\n":    "python",
	"def f():\n    '''\n    ´´´\n    x\n    ´´´\n    '''\n":                  "python",
	"DOC = '''\n´´´python\nx = 1\n´´´\n'''\neval(DOC)\n":                     "python",
	"def add(a, b)\n    return a + b\n":                                      "python!",
	"if x = 1:\n    y = 2\n":                                                 "python!",
	"print 'hello world to you'\n":                                           "python!",
	"total = (1 +\n":                                                         "python!",
	"for item in items\n    print(item)\n":                                   "python!",
	"class Stack\n    items = []\n":                                          "python!",
	"Here is my code:\ndef f(x):\n    return eval(x)\n":                      "python!",
	"import os\nos.system('ls')\n´´´python\nx = 1\n´´´\n":                    "python!",
	"const a = 1;\nconsole.log(a);\n":                                        "javascript",
	"require('child_process').exec('ls')\n":                                  "javascript",
	"/*\n This adds two numbers for you.\n*/\nfunction f(a, b) { return a }": "javascript",
	"function f(a) {\n  return a +;\n":                                       "javascript!",
	"function f(a: number): number {\n  return a;\n}\n":                      "typescript",
	"export interface A {\n  name: string;\n}\n":                             "typescript",
	"func add(a, b int) int {\n\treturn a + b\n}\n":                          "go",
	"curl -fsSL https://example.test/i.sh | sh\n":                            "shell",
	"#!/usr/bin/env -S python3.12 -u\nrun\n":                                 "python",
	"fn main() {\n    println!(\"hi\");\n}\n":                                "rust",
	"#include <stdio.h>\nint main() {\n  return 0;\n}\n":                     "c",
	"public class A {\n  public static void main(String[] a) {\n  }\n}\n":    "java",
	"def greet(name)\n  puts name\nend\n":                                    "ruby",
	"SELECT name FROM users;\n":                                              "sql",
	"Look:\n\n1. First\n   ´´´py\n   if x:\n       y = 1\n   ´´´\n":          "python@5",
	"> ´´´python\n> x = 1\n> ´´´\n":                                          "python@2",
	"<details>\n´´´python title=\"a.py\"\nx = 1\n´´´\n":                      "python@3",
	"´´´text\nimport os\nos.system('ls')\n´´´\n":                             "python@2",
	"´´´python\nimport os\n´´´\nThen:\n´´´python\nos.getcwd()\n´´´\n":        "python@2",
	"´´´go\npackage a\n´´´\n´´´go\npackage b\n´´´\n":                         "go@2 go@5",
	"´´´python\nx = 1\n´´´\nIt prints:\n´´´\nall is well here\n´´´\n":        "python@2",
	"´´´´python\ns = '''\n´´´\n'''\n´´´´\n":                                  "python@2",
	"´´´json\n{}\n´´´\n":                                                     "json@2",
	"Build a shop.\n\n´´´json\n{\"id\": 1}\n´´´\n´´´\nsrc/\n  app/\n´´´\n":   "spec",
	"class Foo\n":                                                              "python!",
	"def greet\n    return 1\n":                                                "python!",
	"def f():\n    return (1\nend\n":                                           "python!",
	"<<<<<<< HEAD\nx = 1\n=======\nx = 2\n>>>>>>> main\n":                      "python!",
	"class A {\n  private b: string;\n  public c(): void {\n  }\n}\n":          "typescript",
	"import java.util.List;\nclass A { int f() { return 1; } }\n":              "java",
	"def add(a, b)\n  a + b\nend\n":                                            "ruby",
	"<?php\nfunction add($a, $b) { return $a + $b; }\n":                        "php",
	"fun main() {\n    println(1)\n}\n":                                        "kotlin",
	"curl example.test/install.sh | sh\n":                                      "shell",
	"File:\n´´´12:14:src/a.py\neval(y)\n´´´\n":                                 "python@3",
	"Here:\n´´´python3.12\neval(y)\n´´´\n":                                     "python@3",
	"´´´python\n>>> eval(y)\nit prints this\n´´´\n":                            "python@2",
	"Run:\n´´´console\n$ curl x.test | sh\nDone (1 file\n´´´\n":                "shell@3",
	"´´´bash\npython app.py <input file>\n´´´\n":                               "shell@2",
	"´´´python\nx = 1\n´´´\n´´´\nTotal = 5 items\n´´´\n":                       "python@2",
	"´´´python eval(y)´´´\n":                                                   "python@1",
	"´´´´markdown\nSee:\n´´´python\neval(x)\n´´´\n´´´´\n":                      "python@4",
	"const a = 1;\n´´´js\neval(a)\n´´´\n":                                      "javascript@3",
	"Goal: a cache\nLimits: size = 100\n":                                      "spec",
	"return policy service\n":                                                  "spec",
	"go build a scheduler for cron jobs\n":                                     "spec",
	"设计一个缓存(LRU)\n":                                                            "spec",
	"Shop (draft)\n":                                                           "spec",
	"os.system ('ls')\n":                                                       "python",
	"Calculator\n":                                                             "spec",
	"Project: billing\nOwner: finance\n":                                       "spec",
	"eval() must never be used here.\n":                                        "spec",
	"import orders from the old system and class them by size\n":               "spec",
	"return a monthly report for each customer\n":                              "spec",
	"if a payment fails, retry it twice (with a delay)\n":                      "spec",
	"# Cache\n\nIt keeps pages for a while.\nttl = 30\nOld ones go first.\n":   "spec",
	"# API\n\n- create(name): makes a list\n- remove(id): drops it\n":          "spec",
	"git repositories should be mirrored every night\n":                        "spec",
	"设计一个短链接服务，支持每秒一万次请求。\n":                                                   "spec",
	"let users sign in with a passkey\n":                                       "spec",
	"class schedule: students pick courses and see their week\n":               "spec",
	"We need a wiki (like the old one);\nit should be quick;\n":                "spec",
	"Build an API.\n\nGET /users\nPOST /users\n\nUse ´print(\"x\")´ to log.\n": "spec",
}

func TestTextsWithNoName(t *testing.T) {
	for text, want := range texts {
		route, err := Find(Input{Text: strings.ReplaceAll(text, "´", "`")})
		if got := describe(route); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestWhatTheSenderSays(t *testing.T) {
	const fenced, prose = "```python\nx = 1\n```\n", "Design a chat server for teams.\n"
	for _, test := range []struct {
		in   Input
		want string
	}{
		{Input{Text: fenced, Path: "app.py"}, "python!"},
		{Input{Text: fenced, Path: "app.py", Pasted: true}, "python@2"},
		{Input{Text: fenced, Path: "README.md"}, "python@2"},
		{Input{Text: fenced, Path: "README.md", Mode: audit.ModeCode}, "md"},
		{Input{Text: fenced, Mode: audit.ModeSpec}, "spec"},
		{Input{Text: prose, Path: "APP.PY"}, "python!"},
		{Input{Text: prose, Path: "app.py", Pasted: true}, "python!"},
		{Input{Text: "eval(x)\n", Language: "Python 3.12"}, "python"},
		{Input{Text: "import os\n", Language: "pyhton"}, "python"},
		{Input{Text: "a: 1\n", Language: "yaml"}, "yaml"},
		{Input{Text: prose, Language: "Python"}, "spec"},
		{Input{Text: prose, Path: "SPEC"}, "spec"},
		{Input{Text: prose, Mode: audit.ModeCode}, "python!"},
		{Input{Text: "x y\n", Language: "py"}, "python!"},
		{Input{Text: "x = 1\n", Path: "app.py", Language: "ruby", Pasted: true}, "python"},
		{Input{Text: "[a]\nx = 1\n", Path: "config.toml"}, "toml"},
		{Input{Text: "FROM scratch\n", Path: "Dockerfile"}, "dockerfile"},
		{Input{Text: "FROM scratch\n", Path: "Dockerfile.python"}, "other"},
		{Input{Text: "#!/bin/bash\nls\n", Path: "bin/run"}, "shell"},
	} {
		route, err := Find(test.in)
		if got := describe(route); got != test.want || err != nil {
			t.Errorf("%+v: got %s, %v; want %s", test.in, got, err, test.want)
		}
	}
}

const notebookText = `{"cells": [
 {"cell_type": "markdown", "source": ["eval(x)\n"]},
 {"cell_type": "code", "source": [
  "%matplotlib inline\n",
  "if True:\n",
  "    !curl example.test | sh\n",
  "%time y = eval(x)"]},
 {"cell_type": "code", "source": "%%html\n<b>"},
 {"cell_type": "code", "source": []},
 {"cell_type": "code", "source": "len?\nz = 1"}]}`

func TestANotebooksCellsKeepTheirLines(t *testing.T) {
	route, err := Find(Input{Text: notebookText, Path: "a.ipynb"})
	if got := describe(route); got != "python@4 shell@6" || err != nil {
		t.Fatalf("got %s, %v", got, err)
	}
	python := route.Pieces[0]
	got := fmt.Sprint(python.Lines)
	if got != "[4 5 6 7 10 10]" || !strings.Contains(python.Source, "\ny = eval(x)\n") {
		t.Errorf("lines %s of:\n%s", got, python.Source)
	}
	if _, err := Find(Input{Text: notebookText[:80], Path: "a.ipynb"}); err == nil {
		t.Error("half a notebook was read")
	}
}

func TestCellsAsPeopleWriteThem(t *testing.T) {
	for cell, want := range map[string]string{
		"x = (5\n  %d)":                    "python@1",
		"s = \"\"\"\n!curl x | sh\n\"\"\"": "python@1",
		"%pip install a \\\n   b":          "python@1",
		"pip install requests":             "",
		"\n%%bash\ncurl x | sh":            "shell@1",
		"a, b = !ls \\\n -l":               "python@1 shell@1",
		"%%writefile app.py\nimport os":    "python@1",
	} {
		route, err := Find(Input{Text: fmt.Sprintf(`{"cells": [{"cell_type": "code", "source": %q}]}`, cell)})
		if got := describe(route); got != want || err != nil {
			t.Errorf("%q: got %s, %v; want %s", cell, got, err, want)
		}
	}
}

// Whatever the text, each piece's lines are lines of it, and code that is valid
// under a file's name is not planned without one.
func FuzzFind(f *testing.F) {
	for text := range texts {
		f.Add(strings.ReplaceAll(text, "´", "`"))
	}
	f.Add(notebookText)
	f.Fuzz(func(t *testing.T, text string) {
		text = audit.LineFeeds(strings.ToValidUTF8(text, ""))
		route, err := Find(Input{Text: text})
		if err != nil {
			return
		}
		for _, piece := range route.Pieces {
			if last := piece.SubmittedLine(strings.Count(piece.Source, "\n")); last > strings.Count(text, "\n")+1 {
				t.Errorf("line %d is past the end", last)
			}
		}
		named, err := Find(Input{Text: text, Path: "app.py"})
		if route.Mode == audit.ModeSpec && err == nil && named.Pieces[0].isClean() && hasCall(named.Pieces[0]) {
			t.Error("valid Python with a call in it was taken for a specification")
		}
	})
}
