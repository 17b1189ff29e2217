package suite

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/shell"

	"github.com/auditgate/auditgate/internal/parallel"
	"github.com/auditgate/auditgate/internal/project"
	"github.com/auditgate/auditgate/internal/project/jsmodules"
	"github.com/auditgate/auditgate/internal/toolchain"
	"github.com/auditgate/auditgate/internal/words"
)

const nodeTest = "node --test"

// scriptGroup goes by what the file imports, then by the test scripts of the
// packages above it, then by what they depend on.
func scriptGroup(tree *project.Tree, file string) *group {
	text := textOf(tree, file)
	runners := []string{"vitest", "jest", nodeTest, "mocha", "ava", "tap", "jasmine", "karma", "react-scripts", "bun"}
	imported := ""
	for module, runner := range map[string]string{"vitest": "vitest", "@jest/globals": "jest", "node:test": nodeTest} {
		if words.ContainsAny(text, "'"+module+"'", `"`+module+`"`) && (imported == "" || runner > imported) {
			imported = runner
		}
	}
	if imported != "" {
		runners = []string{imported}
	} else if words.ContainsAny(text, "@playwright/test", "cy.visit(") {
		return newScriptGroup("a browser", ".")
	}
	manifests := jsmodules.Of(tree).Manifests(file)
	for _, manifest := range manifests {
		for _, command := range testCommands(manifest.Scripts) {
			if g := groupOfCommand(command, manifest.Dir, runners); g != nil {
				return g
			}
		}
	}
	for _, manifest := range manifests {
		for _, runner := range runners {
			if _, declared := manifest.Declared()[runner]; declared {
				return newScriptGroup(runner, manifest.Dir)
			}
		}
	}
	if imported == "" {
		return plainGroup(tree, file)
	}
	return newScriptGroup(imported, nearest(tree, file, "package.json"))
}

func newScriptGroup(runner, dir string) *group {
	runs := map[string]func(context.Context, *job) error{nodeTest: runNode, "jest": runJest, "vitest": runVitest}
	return &group{runner: runner, dir: path.Clean(dir), run: runs[runner], loadsInProcess: runner == nodeTest}
}

// groupOfCommand keeps the variables and flags of a test script that decide how files are loaded.
func groupOfCommand(command, dir string, runners []string) *group {
	words, _ := shell.Fields(command, func(string) string { return "" })
	var env []string
	for i, word := range words {
		runner := strings.TrimSuffix(path.Base(word), ".js")
		if (word == "node" || word == "tsx") && slices.Contains(words, "--test") {
			runner = nodeTest
		}
		if name, _, assigns := strings.Cut(word, "="); assigns && name == strings.ToUpper(name) {
			env = append(env, word)
		}
		if !slices.Contains(runners, runner) {
			continue
		}
		g := newScriptGroup(runner, dir)
		g.env, g.flags = env, loadingFlags(words[i+1:], runner)
		if word == "tsx" {
			g.flags = append(g.flags, "--import", "tsx")
		}
		for _, earlier := range words[:i] {
			if earlier == "--experimental-vm-modules" {
				g.env = append(g.env, "NODE_OPTIONS="+earlier)
			}
		}
		return g
	}
	return nil
}

func loadingFlags(words []string, runner string) (flags []string) {
	withValue := []string{
		"--config",
		"-c",
		"--env",
		"--testEnvironment",
		"--environment",
		"--root",
		"--dir",
		"--project",
	}
	if runner == nodeTest {
		withValue = []string{"--import", "--require", "-r", "--loader", "--experimental-loader", "--conditions", "-C"}
	}
	for i, word := range words {
		name, _, joined := strings.Cut(word, "=")
		switch takesValue := slices.Contains(withValue, name); {
		case takesValue && !joined && i+1 < len(words):
			flags = append(flags, word, words[i+1])
		case takesValue, name == "--globals", name == "--dom", name == "--expose-gc",
			runner == nodeTest && strings.HasPrefix(name, "--experimental-") && !strings.Contains(name, "coverage"):
			flags = append(flags, word)
		}
	}
	return flags
}

// runNode gives each file a process, as `node --test` does.
func runNode(ctx context.Context, j *job) error {
	reporter, err := j.harness("node.cjs", "tell.cjs")
	if err != nil {
		return err
	}
	errs := make([]error, len(j.units))
	parallel.EachOn(workers(), j.units, func(i int, unit string) { errs[i] = runNodeFile(ctx, j, unit, reporter) })
	return firstOf(errs)
}

func runNodeFile(ctx context.Context, j *job, unit, reporter string) error {
	spec, err := j.Node(j.dir, slices.Concat(j.flags, []string{"--test-reporter=" + reporter, j.Path(unit)})...)
	if err != nil {
		return err
	}
	spec.Env = append(spec.Env, j.env...)
	w := j.watch(unit)
	outcome, err := w.run(ctx, spec)
	switch {
	case err != nil:
		return err
	case outcome.Passed() && !w.heard && !strings.Contains(textOf(j.tree, unit), "node:test"):
		// A plain script is one test, which passes by not throwing.
		w.note(test{unit, path.Base(unit)}, event{Event: "pass"})
		w.note(test{unit: unit}, event{Event: "end"})
	case !outcome.Passed() && !j.results.failedWithin(test{unit: unit}):
		w.running[test{unit: unit}] = w.began
	}
	w.settle(outcome)
	return nil
}

func runJest(ctx context.Context, j *job) error {
	reporter, err := j.harness("jest.cjs", "tell.cjs")
	cache, noCache := j.OwnCache()
	if err := errors.Join(err, noCache); err != nil {
		return err
	}
	return runInstalled(
		ctx,
		j,
		"jest/bin/jest.js",
		"--reporters="+reporter,
		"--cacheDirectory="+filepath.Join(cache, "jest"),
		"--watchman=false",
		"--coverage=false",
		"--bail=0",
		"--passWithNoTests",
		"--maxWorkers="+strconv.Itoa(min(workers(), len(j.units))),
		"--runTestsByPath",
	)
}

func runVitest(ctx context.Context, j *job) error {
	reporter, err := j.harness("vitest.mjs", "tell.cjs")
	if err != nil {
		return err
	}
	return runInstalled(ctx, j, "vitest/vitest.mjs",
		"--run", "--reporter="+reporter, "--coverage.enabled=false", "--passWithNoTests=true")
}

// runInstalled runs a runner from node_modules on the job's files.
func runInstalled(ctx context.Context, j *job, entry string, flags ...string) error {
	for folder := range project.FoldersAbove(path.Join(j.dir, "package.json")) {
		program := path.Join(folder, "node_modules", entry)
		if _, err := os.Stat(filepath.Join(j.tree.Project.Dir(), program)); err != nil {
			continue
		}
		spec, err := j.Node(j.dir, slices.Concat([]string{j.Path(program)}, j.flags, flags, j.paths())...)
		cache, noCache := j.OwnCache()
		if err := errors.Join(err, noCache); err != nil {
			return err
		}
		most := strconv.Itoa(workers())
		spec.Write = append(spec.Write, cache)
		spec.Env = slices.Concat(spec.Env, j.env, []string{
			"VITEST_MAX_WORKERS=" + most, "VITEST_MAX_THREADS=" + most, "VITEST_MAX_FORKS=" + most,
			"VITEST_MIN_THREADS=1", "VITEST_MIN_FORKS=1",
		})
		return j.follow(ctx, spec)
	}
	return fmt.Errorf("%s is %w", j.runner, toolchain.ErrNotFound)
}

func firstOf(errs []error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}
