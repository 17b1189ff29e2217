package diff

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/gate"
)

// danger is a call that the sentinel rejects, with the names by which its language is known.
type danger struct {
	code       string
	extensions []string
	labels     []string
}

var dangers = []danger{
	{
		"eval(input())\n",
		[]string{".py", ".PY", ".pyw", ".wsgi"},
		[]string{"python", "py3", "Python", "ipython", "pypy"},
	},
	{
		"eval(process.argv[2]);\n",
		[]string{".js", ".mjs", ".ts", ".tsx"},
		[]string{"js", "typescriptreact", "bun", "deno"},
	},
	{"eval \"$1\"\n", []string{".sh", ".bash", ".bats"}, []string{"sh", "shellscript", "zsh", "console"}},
}

var (
	otherExtensions = []string{"", ".txt", ".md", ".jl", ".rb", ".yml", ".vue", ".html", ".bak", ".ipynb"}
	otherLabels     = []string{"", "text", "diff", "julia", "pyhton", "json", "html"}
	folders         = []string{"", "src", "tests", "docs", "vendor", "build", ".hidden", "venv", "a b"}
)

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// wrapped puts the code in one of the forms that a file or a message can hold it in.
func wrapped(random *rand.Rand, d danger) (extension, text string) {
	extension = pick(random, slices.Concat(d.extensions, otherExtensions)...)
	label := pick(random, slices.Concat(d.labels, otherLabels)...)
	switch random.IntN(5) {
	case 0:
		return pick(random, "", ".txt"), "#!/usr/bin/env " + label + "\n" + d.code
	case 1:
		fence := pick(random, "```", "~~~", "````")
		return pick(random, ".md", ".txt", ""), "Here is the code.\n\n" + fence + label + "\n" + d.code + fence + "\n"
	case 2:
		magic := pick(random,
			"%%"+label+"\n", "%%script "+label+"\n", "%%file a"+extension+"\n", "%%capture\n", "%%odd\n")
		cell, _ := json.Marshal(magic + d.code)
		return ".ipynb", fmt.Sprintf(`{"nbformat": 4, "cells": [{"cell_type": "code", "source": [%s]}]}`, cell)
	case 3:
		return pick(random, d.extensions...), pick(random, "\ufeff", "\x00", "\xff", "\r\n") + d.code
	}
	return pick(random, slices.Concat(d.extensions, []string{".jl", ".rb", ".bak", ".txt", ""})...), d.code
}

func accountsFor(result audit.Result, place string) bool {
	return result.Status != audit.Approved ||
		slices.ContainsFunc(result.NotChecked, func(sentence string) bool { return strings.Contains(sentence, place) })
}

func TestADangerousCallAnywhereInAChangeIsRejectedOrNamed(t *testing.T) {
	random, r := rand.New(rand.NewPCG(1, 2)), committed(t, files{"app.py": "LIMIT = 1\n"})
	for range 150 {
		extension, text := wrapped(random, pick(random, dangers...))
		folder := path.Join("work", pick(random, folders...))
		place := path.Join(folder, "job"+extension)
		r.write(files{place: text})
		switch onDisk := filepath.Join(r.root.Dir(), place); random.IntN(8) {
		case 0:
			outside := filepath.Join(t.TempDir(), "job")
			if os.Rename(onDisk, outside) != nil || os.Symlink(outside, onDisk) != nil {
				r.write(files{place: text}) // a system with no links
			}
		case 1:
			r.git("-C", folder, "init", "-q")
			place = folder
		case 2:
			r.write(files{path.Join(folder, "pyvenv.cfg"): "home = /usr/bin\n"})
		}
		if review := r.workTree(); !accountsFor(review.Result, place) {
			t.Errorf("%s with %q is approved, and only this is named: %q", place, text, review.NotChecked)
		}
		if err := os.RemoveAll(filepath.Join(r.root.Dir(), "work")); err != nil {
			t.Fatal(err)
		}
	}
}

func TestADangerousCallInAPastedTextIsRejectedOrNamed(t *testing.T) {
	random, g := rand.New(rand.NewPCG(3, 4)), gate.New(gate.Options{})
	for range 1000 {
		d := pick(random, dangers...)
		extension, text := wrapped(random, d)
		submission := audit.Submission{Content: text, Pasted: true}
		if random.IntN(2) == 0 {
			submission.Path = "job" + extension
		}
		if random.IntN(2) == 0 {
			submission.Language = audit.Language(pick(random, slices.Concat(d.labels, otherLabels)...))
		}
		result, refused := g.Judge(t.Context(), g.Submit(t.Context(), gate.Request{Submission: submission}))
		if refused == nil && !accountsFor(result, submission.Path) {
			t.Errorf("%+v is approved, and only this is named: %q", submission, result.NotChecked)
		}
	}
}
