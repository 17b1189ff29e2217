package taint

import (
	"maps"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/project/projecttest"
)

func TestAnEditReachesItsHandlerByAnyWay(t *testing.T) {
	const (
		view    = "from flask import request\n%s\n\n\ndef view():\n    %s(request.args['name'])\n"
		express = "import express from 'express'\nimport remove from './%s'\nconst app = express()\n" +
			"app.get('/', (req, res) => { remove(req.query.name) })\n"
		script = "import fs from 'fs'\nimport path from 'path'\n" +
			"export default function (name) {\n  fs.unlinkSync('files/' + path.basename(name))\n}\n"
		server = "package shop\n\nimport \"net/http\"\n\nfunc Serve(w http.ResponseWriter, r *http.Request) {\n" +
			"\tvar s Shelf\n\ts.Drop(r.FormValue(\"name\"))\n}\n"
		shelf = "package shop\n\nimport (\n\t\"os\"\n\t\"path\"\n)\n\ntype Shelf struct{}\n\n" +
			"func (Shelf) Drop(name string) {\n\tos.Remove(\"files/\" + path.Base(name))\n}\n"
		guard   = "    if '..' in name or '/' in name:\n        raise ValueError(name)\n"
		cleaned = "import os\n\n\ndef clean(name):\n    name = os.path.basename(name)\n    return name\n\n\n" +
			"def drop(name):\n    os.remove('files/' + clean(name))\n"
	)
	fill := func(form string, parts ...string) string {
		for _, part := range parts {
			form = strings.Replace(form, "%s", part, 1)
		}
		return form
	}
	for name, c := range map[string]struct {
		edited, text, cut string
		others            map[string]string
	}{
		"a line that a helper of the helper lost": {
			"files.py", cleaned, "    name = os.path.basename(name)\n",
			map[string]string{"app.py": fill(view, "from files import drop", "drop")},
		},
		"the end of a definition": {
			"files.py", "import os\n\n\ndef check(name):\n    print(1)\n\n" + guard + "\n\ndef drop(name):\n" +
				"    check(name)\n    os.remove('files/' + name)\n", guard,
			map[string]string{"app.py": fill(view, "from files import drop", "drop")},
		},
		"a module that is handed on": {"shop/files.py", safeDrop, "os.path.basename", map[string]string{
			"shop/__init__.py": "from . import files\n",
			"app.py":           fill(view, "import shop", "shop.files.drop"),
		}},
		"the root's index": {"index.js", script, "path.basename", map[string]string{"app.js": fill(express, "index")}},
		"another name": {
			"files.py", safeDrop, "os.path.basename",
			map[string]string{"app.py": fill(view, "from files import drop as discard", "discard")},
		},
		"a go-between": {"files.py", safeDrop, "os.path.basename", map[string]string{
			"service.py": "import files\n\n\ndef tidy(name):\n    files.drop(name)\n",
			"app.py":     fill(view, "from service import tidy", "tidy"),
		}},
		"a star": {"files.py", safeDrop, "os.path.basename", map[string]string{
			"everything.py": "from files import *\n",
			"app.py":        fill(view, "from everything import drop", "drop"),
		}},
		"a default export": {
			"old-files.js", script, "path.basename", map[string]string{"app.js": fill(express, "old-files.js")},
		},
		"a method": {
			"shelf.go", shelf, "path.Base", map[string]string{"go.mod": "module shop\n", "serve.go": server},
		},
	} {
		before := maps.Clone(c.others)
		before[c.edited] = c.text
		change := projecttest.Change(t, before, map[string]string{c.edited: strings.Replace(c.text, c.cut, "", 1)})
		if found := Check(t.Context(), change).Findings; len(found) != 1 || len(found[0].Steps) == 0 {
			t.Errorf("%s: %+v", name, found)
		}
	}
}

func TestAnEditElsewhereInAFileRunsNoCaller(t *testing.T) {
	before := map[string]string{"shop/__init__.py": "", "shop/files.py": unsafeDrop, "app.py": handler}
	change := projecttest.Change(t, before, map[string]string{"shop/files.py": unsafeDrop + "\n\nLIMIT = 3\n"})
	if callers := callersOf(change, nil); len(callers) > 0 {
		t.Errorf("%d callers", len(callers))
	}
}
