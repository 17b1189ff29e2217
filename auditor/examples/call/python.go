package call

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
)

//go:embed runner.py
var pythonRunner string

// interpreter is a Python runner that has started, and waits for its job.
type interpreter struct {
	*session
	jobs *io.PipeWriter
}

func startPython(p *Program, alone bool) (*interpreter, error) {
	copied, err := p.open(alone)
	if err != nil {
		return nil, err
	}
	spec, err := copied.Python(p.folder(), "-c", pythonRunner)
	if err != nil {
		return nil, errors.Join(err, copied.Close())
	}
	stdin, jobs := io.Pipe()
	spec.Stdin, spec.Dir = stdin, copied.Dir
	return &interpreter{start(context.Background(), copied, spec), jobs}, nil
}

func (i *interpreter) close() {
	i.jobs.Close()
	i.end()
	i.copy.Close()
}

func runPython(ctx context.Context, p *Program, calls []Call) ([]Result, error) {
	alone := !p.placed || p.standsAlone(calls)
	python, release, err := pythonFor(p, alone)
	if err != nil {
		return nil, err
	}
	defer release()
	work := job{Path: p.path, Seconds: Limit.Seconds(), Search: []string{}}
	if !alone {
		work.Module, work.Search = p.pythonModule()
	}
	if err := python.copy.Put(p.path, p.source); err != nil {
		return nil, err
	}
	for _, c := range calls {
		work.Calls = append(work.Calls, stepOf(c, p.Spell(c)))
	}
	go func() { python.jobs.CloseWithError(json.NewEncoder(python.jobs).Encode(work)) }()
	return python.collect(ctx, p, len(calls))
}

// pureModules compute, and touch no file.
const pureModules = " __future__ abc array asyncio base64 binascii bisect calendar cmath collections contextlib copy " +
	"dataclasses datetime decimal difflib enum fractions functools graphlib hashlib heapq hmac html " +
	"ipaddress itertools json math numbers operator queue random re statistics string struct " +
	"textwrap time typing unicodedata uuid "

// standsAlone is true of code that needs no other file, so that the project need not be copied.
func (p *Program) standsAlone(calls []Call) bool {
	for _, imported := range p.Syntax.Imports() {
		top, _, _ := strings.Cut(imported.Module, ".")
		if !strings.Contains(pureModules, " "+top+" ") || p.tree.File(path.Join(p.folder(), top+".py")) != nil {
			return false
		}
	}
	// A doctest may import its own module, or show a class under that module's name.
	reaches := func(c Call) bool { return c.Statement }
	return !p.mentions("open(", "__name__)", "__module__") && !slices.ContainsFunc(calls, reaches) &&
		(!p.mentions("class ") || !p.mentions(">>>"))
}

// pythonModule returns the name to import the file by, if it is in a package, and the folders to search.
func (p *Program) pythonModule() (name string, search []string) {
	base := path.Dir(p.path)
	for base != "." && p.tree.File(path.Join(base, "__init__.py")) != nil {
		base = path.Dir(base)
	}
	if base == path.Dir(p.path) && p.mentions("from .") { // a package with no __init__.py
		if base = "."; strings.HasPrefix(p.path, "src/") {
			base = "src"
		}
	}
	if base != path.Dir(p.path) && path.Ext(p.path) == ".py" {
		name = strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(p.path, base+"/"), ".py"), "/__init__")
	}
	return strings.ReplaceAll(name, "/", "."), []string{base, ".", "src"}
}
