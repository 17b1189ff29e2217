package suite

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/auditgate/auditgate/internal/audit"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/words"
)

// pythonGroup takes pytest where the project shows a sign of it. unittest starts several times sooner.
func pythonGroup(tree *project.Tree, file string) *group {
	settings := []string{
		"pytest.ini",
		".pytest.ini",
		"pytest.toml",
		"pyproject.toml",
		"tox.ini",
		"setup.cfg",
		"setup.py",
	}
	g := &group{runner: "pytest", dir: nearest(tree, file, settings...), run: runPython, picksTests: true}
	text := textOf(tree, file)
	if !words.ContainsAny(text, "unittest", "TestCase") ||
		words.ContainsAny(text, "pytest", "\ndef test", "\nasync def test") {
		return g
	}
	configured := tree.File(path.Join(nearest(tree, file, "conftest.py"), "conftest.py")) != nil ||
		slices.ContainsFunc(settings, func(name string) bool {
			return words.ContainsAny(textOf(tree, g.dir, name), "[pytest]", "[tool.pytest", "[tool:pytest]")
		})
	if (configured || !words.ContainsAny(text, "TestCase") || plainClasses(text) != nil) && hasPytest(tree, g.dir) {
		return g
	}
	g.runner = "unittest"
	return g
}

// topClass matches a class's name, its bases and its body.
var topClass = pattern(`(?m)^class[ \t]+(\w+)[ \t]*(?:\(([^)]*)\))?[ \t]*:(.*(?:\n(?:[ \t#\r].*|$))*)`)

// plainClasses lists the classes of tests that only pytest finds. One that others build on is a mixin.
func plainClasses(text string) (names []string) {
	plain := map[string]bool{"object": true}
	for _, found := range topClass().FindAllStringSubmatch(text, -1) {
		name, bases, body := found[1], strings.Fields(strings.ReplaceAll(found[2], ",", " ")), found[3]
		plain[name] = !slices.ContainsFunc(bases, func(base string) bool { return !plain[base] })
		names = slices.DeleteFunc(names, func(earlier string) bool { return slices.Contains(bases, earlier) })
		if plain[name] && strings.HasPrefix(name, "Test") && !strings.Contains(body, "self.assert") &&
			(strings.Contains(body, "def test") || len(bases) > 0 && bases[0] != "object") {
			names = append(names, name)
		}
	}
	return names
}

// namePlainClasses says which tests unittest passes over.
func (s *session) namePlainClasses() {
	for _, unit := range s.units {
		if s.groups[unit].runner != "unittest" {
			continue
		}
		if names := plainClasses(textOf(s.tree, unit)); names != nil {
			s.report.Skip(unit, "the tests of "+audit.SomeOf(names, 3, ", ")+" need pytest, which is not installed")
		}
	}
}

type pytestIn string

func hasPytest(tree *project.Tree, dir string) bool {
	return project.Shared(tree.Base(), pytestIn(dir), func() bool {
		python, err := toolchain.FindPython(tree.Project.Dir(), dir)
		return err == nil && python.Has("pytest")
	})
}

func runPython(ctx context.Context, j *job) error {
	program, err := j.harness("run_tests.py")
	if err != nil {
		return err
	}
	spec, err := j.Python(j.dir, program)
	if err != nil {
		return err
	}
	if j.runner == "pytest" && !hasPytest(j.tree, j.dir) {
		return fmt.Errorf("pytest is %w for %s", toolchain.ErrNotFound, spec.Command[0])
	}
	orders := struct {
		Runner string              `json:"runner"`
		Files  []string            `json:"files"`
		Only   map[string][]string `json:"only"`
		Hints  []string            `json:"hints"`
	}{Runner: j.runner, Files: j.paths(), Hints: j.hints}
	if j.only != nil {
		orders.Only = map[string][]string{}
		for _, t := range j.only {
			orders.Only[j.Path(t.unit)] = append(orders.Only[j.Path(t.unit)], t.name)
		}
	}
	encoded, err := json.Marshal(orders)
	if err != nil {
		return err
	}
	spec.Stdin = bytes.NewReader(encoded)
	if err := j.KeepBytecode(&spec); err != nil {
		return err
	}
	return j.follow(ctx, spec)
}
